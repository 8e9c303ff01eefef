"""Changes that apply to every command, for which Typer has no setting."""

from collections.abc import Iterator
from typing import Any

import typer
from typer.core import TyperArgument


def all_commands(command: Any) -> Iterator[Any]:
    """A command, and every command under it."""
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from all_commands(each)


def hide_type_names(command: Any) -> None:
    """Keep `<bool>` and `<int>` out of --help, beside flags and arguments. An option with a value has a metavar."""
    for each in all_commands(command):
        for parameter in each.get_params(typer.Context(each)):
            if isinstance(parameter, TyperArgument):  # Typer prints its type even when it has a metavar
                vars(parameter)["display_type_rich"] = lambda ctx: None
            elif parameter.is_flag:
                parameter.metavar = ""
