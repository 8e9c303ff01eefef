"""Flags that several commands share, and where their defaults live."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import platformdirs
import typer

from companion.errors import BadInput
from companion.files import APP_NAME

if TYPE_CHECKING:
    from companion.game.inputs import Mode

ProfileOption = Annotated[
    Path | None,
    typer.Option("--profile", metavar="FILE", help="Made by `island calibrate`. Default: the one it saved last."),
]


def default_profile() -> Path:
    return platformdirs.user_config_path(APP_NAME) / "table.profile"


NoCameraOption = Annotated[
    bool, typer.Option("--no-camera", help="Play on the page. The program rolls the die and holds the blocks.")
]


def asked_mode(camera: str | None, no_camera: bool) -> "Mode | None":
    """The mode that --camera or --no-camera asks for; None if neither is given."""
    if camera is not None and no_camera:
        raise BadInput("--camera names a camera and --no-camera plays with none. Give only one of them.")
    return "direct" if no_camera else None if camera is None else "camera"
