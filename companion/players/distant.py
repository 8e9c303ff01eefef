"""A player at another table.

The record here is the agreed one, and after it any *unsent* actions of our own side, which may yet be changed. This
player sends those once they are confirmed, and brings the record into line whenever the agreement moves on.
"""

from collections.abc import Mapping

from companion.distant.correspondence import Correspondence
from companion.distant.letters import GiveUp, Play
from companion.game import inputs
from companion.game.events import Agreed, Instruction
from companion.game.inputs import Confirm, Enter, Entry, Input, Record, Remit, Rewrite
from companion.game.match import Match
from companion.game.narration import narrate
from companion.game.offers import check_side
from companion.game.record import Refusal, check_legal, history
from companion.game.seats import BOTH, Seat, seat_of
from companion.game.view import OVER, THINKING, Choice, Cues, Offer, Overlay, Tiles, View
from companion.message import Message
from companion.players.computer import SHOT_SECONDS
from companion.players.distant_offers import DistantOffers
from companion.players.guide import Guide
from companion.players.player import Acts, Player
from companion.rules import SET_UP, Action, Position, legal_actions, opponent
from companion.rules.action import END, PAD, ROLLS, STUCK, Amend, DieRoll, Resign, Stuck
from companion.rules.effects import after
from companion.rules.legal import shots
from companion.rules.turn_progress import is_roll_due

STILL_SECONDS = 3.0  # of a still table that confirm what lies on it: time to reach back and change one's mind


