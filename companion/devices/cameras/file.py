"""A video file, read as fast as it is asked for, on its own clock."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import cv2

from companion.devices.cameras.base import Camera, Frame, open_capture
from companion.errors import BadInput

_TEXT_AS_VIDEO = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg will gladly draw a .txt file
_USUAL_FPS = 10.0  # frames a second, for a file that states none; the default of camera.fps
_DAMAGED_RUN = 3000  # frames in a row that may be skipped; at the file's end so many fail in a few milliseconds
_SLACK_SECONDS = 1.0  # by which a sound file's frames may fall short of the length that it states


class FileCamera(Camera):
    live = False

    def __init__(self, path: Path) -> None:
        self._path, self._skipped = path, False
        # An absolute path cannot be taken for an FFmpeg protocol. More decoder threads only add CPU time and memory.
        self._capture = open_capture(str(path.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if self._capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_AS_VIDEO or not self._grab():
            self.close()
            raise BadInput(f"Cannot read {path} as a video. Check that it plays, or save it again as MP4.")

    def frames(self) -> Iterator[Frame]:
        """Yield each frame that can be read. If any could not, `problem` then says how much was read."""
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        step = 1 / (fps if fps > 0 else _USUAL_FPS)
        t, count, gaps, picture = -step, 0, 0.0, None
        while count == 0 or self._grab():
            # Phones vary their frame rate, so trust the file's own times wherever it has them.
            before, stamped = t, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            t, count = round(stamped if stamped > t else t + step, 4), count + 1
            gaps += t - before - step if t - before > _SLACK_SECONDS else 0
            if picture is None or not self.is_spare(t):
                picture = self._capture.retrieve()[1]
            if picture is not None:
                yield Frame(t, picture)
        if not self._skipped and count == self._capture.get(cv2.CAP_PROP_FRAME_COUNT):
            return
        # The frame rate may be only nominal, and some recorders pause, so both the count and the clock must fall short.
        read, (whole, indexed) = count * step, _stated(self._path)
        reached = t + step - (0 if indexed else gaps)
        if self._skipped or whole - max(read, reached) > _SLACK_SECONDS:
            share = f"{read:.1f} of its {whole:.1f} seconds" if whole > read else f"{read:.1f} seconds"
            self.problem = (
                f"The video {self._path} is damaged: {share} could be read, so some play may be missing. "
                "Copy it again from the camera."
            )

    def close(self) -> None:
        self._capture.release()

    def _grab(self) -> bool:
        """Move to the next good frame. OpenCV reports damage as it does the file's end, so try many times."""
        for failures in range(_DAMAGED_RUN):
            if self._capture.grab():
                self._skipped |= failures > 0
                return True
        return False


class _Stated(NamedTuple):
    seconds: float  # of picture that the file means to show; 0 if it does not say
    indexed: bool  # it lists every frame, as MP4 and MOV do, so a lost one fails to decode and a gap is only a pause


def _stated(path: Path) -> _Stated:
    """What the file says of itself. OpenCV's length will not do: it counts frames hidden by a trim, and the sound."""
    from pymediainfo import MediaInfo  # here, since it takes 10 MB and is seldom needed

    with path.open("rb") as file:
        info = MediaInfo.parse(file)
    lengths = []
    with suppress(IndexError, ValueError):  # it finds no picture, or a length that is no number
        track = info.video_tracks[0]
        # A picture that starts after the sound has the wait counted in its duration, but not in its source's.
        lengths = [float(ms) for ms in (track.duration, track.source_duration) if ms]
    return _Stated(min(lengths, default=0) / 1000, info.general_tracks[0].format in ("MPEG-4", "QuickTime"))
