"""A table and its page as a Pi runs them, fed JPEGs through a pipe. It loads none of the virtual table."""

import io
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from companion.bench.jpeg import cpu_ms, decoded
from companion.devices.cameras import Camera, Frame
from companion.devices.game_devices import GameDevices
from companion.files import MEGABYTE
from companion.matches import MatchInfo
from companion.settings import Settings
from companion.table import CameraSource, Start, open_table
from companion.vision.profile import load_profile

CHECKPOINT, END = b"?", b""  # sent in place of a JPEG


class Checkpoint(NamedTuple):
    """The memory and CPU that the table has used so far."""

    peak_mb: float
    cpu_ms: float  # leaving out the pipe and the decoding
    frames: int


class _PipedCamera(Camera):
    live = False

    def __init__(self, pipe: Connection, fps: int) -> None:
        self._pipe, self._fps = pipe, fps

    def frames(self) -> Iterator[Frame]:
        spent, count = 0.0, 0
        with ThreadPoolExecutor(1) as thread:  # as a live camera decodes, which keeps its pictures' memory apart
            for jpeg in iter(self._pipe.recv_bytes, END):
                if jpeg == CHECKPOINT:
                    self._pipe.send(Checkpoint(peak_mb(), spent, count))
                    continue
                picture, began = thread.submit(decoded, np.frombuffer(jpeg, np.uint8)).result(), cpu_ms()
                yield Frame(count / self._fps, picture)
                spent, count = spent + cpu_ms() - began, count + 1

    def close(self) -> None:
        """Do nothing, as the pipe has yet to carry the result."""


def follow(pipe: Connection, profile_path: Path, log: Path) -> None:
    """Referee a standard game until the pipe brings END, and then send back the tiles that it believes in."""
    from companion.web import serve_page  # here, or its libraries would count in the projector's peaks of memory

    settings = Settings()
    source = CameraSource(settings, load_profile(profile_path), camera=_PipedCamera(pipe, settings.camera.fps))
    start, devices = Start(MatchInfo(), resume=None), GameDevices(settings)
    with (
        redirect_stderr(io.StringIO()),  # the page's address
        open_table(settings, log, start, source=source, devices=devices) as table,
        serve_page(table, data_dir=log, port=0),
    ):
        table.run()
    pipe.send(dict(table.snapshot.view.position.tiles))


def peak_mb() -> float:
    """This process's peak memory in megabytes; 0 on Windows, where Python cannot tell."""
    if sys.platform == "win32":
        return 0
    import resource

    status = Path("/proc/self/status")
    if status.exists():  # Linux's getrusage would report the parent's peak if that were higher
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / MEGABYTE
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE
