"""What each button means in the game as it stands. Pure: time is an argument."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.game.computer import LEVELS
from companion.game.inputs import (
    Accept,
    Answer,
    BackToTurn,
    ChangeRule,
    Help,
    Hint,
    Input,
    LetStand,
    Pause,
    Redo,
    SetHelp,
    Undo,
    UseTray,
)
from companion.game.view import Question, View
from companion.lights import FACES, FOUR, Figure
from companion.message import Message
from companion.rules import CHOICES, SIDES
from companion.rules.action import DieRoll
from companion.rules.options import HOUSE_RULES

CONFIRM_SECONDS = 10.0  # time to hear the question and press again


@dataclass(frozen=True)
class NewGame:
    """Start the next match, between the same players unless it `chooses_players`."""

    chooses_players: bool = False
    computer: str | None = None  # the level that takes north's seat


@dataclass(frozen=True)
class Quit:
    """Stop playing. The match stays in the log, to be resumed."""


@dataclass(frozen=True)
class PlayKey:
    """Play each light with its meaning."""


class Offer(NamedTuple):
    """Something that the buttons ask before they do it."""

    question: Message
    figure: Figure
    meant: Input | NewGame


_GIVE_UP = Offer(Message("call.new-game"), FOUR, NewGame())
# The lights show each level's number as the pips of a die, and two people as its 0.
_OPPONENTS = (
    *(
        Offer(Message("computer.offer", {"level": level}), FACES[number], NewGame(True, level))
        for number, level in enumerate(LEVELS, 1)
    ),
    Offer(Message("computer.offer-people"), FACES[0], NewGame(True)),
)


class Controls:
    """Yes and no answer a question of any length: the lights offer one choice, and no moves on to the next."""

    def __init__(self) -> None:
        self._offers: list[Offer] = []  # the first is being made, and no moves on to the next
        self._offered_at = 0.0
        self._chosen: tuple[Question | None, int] = None, 0
        self._help: dict[str, Help] = dict.fromkeys(SIDES, "hits")  # to go back to, after only keeping the log

    def offer(self, t: float) -> Offer | None:
        return self._offers[0] if self._offers and t - self._offered_at < CONFIRM_SECONDS else None

    def choice(self, view: View) -> int:
        """Which choice of the view's question is on offer."""
        question, choice = self._chosen
        return choice if question == view.question else 0

    def press(self, button: str, view: View, t: float) -> list[Input | Hint | NewGame | Quit | PlayKey]:
        offer, later = self.offer(t), self._offers[1:]
        self._offers, self._offered_at = [], t
        match button:
            case "hold new-game":
                return [Quit()]
            case "no" if offer:
                self._offers = later
            case _ if offer:
                return [offer.meant] if button == "yes" or (button == "new-game" and offer is _GIVE_UP) else []
            case "new-game" if view.position.result or not view.record:
                return [NewGame()]
            case "new-game":
                self._offers = [_GIVE_UP]
            case "undo":
                return [Undo()]
            case "hold undo":
                return [BackToTurn(view.last_player)]
            case "accept":
                return [LetStand() if view.foul else Accept()]
            case "hold accept":
                return [SetHelp(side, level) for side, level in self._other_help(view).items()]
            case "yes" if view.paused:
                return [Pause(False)]
            case "yes" if view.question:
                answer, self._chosen = Answer(self.choice(view), view.question.number), (None, 0)
                return [answer]
            case "yes" if view.can_redo:
                return [Redo()]
            case "yes" if _is_between_battles(view):
                self._offers = list(_OPPONENTS)
            case "yes":
                return [Hint()]
            case "hold yes":
                return [PlayKey()]
            case "no" if view.question:
                self._chosen = view.question, (self.choice(view) + 1) % len(view.question.choices)
            case "no" if not view.in_lesson:
                self._offers = _rule_changes(view)
            case "hold no":
                return [UseTray(not view.uses_tray)]
        return []

    def _other_help(self, view: View) -> dict[str, Help]:
        if all(level == "log" for level in view.help.values()):
            return self._help
        self._help = dict(view.help)
        return dict.fromkeys(SIDES, "log")


def _is_between_battles(view: View) -> bool:
    rolled = any(isinstance(it.action, DieRoll) for it in view.record)
    return not view.in_lesson and (bool(view.position.result) or not rolled)


def _rule_changes(view: View) -> list[Offer]:
    """Each house rule's other value. The lights show its number as the pips of a die."""
    offers, now = [], view.position.rules.headers()
    for number, name in enumerate(HOUSE_RULES, 1):
        value = next(value for value in CHOICES[name] if value != now[name])
        words = {"rule": (Message(f"screen.option.{name}"),), "value": (Message(f"screen.option.{name}.{value}"),)}
        offers.append(Offer(Message("call.house-rule", words), FACES[number], ChangeRule(name, value)))
    return offers
