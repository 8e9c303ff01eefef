"""What one seat may do by itself, and what takes the other side's consent.

An input that touches both players becomes an offer, and is carried out only when the other side accepts. To add one,
give it a case in `offer_kind`, and its sentence under `offer` in each language's catalogue.
"""

from collections.abc import Mapping

from companion.game import inputs
from companion.game.inputs import Enter, Input, NewMatch, Record, WarTerms
from companion.game.match import Match
from companion.game.narration import narrate
from companion.game.record import SHARED, Refusal, check_legal, history, house_rule_of, roll_of
from companion.game.seats import Seat, seat_of, swapped
from companion.game.view import Choice, Offer, View
from companion.message import Message
from companion.rules import SIDES, Options, Position
from companion.rules.action import ROLLS, Amend, DieRoll, Draw, HouseRule, Resign, Reveal


class NotForASeat(Message):
    """The reason for refusing an input that one side may not even offer."""


def offer_kind(told: Input, side: str, match: Match, names: Mapping[str, str]) -> str | None:
    """The offer that one side makes with this input, or None if it may act alone. Raises Refusal if it may not ask."""
    view = match.view
    match told:
        case inputs.Roll(face):
            return offer_kind(Enter(roll_of(face)), side, match, names)
        case inputs.ChangeRule(name, value):
            return offer_kind(Enter(house_rule_of(name, value)), side, match, names)
        case Enter(Draw() | HouseRule() as action):
            check_legal(view.position, action)
            return action.verb
        case Enter(action) if not isinstance(action, Amend):
            check_legal(_open(view), action)  # or a camera table would supply whichever roll the action needs
            return "real-die" if isinstance(action, DieRoll) and not match.memory.real_die_agreed else None
        case inputs.RollForMe():
            check_legal(_open(view), ROLLS[0])  # or a camera table would end the turn, and roll for the other side
            return None
        case inputs.Undo(int(keep)):
            return "undo-result" if view.position.result else "undo" if _touches_other(match, side, keep) else None
        case inputs.Redo() if view.can_redo and _touches_other(match, side, *match.memory.undone[-1]):
            return "redo"
        case NewMatch():
            if view.record and not view.position.result:
                raise Refusal(Message("seat.not-over"))
            for whose, level in told.help.items():
                offer_kind(inputs.SetHelp(whose, level), side, match, names)
            if told.mode == match.mode:
                same, kind = (swapped(names), "swap") if told.crosses else (names, "rematch")
                return kind if told.names == same else "new-match"
        case inputs.SetHelp(whose, level):
            check_side(seat_of(side), whose)
            if level != "log" or match.mode == "direct":  # at a real table, that would hide the side's own fouls
                return None
        case inputs.SetUpForMe() | inputs.Redo():
            return None
    raise Refusal(NotForASeat("seat.both"))


def check_own(told: Input, sides: Seat, view: View, *, moves_tiles: bool) -> None:
    """Refuse an input that acts for another side. Whoever `moves_tiles` for both may also take their turns."""
    match told:
        case Enter(Resign(side)):
            check_side(sides, side)
        case Enter(Draw()) if not sides:
            check_side(sides, SIDES[0])
        case Enter(Draw() | HouseRule() | Amend()):
            pass
        case Enter() | inputs.Roll() | inputs.Throw() | inputs.RollForMe() | inputs.SetUpForMe() if not moves_tiles:
            check_side(sides, _open(view).to_act, "seat.not-your-turn")


def check_side(sides: Seat, side: str | None, code: str = "seat.not-yours") -> None:
    if side and side not in sides:
        raise Refusal(Message(code, {"side": side, "own": min(sides)}) if sides else Message("computer.seat-taken"))


def offer_message(offer: Offer, view: View) -> Message:
    """The offer in words, with every term that differs from the match that is on."""
    values: dict[str, str | int | tuple[Message, ...]] = {"side": offer.side}
    match offer.wanted:
        case inputs.Roll(face) | Enter(DieRoll(face)):
            values["face"] = face
        case inputs.Undo(int(keep)):
            first = next(it for it in history(view)[keep:] if not it.is_silent)
            values["action"] = (narrate(first.before, first.action, first.how),)
        case inputs.ChangeRule(name, value) | Enter(HouseRule(name, value)):
            values["terms"] = (option_words(name, value),)
        case NewMatch(names, options, war) if options:
            values |= {side: names[side] or "?" for side in SIDES} if names else {}
            values["terms"] = (*terms_of(options, view.position.options), _war_words(war))
    return Message(f"offer.{offer.kind}", values)


def terms_of(options: Options, usual: Options) -> tuple[Message, ...]:
    """The variant, and each other option that is not as usual."""
    headers = usual.headers() | {"variant": ""}
    return tuple(option_words(name, value) for name, value in options.headers().items() if value != headers[name])


def option_words(name: str, value: str) -> Message:
    words = {"name": (Message(f"screen.option.{name}"),), "value": (Message(f"screen.option.{name}.{value}"),)}
    return Message("offer.option", words)


def _war_words(war: int | WarTerms | None) -> Message:
    if isinstance(war, WarTerms):
        return Message(f"offer.war.{war.kind}", {"target": war.target})
    return Message("offer.war.none" if war is None else "offer.war.old", {"war": war or 0})


def _open(view: View) -> Position:
    """The position in which the next choice is made."""
    return view.waiting.position if isinstance(view.waiting, Choice) else view.position


def _touches_other(match: Match, side: str, start: int, more: Record = ()) -> bool:
    """Whether any entry from that number on is more than this side's own choice, entered by hand."""
    shown = (it for it in history(match.view, more)[start:] if not it.is_silent)
    return any(
        it.before.to_act != side or it.how == "seen" or isinstance(it.action, DieRoll | Reveal | SHARED) for it in shown
    )
