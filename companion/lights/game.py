"""From the referee's view to what the lights should say."""

from collections.abc import Collection, Iterable

from companion.game.view import Question, Rail, View
from companion.lights.cues import CUES
from companion.lights.display import Display
from companion.lights.glyphs import FOUR, Glyph, placed
from companion.lights.places import rail_place
from companion.rules.board import FILES
from companion.rules.pieces import HOME_RANKS, SIDES, SLOTS

_EDGE_RANKS = {"south": HOME_RANKS["south"][0], "north": HOME_RANKS["north"][-1]}


def display_of(
    view: View, *, rails: bool = True, blind: bool = False, choice: int = 0, proposal: Glyph | None = None
) -> Display:
    """With no `rails`, a pad's cue shows on the square before its centre. A question shows one `choice` at a time.

    A `proposal` is the figure of something that the buttons ask by themselves. It takes the place of every cue.
    """
    given, position = view.cues, view.position
    tiles = frozenset(position.tiles)
    if proposal:
        return Display({"question": placed(proposal, tiles)}, blind=blind)
    cues = {cue: tuple(getattr(given, cue)) for cue in CUES if cue != "question"}
    pad_cues = {"move": given.slide, "wrong": given.pad_wrong, "belongs": given.pad_belongs, "unsure": given.pad_unsure}
    for cue, pads in pad_cues.items():
        cues[cue] += tuple(place for pad in pads for place in _pad_places(pad, rails))
    if question := view.question:
        # White must mean the choice being shown and nothing else.
        cues["differ"] += question.squares + cues.pop("reveal") + cues.pop("unsure")
        cues["question"] = _choice_places(question, choice, {*cues["differ"], *cues["wrong"], *cues["belongs"]}, tiles)
    shown = {cue: places for cue, places in cues.items() if places}
    roll = None if question else position.roll
    return Display(shown, view.turn, position.result, view.paused, blind, roll, tiles)


def _pad_places(pad: Rail, rails: bool) -> Iterable[str]:
    if not rails:
        return [f"{pad.file}{_EDGE_RANKS[pad.side]}"]
    return [rail_place(pad.side, FILES.index(pad.file) + slot - SLOTS // 2) for slot in range(SLOTS)]


def _choice_places(question: Question, choice: int, about: Collection[str], tiles: Collection[str]) -> tuple[str, ...]:
    """What "yes" would agree to: the squares of an action, a side's edge for its turn, or else four near the middle.

    What is only a sign for the choice leaves the squares that the question is `about` in view.
    """
    own = question.choice_squares[choice] if question.choice_squares else ()
    sign: Iterable[str]
    if own:
        sign = question.choice_areas[choice]
    elif question.about in ("turn", "lost") and choice < len(SIDES):
        sign = (f"{file}{_EDGE_RANKS[SIDES[choice]]}" for file in FILES[1:-1])
    else:
        sign = placed(FOUR, {*about, *tiles})
    return (*own, *(square for square in sign if square not in about))
