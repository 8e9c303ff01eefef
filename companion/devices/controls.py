"""What each button means in the game as it stands. Pure: time is an argument."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.game.computer import LEVELS
from companion.game.inputs import (
    Accept,
    Answer,
    BackToTurn,
    ChangeRule,
    Confirm,
    Help,
    Hint,
    Input,
    LetStand,
    NewMatch,
    Pause,
    Redo,
    Reply,
    SetHelp,
    SetLesson,
    Undo,
    UseTray,
)
from companion.game.offers import option_words
from companion.game.view import Objection, Question, View
from companion.lights import FACES, FOUR, Glyph
from companion.message import Message
from companion.rules import CHOICES, SIDES
from companion.rules.action import DieRoll
from companion.rules.options import HOUSE_RULES

CONFIRM_SECONDS = 10.0  # time to hear the question and press again


@dataclass(frozen=True)
class Quit:
    """Stop playing. The match stays in the log, to be resumed."""


@dataclass(frozen=True)
class PlayKey:
    """Play each light with its meaning."""


class Proposal(NamedTuple):
    """Something that the buttons ask before they do it."""

    question: Message
    figure: Glyph
    meant: Input


_GIVE_UP = Proposal(Message("call.new-game"), FOUR, NewMatch())
# The lights show each level's number as the pips of a die, and two people as its 0.
_OPPONENTS = (
    *(
        Proposal(Message("computer.offer", {"level": level}), FACES[number], NewMatch(computer={"north": level}))
        for number, level in enumerate(LEVELS, 1)
    ),
    Proposal(Message("computer.offer-people"), FACES[0], NewMatch(computer={})),
)


class Controls:
    """Yes and no answer a question of any length: the lights show one choice, and no moves on to the next."""

    def __init__(self) -> None:
        self._proposals: list[Proposal] = []  # the first is being made, and no moves on to the next
        self._proposed_at = 0.0
        self._chosen: tuple[Question | None, int] = None, 0
        self._help: dict[str, Help] = dict.fromkeys(SIDES, "hits")  # to go back to, after only keeping the log

    def proposal(self, t: float) -> Proposal | None:
        return self._proposals[0] if self._proposals and t - self._proposed_at < CONFIRM_SECONDS else None

    def choice(self, view: View) -> int:
        """Which choice of the view's question is being shown."""
        question, choice = self._chosen
        return choice if question == view.question else 0

    def press(self, button: str, view: View, t: float) -> list[Input | Quit | PlayKey]:
        proposal, later = self.proposal(t), self._proposals[1:]
        self._proposals, self._proposed_at = [], t
        match button:
            case "hold new-game":
                return [Quit()]
            case "no" if proposal:
                self._proposals = later
            case _ if proposal:
                return [proposal.meant] if button == "yes" or (button == "new-game" and proposal is _GIVE_UP) else []
            case "new-game" if view.in_lesson:
                return [SetLesson(None)]
            case "new-game" if view.position.result or not view.record:
                return [NewMatch()]
            case "new-game":
                self._proposals = [_GIVE_UP]
            case "undo":
                return [Undo()]
            case "hold undo":
                return [BackToTurn(view.last_player)]
            case "accept":
                return [LetStand() if isinstance(view.waiting, Objection) else Accept()]
            case "hold accept":
                return [SetHelp(side, level) for side, level in self._other_help(view).items()]
            case "yes" if view.paused:
                return [Pause(False)]
            case "yes" if view.question:
                answer, self._chosen = Answer(self.choice(view), view.question.number), (None, 0)
                return [answer]
            case "yes" | "no" if view.offer and not view.question:
                return [Reply(button == "yes")]
            case "yes" if view.hands_over:
                return [Confirm()]
            case "yes" if view.can_redo:
                return [Redo()]
            case "yes" if _is_between_battles(view):
                self._proposals = list(_OPPONENTS)
            case "yes":
                return [Hint()]
            case "hold yes":
                return [PlayKey()]
            case "no" if view.question:
                self._chosen = view.question, (self.choice(view) + 1) % len(view.question.choices)
            case "no" if not view.in_lesson:
                self._proposals = _rule_changes(view)
            case "hold no":
                return [UseTray(not view.uses_tray)]
        return []

    def _other_help(self, view: View) -> dict[str, Help]:
        if view.only_logs:
            return self._help
        self._help = dict(view.help)
        return dict.fromkeys(SIDES, "log")


def _is_between_battles(view: View) -> bool:
    rolled = any(isinstance(it.action, DieRoll) for it in view.record)
    return not view.in_lesson and (bool(view.position.result) or not rolled)


def _rule_changes(view: View) -> list[Proposal]:
    """Each house rule's other value. The lights show its number as the pips of a die."""
    proposals, now = [], view.position.rules.headers()
    for number, name in enumerate(HOUSE_RULES, 1):
        value = next(value for value in CHOICES[name] if value != now[name])
        words = {"terms": (option_words(name, value),)}
        proposals.append(Proposal(Message("call.house-rule", words), FACES[number], ChangeRule(name, value)))
    return proposals
