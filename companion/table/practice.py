"""Trying a logged match again from one of its positions, against the computer."""

from companion.game.inputs import Retry
from companion.game.record import Refusal
from companion.matches import PRACTICE, LoggedMatch, MatchInfo
from companion.message import Message
from companion.rules import opponent
from companion.words import say


def practice_of(original: LoggedMatch, asked: Retry, language: str) -> MatchInfo:
    """The practice match, whose person has no name. Raises Refusal if there is nothing to play from that step."""
    record, levels = original.record, original.info.computer
    about = {"match": asked.match, "step": asked.step}
    if not 0 <= asked.step <= len(record):
        raise Refusal(Message("practice.no-step", about | {"last": len(record)}))
    if not (to_act := original.info.game(it.action for it in record[: asked.step]).final().to_act):
        raise Refusal(Message("practice.over", about))
    other = opponent(asked.side or to_act)
    level = asked.level or levels.get(other) or next(iter(levels.values()), "casual")
    title, notes = say(Message("practice.title", about), language), {PRACTICE: str(asked.step)}
    return MatchInfo(original.info.options, title=title, notes=notes).with_computer({other: level})
