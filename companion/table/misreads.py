"""Teaching the profile from the misreads that the players correct."""

from dataclasses import replace

from companion.errors import BadInput
from companion.table.camera_source import CameraSource
from companion.table.state import MadeMisread, TableState

_KEPT_MISREADS = 50  # far more than anyone takes back; older looks stay in the profile


def teach_profile(source: CameraSource, state: TableState, square: str, tile: str | None) -> tuple[TableState, str]:
    """Learn the look of a tile that was misread, or with None forget the last one that was learnt there.

    Returns the state afterwards, and the problem if the profile could not be changed.
    """
    made, profile, problem = list(state.misreads), source.profile, ""
    latest = max((index for index, it in enumerate(made) if it.square == square), default=None)
    try:
        if tile is not None or latest is None or made.pop(latest).taught:
            source.teach(square, tile)
    except BadInput as error:
        problem = str(error)
    made += [] if tile is None else [MadeMisread(square, source.profile is not profile)]
    return replace(state, misreads=tuple(made[-_KEPT_MISREADS:])), problem
