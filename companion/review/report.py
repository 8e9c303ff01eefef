"""A review as JSON, with its sentences in every language. The page and `island review` both show this."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from companion.game.narration import narrate
from companion.game.sketch import sketch
from companion.message import Message
from companion.review.judging import Mistake, Review
from companion.rules import SIDES, Action, Position
from companion.rules.effects import after
from companion.rules.pieces import NORTH, SOUTH
from companion.words import LANGUAGES, say

Names = Mapping[str, str]


def review_json(review: Review, names: Names) -> dict[str, Any]:
    swings = review.swings
    luck, play = swings["dice"] + swings["blocks"], sum(swings[side] for side in SIDES)
    share = abs(luck) / (abs(luck) + abs(play)) if luck or play else None
    return {
        "chances": [round(chance, 3) for chance in review.chances],
        "swings": {cause: round(swing, 3) for cause, swing in swings.items()},
        "luck_share": share and round(share, 2),
        "summary": [_worded([sentence], names) for sentence in _summary(review, play)],
        "mistakes": [_mistake_json(mistake, names) for mistake in review.mistakes],
    }


def _summary(review: Review, play: float) -> Iterator[Message]:
    if len(review.chances) < 2:
        yield Message("review.no-battle")
        return
    swings = review.swings
    yield from (_gave(cause, swings[cause]) for cause in ("dice", "blocks"))
    yield _gave("play", play)
    thrown_away = {SOUTH: -swings[SOUTH], NORTH: swings[NORTH]}
    yield from (Message("review.thrown-away", {"side": s, "points": max(_points(thrown_away[s]), 0)}) for s in SIDES)
    yield from (_gave(cause, swings[cause]) for cause in ("set-up", "agreed") if _points(swings[cause]))
    if not review.mistakes:
        yield Message("review.no-mistakes")


def _gave(cause: str, swing: float) -> Message:
    about = {"cause": (Message(f"review.cause.{cause}"),)}
    if not _points(swing):
        return Message("review.even", about)
    return Message("review.gave", {**about, "side": SOUTH if swing > 0 else NORTH, "points": abs(_points(swing))})


def _points(chance: float) -> int:
    return round(100 * chance)


def _mistake_json(mistake: Mistake, names: Names) -> dict[str, Any]:
    position, had, kept = mistake.position, _points(mistake.had), _points(mistake.kept)
    title = Message("review.turn", {"turn": mistake.turn, "side": mistake.side, "had": had, "kept": kept})
    roll = [] if position.roll is None else [Message("review.roll", {"roll": position.roll})]

    def play_json(actions: tuple[Action, ...], win: float) -> dict[str, Any]:
        return {
            "actions": [str(action) for action in actions],
            "win": round(win, 3),
            "text": _worded(list(_narration(position, actions)) or [Message("review.just-roll")], names),
            "sketch": sketch(position, actions)._asdict(),
        }

    return {
        "turn": mistake.turn,
        "step": mistake.step,
        "side": mistake.side,
        "text": _worded([title, *roll], names),
        "tiles": position.tiles,
        "pads": {side: {"centre": pad.centre, "slots": pad.slots} for side, pad in position.pads.items()},
        "played": play_json(mistake.played, mistake.kept),
        "better": play_json(mistake.better, mistake.had),
    }


def _narration(position: Position, actions: Iterable[Action]) -> Iterator[Message]:
    for action in actions:
        yield narrate(position, action)
        position = after(position, action)


def _worded(sentences: list[Message], names: Names) -> dict[str, str]:
    return {language: " ".join(say(it, language, names) for it in sentences) for language in LANGUAGES}
