"""What `make emulated-pi` cannot show of the Pi's scripts, such as other models, and what is quick to check here."""

import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import pytest
from typer.testing import CliRunner

from companion.cli.app import app
from companion.devices.waiting import HOTSPOT
from tests.devices.support import program

ROOT = Path(__file__).parents[2]
PI = ROOT / "hardware" / "pi"

linux = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Pi OS")


def asked(*function):
    return subprocess.check_output(["bash", "-c", 'source "$0"; "$@"', PI / "models.sh", *function], text=True).split()


@linux
@pytest.mark.parametrize(
    ("model", "on_bookworm", "on_trixie", "clock"),
    [
        ("Raspberry Pi Zero 2 W Rev 1.0", "pi", "pi", ["core_freq=250"]),
        ("Raspberry Pi 4 Model B Rev 1.5", "pi", "pi", ["core_freq=500", "core_freq_min=500"]),
        ("Raspberry Pi Compute Module 4 Rev 1.0", "pi", "pi", ["core_freq=500", "core_freq_min=500"]),
        ("Raspberry Pi 5 Model B Rev 1.0", "pi5", "apt", []),
        ("Raspberry Pi Compute Module 5 Rev 1.0", "pi5", "apt", []),
    ],
)
def test_each_model_gets_its_own_libraries_and_clock(model, on_bookworm, on_trixie, clock):
    assert asked("pin_libraries", model, "11") + asked("pin_libraries", model, "13") == [on_bookworm, on_trixie]
    assert asked("spi_boot_lines", model) == ["dtparam=spi=on", *clock]


def test_shellcheck_passes():
    scripts = [*PI.glob("*.sh"), PI / "island", *(ROOT / "tests" / "emulated_pi").rglob("*.sh")]
    checked = subprocess.run([program("shellcheck"), *scripts], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_the_table_knows_its_hotspots_address():
    (hotspot := ConfigParser()).read(PI / "hotspot.nmconnection")
    assert hotspot["ipv4"]["address1"] == f"{HOTSPOT}/24"


@pytest.mark.slow
def test_the_units_command_line_is_one_that_island_takes():
    (command,) = (line for line in (PI / "island.service").read_text().splitlines() if line.startswith("ExecStart="))
    flags = command.split()[1:]
    assert flags and CliRunner().invoke(app, [*flags, "--help"]).exit_code == 0
