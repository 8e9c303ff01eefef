"""The flags of the commands that serve the table page."""

from typing import Annotated

import typer

_PANEL = "Table page"

PortOption = Annotated[
    int | None,
    typer.Option(
        "--port",
        metavar="PORT",
        min=0,
        max=65535,
        help="The page's port; 0 takes any free one. Default: the page.port setting.",
        rich_help_panel=_PANEL,
    ),
]
LanOption = Annotated[
    bool,
    typer.Option("--lan", help="Open the page to the home network, behind a QR code.", rich_help_panel=_PANEL),
]
BrowserOption = Annotated[
    bool,
    typer.Option("--browser/--no-browser", help="Open the page in this computer's browser.", rich_help_panel=_PANEL),
]
