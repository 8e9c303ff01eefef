"""Actions that are in the record already, shown one at a time until a person has copied each on to the board."""

from collections import deque
from collections.abc import Iterable

from companion.game.blasts import blast_of
from companion.game.narration import tiles_on
from companion.game.record import SHARED, SILENT, Past
from companion.game.view import Cues, Overlay, Tiles
from companion.message import Message
from companion.players.directions import direction_for, showing
from companion.players.laying_out import misplaced
from companion.reading import BLOCK_LABELS, EMPTY, Reading
from companion.rules.action import Load, Reveal, Shoot
from companion.rules.effects import after
from companion.rules.pieces import KIND_NAMES

UNSEEN_SECONDS = 4.0  # with no hand about, for which a step is shown if the camera cannot tell that it has been copied


class Copying:
    def __init__(self) -> None:
        self._steps = deque[Past]()
        self._since: float | None = None  # when the first was shown, with no hand over the table since

    def add(self, steps: Iterable[Past]) -> None:
        """A shot at a block moves no tile, and its face follows."""
        for step in steps:
            is_at_block = isinstance(step.action, Shoot) and step.action.target in step.before.blocks
            self._steps += [] if is_at_block or isinstance(step.action, SILENT | SHARED) else [step]

    def forget(self) -> None:
        self._steps.clear()
        self._since = None

    def shown(self, reading: Reading | None, t: float) -> Overlay | None:
        """The step to copy now. One is passed once the table shows it, or lies as no part of it could leave it."""
        while self._steps and reading:
            step = self._steps[0]
            self._since = t if self._since is None or not reading.clear else self._since
            is_fresh = _may_not_show(step, reading) and t - self._since < UNSEEN_SECONDS
            if is_fresh or not reading.clear or _is_under_way(step, reading):
                return _overlay(step)
            self._steps.popleft()
            self._since = None
        return None


def _may_not_show(step: Past, reading: Reading) -> bool:
    """A block may be gone already, or lie under a character; and a pad may not be in sight."""
    pads = after(step.before, step.action).pads.items() - step.before.pads.items()
    return isinstance(step.action, Reveal) or any(
        not (it := reading.pads.get(side)) or not it.centre for side, _ in pads
    )


def _is_under_way(step: Past, reading: Reading) -> bool:
    """Whether the table lies as before the step, or part of the way through it."""
    before, then = step.before, after(step.before, step.action)
    found, pads = (left.found, left.pads) if (left := misplaced(then, reading)) else ({}, ())
    if not found:
        return any(then.pads[side] != before.pads[side] for side in pads)
    old = before.tiles
    return all(("block" if tile in BLOCK_LABELS else tile) == old.get(at, EMPTY) for at, tile in found.items())


def _overlay(step: Past) -> Overlay:
    _, before, action, _ = step
    if isinstance(action, Reveal):
        square, area, victims = blast_of(before, action.square) if action.shows == "live" else (action.square, (), ())
        tiles = (*tiles_on({square: "block"}), *tiles_on({it: before.characters[it] for it in victims}))
        said = Message(f"distant.{action.shows}", {"square": square, "tiles": tiles})
        return Overlay(Tiles(), said, Cues(before.turn, blast=area, lift=tuple(sorted({square, *victims}))))
    what = direction_for(before, action)
    if isinstance(action, Load):  # the order matters here, so the letters will not do
        what = Message("distant.load", {"slots": tuple(Message(f"kind.{KIND_NAMES[it]}") for it in action.slots)})
    return showing(before, action, Tiles(), Message("distant.copy", {"side": before.to_act or "", "what": (what,)}))
