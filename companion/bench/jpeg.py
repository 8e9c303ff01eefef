"""The baseline of most figures: decoding a JPEG such as a webcam or a Pi camera sends for each frame."""

import time
from collections.abc import Callable
from statistics import median

import cv2

from companion.photos import Picture

_QUALITY = 85  # of 100; about a webcam's


def encoded(picture: Picture) -> Picture:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1]


def decoded(jpeg: Picture) -> Picture:
    picture = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    assert picture is not None
    return picture


def cpu_ms() -> float:
    """The CPU milliseconds used so far by all this program's threads."""
    return 1000 * time.process_time()


def median_ms(work: Callable[[], object], times: int = 15) -> float:
    costs = []
    for _ in range(times):
        began = cpu_ms()
        work()
        costs.append(cpu_ms() - began)
    return median(costs)
