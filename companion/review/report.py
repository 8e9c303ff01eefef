"""A review as JSON, with its sentences in every language. The page and `island review` both show this."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from companion.game.narration import narrate
from companion.game.sketch import sketch
from companion.message import Message
from companion.review.judging import Review
from companion.review.turns import FAIR_CHANCE, Moment, TurningPoint
from companion.rules import SIDES, Action, Position, legal_actions, opponent
from companion.rules.action import STUCK
from companion.rules.effects import after
from companion.rules.pieces import NORTH, SOUTH
from companion.words import LANGUAGES, say

Names = Mapping[str, str]

A_LITTLE, A_LOT = 0.05, 0.25  # the least swings that are called so
MOSTLY = 0.6  # the share from which luck, or play, is said to have mattered more


def review_json(review: Review, names: Names) -> dict[str, Any]:
    swings, point = review.swings, review.turning_point
    luck, play = swings["dice"] + swings["blocks"], sum(swings[side] for side in SIDES)
    share = round(abs(luck) / (abs(luck) + abs(play)), 2) if luck or play else None
    turning = {point.moment.step: _moment_json(point.moment, _turning_text(point), names)} if point else {}
    return {
        "verdict": _worded(_verdict(review), names),
        "chances": [round(chance, 3) for chance in review.chances],
        "swings": {cause: round(swing, 3) for cause, swing in swings.items()},
        "luck_share": share,
        "summary": [_worded([sentence], names) for sentence in _summary(review, play, share)],
        "turning_point": next(iter(turning.values()), None),
        "mistakes": [turning.get(it.step) or _moment_json(it, _mistake_text(it), names) for it in review.mistakes],
    }


def _verdict(review: Review) -> Iterator[Message]:
    if review.result not in SIDES:
        yield Message("review.drawn" if review.result else "review.unfinished")
    elif point := review.turning_point:
        yield _about("won", point.moment)
        yield _headline(point)
        if point.blow:
            yield _about(f"decided.{point.blow.kind}", point.moment)
    else:
        yield Message("review.won-early", _sides(opponent(review.result)))


def _summary(review: Review, play: float, share: float | None) -> Iterator[Message]:
    if len(review.chances) < 2:
        yield Message("review.no-battle")
        return
    swings = review.swings
    yield Message("review.chart", _sides(SOUTH))
    yield Message("review.chance")
    yield from (_helped(cause, swings[cause]) for cause in ("dice", "blocks"))
    yield _helped("play", play)
    yield from (_helped(cause, swings[cause]) for cause in ("set-up", "agreed") if abs(swings[cause]) >= A_LITTLE)
    if share is not None:
        more = "luck" if share >= MOSTLY else "play" if 1 - share >= MOSTLY else "both"
        yield Message("review.share", {"more": more})
    if not review.mistakes:
        yield Message("review.no-mistakes")


def _helped(cause: str, swing: float) -> Message:
    size = "lot" if abs(swing) >= A_LOT else "little" if abs(swing) >= A_LITTLE else "even"
    return Message(f"review.{cause}.{size}", _sides(SOUTH if swing > 0 else NORTH))


def _headline(point: TurningPoint) -> Message:
    chance = "still-a-chance" if point.moment.had >= FAIR_CHANCE else "far-behind"
    return _about(chance if point.blow else "lost-it", point.moment)


def _turning_text(point: TurningPoint) -> Iterator[Message]:
    moment, blow = point
    yield _headline(point)
    if not blow:
        yield from _comparison(moment)
        if not moment.end.result:
            yield _about("never-again", moment)
        return
    yield _about("from-here", moment, odds=_games(moment.had))
    if moment.cause == moment.side:
        yield _about("could-be-better" if moment.best else "no-better", moment)
    # The first action's own fields give the face of a roll, or the square of a block.
    details = {**vars(blow.played[0]), "turn": blow.turn, "roller": blow.side}
    yield _about(f"blow.{blow.kind}", moment, **details)
    if blow.kind == "dice" and blow.side == moment.side and STUCK in legal_actions(blow.end):
        yield _about("left-stuck", moment)


def _mistake_text(mistake: Moment) -> Iterator[Message]:
    yield _about("mistake", mistake)
    yield from _comparison(mistake)


def _comparison(mistake: Moment) -> Iterator[Message]:
    """The roll, and the chances with the better play and with the one that was chosen."""
    had, kept = _games(mistake.had), _games(mistake.kept)
    if mistake.position.roll is not None:
        yield _about("roll", mistake, roll=mistake.position.roll)
    yield _about("missed-win" if mistake.missed_win else "with-better", mistake, odds=had)
    same = had == kept and not mistake.missed_win
    yield _about("ended" if mistake.end.result else "nearly-as-good" if same else "with-played", mistake, odds=kept)


def _games(chance: float) -> tuple[Message]:
    """A chance as games in ten. It is never called none or all, since the game is still open."""
    count = round(10 * chance)
    form = {0: "few", 1: "one", 10: "most"}.get(count, "some")
    return (Message(f"review.games.{form}", {"count": count}),)


def _sides(side: str) -> dict[str, str]:
    return {"side": side, "other": opponent(side)}


def _about(code: str, moment: Moment, **more: str | int | tuple[Message, ...]) -> Message:
    return Message(f"review.{code}", {"turn": moment.turn, **more, **_sides(moment.side)})


def _moment_json(moment: Moment, text: Iterable[Message], names: Names) -> dict[str, Any]:
    position = moment.position

    def play_json(actions: tuple[Action, ...], win: float) -> dict[str, Any]:
        return {
            "actions": [str(action) for action in actions],
            "win": round(win, 3),
            "text": _worded(list(_narration(position, actions)) or [Message("review.just-roll")], names),
            "sketch": sketch(position, actions)._asdict(),
        }

    return {
        "turn": moment.turn,
        "step": moment.step,
        "side": moment.side,
        "text": _worded(text, names),
        "tiles": position.tiles,
        "pads": {side: {"centre": pad.centre, "slots": pad.slots} for side, pad in position.pads.items()},
        "played": play_json(moment.played, moment.kept),
        "better": play_json(moment.better, moment.had) if moment.better is not None else None,
    }


def _narration(position: Position, actions: Iterable[Action]) -> Iterator[Message]:
    for action in actions:
        yield narrate(position, action)
        position = after(position, action)


def _worded(sentences: Iterable[Message], names: Names) -> dict[str, str]:
    said = list(sentences)
    return {language: " ".join(say(it, language, names) for it in said) for language in LANGUAGES}
