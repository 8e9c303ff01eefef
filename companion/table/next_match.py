"""Telling from the table alone that the players have gone on to another match."""

from companion.game.view import View
from companion.reading import Reading
from companion.rules import SET_UP
from companion.rules.action import Amend, Block
from companion.rules.pieces import BLOCKS

CLEARED_SECONDS = 5.0  # for which the island must lie bare after a result
_NEW_TILES = 3  # on squares that a packed game left empty; fewer could be slips in laying it out again


def is_cleared(view: View, reading: Reading) -> bool:
    return bool(view.position.result) and reading.clear and not reading.tiles and not reading.unsure


def is_another_set_up(view: View, reading: Reading, *, just_resumed: bool) -> bool:
    """Blocks never move, so blocks on other squares are another game's.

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


class PackedAway:
    """Notices an unfinished battle whose characters all leave the island, and then other tiles going down."""

    def __init__(self) -> None:
        self._was_cleared = False

    def is_replaced(self, view: View, reading: Reading) -> bool:
        position, tiles = view.position, reading.tiles
        if position.step in SET_UP or position.result or tiles.keys() == position.tiles.keys():
            self._was_cleared = False
        elif reading.clear and not reading.unsure and all(tile.startswith("block") for tile in tiles.values()):
            self._was_cleared = True
        return self._was_cleared and len(tiles.keys() - position.tiles.keys()) >= _NEW_TILES
