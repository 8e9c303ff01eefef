"""Telling from the table alone that the players have packed a match away, or gone on to another."""

from typing import Literal

from companion.game.view import View
from companion.reading import Reading
from companion.rules import SET_UP
from companion.rules.action import Amend, Block
from companion.rules.pieces import BLOCKS

CLEARED_SECONDS = 5.0  # for which the island must lie bare after a result
_NEW_TILES = 3  # on squares that a packed game left empty; fewer could be slips in laying it out again


class MatchWatcher:
    """Watches one match. `resumed` is the length of a record that was taken up with nobody saying what lies there."""

    def __init__(self, resumed: int = 0) -> None:
        self._resumed = resumed
        self._looked_away = True  # no clear reading has been judged since the match was taken up or paused
        self._was_cleared = False  # all the characters of an unfinished battle have left the island
        self._bare_since: float | None = None

    def see(self, view: View, reading: Reading, *, laying_out: bool) -> Literal["this", "another", "packed away"]:
        """Which match the reading shows."""
        position, tiles, just_resumed = view.position, reading.tiles, 0 < len(view.record) == self._resumed
        explained = laying_out or view.paused  # the players have said what the tiles are doing
        if explained or position.step in SET_UP or position.result or tiles.keys() == position.tiles.keys():
            self._was_cleared = False
        elif reading.clear and not reading.unsure and all(tile.startswith("block") for tile in tiles.values()):
            self._was_cleared = True
        if self._was_cleared and len(tiles.keys() - position.tiles.keys()) >= _NEW_TILES:
            return "another"
        # Players who have only now asked for the camera may still have an old game lying on the table.
        if (just_resumed or not laying_out) and _is_another_set_up(view, reading, just_resumed):
            return "another"
        # Over half of the tiles are gone, which is more than a few unseen turns would take.
        gone = reading.clear and 2 * (len(tiles) + len(reading.unsure)) < len(position.tiles)
        if gone and self._looked_away and not explained:
            return "another" if position.result else "packed away"
        self._looked_away = view.paused or (self._looked_away and not reading.clear)
        return "this"

    def is_cleared(self, view: View, reading: Reading | None, t: float) -> bool:
        """Whether the island has lain bare for long enough after a result."""
        if not (view.position.result and reading and reading.clear and not reading.tiles and not reading.unsure):
            self._bare_since = None
        elif self._bare_since is None:
            self._bare_since = t
        return self._bare_since is not None and t - self._bare_since >= CLEARED_SECONDS


def _is_another_set_up(view: View, reading: Reading, just_resumed: bool) -> bool:
    """Whether blocks lie on other squares. They never move, so those are another game's.

    In mid-game the characters must be gone too, since a board that is misplaced by a square looks much the same.
    """
    if not (reading.clear and (just_resumed or view.position.characters)):
        return False
    tiles, standing = reading.tiles, view.position.blocks
    blocks = {square for square, tile in tiles.items() if tile.startswith("block")}
    if len(blocks - standing) < 2 or 2 * len(blocks & standing) > len(standing):
        return False
    ever = {square for action, *_ in view.record if isinstance(action, Block | Amend) for square in action.squares}
    return len(blocks - ever) >= 2 and (len(blocks) == len(tiles) or (just_resumed and len(blocks) == BLOCKS))
