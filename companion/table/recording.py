"""`play --record`: the readings, the profile and the video, in one folder."""

import queue
import shutil
import threading
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from companion.errors import BadInput
from companion.photos import Picture, size_of
from companion.table.saved import FIRST_LINE, Item, saved_line

_WAITING_FRAMES = 4  # for the encoder; each takes megabytes of memory
_SPARE_BYTES = 500_000_000  # the video stops while the match log still has room


class Recording:
    def __init__(self, folder: Path, fps: int, video_file: Path | None) -> None:
        """Start a recording. If the camera is a `video_file`, that is copied in place of filming."""
        self.problem: str | None = None
        self._folder, self._fps = folder, fps
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = (folder / "readings.jsonl").open("x", encoding="utf-8")
            self._file.write(FIRST_LINE + "\n")
            if video_file:
                with suppress(shutil.SameFileError):
                    shutil.copyfile(video_file, folder / f"video{video_file.suffix}")
        except FileExistsError:
            raise BadInput(f"{folder} holds a recording already, or is a file. Give --record a new folder.") from None
        except OSError as error:
            raise BadInput(f"Cannot record in {folder}: {error.strerror}. Choose another folder.") from None
        self._pictures: queue.Queue[tuple[float, Picture] | None] = queue.Queue(_WAITING_FRAMES)
        self._dropped: tuple[float, Picture] | None = None
        self._encoder = None if video_file else threading.Thread(target=self._encode, name="video", daemon=True)
        if self._encoder:
            self._encoder.start()

    def keep(self, t: float, item: Item) -> None:
        if self._file.closed:
            return
        try:
            self._file.write(saved_line(t, item) + "\n")
            if item is not None:
                self._file.flush()
        except OSError as error:
            self.problem = f"The recording in {self._folder} has stopped: {error.strerror}."
            with suppress(OSError):
                self._file.close()

    def film(self, t: float, picture: Picture) -> None:
        """Add a frame to the video. A slow computer drops frames from that, never from the game."""
        if self._encoder:
            self._dropped = None
            try:
                self._pictures.put_nowait((t, picture))
            except queue.Full:
                self._dropped = t, picture

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
        if self._encoder:
            if self._dropped:  # the last frame is worth the wait, or the video would end before the readings
                self._pictures.put(self._dropped)
            self._pictures.put(None)
            self._encoder.join()

    def _encode(self) -> None:
        video, size, written, stopped = None, (0, 0), 0, False
        for t, picture in iter(self._pictures.get, None):
            if video is None:  # AVI, since an MP4 that is cut short does not play
                size, codec = size_of(picture), cv2.VideoWriter.fourcc(*"XVID")
                video = cv2.VideoWriter(str((self._folder / "video.avi").absolute()), codec, self._fps, size)
            if not stopped and (not video.isOpened() or not self._has_room()):
                self.problem, stopped = f"The video in {self._folder} has stopped. Free some space on the disk.", True
            while not stopped and written <= round(t * self._fps):  # repeats keep the video on the readings' clock
                video.write(_fitted(picture, size))
                written += 1
        if video:
            video.release()

    def _has_room(self) -> bool:
        with suppress(OSError):
            return shutil.disk_usage(self._folder).free > _SPARE_BYTES
        return False


def _fitted(picture: Picture, size: tuple[int, int]) -> Picture:
    """Scale a frame to fit the video's size, with black beside it. The encoder would drop one of another size."""
    if size_of(picture) == size:
        return picture
    scale = min(room / side for room, side in zip(size, size_of(picture), strict=True))
    width, height = (max(round(side * scale), 1) for side in size_of(picture))
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    frame = np.zeros((size[1], size[0], 3), np.uint8)
    frame[top : top + height, left : left + width] = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    return frame
