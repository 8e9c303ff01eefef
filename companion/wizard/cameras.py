"""The cameras that the wizard offers, and their pictures."""

import re
import shutil
import sys
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from companion.devices.cameras import PHONE, Frame, open_camera
from companion.errors import BadInput
from companion.settings import CameraSettings

_VIDEO_DEVICES = Path("/sys/class/video4linux")
_NUMBERS_TO_OFFER = 3  # macOS and Windows list their cameras only to a program that opens each in turn


def cameras(devices: Path = _VIDEO_DEVICES) -> dict[str, str]:
    """Each source with its name, which is empty where only its number is known."""
    if sys.platform != "linux":
        return {str(number): "" for number in range(_NUMBERS_TO_OFFER)} | {PHONE: "Phone"}
    found = {"pi": "Raspberry Pi"} if shutil.which("rpicam-vid") else {}
    for device in sorted(devices.glob("video*")):
        with suppress(OSError):
            # A webcam has a second node for its metadata, and a Pi has many for its codecs.
            if (device / "index").read_text().strip() == "0" and "usb" in str(device.resolve()):
                found[device.name.removeprefix("video")] = (device / "name").read_text(errors="replace").strip()
    return found | {PHONE: "Phone"}


def is_stream(source: str) -> bool:
    return re.fullmatch(r"(?i)(https?|rtsps?)://\S+", source) is not None


def live_frames(source: str, settings: CameraSettings) -> Generator[tuple[Frame, str | None], None, None]:
    """Yield frames for ever, each with the reason if it has no picture."""
    try:
        # Focus and exposure stay free, as the camera is still being aimed.
        with open_camera(source, None, settings.model_copy(update={"lock": False}), wait=True) as camera:
            if camera.live:
                yield from ((frame, camera.problem) for frame in camera.frames())
        problem = "A video file cannot be aimed. Choose a live camera."
    except BadInput:  # its message is for the terminal; a camera that is only missing is waited for
        problem = "There is no such camera. Choose another."
    while True:
        yield Frame(0, None), problem
        time.sleep(0.1)
