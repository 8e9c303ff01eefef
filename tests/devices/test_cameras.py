import re
import struct
import threading
import time
from base64 import b64encode
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

import cv2
import numpy as np
import pytest

from companion.devices.cameras import open_camera
from companion.devices.cameras.live import LiveCamera
from companion.devices.cameras.opencv import StreamFeed
from companion.errors import BadInput
from companion.settings import CameraSettings
from tests.devices.support import eventually

VIDEOS = Path(__file__).parent / "videos"


def grey(level, size=(64, 48)):
    return np.full((size[1], size[0], 3), level, np.uint8)


def jpeg(level, size=(64, 48)):
    return cv2.imencode(".jpg", grey(level, size))[1].tobytes()


def next_frame(frames, *, with_picture):
    return eventually(lambda: ((frame := next(frames)).picture is not None) == with_picture and frame)


def test_a_file_gives_every_frame_on_its_own_clock(tmp_path):
    writer = cv2.VideoWriter(path := str(tmp_path / "a film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (64, 48))
    for level in (0, 100, 200):
        writer.write(grey(level))
    writer.release()
    with open_camera(path) as camera:
        assert [(t, round(picture.mean(), -1)) for t, picture in camera.frames()] == [(0, 0), (0.2, 100), (0.4, 200)]


def film(path, codec):
    """Ten seconds of a moving pattern. Gives the file's bytes."""
    pattern = cv2.resize(np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8), (160, 120))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 10, (160, 120))
    for number in range(100):
        writer.write(np.roll(pattern, 3 * number, 1))
    writer.release()
    return path.read_bytes()


def with_a_hole(data):
    start, length = len(data) // 3, len(data) // 4
    return data[:start] + bytes(length) + data[start + length :]


