"""Actions that are in the record already, shown one at a time until a person has copied each on to the board."""

from collections import deque
from collections.abc import Iterable

from companion.game.blasts import blast_of
from companion.game.narration import tiles_on
from companion.game.record import SHARED, SILENT, Past
from companion.game.view import Cues, Overlay, Tiles, View
from companion.message import Message
from companion.players.directions import direction_for, showing
from companion.reading import BLOCK_LABELS, EMPTY
from companion.rules.action import Load, Reveal
from companion.rules.effects import after
from companion.rules.pieces import KIND_NAMES

FACE_SECONDS = 4.0  # for which a block's face is shown at least, since the block may be gone or under a character


class Copying:
    def __init__(self) -> None:
        self._steps = deque[Past]()
        self._since: float | None = None  # when the first was shown, with no hand over the table since

    def add(self, steps: Iterable[Past]) -> None:
        self._steps += (it for it in steps if not isinstance(it.action, SILENT | SHARED))

    def forget(self) -> None:
        self._steps.clear()

    def shown(self, view: View, is_clear: bool, t: float) -> Overlay | None:
        """The step to copy now. There is none once the table is as the record has it, or as no step could leave it."""
        while self._steps:
            step = self._steps[0]
            self._since = t if self._since is None or not is_clear else self._since
            is_fresh = isinstance(step.action, Reveal) and t - self._since < FACE_SECONDS
            if is_fresh or _is_under_way(step, view, is_clear):
                return _overlay(step)
            self._steps.popleft()
            self._since = None
        return None


def _is_under_way(step: Past, view: View, is_clear: bool) -> bool:
    """Whether the table lies as before the step, or part of the way through it. Under a hand it is taken to."""
    then, differs = after(step.before, step.action), view.waiting if isinstance(view.waiting, Tiles) else Tiles()
    old, new = step.before.tiles, then.tiles
    pads = {side for side, pad in then.pads.items() if pad != step.before.pads[side]}
    if not is_clear:
        return old != new or bool(pads)
    lying = (view.position.tiles | dict(differs.found)).items()
    table = {square: "block" if tile in BLOCK_LABELS else tile for square, tile in lying if tile != EMPTY}
    between = all(table.get(square) in (old.get(square), new.get(square)) for square in (*table, *old, *new))
    return between and (table != new or (old == new and not pads.isdisjoint(differs.pads)))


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
