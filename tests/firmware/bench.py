"""The real firmware under real MicroPython, on a pseudo-terminal."""

import json
import os
import subprocess
import tty
from pathlib import Path

import firmware
from firmware.protocol import BUTTONS
from tests.devices.dice import EMPTY
from tests.devices.support import program

SOURCE = Path(firmware.__file__).parent
PINS = Path(__file__).parent / "pins"


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.port = str(folder / "ttyPICO")
        self.process = None
        self._micropython = program("micropython")
        self._world = {"grounded": [], "reflections": EMPTY}
        self._change()
        (folder / "frames.txt").touch()

    def plug_in(self):
        self.pico_end, self.host_end = os.openpty()
        tty.setraw(self.host_end)
        Path(self.port).symlink_to(os.ttyname(self.host_end))

    def unplug(self):
        self.stop()
        if Path(self.port).is_symlink():
            Path(self.port).unlink()
            os.close(self.pico_end)
            os.close(self.host_end)

    def start(self, *arguments, source=SOURCE):
        self.process = subprocess.Popen(
            [self._micropython, *(arguments or [source / "main.py"])],
            stdin=self.pico_end,
            stdout=self.pico_end,
            cwd=self.folder,
            env={"MICROPYPATH": f"{PINS}:{source.parent}"},
        )

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def frames(self):
        return [bytes.fromhex(line) for line in (self.folder / "frames.txt").read_text().split("\n")[:-1]]

    def shows(self, pixels):
        return self.frames()[-1:] == [pixels.rstrip(b"\0")]

    def hold(self, *buttons):
        self._change(grounded=[16 + BUTTONS.index(button) for button in buttons])

    def reflect(self, levels):
        self._change(reflections=levels)

    def _change(self, **changes):
        self._world |= changes
        draft = self.folder / "world.draft"
        draft.write_text(json.dumps(self._world))
        draft.replace(self.folder / "world.json")
