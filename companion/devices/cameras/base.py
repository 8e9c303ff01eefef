"""What every camera offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol, Self

import cv2

from companion.errors import BadInput
from companion.photos import Picture


class LockedOut(BadInput):
    """Raised when a camera refuses its password, so that trying again soon cannot help."""


class Frame(NamedTuple):
    t: float  # seconds on the camera's clock
    picture: Picture | None  # None while a live camera is unplugged


class Camera(ABC):
    live: bool
    problem: str | None = None  # why there is no picture just now, with the cure
    # Whether a frame of this time would go unseen. If so, the last picture may be given again, which spares decoding.
    is_spare: Callable[[float], bool] = staticmethod(lambda _: False)

    @property
    def locked(self) -> Sequence[str]:
        """Which of focus, exposure and white balance are held."""
        return ()

    @abstractmethod
    def frames(self) -> Iterator[Frame]: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Feed(Protocol):
    """One connection to a live camera. Opening and reading raise BadInput when it is not there."""

    locked: list[str]

    def read(self, wanted: Callable[[], bool] = ...) -> Picture:
        """Wait for the next picture that arrives while one is `wanted`. Any others are not decoded."""

    def close(self) -> None: ...


def open_capture(source: str | int, backend: int, parameters: Sequence[int] = ()) -> cv2.VideoCapture:
    """Open without OpenCV's warnings; the caller explains a failure."""
    level = cv2.utils.logging.getLogLevel()
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        return cv2.VideoCapture(source, backend, list(parameters))
    finally:
        cv2.utils.logging.setLogLevel(level)
