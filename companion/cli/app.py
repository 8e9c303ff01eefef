"""The list of commands."""

import typer

from companion.cli.check import check
from companion.cli.print_set import print_set
from companion.cli.read_die import read_die

app = typer.Typer(help="A camera referee for Battle for the Island.", pretty_exceptions_enable=False)


@app.callback()
def island() -> None:
    pass


app.command()(check)
app.command("read-die")(read_die)
app.command("print")(print_set)
