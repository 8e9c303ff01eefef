"""The list of commands."""

import typer

app = typer.Typer(help="A camera referee for Battle for the Island.", pretty_exceptions_enable=False)


@app.callback()
def island() -> None:
    pass
