"""The list of commands."""

import typer

from companion.cli.check import check

app = typer.Typer(help="A camera referee for Battle for the Island.", pretty_exceptions_enable=False)


@app.callback()
def island() -> None:
    pass


app.command()(check)