class Distant(Player):
    """`logged` is how many of the agreement's changes the log has."""

    def __init__(self, match: Match, guide: Guide, post: Correspondence, logged: int) -> None:
        super().__init__(post.far_side, match)
        self._own, self._guide, self._post, self._agreement = post.own_side, guide, post, post.agreement
        self._offers = DistantOffers(match, post)
        self._battle, self._logged, self._trusted = post.agreement.battle, logged, post.agreement.trusts_dice
        self._applied = min(logged, len(post.agreement.changes))  # fewer, if the other's log was merged in
        self._changed_at = 0.0  # when the agreement last moved on
        self._must_rewind = False  # the unsent actions cannot be sent
        self._fitted: Record | None = None  # the record, when it was last found to go on from the agreed one
        self._record, self._since = match.view.record, 0.0  # and when it or the table last changed
        self._throws: int | None = None  # as the camera had last counted them
        self._thrown = False  # since the last look
        self._sets_up = False

    def agrees_at_once(self, offer: Offer) -> bool:
        """All that touches the other table has been intercepted, so this is about unsent actions."""
        return True

    def intercept(self, told: Input, seat: Seat, names: Mapping[str, str]) -> bool:
        if self._own not in seat:
            raise Refusal(Message("distant.seat-taken"))
        if self._offers.take(told, seat, names, self._unsent):
            return True
        match told:
            case Enter(Resign(side) as action):
                check_side(seat_of(self._own), side)
                check_legal(self._agreement.position, action)
                self._post.write(GiveUp())
            case inputs.RollForMe():
                position = self._own_turn()
                nominates = self._match.mode == "camera" and PAD in legal_actions(position)
                check_legal(after(position, PAD) if nominates else position, ROLLS[0])
                self._send(PAD if nominates else None)
                self._post.roll()
            case Confirm():
                if not self._can_hand_over:
                    raise Refusal(Message("distant.nothing-to-hand-over"))
                self._hand_over()
            case inputs.SetUpForMe() if self._match.mode == "direct" and self._agreement.position.step in SET_UP:
                self._sets_up = True  # in our next turn, since a player cannot see when the other will act
            case inputs.Throw() | inputs.UseTray() if not self._trusted:
                self._thrown |= isinstance(told, inputs.Throw)
            case _:
                self._check(told)
                return False
        return True

    def follow(self, t: float, *, may_act: bool) -> Acts:
        if self._agreement.battle != self._battle:  # the table is about to begin the next
            return
        yield from self._catch_up(t)
        if self._sets_up and (position := self._match.view.position).to_act != self.side:
            self._sets_up = False
            yield from [(inputs.SetUpForMe(), seat_of(self._own))] * (position.step in SET_UP)
        if may_act and self._match.mode == "camera":
            self._watch_table(t)
        elif may_act:
            self._send()
        yield from self._catch_up(t)
        yield from self._offers.follow(t)
        self.overlay = self._overlay()

    @property
    def _unsent(self) -> Record:
        return self._match.view.record[len(self._agreement.record) :]

    @property
    def _gestureless(self) -> Action | None:
        """The step of our own that no tile would show, if there is one to choose."""
        position = self._match.view.position
        legal = legal_actions(position) if position.to_act == self._own and position.step not in SET_UP else ()
        return next((it for it in (END, STUCK) if it in legal), None)

    @property
    def _may_nominate(self) -> bool:
        position = self._match.view.position
        is_zero = position.to_act == self._own and position.roll == 0
        return is_zero and not (self._unsent or self._trusted) and PAD in legal_actions(position)

    @property
    def _can_hand_over(self) -> bool:
        return self._match.mode == "camera" and bool(self._unsent or self._gestureless or self._may_nominate)

    def _own_turn(self) -> Position:
        """The position, if our side may act in it. Raises Refusal if not."""
        position = self._match.view.position
        check_side(seat_of(self._own), position.to_act, "seat.not-your-turn")
        if self._agreement.is_busy or position.waiting:
            raise Refusal(self._why_waiting())
        return position

    def _check(self, told: Input) -> None:
        """Refuse what would have the match here go where the other table cannot follow."""
        view = self._match.view
        match told:
            case inputs.Accept() | Enter(Amend()):
                raise Refusal(Message("distant.record-stands"))
            case inputs.LetStand() if view.foul:
                raise Refusal(Message("distant.record-stands"))
            case inputs.Roll() | inputs.CorrectRoll() if view.position.roll or isinstance(told, inputs.CorrectRoll):
                if not any(isinstance(it.action, DieRoll) for it in self._unsent):
                    raise Refusal(Message("distant.roll-sent"))
            case Enter(action) if not self._trusted:  # or the referee would supply whichever roll it needs
                check_legal(self._own_turn(), action)
            case Enter() | inputs.Roll():
                self._own_turn()

    def _watch_table(self, t: float) -> None:
        """Confirm what has lain still, and roll. The die is not read, so a throw only says that the player is ready."""
        view, match, agreement = self._match.view, self._match, self._agreement
        is_whole = _is_whole(view)
        is_ready = match.is_clear and not (self._guide.overlay or agreement.is_busy)
        if view.record is not self._record or not (is_whole and is_ready):
            self._record, self._since = view.record, t
        still, thrown = t - self._since, self._was_thrown()
        # From habit, a player may throw just as the drawn roll comes. That must not choose the pad.
        if thrown and is_whole and self._can_hand_over and (self._unsent or t - self._changed_at >= STILL_SECONDS):
            self._hand_over()
        elif still >= SHOT_SECONDS or (still >= STILL_SECONDS and not _has_a_good_shot(view.position)):
            self._send(self._gestureless)
        elif still >= STILL_SECONDS or any(entry.how == "entered" for entry in self._unsent):
            self._send()
        position = agreement.position
        is_due = position.turn == self._own and is_roll_due(position) and not (self._trusted or self._unsent)
        if is_due and is_ready and isinstance(view.waiting, Choice) and not self._offers.standing:
            self._post.roll()

    def _was_thrown(self) -> bool:
        before, die = self._throws, self._match.reading.die if self._match.reading else None
        self._throws = die.throws if die else before
        thrown, self._thrown = self._thrown or bool(die and before is not None and die.throws > before), False
        return thrown and not self._trusted

    def _hand_over(self) -> None:
        self._send(PAD if self._may_nominate else self._gestureless)

    def _send(self, then: Action | None = None) -> None:
        """Send the unsent actions, and then this one. The agreement supplies those that leave no choice."""
        record = self._match.view.record + ((Entry(then, "entered"),) if then else ())
        try:
            while (length := len(self._agreement.record)) < len(record):
                action, how, _ = record[length]
                self._post.write(Play(action, "entered" if how == "drawn" else how))
        except Refusal:
            self._must_rewind = True

    def _catch_up(self, t: float) -> Acts:
        """Log the agreement's new changes, and make the record here the agreed one."""
        agreement, record = self._agreement, self._match.view.record
        yield from (Agreed(t, *change) for change in agreement.changes[self._logged :])
        has_moved, self._applied = self._applied < len(agreement.changes), len(agreement.changes)
        self._logged, self._changed_at = max(self._logged, self._applied), t if has_moved else self._changed_at
        if agreement.trusts_dice != self._trusted:
            self._trusted = agreement.trusts_dice
            yield Instruction(t, Message("distant.real-dice"))
            yield from [(Remit(self._own, rolls=True), BOTH)] * (self._match.mode == "camera")
        rewinds, self._must_rewind = has_moved or self._must_rewind, False
        if rewinds or record is not self._fitted:
            pairs = enumerate(zip(record, agreement.record, strict=False))
            shorter = min(len(record), len(agreement.record))
            keep = next((number for number, (one, other) in pairs if one.action != other.action), shorter)
            if rewinds or keep < len(agreement.record):
                yield from self._rewrite(keep, t)
            self._fitted = self._match.view.record

    def _rewrite(self, keep: int, t: float) -> Acts:
        """What is entered is not the referee's to doubt, so it has the tiles follow."""
        withdraws, agreed = keep < len(self._match.view.record), self._agreement.record[keep:]
        if self._match.mode == "direct":
            yield from [(Rewrite(keep, tuple(it._replace(t=t) for it in agreed)), BOTH)] * bool(withdraws or agreed)
            return
        entries = tuple(Entry(it.action, "drawn" if it.how == "drawn" else "entered", t) for it in agreed)
        if not withdraws and [it.action.verb for it in entries] == ["roll"]:
            yield Enter(*entries[0][:2]), BOTH  # which leaves any tile in the hand as it is
        elif withdraws or entries:
            yield Rewrite(keep, entries), BOTH
        yield Confirm(), BOTH
        steps = history(self._match.view)[keep:] if entries else []
        told = (it for it in steps if isinstance(it.action, DieRoll | Stuck) or it.action == PAD)
        yield from (Instruction(t, narrate(it.before, it.action)) for it in told)
        yield from self._guide.copy(self._match, None if withdraws else steps, t)

    def _why_waiting(self) -> Message:
        position, about, hands_over = self._match.view.position, {"side": self.side}, self._can_hand_over
        if not (self._post.is_there or hands_over):
            return self._post.presence
        if position.waiting:
            return Message("distant.drawing-face", {"square": position.waiting[0].square})
        if hands_over or self._unsent:
            return Message("distant.handing-over", about)
        if position.to_act == self._own:
            return Message("distant.drawing-roll")
        if position.roll is None:
            return Message("computer.thinking", about)
        return Message("distant.rolled", {**about, "face": position.roll})

    def _overlay(self) -> Overlay | None:
        view, hands_over = self._match.view, self._can_hand_over
        position = view.position
        if not (isinstance(view.waiting, Choice) or (position.waiting and view.waiting == Tiles())):
            return None
        rolls_itself = self._match.mode == "camera" and not self._trusted and is_roll_due(position)
        if position.to_act == self._own and not (position.waiting or self._agreement.is_busy or rolls_itself):
            if not hands_over:
                return None
            if isinstance(view.waiting, Choice) and view.waiting.position.to_act == self._own:
                return Overlay(view.waiting, view.prompt, view.cues, view.shots, hands_over=True)
        is_ours = bool(self._unsent) or position.to_act == self._own
        cues = Cues(self._own if is_ours else self.side, reveal=tuple(it.square for it in position.waiting[:1]))
        return Overlay(THINKING, self._why_waiting(), cues, hands_over=hands_over)


def _is_whole(view: View) -> bool:
    """Whether nothing is half done on the table. A block that waits for its face is not the player's to finish."""
    if isinstance(view.waiting, Choice):
        return not view.waiting.begun
    return view.waiting is OVER or (view.waiting == Tiles() and bool(view.position.waiting))


def _has_a_good_shot(position: Position) -> bool:
    """Whether the side whose turn it is could hit a block or an enemy, even by way of a character of its own."""
    enemy, thens = opponent(position.turn), (after(position, shot) for shot in shots(position))
    return any(then.waiting or then.lost[enemy] > position.lost[enemy] for then in thens)
