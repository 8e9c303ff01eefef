"""The flags that choose the match log, and matches in it."""

import os
from collections.abc import Callable
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import platformdirs
import typer

from companion.errors import BadInput
from companion.files import APP_NAME
from companion.rules import CHOICES, SIDES

DataDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        metavar="FOLDER",
        envvar="ISLAND_DATA_DIR",
        help="The folder of the match log. Default: your user data folder.",
    ),
]


def default_data_dir() -> Path:
    return platformdirs.user_data_path(APP_NAME)


def data_folder(given: Path | None) -> Path:
    folder = given or default_data_dir()
    if os.path.exists(folder) and not os.path.isdir(folder):  # noqa: PTH110, PTH112 - unlike Path's, these never raise
        raise BadInput(f"{folder} is a file, but --data-dir takes a folder. Give the folder that holds the match log.")
    return folder


def group_folder(context: typer.Context, given: Path | None) -> Path:
    """The data folder of a subcommand, whose --data-dir may stand before or after its name."""
    before = context.parent.params.get("data_dir") if context.parent else None
    source = context.get_parameter_source("data_dir")
    typed_after = source is not None and source.name == "COMMANDLINE"
    return data_folder(Path(before) if before and not typed_after else given)


MatchArgument = Annotated[int, typer.Argument(metavar="ID", help="A match's number, as `island matches` lists it.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def one_of(*choices: str) -> Callable[[str | None], str | None]:
    """Make a flag's check that takes these choices in any letter case, and suggests the nearest for a typo."""

    def chosen(typed: str | None) -> str | None:
        if typed is None or typed.lower() in choices:
            return typed and typed.lower()
        guess = "".join(f" Did you mean {word}?" for word in get_close_matches(typed[:40].lower(), choices, 1))
        raise typer.BadParameter(f"choose from {', '.join(choices)}.{guess}")

    return chosen


def _filter(help_text: str, **more: Any) -> Any:
    return typer.Option(help=help_text, rich_help_panel="Which matches", **more)


PlayerFilter = Annotated[str | None, _filter("Only this player's.", metavar="NAME")]
AgainstFilter = Annotated[str | None, _filter("Only against this player.", metavar="NAME")]
VariantFilter = Annotated[
    str | None, _filter("Only this variant.", metavar="VARIANT", callback=one_of(*CHOICES["variant"]))
]
ResultFilter = Annotated[
    str | None,
    _filter("south, north, draw or unfinished.", metavar="RESULT", callback=one_of(*SIDES, "draw", "unfinished")),
]
WarFilter = Annotated[int | None, _filter("Only this war's battles.", metavar="ID")]
SinceFilter = Annotated[datetime | None, _filter("From this day on.", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")]
UntilFilter = Annotated[datetime | None, _filter("Up to this day.", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")]
