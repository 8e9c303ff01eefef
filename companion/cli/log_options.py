"""The flag that chooses where the match log is kept."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from companion.cli.options import APP_NAME

DataDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir", envvar="ISLAND_DATA_DIR", help="The folder of the match log. Default: your user data folder."
    ),
]


def default_data_dir() -> Path:
    return platformdirs.user_data_path(APP_NAME)
