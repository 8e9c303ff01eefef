"""`island print`."""

from pathlib import Path
from typing import Annotated

import typer

from companion.errors import BadInput

_PITCH = 33.33  # millimetres


def print_set(
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The PDF to write.")] = Path("island.pdf"),
    paper: Annotated[str, typer.Option("--paper", metavar="SIZE", help="a4 or letter.")] = "a4",
    pitch: Annotated[
        float | None,
        typer.Option(
            "--pitch", metavar="MM", help=f"A square's width in mm. By default {_PITCH}, for 30 LEDs a metre."
        ),
    ] = None,
    kit: Annotated[
        bool, typer.Option("--kit", help="For a bought game: only coordinate strips, the tray and the stand.")
    ] = False,
    led_grid: Annotated[
        bool, typer.Option("--led-grid", help="Only the templates for a string of LEDs under the printed board.")
    ] = False,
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

    if kit + led_grid + whole_board > 1:
        raise BadInput("--kit, --led-grid and --whole-board make different PDFs. Give one at a time.")
    if (kit or led_grid) and language.lower() != "en":
        raise BadInput("The kit and the LED grid are in English only. Leave --language out.")
    if kit and pitch is None:
        raise BadInput("The kit must fit your board. Measure across its 12 squares, divide by 12, and give --pitch MM.")
    size = paper.lower(), _PITCH if pitch is None else pitch
    if kit or led_grid:
        pdf = (printing.print_kit if kit else printing.print_led_grid)(*size)
    else:
        pdf = printing.print_set(*size, whole_board=whole_board, language=language.lower())
    write_whole(out, pdf, "PDF")
    typer.echo(f"Wrote {out}. Print it at 100%, not 'fit to page'.", err=True)
