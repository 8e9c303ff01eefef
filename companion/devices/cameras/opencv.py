"""USB webcams and network streams, through OpenCV."""

import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import cv2

from companion.devices.cameras.base import LockedOut, open_capture
from companion.devices.permission import join_group
from companion.errors import BadInput
from companion.photos import Picture
from companion.privacy import public_address

DEFAULT_SIZE = (1920, 1080)  # pixels; the most that common webcams give
SETTLE_SECONDS = 2.0  # for the camera's own focus, exposure and white balance, before we hold them
STREAM_TIMEOUT_MS = 5000  # rides out a pause in the Wi-Fi
_DAMAGED_RUN = 100  # frames in a row; a stream that has ended fails so many at once

# What to hold: (the automatic switch, its "off" and "on" in V4L2's numbers, the value that it steers).
_CONTROLS = {
    "focus": (cv2.CAP_PROP_AUTOFOCUS, 0, 1, cv2.CAP_PROP_FOCUS),
    "exposure": (cv2.CAP_PROP_AUTO_EXPOSURE, 1, 3, cv2.CAP_PROP_EXPOSURE),
    "white balance": (cv2.CAP_PROP_AUTO_WB, 0, 1, cv2.CAP_PROP_WB_TEMPERATURE),
}
_LARGEST_SHIFT = 0.2  # of any colour's mean level, that holding a control may cause
_LEAST_SHARPNESS = 0.7  # of the sharpest picture so far, that a held focus must give
_LAG_FRAMES = 5  # until a picture shows a changed control; a lens takes some tenths of a second to travel
_DIRECTSHOW_TRIES = 5  # it waits a second for a frame, and a webcam may take several to start
_BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
_PRIVACY_CURES = {
    "darwin": " Allow your terminal to use it, under Privacy & Security > Camera in System Settings, and start again.",
    "win32": " Let desktop apps use it, under Privacy & security > Camera in Settings.",
}


@dataclass(frozen=True)
class Webcam:
    source: str  # a number or a device
    system: str = sys.platform
    opener: Callable[[str | int, int], cv2.VideoCapture] = open_capture

    def open(self) -> cv2.VideoCapture:
        source = int(self.source) if self.source.isdigit() else self.source
        return self.opener(source, _BACKENDS.get(self.system, cv2.CAP_ANY))

    def ask_permission(self) -> None:
        """Make macOS ask for the camera. It asks only when the main thread opens one, so call this from there."""
        if self.system == "darwin" and threading.current_thread() is threading.main_thread():
            self.open().release()


class _CaptureFeed:
    def __init__(self, capture: cv2.VideoCapture, fps: int, missing: str) -> None:
        self.locked: list[str] = []
        self._capture = capture
        self._missing = missing
        self._step = 1 / fps
        self._due = 0.0
        if not capture.isOpened():
            raise BadInput(missing)

    def read(self, wanted: Callable[[], bool] = lambda: True) -> Picture:
        # Take every frame off the driver's queue, so that none goes stale, but unpack only those that are wanted.
        while self._grab():
            now = time.monotonic()
            if now >= self._due and wanted():
                self._due = max(self._due + self._step, now + self._step / 2)
                found, picture = self._capture.retrieve()
                if found:
                    return picture
        raise BadInput(self._missing)

    def close(self) -> None:
        self._capture.release()

    def _grab(self) -> bool:
        return self._capture.grab()


class StreamFeed(_CaptureFeed):
    def __init__(self, url: str, fps: int) -> None:
        waits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT_MS]
        capture = open_capture(url, cv2.CAP_FFMPEG, [*waits, cv2.CAP_PROP_N_THREADS, 1])
        if not capture.isOpened():
            from companion.devices.cameras.password import password_problem  # here, since urllib is slow to load

            if problem := password_problem(url):
                raise LockedOut(problem)
        super().__init__(
            capture,
            fps,
            f"No video comes from {public_address(url)}: start the camera's stream, and give the address of the video "
            "itself (often ending in /video), not of its web page.",
        )

    def _grab(self) -> bool:
        """Move to the next good frame. OpenCV reports damage as it does a lost stream, so try many times."""
        deadline = time.monotonic() + STREAM_TIMEOUT_MS / 1000
        return any(self._capture.grab() for _ in range(_DAMAGED_RUN) if time.monotonic() < deadline)


class UsbFeed(_CaptureFeed):
    def __init__(
        self, webcam: Webcam, size: tuple[int, int] | None, lock: bool, fps: int, settle_seconds: float = SETTLE_SECONDS
    ) -> None:
        super().__init__(capture := webcam.open(), fps, _why_missing(webcam))
        self._directshow = webcam.system == "win32"
        width, height = size or DEFAULT_SIZE
        sizing = [(cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height)]
        packing = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))]  # USB 2 is too slow for large raw frames
        # V4L2 offers large sizes only once it has the format; DirectShow forgets the format at a change of size.
        for control, value in sizing + packing if self._directshow else packing + sizing:
            capture.set(control, value)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        self._lock_at: float | None = None
        self._sharpest = 0.0
        if webcam.system == "linux":  # other systems number the controls differently, where they have them at all
            self._release_controls()
            self._lock_at = time.monotonic() + settle_seconds if lock else None

    def read(self, wanted: Callable[[], bool] = lambda: True) -> Picture:
        picture = super().read(wanted)
        if self._lock_at is not None:
            self._sharpest = max(self._sharpest, _sharpness(picture))
            if time.monotonic() >= self._lock_at:
                self._lock_at = None
                self.locked = [name for name in _CONTROLS if self._hold(name)]
                return super().read()
        return picture

    def close(self) -> None:
        if self.locked:
            self._release_controls()  # a webcam keeps its settings for the next program
        super().close()

    def _grab(self) -> bool:
        """Wait for the next frame. DirectShow's own grab returns at once, so there the frame is read."""
        if self._directshow:
            return any(self._capture.read()[0] for _ in range(_DIRECTSHOW_TRIES))
        return super()._grab()

    def _release_controls(self) -> None:
        for switch, _, on, _ in _CONTROLS.values():
            self._capture.set(switch, on)

    def _hold(self, name: str) -> bool:
        switch, off, on, control = _CONTROLS[name]
        before = cv2.mean(super().read())[:3]
        value = self._capture.get(control)
        if not self._capture.set(switch, off):
            return False
        self._capture.set(control, value)
        # Many webcams report a stale value while on automatic. Holding that would spoil the picture, so look.
        for _ in range(_LAG_FRAMES):
            picture = super().read()
        after = cv2.mean(picture)[:3]
        blurred = name == "focus" and _sharpness(picture) < _LEAST_SHARPNESS * self._sharpest
        if blurred or any(abs(a - b) > _LARGEST_SHIFT * max(b, 1) for a, b in zip(after, before, strict=True)):
            self._capture.set(switch, on)
            return False
        return True


def _sharpness(picture: Picture) -> float:
    """The strength of the picture's edges, at half size, where the sensor's noise counts for less."""
    grey = cv2.pyrDown(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    return float(cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1][0, 0])


def _why_missing(webcam: Webcam) -> str:
    source = webcam.source
    device = f"/dev/video{source}" if source.isdigit() else source
    if os.access(device, os.F_OK) and not os.access(device, os.R_OK | os.W_OK):
        return f"You may not use camera {source}. {join_group('video')}"
    return (
        f"No picture comes from camera {source}. Plug it in and close other programs that use it, or choose another "
        "camera (a number, `phone`, `pi` for a Pi camera module, a stream URL or a video file)."
    ) + _PRIVACY_CURES.get(webcam.system, "")
