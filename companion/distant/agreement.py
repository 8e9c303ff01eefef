"""The match as both tables have it, worked out from their letters and checked by the rules.

Letters can cross, so only one table at a time may change the record: the one whose side is to act, which is said to
hold the *pen*. The other can only ask, and the holder writes in what was agreed. So both see the very same changes.
"""

from collections.abc import Iterator
from typing import NamedTuple

from companion.distant.draws import digest, drawn
from companion.distant.letters import Commit, Enact, Farewell, GiveUp, Half, Play, Propose, Respond, Role, Says
from companion.game.inputs import Enter, Entry, Input, NewMatch, Record, Undo, UseTray
from companion.game.record import SHARED, Refusal, check_legal, is_silent, only_step, position_after
from companion.message import Message
from companion.rules import Action, Options, Position, start
from companion.rules.action import ROLLS, DieRoll, Draw, HouseRule, Resign, Reveal
from companion.rules.effects import after
from companion.rules.legal import block_faces

REAL_DICE = UseTray(True)  # as an offer: that each table's word be taken for its own rolls
_NOT_ALLOWED, _OUT_OF_TURN = Message("distant.not-allowed"), Message("distant.out-of-turn")


class Change(NamedTuple):
    """Withdraws the last `undo` entries of the record, then adds these."""

    undo: int
    entries: Record
    position: Position  # afterwards


def other(role: Role) -> Role:
    return "guest" if role == "host" else "host"


