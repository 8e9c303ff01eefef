"""USB webcams, against fakes of OpenCV's three backends."""

import threading
import time
from contextlib import closing
from functools import partial

import cv2
import numpy as np
import pytest

from companion.devices.cameras.live import LiveCamera
from companion.devices.cameras.opencv import UsbFeed, Webcam
from companion.errors import BadInput
from tests.devices.support import eventually

MJPG, SIZE, RAW_SIZE = 0x47504A4D, (160, 120), (64, 48)
FORMAT, WIDTH, HEIGHT = cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT
SHARP = 30  # the lens's position
CHEQUERS = (np.indices((15, 20)).sum(axis=0) % 2 * 100 + 50).astype(np.uint8)


class V4l2:
    """It has large sizes only in MJPG, and reports a stale white balance while on automatic."""

    system, backend = "linux", cv2.CAP_V4L2

    def __init__(self, reported_focus=SHARP):
        self.plugged, self.hunting, self.lens = True, False, SHARP
        self.controls = {cv2.CAP_PROP_AUTO_EXPOSURE: 3, cv2.CAP_PROP_EXPOSURE: 156}
        self.controls |= {cv2.CAP_PROP_AUTO_WB: 1, cv2.CAP_PROP_WB_TEMPERATURE: 6500}
        self.controls |= {cv2.CAP_PROP_AUTOFOCUS: 1, cv2.CAP_PROP_FOCUS: reported_focus}

    def open(self, source, backend):
        assert (source, backend) == (0, self.backend)
        self.alive, self.format, self.size, self.asked = self.plugged, None, RAW_SIZE, {}
        return self

    def isOpened(self):
        return self.alive

    def set(self, control, value):
        if control == FORMAT:
            self.format = value
        elif control in (WIDTH, HEIGHT):
            self.asked[control] = value
            if len(self.asked) == 2:
                self.resize((self.asked.pop(WIDTH), self.asked.pop(HEIGHT)))
        elif control not in self.controls or (control == cv2.CAP_PROP_AUTO_EXPOSURE and value not in (1, 3)):
            return False
        else:
            self.controls[control] = value
        return True

    def resize(self, size):
        self.size = size if self.format == MJPG else RAW_SIZE

    def get(self, control):
        return self.controls.get(control, -1)

    def grab(self):
        time.sleep(0.002)
        self.alive &= self.plugged  # an unplugged capture never recovers
        return self.alive

    def retrieve(self):
        focusing = self.controls[cv2.CAP_PROP_AUTOFOCUS] and not self.hunting
        goal = SHARP if focusing else self.controls[cv2.CAP_PROP_FOCUS]
        self.lens += int(np.clip(goal - self.lens, -10, 10))
        grey = cv2.resize(CHEQUERS, self.size, interpolation=cv2.INTER_NEAREST)
        picture = cv2.merge([cv2.GaussianBlur(grey, (0, 0), 0.5 + abs(self.lens - SHARP) / 15)] * 3)
        if not self.controls[cv2.CAP_PROP_AUTO_WB]:
            picture[..., 2] = 160
        return True, picture

    def read(self):
        return self.retrieve() if self.grab() else (False, None)

    def release(self):
        self.alive = False


class DirectShow(V4l2):
    """As in cap_dshow.cpp: a new size forgets the format, and `grab` only says whether the camera is there."""

    system, backend, grabs, busy = "win32", cv2.CAP_DSHOW, 0, False

    def resize(self, size):
        self.size, self.format = size, None

    def grab(self):
        self.grabs += 1
        assert self.grabs < 10, "the loop spins"
        return self.plugged

    def retrieve(self):
        time.sleep(0.002)
        self.grabs = 0
        return (False, None) if self.busy else super().retrieve()


class AvFoundation(V4l2):
    """As in cap_avfoundation_mac.mm: the opening that asks fails, and only the main thread's question is shown."""

    system, backend, allowed = "darwin", cv2.CAP_AVFOUNDATION, False

    def open(self, source, backend):
        self.plugged = self.allowed
        self.allowed |= threading.current_thread() is threading.main_thread()
        return super().open(source, backend)


def webcam(fake):
    return Webcam("0", fake.system, fake.open)


def feed(fake, lock=True):
    return UsbFeed(webcam(fake), SIZE, lock, 60, settle_seconds=0)


@pytest.mark.parametrize("backend", [V4l2, DirectShow])
def test_a_webcam_gives_large_compressed_pictures_without_spinning(backend):
    with closing(feed(fake := backend(), lock=False)) as camera:
        assert [camera.read().shape for _ in range(3)] == [(120, 160, 3)] * 3
    assert fake.format == MJPG


@pytest.mark.parametrize(("reported_focus", "held"), [(SHARP, ["focus", "exposure"]), (0, ["exposure"])])
def test_it_holds_what_it_can_without_spoiling_the_picture_and_lets_go(reported_focus, held):
    with closing(feed(fake := V4l2(reported_focus))) as camera:
        picture = camera.read()
        assert (camera.locked, fake.lens, fake.controls[cv2.CAP_PROP_AUTO_EXPOSURE]) == (held, SHARP, 1)
        assert np.array_equal(picture[..., 0], picture[..., 2])
    assert (fake.controls[cv2.CAP_PROP_AUTO_EXPOSURE], fake.controls[cv2.CAP_PROP_AUTOFOCUS]) == (3, 1)


def test_a_lens_that_is_hunting_is_not_held():
    fake = V4l2(reported_focus=0)
    fake.hunting, fake.lens = True, SHARP + 10  # it passes through the sharp position, and goes on
    with closing(feed(fake)) as camera:
        camera.read()
        assert camera.locked == ["exposure"]


def test_a_webcam_that_windows_keeps_from_us_is_reported():
    (fake := DirectShow()).busy = True
    with closing(feed(fake)) as camera, pytest.raises(BadInput, match="Let desktop apps use it"):
        camera.read()


def test_macos_is_asked_from_the_main_thread():
    connect = partial(feed, fake := AvFoundation())
    with pytest.raises(BadInput, match="Privacy & Security"):
        LiveCamera(connect, wait=False)
    webcam(fake).ask_permission()
    with LiveCamera(connect, wait=False) as camera:
        assert next(camera.frames()).picture is not None


def test_a_webcam_may_be_missing_then_come_and_go_while_the_clock_runs_on():
    (fake := V4l2()).plugged = False
    with LiveCamera(partial(feed, fake, lock=False), wait=True, retry_seconds=0.02) as camera:
        frames, times = camera.frames(), []
        for fake.plugged in (False, True, False, True):
            times.append(eventually(lambda: ((it := next(frames)).picture is not None) == fake.plugged and it).t)
    assert times == sorted(times)
