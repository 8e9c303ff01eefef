"""`island firmware` and `island teach-socket`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.device_options import SetOption, SettingsOption, chosen_settings

PortOption = Annotated[
    str | None,
    typer.Option(
        "--port", metavar="DEVICE", help="The Pico's serial port. Default: pico.port, or found by its USB id."
    ),
]


def firmware(port: PortOption = None, path: SettingsOption = None) -> None:
    """Install or update our firmware on a Raspberry Pi Pico.

    A new Pico needs MicroPython first: hold BOOTSEL while you plug it in, and copy MicroPython's .uf2 file for your
    board to the drive that appears.
    """
    from companion.devices.pico import install_firmware

    device = install_firmware(port or chosen_settings(path).pico.port)
    print(f"Installed on {device}. To use it: island settings leds.driver=pico buttons.driver=pico")


def teach_socket(port: PortOption = None, path: SettingsOption = None, assignments: SetOption = None) -> None:
    """Teach the Pico's die socket your die. Start with the socket empty."""
    from companion.devices.teach_socket import teach_at_pico

    settings = chosen_settings(path, assignments)
    print("On an ordinary die, the 6 is the 0.", file=sys.stderr)
    taught = teach_at_pico(port or settings.pico.port, range(6), lambda step: print(step, file=sys.stderr))
    taught.save(Path(settings.pico.die_file))
    print(f"Saved {settings.pico.die_file}")
    if not settings.pico.die_reader:
        print("To use it: island settings pico.die-reader=true")
