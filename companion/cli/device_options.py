"""The flags that choose a settings file and override it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import platformdirs
import typer

from companion.errors import BadInput
from companion.files import APP_NAME
from companion.led_drivers import LED_DRIVER_NAMES, needs_host
from companion.privacy import public_address

if TYPE_CHECKING:
    from companion.settings import Settings

_PANEL = "Settings"
_LED_CHOICES = ", ".join(f"{name}:HOST" if needs_host(name) else name for name in LED_DRIVER_NAMES)

SettingsOption = Annotated[
    Path | None,
    typer.Option(
        "--settings",
        metavar="FILE",
        envvar="ISLAND_SETTINGS",
        help="A settings file. Default: the one that `island settings` shows.",
        rich_help_panel=_PANEL,
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Override any setting, such as `leds.brightness=0.2`. May be repeated.",
        rich_help_panel=_PANEL,
    ),
]
CameraOption = Annotated[
    str | None,
    typer.Option(
        "--camera",
        metavar="SOURCE",
        help="A camera number or device, `phone`, `pi`, a stream URL or a video. Default: the camera.source setting.",
    ),
]
LedsOption = Annotated[
    str | None,
    typer.Option("--leds", metavar="DRIVER", help=f"One of {_LED_CHOICES}.", rich_help_panel=_PANEL),
]
ButtonsOption = Annotated[
    str | None, typer.Option("--buttons", metavar="DRIVER", help="none, gpio or pico.", rich_help_panel=_PANEL)
]


def default_settings() -> Path:
    return platformdirs.user_config_path(APP_NAME) / "settings.toml"


def chosen_settings(
    path: Path | None = None,
    assignments: list[str] | None = None,
    *,
    camera: str | None = None,
    leds: str | None = None,
    buttons: str | None = None,
) -> "Settings":
    """The settings file, if there is one, with the command's flags over it."""
    from companion.settings import changed, load_settings

    driver, _, host = (leds or "").partition(":")
    host, _, port = host.partition(":")
    flags = {
        "camera.source": camera,
        "leds.driver": driver or None,
        "leds.wled-host": host or None,
        "leds.wled-port": port or None,
        "buttons.driver": buttons,
    }
    settings = load_settings(path or default_settings(), required=path is not None)
    given = {name: value for name, value in flags.items() if value is not None}
    return changed(settings, {**parse_assignments(assignments or []), **given})


def parse_assignments(assignments: list[str]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise BadInput(f"`{public_address(assignment)}` has no value. Write NAME=VALUE, such as leds.driver=pico.")
    return {name: value.strip() for name, _, value in (assignment.partition("=") for assignment in assignments)}
