"""The two seats of a match. Every input passes here, so that a seat acts only for itself."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

from companion.distant.correspondence import Correspondence
from companion.game import inputs
from companion.game.computer import Level
from companion.game.events import Event, Offered, Refused
from companion.game.inputs import Input
from companion.game.match import Match
from companion.game.offers import check_own, check_side, offer_kind, offer_message
from companion.game.record import Reach, Refusal, kept_by_going_back, kept_by_undo
from companion.game.seats import BOTH, EVERYONE, SPECTATOR, Seat, seat_of
from companion.game.view import Choice, Correction, Offer, Overlay, View
from companion.message import Message
from companion.players.coach import chosen_action
from companion.players.computer import Computer
from companion.players.distant import Distant
from companion.players.guide import Guide
from companion.players.person import Person
from companion.players.player import Acts, Player
from companion.rules import SIDES, opponent
from companion.settings.model import GameSettings


def seat_players(
    match: Match,
    guide: Guide,
    levels: Mapping[str, Level],
    settings: GameSettings,
    seed: int,
    warns: Callable[[], bool],
    distant: tuple[Correspondence, int] | None = None,
) -> list[Player]:
    """The player of each side. This is the one place that knows the kinds.

    `levels` are the computer's. With a `distant` table comes the number of its changes that have been logged.
    """

    def player(side: str) -> Player:
        if distant and side == distant[0].far_side:
            return Distant(match, guide, *distant)
        if side in levels and not distant:
            return Computer(side, match, guide, partial(chosen_action, levels[side], seed), settings.computer_rolls)
        return Person(side, match, warns)

    return list(map(player, SIDES))


class Seats:
    """Both players. `carry_out` gets each input that its sender may give or that both agree, and `say` gets events.

    No undo reaches the entries that were `copied` from another match.
    """

    def __init__(
        self,
        match: Match,
        guide: Guide,
        players: Iterable[Player],
        names: Mapping[str, str],
        carry_out: Callable[[Input], None],
        say: Callable[[list[Event]], None],
        copied: int = 0,
    ) -> None:
        self._match, self._guide, self._carry_out, self._say = match, guide, carry_out, say
        self._players = {player.side: player for player in sorted(players, key=lambda it: it.is_here)}
        self._people = frozenset(side for side, player in self._players.items() if player.is_here)
        past_chance = any(player.allows_undo_past_chance for player in self._players.values())
        self._reach = Reach(copied, past_chance=past_chance and match.mode == "direct")
        self.names = names

    @property
    def overlays(self) -> tuple[Overlay, ...]:
        """What the players and the guide draw over the match. Each seat is shown the last one that is for it."""
        return tuple(filter(None, (*(player.overlay for player in self._players.values()), self._guide.overlay)))

    def tell(self, told: Input, seat: Seat, t: float) -> bool:
        """Take an input from a screen or button, for people only. Raises Refusal, or says if it was private."""
        sides, shown = seat & self._people, self._guide.overlay
        if any(self._players[side].handle(told, seat) for side in sides):
            return True
        if any(player.intercept(told, seat, self.names) for player in self._players.values()):
            return False
        if isinstance(told, inputs.LetStand) and seat == BOTH and shown and isinstance(shown.waiting, Correction):
            self._say([self._guide.let_stand(t)])
        else:
            self._take(told, sides, t, at_table=seat == BOTH)
        return isinstance(told, inputs.SetHelp)

    def follow(self, t: float) -> None:
        """Let the guide and each player act. People go first, since their coach may want a move held back."""
        self._act(self._guide.follow(self._match, t), t)
        for side, player in reversed(self._players.items()):
            waits = self._guide.doubts or self._players[opponent(side)].holds_turn
            self._act(player.follow(t, may_act=not waits), t)

    def stop(self) -> None:
        for player in self._players.values():
            player.stop()

    def _act(self, acts: Acts, t: float) -> None:
        for act in acts:
            if isinstance(act, Event):
                self._say([act])
            else:
                try:
                    self._take(*act, t, at_table=act[1] == BOTH)
                except Refusal as refusal:
                    self._say([Refused(t, refusal.message, to=(act[1],))])

    def _take(self, told: Input, sides: Seat, t: float, *, at_table: bool) -> None:
        """Carry out an input for these sides, or make it an offer to the other. `at_table`: from its own screens."""
        match, moves_tiles = self._match, at_table and self._match.mode == "camera"
        if isinstance(told, inputs.Hint):
            raise Refusal(Message("coach.no-hint"))
        if not (sides or at_table):
            raise Refusal(Message("computer.seat-taken"))
        check_own(told, sides, match.view, moves_tiles=moves_tiles)
        match told:
            case inputs.Reply(accept):
                return self._reply(accept, sides, t)
            case inputs.Undo():
                told = inputs.Undo(kept_by_undo(match.view, match.mode, sides, moves_tiles, self._reach))
            case inputs.BackToTurn(side) if sides != BOTH:
                if side in BOTH and not at_table:
                    check_side(sides, side)
                told = inputs.Undo(kept_by_going_back(match.view, match.mode, side, self._reach))
            case inputs.SetUpForMe():
                told = inputs.SetUpForMe(sides)
        if (offer := self._offer_for(told, sides, at_table)) is None:
            return self._carry_out(told)
        other = opponent(offer.side)
        if match.view.offer == replace(offer, side=other) or self._players[other].agrees_at_once(offer):
            return self._agree(offer)
        match.set_offer(offer)
        return self._say([Offered(t, offer_message(offer, match.view))])

    def _offer_for(self, told: Input, sides: Seat, at_table: bool) -> Offer | None:
        """The offer that an input is, if any. The table may always leave a match, or overrule its own camera."""
        if len(sides) != 1 or (at_table and isinstance(told, inputs.NewMatch)):
            return None
        with suppress(Refusal) if at_table else nullcontext():
            if kind := offer_kind(told, min(sides), self._match, self.names):
                return Offer(kind, min(sides), told)
        return None

    def _reply(self, accept: bool, sides: Seat, t: float) -> None:
        offer = self._match.view.offer
        if offer is None or not sides:
            raise Refusal(Message("seat.no-offer"))
        asked = opponent(offer.side)
        if accept and asked not in sides:
            raise Refusal(Message("seat.own-offer", {"side": asked}))
        if accept:
            return self._agree(offer)
        self._match.set_offer(None)
        code, side = ("offer.declined", asked) if asked in sides else ("offer.withdrawn", offer.side)
        return self._say([Offered(t, Message(code, {"side": side}))])

    def _agree(self, offer: Offer) -> None:
        self._carry_out(offer.wanted)
        self._match.set_offer(None, real_die=offer.kind == "real-die")


def views_of(view: View, overlays: Iterable[Overlay]) -> dict[Seat, View]:
    """The match as each seat may see it. The danger that a side's help marks is kept from the others."""
    views = dict.fromkeys(EVERYONE, view)
    if view.cues.danger and isinstance(view.waiting, Choice):
        others = seat_of(opponent(view.waiting.position.turn)), SPECTATOR
        views |= dict.fromkeys(others, replace(view, cues=replace(view.cues, danger=())))
    return views | {seat: overlay.over(view) for overlay in overlays for seat in overlay.to}