class Agreement:
    """It lasts for battle after battle, while the players offer and accept rematches."""

    def __init__(self, options: Options) -> None:
        self.version = 0  # counts every change, in any battle
        self.battle = 0
        self.crossed = False  # the host plays north
        self.left = frozenset[Role]()  # for good
        self._begin(options)

    @property
    def pen(self) -> Role:
        return "guest" if self.position.to_act == self.side_of("guest") else "host"

    @property
    def is_busy(self) -> bool:
        """Whether a draw or a resignation is under way, so that nobody may play."""
        return bool(self._commitment or self.resigned or self.position.waiting)

    @property
    def agreed(self) -> Input | None:
        """An offer that both want, which the pen has yet to carry out."""
        offers = self._offers.items()
        return next((it for role, it in offers if role in self._accepted or it == self._offers.get(other(role))), None)

    def side_of(self, role: Role) -> str:
        return "south" if (role == "host") != self.crossed else "north"

    def open_offer(self, first: Role) -> tuple[Role, Input] | None:
        """An offer that waits for its answer. If each table has made one, it is that of the `first`."""
        roles = (role for role in (first, other(first)) if role in self._offers and self.agreed is None)
        return next(((role, self._offers[role]) for role in roles), None)

    def take(self, role: Role, version: int, says: Says) -> None:
        """Take what a table wrote when it had this version. Raises Refusal, and changes nothing, if it may not."""
        with_pen = isinstance(says, Play | Commit | Enact) or (isinstance(says, Half) and version == self.version)
        if version > self.version or (with_pen and (version, role) != (self.version, self._writer_of(says))):
            raise Refusal(_OUT_OF_TURN)
        match says:
            case Farewell():
                self.left |= {role}
            case GiveUp() if version >= self._began and not self.position.result:
                self.resigned |= {role}
            case _ if version < self.version:
                pass  # it crossed a change on its way, and has lapsed
            case Play(action, how):
                may_play = not isinstance(action, SHARED) and (self.trusts_dice or not isinstance(action, DieRoll))
                if self._commitment or self.position.waiting or not may_play:
                    raise Refusal(_NOT_ALLOWED)
                check_legal(self.position, action)
                self._change(0, self._unless_drawn(Entry(action, how)))
            case Commit(commitment):
                self._commit(commitment)
            case Half(digits):
                self._add_half(digits)
            case Propose(wish):
                self._propose(role, wish)
            case Respond(wish, accept):
                self._respond(role, wish, accept)
            case Enact(wish):
                self._enact(role, wish)

    def duty(self, role: Role, seed: str) -> Says | None:
        """What a table must now write without asking its player. The `seed` of its halves is its own secret."""
        if role != self.pen:
            return Half(self._half(seed)) if self._commitment and not self._first_half else None
        if self.resigned:
            return Enact(Enter(Resign(self.side_of(min(self.resigned)))))
        if self._commitment:
            return Half(self._half(seed)) if self._first_half else None
        if self.agreed:
            return Enact(self.agreed)
        return self.commitment(seed) if self.position.waiting else None

    def commitment(self, seed: str) -> Commit:
        return Commit(digest(self._half(seed)))

    def _half(self, seed: str) -> str:
        """It is the same after a restart, so that being killed cannot bring another draw."""
        return digest(seed, self.version)

    def _writer_of(self, says: Says) -> Role:
        return other(self.pen) if isinstance(says, Half) and not self._first_half else self.pen

    def _begin(self, options: Options) -> None:
        self.position, self.trusts_dice, self._began = start(options), False, self.version
        self.record: Record = ()
        self.changes: list[Change] = []  # of this battle
        self.resigned = frozenset[Role]()
        self._rollers: list[str] = []  # the side of each roll in the record
        self._rolls: dict[tuple[str, int], Action] = {}  # each that was drawn, which comes again after a take-back
        self._lapse()

    def _lapse(self) -> None:
        self._commitment = self._first_half = ""
        self._offers: dict[Role, Input] = {}
        self._accepted: set[Role] = set()  # the makers of those offers
        self._consents: list[tuple[Role, Input]] = []  # even withdrawn ones, since the pen may have acted on them

    def _next_roll(self) -> tuple[str, int]:
        """A name for the roll that is due, which a take-back cannot change: its side, and how many that has had."""
        return self.position.turn, self._rollers.count(self.position.turn)

    def _unless_drawn(self, entry: Entry) -> Entry:
        """A real die cannot replace a roll that was drawn and then taken back."""
        roll = self._rolls.get(self._next_roll()) if isinstance(entry.action, DieRoll) else None
        return Entry(roll, "drawn") if roll else entry

    def _commit(self, commitment: str) -> None:
        if self._commitment:
            raise Refusal(_NOT_ALLOWED)
        if not self.position.waiting:
            check_legal(self.position, ROLLS[0])
            if roll := self._rolls.get(self._next_roll()):
                return self._change(0, Entry(roll, "drawn"))
        self._commitment = commitment
        return None

    def _add_half(self, digits: str) -> None:
        if not self._commitment:
            raise Refusal(_NOT_ALLOWED)
        if not self._first_half:
            self._first_half = digits
        elif digest(digits) != self._commitment:
            raise Refusal(Message("distant.false-half"))
        else:
            if isinstance(action := drawn(self.position, digits, self._first_half), DieRoll):
                self._rolls[self._next_roll()] = action
            self._change(0, Entry(action, "drawn"))

    def _propose(self, role: Role, wish: Input | None) -> None:
        if wish is None:
            self._offers.pop(role, None)
        else:
            self._check(wish)
            self._offers[role] = wish
            self._consents.append((role, wish))
        self._accepted.discard(role)

    def _respond(self, role: Role, wish: Input, accept: bool) -> None:
        if (other(role), wish) not in self._consents:
            raise Refusal(Message("seat.no-offer"))
        if accept:
            self._consents.append((role, wish))
        if self._offers.get(other(role)) == wish:
            if accept:
                self._accepted.add(other(role))
            else:
                del self._offers[other(role)]

    def _check(self, wish: Input) -> None:
        """Raise Refusal unless this could be offered now."""
        match wish:
            case Enter(Draw() | HouseRule() | DieRoll() as action, "entered"):
                check_legal(self.position, action)
            case Undo(int(keep)) if keep >= 0 and not all(is_silent(*it[:2]) for it in self.record[keep:]):
                if any(isinstance(it.action, Reveal) for it in self.record[keep:]):
                    raise Refusal(Message("direct.block-stands"))
            case NewMatch(options=Options() as options) if wish == NewMatch(options=options, crosses=wish.crosses):
                if self.record and not self.position.result:
                    raise Refusal(Message("seat.not-over"))
            case _ if wish != REAL_DICE:
                raise Refusal(_NOT_ALLOWED)

    def _enact(self, role: Role, wish: Input) -> None:
        is_resignation = any(wish == Enter(Resign(self.side_of(it))) for it in self.resigned)
        is_agreed = (other(role), wish) in self._consents and not self._commitment
        match wish:
            case _ if not (is_resignation or is_agreed):
                raise Refusal(_NOT_ALLOWED)
            case Enter(action):
                self.trusts_dice |= isinstance(action, DieRoll)
                self._change(0, self._unless_drawn(Entry(action, "entered")))
            case Undo(int(keep)):
                self._change(len(self.record) - keep)
            case NewMatch(options=Options() as options, crosses=crosses):
                self.version, self.battle, self.crossed = self.version + 1, self.battle + 1, self.crossed != crosses
                self._begin(options)
            case _:
                self.version, self.trusts_dice = self.version + 1, True
                self._lapse()

    def _change(self, undo: int, *entries: Entry) -> None:
        kept = self.record[: len(self.record) - undo]
        position = position_after(self.position.options, kept) if undo else self.position
        del self._rollers[sum(isinstance(it.action, DieRoll) for it in kept) :]
        for entry in entries:
            self._rollers += [position.turn] * isinstance(entry.action, DieRoll)
            position = after(position, entry.action)
        for entry, then in _forced_steps(position):
            entries, position = (*entries, entry), then
        self.record, self.position, self.version = kept + entries, position, self.version + 1
        self.changes.append(Change(undo, entries, position))
        self.resigned = frozenset() if position.result else self.resigned
        self._lapse()


def _forced_steps(position: Position) -> Iterator[tuple[Entry, Position]]:
    """The steps that leave no choice, each with the position after it. They need no letter."""
    while not position.result:
        if position.waiting and len(faces := block_faces(position)) == 1:
            entry = Entry(Reveal(position.waiting[0].square, faces[0]), "drawn")
        elif step := only_step(position):
            entry = Entry(step, "inferred")
        else:
            return
        yield entry, (position := after(position, entry.action))
