"""Offers between two tables: which inputs make or answer one, and showing the one that stands."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.distant.agreement import REAL_DICE, other
from companion.distant.correspondence import Correspondence
from companion.distant.letters import Propose, Respond
from companion.game import inputs
from companion.game.events import Event, Offered
from companion.game.inputs import Enter, Input, NewMatch, Record, Undo
from companion.game.match import Match
from companion.game.offers import check_side, offer_message
from companion.game.record import Refusal, house_rule_of, kept_by_going_back, kept_by_undo, roll_of
from companion.game.seats import BOTH, Seat, seat_of, swapped
from companion.game.view import Offer
from companion.message import Message
from companion.rules.action import DieRoll, Draw, HouseRule


class DistantOffers:
    def __init__(self, match: Match, post: Correspondence) -> None:
        self._match, self._post, self._agreement, self._role = match, post, post.agreement, post.pair.role
        self._own = post.own_side
        self._shown: tuple[int, Offer | None] = 0, None  # with the agreement's version then
        self._replied = False  # since then, at this table

    @property
    def standing(self) -> Offer | None:
        """The other table's offer, or else our own."""
        if (made := self._agreement.open_offer(other(self._role))) is None:
            return None
        match made[1]:
            case Enter(action):
                kind = "real-die" if isinstance(action, DieRoll) else action.verb
            case Undo():
                kind = "undo-result" if self._agreement.position.result else "undo"
            case NewMatch(crosses=crosses):
                kind = "swap" if crosses else "rematch"
            case _:
                kind = "real-dice"
        return Offer(kind, self._agreement.side_of(made[0]), made[1])

    def take(self, told: Input, seat: Seat, names: Mapping[str, str], unsent: Record) -> bool:
        """True if the input makes an offer, or answers one. Raises Refusal if it may not."""
        if isinstance(told, inputs.Reply):
            self._reply(told.accept)
        elif wish := self._wish_in(told, seat, names, unsent):
            self._post.write(Propose(wish))
        else:
            return False
        return True

    def follow(self, t: float) -> Iterator[Event]:
        """Put the offer that stands in the view, and say what has become of the last."""
        (version, last), offer, agreement = self._shown, self.standing, self._agreement
        if offer != self._match.view.offer:
            self._match.set_offer(offer)
        if offer and offer != last:
            yield Offered(t, offer_message(offer, self._match.view))
        elif last and not offer and version == agreement.version:
            side = self._own if self._replied else self._post.far_side
            code = (
                "distant.accepted" if agreement.agreed else f"offer.{'withdrawn' if side == last.side else 'declined'}"
            )
            yield Offered(t, Message(code, {"side": side}))
        self._shown, self._replied = (agreement.version, offer), False

    def _reply(self, accept: bool) -> None:
        if (offer := self.standing) is None:
            raise Refusal(Message("seat.no-offer"))
        if accept and offer.side == self._own:
            raise Refusal(Message("seat.own-offer", {"side": self._post.far_side}))
        self._post.write(Propose(None) if offer.side == self._own else Respond(offer.wanted, accept))
        self._replied = True

    def _wish_in(self, told: Input, seat: Seat, names: Mapping[str, str], unsent: Record) -> Input | None:
        agreement, own = self._agreement, seat_of(self._own)
        match told:
            case Enter(Draw() | HouseRule() as action):
                return Enter(action)
            case inputs.ChangeRule(name, value):
                return Enter(house_rule_of(name, value))
            case inputs.UseTray(True) if not agreement.trusts_dice:
                return REAL_DICE
            case inputs.Roll(face) | Enter(DieRoll(face)) if not agreement.trusts_dice:
                check_side(own, agreement.position.to_act, "seat.not-your-turn")
                return Enter(roll_of(face))
            case Undo() if not unsent:
                return Undo(kept_by_undo(replace(self._match.view, record=agreement.record), "direct", own))
            case inputs.BackToTurn(side) if not unsent:
                return Undo(kept_by_going_back(replace(self._match.view, record=agreement.record), "direct", side))
            case NewMatch():
                return self._rematch_in(told, seat, names)
        return None

    def _rematch_in(self, asked: NewMatch, seat: Seat, names: Mapping[str, str]) -> NewMatch | None:
        """None if the table's own screen asks for a match here, which it always may."""
        position = self._agreement.position
        same = asked.names in (names, swapped(names)) and not asked.computer if asked.names else asked.computer is None
        if seat == BOTH and not (same and (position.result or not self._agreement.record)):
            return None
        if not same or asked.war is not None:
            raise Refusal(Message("distant.only-a-rematch"))
        crosses = asked.names != names if asked.names else asked.crosses
        return NewMatch(options=asked.options or position.options, crosses=crosses)
