"""Where there can be a light: the island's squares, and a rail along each pad's edge."""

from companion.rules.board import PLACE, SIZE

RAIL_COLUMNS = range(-2, SIZE + 2)  # a pad overhangs the island by up to two files
_RAIL_ROWS = {"south": -1, "north": SIZE}


def rail_place(side: str, column: int) -> str:
    """The name of a place on a rail, such as "south-rail-3", counted 1 to 16 from the west."""
    return f"{side}-rail-{RAIL_COLUMNS.index(column) + 1}"


RAILS = {side: tuple(rail_place(side, column) for column in RAIL_COLUMNS) for side in _RAIL_ROWS}
CELLS = PLACE | {rail_place(side, column): (column, row) for side, row in _RAIL_ROWS.items() for column in RAIL_COLUMNS}
CENTRES = {place: (column + 0.5, row + 0.5) for place, (column, row) in CELLS.items()}
