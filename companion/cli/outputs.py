"""Checks that a file which a command is to write can be written, and destroys nothing."""

import os
from pathlib import Path

from companion.errors import BadInput


def check_outputs(outputs: list[Path], inputs: list[Path], folder: Path) -> None:
    """Refuse outputs that cannot be written or would overwrite an input, so that no game is played in vain."""
    taken = [os.path.realpath(path) for path in inputs]
    for path in outputs:
        check_is_not_the_log(path, folder)
        place = os.path.realpath(path)
        if place in taken and (os.path.isfile(place) or not os.path.exists(place)):  # noqa: PTH110, PTH113
            raise BadInput(f"{path} is given twice, and writing it would destroy the other. Choose another name.")
        taken.append(place)
        nearest = next(above for above in (path.absolute(), *path.absolute().parents) if os.path.exists(above))  # noqa: PTH110
        if nearest.is_dir() == (nearest == path.absolute()) or not os.access(nearest, os.W_OK):
            raise BadInput(f"Cannot write {path}. Give the name of a file, in a folder that you may write to.")


def check_is_not_the_log(target: Path, folder: Path) -> None:
    place = target.resolve()
    if place.parent in (folder.resolve(), folder.resolve() / "copies") and place.match("*.sqlite*"):
        raise BadInput(f"{target} is the match log itself. Choose another name.")
