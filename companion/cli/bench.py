"""`island bench`."""

import json
import platform
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from companion.bench import Figure


def bench(
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Shorter films and games, so rougher figures.")] = False,
) -> None:
    """Measure on the virtual table whether this computer keeps up. It takes some minutes."""
    from companion.bench.suite import measure

    figures = list(measure(quick=quick, progress=lambda step: typer.echo(f"{step}...", err=True)))
    if as_json:
        machine = {"machine": platform.machine(), "python": platform.python_version()}
        report = {"version": 1, **machine, "quick": quick, "figures": [figure.to_json() for figure in figures]}
        typer.echo(json.dumps(report, indent=2))
    else:
        _print(figures)


def _print(figures: "list[Figure]") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table("Figure", "Measured", "Baseline", "Ratio", "Limit", "", box=box.SIMPLE_HEAD, pad_edge=False)
    for figure in figures:
        limits = ((figure.most, f" {figure.unit}"), (figure.most_ratio, "x"))
        table.add_row(
            figure.title,
            f"{_short(figure.value)} {figure.unit}",
            f"{_short(figure.baseline)}: {figure.baseline_title}",
            f"{figure.ratio:.2f}x" if figure.most_ratio else "",
            ", ".join(f"{limit:g}{unit}" for limit, unit in limits if limit),
            "[green]holds" if figure.holds else "[red]OVER",
        )
    console = Console(highlight=False)
    console.width = console.width if console.is_terminal else 140
    console.print(table)
    for figure in figures:
        if size := figure.key.partition("frame_play_")[2]:
            console.print(
                f"At {size} one core can follow about {1000 / figure.value:.0f} frames a second; play needs 10."
            )


def _short(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}" if number >= 0.01 else f"{number:.4f}"
