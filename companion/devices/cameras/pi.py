"""A Raspberry Pi camera module, through a pipe from rpicam-vid."""

import json
import os
import re
import select
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import numpy as np

from companion.errors import BadInput
from companion.photos import Picture

PROGRAM = "rpicam-vid"
_LEAST_SIZE = (1600, 1200)  # pixels, where none is asked for; the binned sensor of a Module 2 or 3 gives this
_FOCUSED = 2  # libcamera's AfStateFocused
SILENCE_SECONDS = 8.0  # rpicam-vid stays alive when its camera dies, so we keep our own timer
_METER_MS = 2000  # for the camera's own exposure and white balance to settle
_FLICKER_US = 10_000  # shutter times that are multiples of this cancel 50 Hz lighting
_LARGEST_JPEG = 16_000_000  # bytes; a longer run with no end mark is not a picture
_NO_PICTURE = (
    "No picture comes from the Pi camera module. Switch off, reseat both ends of its ribbon cable, and switch on again."
)


class JpegCutter:
    """Finds whole JPEGs in a stream that arrives in pieces of any size."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def newest(self, piece: bytes) -> bytes | None:
        searched = max(len(self._buffer) - 1, 0)  # a marker may straddle two pieces
        self._buffer += piece
        end = self._buffer.rfind(b"\xff\xd9", searched)
        if end < 0:
            if len(self._buffer) > _LARGEST_JPEG:
                self._buffer.clear()
            return None
        start = self._buffer.rfind(b"\xff\xd8", 0, end)
        jpeg = bytes(self._buffer[start : end + 2]) if start >= 0 else None
        del self._buffer[: end + 2]
        return jpeg


class Mode(NamedTuple):
    """One of the ways in which a sensor can be read."""

    width: int
    height: int
    bits: int
    view: int  # the sensor's pixels that it takes in


class PiFeed:
    def __init__(
        self, size: tuple[int, int] | None, lock: bool, fps: int, silence_seconds: float = SILENCE_SECONDS
    ) -> None:
        self._cutter = JpegCutter()
        self._silence_seconds = silence_seconds
        try:
            mode = _widest(_modes(), size or _LEAST_SIZE)
            width, height = size or (mode.width, mode.height)
            command = [PROGRAM, "-n", "-v", "0", "--codec", "mjpeg", "-q", "85", "--framerate", str(fps)]
            command += ["--mode", "{}:{}:{}:P".format(*mode), "--width", str(width), "--height", str(height)]
            locks = _locks(_meter(command)) if lock else {}
            self._process = subprocess.Popen(
                [*command, *(flag for flags in locks.values() for flag in flags), "-t", "0", "--flush", "-o", "-"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError:
            raise BadInput(
                f"Cannot run {PROGRAM}, which a Pi camera module needs. Run `sudo apt install rpicam-apps-lite`."
            ) from None
        self.locked = list(locks)

    def read(self, wanted: Callable[[], bool] = lambda: True) -> Picture:
        assert self._process.stdout
        pipe = self._process.stdout.fileno()
        deadline = time.monotonic() + self._silence_seconds
        while (left := deadline - time.monotonic()) > 0 and select.select([pipe], [], [], left)[0]:
            if not (piece := os.read(pipe, 1 << 20)):
                break
            if (jpeg := self._cutter.newest(piece)) and wanted():
                picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
                if picture is not None:
                    return picture
        raise BadInput(_NO_PICTURE)

    def close(self) -> None:
        with self._process:
            self._process.kill()


def _modes() -> list[Mode]:
    """The first camera's modes.

    They are listed in lines such as: 'SRGGB10_CSI2P' : 1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
    """
    try:
        listing = subprocess.run([PROGRAM, "--list-cameras"], capture_output=True, timeout=SILENCE_SECONDS).stdout
    except subprocess.TimeoutExpired:
        return []
    first_camera = listing.decode(errors="replace").partition("\n1 : ")[0]
    return [
        Mode(int(width), int(height), int(bits), int(across) * int(down))
        for bits, lines in re.findall(r"'[A-Z]+(\d+)\w*' :([^']*)", first_camera)
        for width, height, across, down in re.findall(r"(\d+)x(\d+) \[.*/(\d+)x(\d+) crop", lines)
    ]


def _widest(modes: list[Mode], size: tuple[int, int]) -> Mode:
    """Of the modes that use the whole sensor, the smallest that gives this size, or else the largest."""
    if not modes:
        raise BadInput(_NO_PICTURE)
    view = max(mode.view for mode in modes)
    whole = sorted((mode for mode in modes if mode.view == view), key=lambda mode: (mode.width, -mode.bits))
    return next((mode for mode in whole if mode.width >= size[0] and mode.height >= size[1]), whole[-1])


def _meter(command: list[str]) -> dict[str, Any]:
    """What the camera chooses by itself in a short run; nothing if that fails."""
    with tempfile.NamedTemporaryFile(suffix=".json") as notes:
        try:
            subprocess.run(
                [*command, "-t", str(_METER_MS), "--metadata", notes.name, "-o", os.devnull],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SILENCE_SECONDS,
            )
            return dict(json.load(notes)[-1])
        except (subprocess.TimeoutExpired, ValueError, LookupError):
            return {}


def _locks(chosen: dict[str, Any]) -> dict[str, list[str]]:
    locks = {}
    if "LensPosition" in chosen and chosen.get("AfState") == _FOCUSED:  # a lens that is still searching stays free
        locks["focus"] = ["--autofocus-mode", "manual", "--lens-position", f"{chosen['LensPosition']:.3f}"]
    if "ExposureTime" in chosen and "AnalogueGain" in chosen:
        exposure = int(chosen["ExposureTime"])
        shutter = exposure - exposure % _FLICKER_US or exposure
        gain = chosen["AnalogueGain"] * chosen.get("DigitalGain", 1) * exposure / max(shutter, 1)
        locks["exposure"] = ["--shutter", str(shutter), "--gain", f"{gain:.3f}"]
    if "ColourGains" in chosen:
        locks["white balance"] = ["--awbgains", "{:.3f},{:.3f}".format(*chosen["ColourGains"])]
    return locks