@pytest.mark.parametrize(
    ("name", "codec", "damage"),
    [
        *((name, codec, with_a_hole) for name, codec in [("a.mp4", "mp4v"), ("a.avi", "MJPG"), ("a.mkv", "mp4v")]),
        *((name, codec, lambda data: data[: len(data) // 2]) for name, codec in [("a.avi", "MJPG"), ("a.mkv", "mp4v")]),
    ],
)
def test_a_damaged_video_says_how_much_was_read_and_a_sound_one_says_nothing(tmp_path, name, codec, damage):
    data = film(path := tmp_path / name, codec)
    with open_camera(str(path)) as camera:
        assert (len(list(camera.frames())), camera.problem) == (100, None)
    path.write_bytes(damage(data))
    with open_camera(str(path)) as camera:
        count = len(list(camera.frames()))
        assert 40 < count < 90 and f"is damaged: {count / 10} of its 10.0 seconds" in camera.problem


def test_a_video_is_read_on_past_its_damage(tmp_path):
    (path := tmp_path / "a.mp4").write_bytes(with_a_hole(film(path, "mp4v")))
    with open_camera(str(path)) as camera:
        assert list(camera.frames())[-1].t == 9.9


def trimmed(data, start, seconds):
    """An MP4 as a phone trims it: every frame stays in the file, and an edit list says which to show."""
    data = bytearray(data)
    movie, track, media, edits = (data.rindex(box) for box in (b"mvhd", b"tkhd", b"mdhd", b"elst"))
    movie_rate, media_rate = (struct.unpack_from(">I", data, box + 16)[0] for box in (movie, media))
    for length in (movie + 20, track + 24, edits + 12):
        struct.pack_into(">I", data, length, seconds * movie_rate)
    struct.pack_into(">I", data, edits + 16, start * media_rate)
    return bytes(data)


@pytest.mark.parametrize(("start", "seconds"), [(3, 7), (0, 4), (4, 3)])
def test_a_trimmed_video_gives_the_part_that_was_kept_and_is_not_called_damaged(tmp_path, start, seconds):
    data = film(path := tmp_path / "a.mp4", "mp4v")
    with open_camera(str(path)) as camera:
        kept = [frame.picture for frame in camera.frames()][10 * start : 10 * (start + seconds)]
    path.write_bytes(trimmed(data, start, seconds))
    with open_camera(str(path)) as camera:
        times, pictures = zip(*camera.frames(), strict=True)
        assert (times[0], camera.problem) == (0, None)
        assert np.array_equal(pictures, kept)


def test_damage_in_a_trimmed_video_is_measured_against_what_was_kept(tmp_path):
    (path := tmp_path / "a.mp4").write_bytes(with_a_hole(trimmed(film(path, "mp4v"), 2, 7)))
    with open_camera(str(path)) as camera:
        count = len(list(camera.frames()))
        assert f"is damaged: {count / 10} of its 7.0 seconds" in camera.problem


@pytest.mark.parametrize(
    ("name", "count", "last", "shape"),
    [
        ("hdr.mov", 20, 1.9, (48, 64)),
        ("long-sound.mkv", 20, 1.9, (48, 64)),
        ("long-sound.mp4", 20, 1.9, (48, 64)),
        ("paused-and-trimmed.mov", 40, 5.9, (48, 64)),
        ("upright.mov", 20, 1.9, (64, 48)),
    ],
)
def test_a_video_as_a_phone_saves_it_is_read_whole(name, count, last, shape):
    with open_camera(str(VIDEOS / name)) as camera:
        frames = list(camera.frames())
        assert (len(frames), frames[-1].t, frames[-1].picture.shape[:2], camera.problem) == (count, last, shape, None)


def test_a_video_whose_stated_length_is_garbled_is_read_whole(tmp_path):
    data = (VIDEOS / "long-sound.mkv").read_bytes().replace(b"\x44\x89", b"\x44\x88", 1)  # the whole file's length goes
    (path := tmp_path / "a.mkv").write_bytes(re.sub(rb"(00:00:0\d\.\d{3})0", rb"\1o", data))  # and each track's
    with open_camera(str(path)) as camera:
        assert (len(list(camera.frames())), camera.problem) == (20, None)


@pytest.mark.parametrize(("name", "data"), [("empty.mp4", b""), ("junk.mp4", b"\1" * 999), ("a.txt", b"move\n" * 999)])
def test_a_file_that_is_no_video_is_refused(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(BadInput, match="as a video"):
        open_camera(str(tmp_path / name))


@pytest.mark.parametrize(("source", "said"), [("nothing.mp4", "no camera or video file"), ("97", "Plug it in")])
def test_a_missing_camera_is_refused(source, said):
    with pytest.raises(BadInput, match=said):
        open_camera(source)


class NetworkCamera(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits += 1
        if self.server.login not in (None, self.headers["Authorization"]):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            return self.end_headers()
        if not self.path.startswith("/video"):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        heading = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
        with suppress(OSError):
            while self.server.streaming:
                picture = self.server.first.pop() if self.server.first else self.server.jpeg
                self.wfile.write(heading % len(picture) + picture + b"\r\n")
                time.sleep(0.01)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def stream():
    with ThreadingHTTPServer(("127.0.0.1", 0), NetworkCamera) as server:
        server.streaming, server.jpeg = True, jpeg(90)
        server.login, server.first, server.visits = None, [], 0  # `first` is frames to send before `jpeg`
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.streaming = False
        server.shutdown()


def test_a_real_stream_is_read_and_picked_up_again(stream):
    with open_camera(f"http://127.0.0.1:{stream.server_port}/video") as camera:
        frames = camera.frames()
        assert next_frame(frames, with_picture=True).picture.mean() == pytest.approx(90, abs=3)
        stream.streaming = False
        next_frame(frames, with_picture=False)
        stream.streaming = True
        next_frame(frames, with_picture=True)


def test_a_stream_that_changes_shape_goes_on_giving_whole_pictures(stream):
    with open_camera(f"http://127.0.0.1:{stream.server_port}/video", settings=CameraSettings(fps=60)) as camera:
        frames = camera.frames()
        for level, size in [(200, (48, 64)), (30, (128, 96)), (140, (32, 24))]:
            stream.jpeg = jpeg(level, size)
            eventually(lambda level=level: np.allclose(next_frame(frames, with_picture=True).picture, level, atol=3))


@pytest.mark.parametrize("damaged", [b"junk" * 99, jpeg(90)[:200], jpeg(90)[300:], b"\xff\xd8\xff\xd9"], ids=range(4))
@pytest.mark.parametrize("run", [1, 5])
def test_damaged_frames_in_a_stream_are_skipped(stream, damaged, run):
    with open_camera(f"http://127.0.0.1:{stream.server_port}/video", settings=CameraSettings(fps=60)) as camera:
        stream.first, stream.jpeg = [damaged] * run, jpeg(200)
        for frame in camera.frames():
            assert frame.picture is not None
            if frame.picture.mean() > 190 and not stream.first:
                break
    assert stream.visits == 1


@pytest.mark.parametrize(
    ("login", "path", "said"),
    [
        ("", "video", "wants a name and password"),
        ("ann:swordfish@", "video", "refuses the name or password"),
        ("ann:p%40ss@", "page", "give the address of the video itself"),
    ],
)
def test_a_password_is_blamed_only_when_it_is_refused(stream, login, path, said):
    stream.login = f"Basic {b64encode(b'ann:p@ss').decode()}"
    with pytest.raises(BadInput, match=said) as refusal:
        open_camera(f"http://{login}127.0.0.1:{stream.server_port}/{path}")
    assert "swordfish" not in str(refusal.value)
    open_camera(f"http://ann:p%40ss@127.0.0.1:{stream.server_port}/video").close()


def test_a_refused_password_is_not_tried_over_and_over_as_a_wrong_path_is(stream):
    stream.login, tries = f"Basic {b64encode(b'ann:right').decode()}", Counter()

    def camera(password, path):
        def connect():
            tries[password] += 1
            return StreamFeed(f"http://ann:{password}@127.0.0.1:{stream.server_port}/{path}", 10)

        return LiveCamera(connect, wait=True, retry_seconds=0)

    with camera("wrong", "video") as refused:
        eventually(lambda: refused.problem)
        with camera("right", "page"):
            eventually(lambda: tries["right"] > 10)
    assert tries["wrong"] == 1


class LockedRtspCamera(StreamRequestHandler):
    def handle(self):
        for line in self.rfile:
            if line.startswith(b"CSeq"):
                self.wfile.write(b'RTSP/1.0 401 Unauthorized\r\n%sWWW-Authenticate: Basic realm="a"\r\n\r\n' % line)


def test_a_password_that_rtsp_refuses_is_blamed():
    with ThreadingTCPServer(("127.0.0.1", 0), LockedRtspCamera) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(BadInput, match="refuses the name or password, or has no video at that path"):
            open_camera(f"rtsp://ann:wrong@127.0.0.1:{server.server_address[1]}/video")
        server.shutdown()


def test_a_wrong_address_is_named_without_its_password(stream):
    with pytest.raises(BadInput, match=f"from http://127.0.0.1:{stream.server_port}/\\.\\.\\.: "):
        open_camera(f"http://me:secret@127.0.0.1:{stream.server_port}/page?key=secret")


def test_a_file_repeats_its_last_picture_for_a_frame_that_would_go_unseen(tmp_path):
    film(path := tmp_path / "a.mp4", "mp4v")
    with open_camera(str(path)) as camera:
        every = list(camera.frames())
    with open_camera(str(path)) as camera:
        camera.is_spare = lambda t: t < 0.25 or t == 0.5
        times, pictures = zip(*camera.frames(), strict=True)
    assert list(times) == [frame.t for frame in every]
    assert np.array_equal(pictures[:7], [every[number].picture for number in (0, 0, 0, 3, 4, 4, 6)])


def test_a_live_camera_keeps_time_while_its_frames_go_unseen_and_then_gives_a_new_one(stream):
    with open_camera(f"http://127.0.0.1:{stream.server_port}/video") as camera:
        frames = camera.frames()
        next_frame(frames, with_picture=True)
        camera.is_spare = lambda _: True
        held = eventually(lambda: (frame := next(frames)).picture is next(frames).picture and frame)
        stream.jpeg, later = jpeg(200), next(frames)
        assert later.t > held.t and later.picture is held.picture
        camera.is_spare = lambda _: False
        eventually(lambda: (picture := next(frames).picture) is not None and picture.mean() > 190)


@pytest.mark.parametrize(("rest_left", "decoded"), [(0.03, True), (60, False)])
def test_a_picture_is_decoded_if_the_rest_will_be_over_by_the_time_that_is_done(rest_left, decoded):
    ends, answers, ready = [], [], threading.Event()

    def is_spare(t):
        ends.append(t + rest_left)
        return t < ends[0]

    class Feed:
        def read(self, wanted):
            ready.wait()
            answers.append(wanted())
            raise BadInput("That was the only picture.")

        def close(self):
            pass

    with LiveCamera(Feed, wait=True) as camera:
        camera.is_spare = is_spare
        ready.set()
        assert eventually(lambda: answers)[0] is decoded
