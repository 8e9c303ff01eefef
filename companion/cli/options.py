"""Flags that several commands share, and where their defaults live."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

APP_NAME = "island-referee"

ProfileOption = Annotated[
    Path | None, typer.Option("--profile", help="Made by `island calibrate`. Default: the one it saved last.")
]


def default_profile() -> Path:
    return platformdirs.user_config_path(APP_NAME) / "table.profile"
