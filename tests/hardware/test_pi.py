"""The Pi's install script, run into a staging folder with the system's commands replaced by ones that take notes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from companion.cli.app import app
from tests.devices.support import program

PI = Path(__file__).parents[2] / "hardware" / "pi"
ISLAND = Path(sys.executable).parent / "island"

COMMANDS = {
    "id": "[[ $1 == -u ]] && echo 0",
    "dpkg": "echo arm64",
    "runuser": 'shift 3; exec "$@"',
    "python3": f"""
        [[ $1 == -c ]] && exit "${{OLD_PYTHON:-1}}"
        bin=${{*: -1}}/bin && mkdir "$bin"
        ln -s {ISLAND} "$bin/island" && ln -s {sys.executable} "$bin/python" && ln -s "${{0%/*}}/pip" "$bin/pip"
    """,
    "pip": 'exit "${PIP_STATUS:-0}"',
    **dict.fromkeys(["apt-get", "useradd", "usermod", "chown", "systemctl"], "true"),
}


class Staging:
    def __init__(self, folder, model):
        self.root, self._commands, self._notes = folder / "root", folder / "bin", folder / "notes"
        for file, text in {"proc/device-tree/model": f"{model}\0", "boot/firmware/config.txt": "[cm4]\n"}.items():
            (self.root / file).parent.mkdir(parents=True)
            (self.root / file).write_text(text)
        self._commands.mkdir()
        for name, body in COMMANDS.items():
            (self._commands / name).write_text(f'#!/bin/bash\necho "{name} $*" >>{self._notes}\n{body}\n')
            (self._commands / name).chmod(0o755)

    def install(self, *arguments, **more):
        self._notes.write_text("")
        environment = {"PATH": f"{self._commands}:{os.defpath}", "DESTDIR": str(self.root), **more}
        result = subprocess.run([PI / "install.sh", *arguments], env=environment, capture_output=True, text=True)
        return result.returncode, self._notes.read_text() + result.stdout + result.stderr

    def has(self, name):
        return any(self.root.rglob(name))


linux = pytest.mark.skipif(sys.platform != "linux", reason="the script is for Pi OS")


@linux
@pytest.mark.slow
def test_a_pi_5_is_installed_then_updated_and_a_failed_update_changes_nothing(tmp_path):
    pi = Staging(tmp_path, "Raspberry Pi 5 Model B Rev 1.0")
    code, did = pi.install("leds.driver=spi", "buttons.driver=gpio")
    assert code == 0, did
    assert "[pi5]" in did and "usermod --groups video,spi,gpio island" in did and "systemctl enable island" in did
    assert pi.has("island.service") and pi.has("60-island.rules") and not pi.has("raw-memory.conf")
    first = (pi.root / "opt/island/current").resolve()

    assert pi.install(PIP_STATUS="1")[0] == 2
    assert list(pi.root.glob("opt/island/version-*")) == [first]

    code, did = pi.install(OLD_PYTHON="0")
    assert code == 0 and "python3-rpi-lgpio" in did and "--groups video,spi,gpio" in did and "reboot" not in did
    assert not first.exists() and (pi.root / "opt/island/current/bin/island").exists()
    assert (pi.root / "boot/firmware/config.txt").read_text() == "[cm4]\n\n[all]\ndtparam=spi=on\n"


@linux
@pytest.mark.slow
def test_the_service_gets_only_what_the_led_pin_needs(tmp_path):
    pi = Staging(tmp_path, "Raspberry Pi 4 Model B Rev 1.5")
    code, did = pi.install("leds.driver=ws281x", "leds.pin=18")
    assert code == 0 and "[pi]" in did and pi.has("raw-memory.conf") and not pi.has("60-island.rules")
    code, did = pi.install("--settings-only", "leds.pin=10")
    assert code == 0 and "apt-get" not in did and not pi.has("raw-memory.conf")
    assert "core_freq_min=500" in (pi.root / "boot/firmware/config.txt").read_text()


@linux
@pytest.mark.parametrize(
    ("model", "flag", "said"), [("A laptop", "a=b", "not a Raspberry"), ("Raspberry Pi 5", "-x", "Usage")]
)
def test_a_mistake_stops_it_before_anything_is_changed(tmp_path, model, flag, said):
    code, did = Staging(tmp_path, model).install(flag)
    assert code == 2 and said in did and "apt-get" not in did


def test_shellcheck_passes():
    subprocess.run([program("shellcheck"), *PI.glob("*.sh"), PI / "island"], check=True)


@pytest.mark.parametrize("raw_memory", [False, True])
def test_systemd_accepts_the_unit(tmp_path, raw_memory):
    unit = tmp_path / "island.service"
    unit.write_text((PI / unit.name).read_text().replace("/opt/island/current/bin/island", str(ISLAND)))
    if raw_memory:
        (tmp_path / "island.service.d").mkdir()
        shutil.copy(PI / "raw-memory.conf", tmp_path / "island.service.d")
    result = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0 and "island" not in result.stdout + result.stderr


@pytest.mark.slow
def test_the_units_command_line_is_one_that_island_takes():
    (command,) = (line for line in (PI / "island.service").read_text().splitlines() if line.startswith("ExecStart="))
    flags = command.split()[1:]
    assert flags and CliRunner().invoke(app, [*flags, "--help"]).exit_code == 0
