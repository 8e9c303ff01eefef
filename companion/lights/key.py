"""The key to the lights: an example of each, to be played in turn. Its words are under `light` in the catalogue."""

from typing import NamedTuple

from companion.lights.display import Display
from companion.lights.glyphs import FOUR, placed
from companion.rules.board import neighbours

EXAMPLE_SECONDS = 6.0  # long enough to hear its meaning


class Example(NamedTuple):
    name: str
    display: Display


KEY = (
    Example("turn", Display(turn="south", roll=3)),
    Example("go", Display({"move": ("d6", "d7", "i6", "i7")})),
    Example("target", Display({"hit": ("e8", "i7")})),
    Example("fix", Display({"wrong": ("c3",), "lift": ("f6", "h8"), "blast": ("g7", *neighbours("g7"))})),
    Example("ask", Display({"reveal": ("g7",)})),
    Example("paused", Display(paused=True)),
    Example("blind", Display(blind=True)),
    Example("winner", Display(result="south")),
)
# What a table that is not yet set up waits for.
WAITING = {"network": Display(paused=True), "camera": Display(blind=True), "page": Display({"question": placed(FOUR)})}


def example_at(t: float) -> Example | None:
    """The example to show `t` seconds after the key began to play; None once it is over."""
    return KEY[int(t / EXAMPLE_SECONDS)] if 0 <= t < len(KEY) * EXAMPLE_SECONDS else None
