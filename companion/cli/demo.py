"""`island demo`."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.log_options import data_folder, one_of
from companion.cli.outputs import check_outputs
from companion.cli.page_options import BrowserOption, LanOption, PortOption
from companion.errors import BadInput
from companion.rules import CHOICES, Options

if TYPE_CHECKING:
    from companion.sim.show import Show
    from companion.sim.virtual_table import VirtualTable

_WATCHABLE_PAUSE = 1.3  # seconds


def demo(
    headless: Annotated[bool, typer.Option("--headless", help="Serve no page, and play one game flat out.")] = False,
    export: Annotated[Path | None, typer.Option(metavar="GAME.txt", help="Write the game text on ending.")] = None,
    data_dir: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Log the games in this folder. Default: keep none.")
    ] = None,
    variant: Annotated[
        str,
        typer.Option(
            metavar="VARIANT", help=f"One of {', '.join(CHOICES['variant'])}.", callback=one_of(*CHOICES["variant"])
        ),
    ] = "first-five",
    seed: Annotated[int | None, typer.Option(metavar="NUMBER", help="Any number, for another game.")] = None,
    die: Annotated[bool, typer.Option(help="With --no-die the camera sees no tray, and rolls are inferred.")] = True,
    repeat: Annotated[
        bool | None,
        typer.Option(
            "--repeat/--once", help="Play game after game. Default: at a terminal, or once a visitor has taken over."
        ),
    ] = None,
    port: PortOption = None,
    lan: LanOption = False,
    browser: BrowserOption = True,
) -> None:
    """Watch the referee follow a game, fouls and all, on a virtual table. It needs no camera."""
    from companion.cli.play_output import Commentary, export_game, result_line, tell_players
    from companion.sim import Viewpoint
    from companion.sim.players import Manner
    from companion.sim.virtual_table import DEMO_SEED, calibrated, open_virtual_table

    seed = DEMO_SEED if seed is None else seed
    with ExitStack() as stack:
        folder = data_folder(data_dir or Path(stack.enter_context(TemporaryDirectory(prefix="island-demo-"))))
        check_outputs([export] if export else [], [], folder)
        tell_players("Teaching the camera from two photos of the virtual table...")
        viewpoint, terminal = Viewpoint(), not headless and sys.stderr.isatty()
        profile, options = calibrated(viewpoint, with_die=die), Options(variant=variant)
        virtual = stack.enter_context(
            open_virtual_table(viewpoint, profile, options, folder, live=not headless, terminal=terminal)
        )
        virtual.table.listen(Commentary("en", prompts=False))
        if headless:
            comparison = virtual.play_one_game(seed, Manner())
        else:
            again = os.isatty(0) if repeat is None else repeat
            show = virtual.put_on_show(seed, Manner(pause=_WATCHABLE_PAUSE), repeat=again)
            _serve(stack, virtual, show, folder, port, lan, browser)
            tell_players("Ctrl-C ends the demo.")
        virtual.table.run()
    print(result_line(virtual.table.game))
    if headless and comparison.players.position.result:
        print(comparison.summary(virtual.table.snapshot.view))
    if export:
        export_game(virtual.table.game, export)


def _serve(
    stack: ExitStack, virtual: "VirtualTable", show: "Show", folder: Path, port: int | None, lan: bool, browser: bool
) -> None:
    from companion.web import serve_page

    def serve(port: int) -> None:
        stack.enter_context(serve_page(virtual.table, data_dir=folder, port=port, lan=lan, browser=browser, hands=show))

    if port is not None:
        serve(port)
        return
    try:
        serve(virtual.table.settings.page.port)
    except BadInput:  # a real table may have the usual port
        serve(0)
