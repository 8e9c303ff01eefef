"""The virtual table as a network camera on this computer, so that the page's tests use the real camera code."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from select import select

from calibration.calibrate import TeachingPhoto, calibrate
from companion.photos import encode_photo
from companion.sim import Renderer, Viewpoint, empty_photo, lay, teach_photo
from companion.wizard import EXAMPLES
from tests.calibration.boxes import retail

VIEWPOINT = Viewpoint(size=(960, 720))

# A battle that is set up, with south to roll.
BLOCKS = dict.fromkeys(["a3", "b5", "d4", "e7", "f9", "h6", "i10", "j8", "k12", "l1"], "block")
SOUTH = {
    "c2": "south-tank N",
    "g2": "south-jeep N",
    "e1": "south-soldier N",
    "h1": "south-soldier E",
    "j2": "south-soldier N",
}
NORTH = {
    "c11": "north-jeep S",
    "g11": "north-tank S",
    "e12": "north-soldier S",
    "b11": "north-soldier S",
    "j11": "north-soldier W",
}
TILES = BLOCKS | SOUTH | NORTH
PADS = {"south": ("c", "SSJJT"), "north": ("j", "SSJJT")}
FRONT, BACK = EXAMPLES["tiles"], EXAMPLES["back"]


def moved(start, end, tiles=TILES):
    return {end if square == start else square: tile for square, tile in tiles.items()}


def taught_profile():
    renderer = Renderer(VIEWPOINT)
    return calibrate([TeachingPhoto(*teach_photo(renderer))], empty_photo(renderer), VIEWPOINT.corners).profile


class Webcam:
    def __init__(self):
        self.renderer = Renderer(VIEWPOINT)
        self._closed = threading.Event()
        self.show({})
        webcam = self

        class Stream(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with suppress(ConnectionError):
                    while not webcam._closed.wait(0.08):
                        jpeg = webcam._jpeg
                        heading = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                        self.wfile.write(heading.encode() + jpeg + b"\r\n")

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
        self.address = f"http://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def show(self, tiles, pads=None, numerals=(), **changes):
        scene = replace(lay(tiles, pads, numerals=frozenset(numerals)), **changes)
        self.picture = self.renderer.draw(scene)
        self.send(self.picture)

    def send(self, picture):
        self._jpeg = encode_photo(picture, ".jpg")

    def use_retail_board(self):
        self.renderer = Renderer(VIEWPOINT, artwork=retail)
        self.show({})

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()


@contextmanager
def glowing(wled, webcam, cells):
    """The table glows as the controller is told. `cells` says where each LED lies."""
    done = threading.Event()

    def follow():
        shown = None
        while not done.is_set():
            if select([wled], [], [], 0.1)[0] and (frame := wled.recv(2000)[10:]) != shown:
                colours = (tuple(min(255, 4 * level) for level in frame[at : at + 3]) for at in range(0, len(frame), 3))
                webcam.show(
                    {}, glow={(x + 0.5, y + 0.5): colour for (x, y), colour in zip(cells, colours, strict=True)}
                )
                shown = frame

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
