"""`island print`."""

from pathlib import Path
from typing import Annotated

import typer


def print_set(
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The PDF to write.")] = Path("island.pdf"),
    paper: Annotated[str, typer.Option("--paper", metavar="SIZE", help="a4 or letter.")] = "a4",
    pitch: Annotated[
        float,
        typer.Option(
            "--pitch", metavar="MM", help="A square's width in mm, 16 to 50. The default suits 30 LEDs a metre."
        ),
    ] = 33.33,
    whole_board: Annotated[
        bool, typer.Option("--whole-board", help="Put the board on one large page, for a print shop.")
    ] = False,
    language: Annotated[
        str, typer.Option("--language", metavar="CODE", help="Of the rules and the key to the lights: en or cy.")
    ] = "en",
) -> None:
    """Write a true-scale PDF of a board, tiles and die tray to cut out, with the rules and a phone stand."""
    from companion import printing
    from companion.files import write_whole

    write_whole(
        out, printing.print_set(paper.lower(), pitch, whole_board=whole_board, language=language.lower()), "PDF"
    )
    typer.echo(f"Wrote {out}. Print it at 100%, not 'fit to page'.", err=True)
