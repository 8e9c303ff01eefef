"""Browsers that stall, and what they cost the referee: `python -m tests.web.stalling` prints it.

The same stretch of the demo's game is played in real time beside each kind of visitor. A frame's time runs from the
camera handing it over to the loop asking for the next, so it holds any wait that the page could cause.
"""

import multiprocessing
import socket
import time
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx2
import numpy as np
from websockets.sync.client import connect

from companion.rules import Options
from companion.sim import Viewpoint
from companion.sim.devices import VirtualCamera
from companion.sim.players import Manner
from companion.sim.virtual_table import DEMO_SEED, calibrated, open_virtual_table
from companion.web import serve_page
from companion.web.limits import LIMITS

FRAMES = 390  # ten a second; any longer, and the page would drop the stalled ones
_UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)


def stalled_socket(port, path="/api/live", headers=_UPGRADE):
    """Asks, and then reads nothing."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2000)
    client.settimeout(30)
    client.connect(("127.0.0.1", port))
    client.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n{headers}\r\n".encode())
    return client


@contextmanager
def nobody(port):
    yield


@contextmanager
def stalled(port):
    """As many sockets as the page allows, and as many downloads of the camera's picture."""
    with ExitStack() as stack:
        for _ in range(LIMITS.sockets_per_role):
            stack.enter_context(stalled_socket(port))
            stack.enter_context(stalled_socket(port, "/api/picture?width=1920", ""))
        yield


@contextmanager
def watching(port):
    """One healthy browser that shows the camera's picture."""
    watcher = multiprocessing.get_context("spawn").Process(target=watch, args=[port])
    watcher.start()
    yield
    assert watcher.is_alive()
    watcher.kill()


def watch(port):
    with connect(f"ws://127.0.0.1:{port}/api/live", proxy=None, max_queue=None), httpx2.Client(trust_env=False) as page:
        while page.get(f"http://127.0.0.1:{port}/api/picture?view=flat").raise_for_status():
            time.sleep(0.13)


def measure(profile, visitors):
    seconds = []

    class TimedCamera(VirtualCamera):
        def frames(self):
            for number, frame in enumerate(islice(super().frames(), FRAMES)):
                if number == 1:  # once there is a picture to ask for
                    visiting.enter_context(visitors(port))
                began = time.perf_counter()
                yield frame
                seconds.append(time.perf_counter() - began)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        context = stack.enter_context(
            open_virtual_table(Viewpoint(), profile, Options(), folder, live=True, camera_type=TimedCamera)
        )
        address = stack.enter_context(serve_page(context.table, data_dir=folder, port=0))
        port, visiting = urlsplit(address).port, stack.enter_context(ExitStack())
        context.play_one_game(DEMO_SEED, Manner())
        context.table.run()
    median, slow, worst = np.percentile(seconds, [50, 95, 100]) * 1000
    actions = len(context.table.snapshot.view.record)
    return f"{visitors.__name__:9} median {median:.1f} ms, 95% {slow:.1f} ms, worst {worst:.0f} ms; {actions} actions"


if __name__ == "__main__":
    table = calibrated(Viewpoint())
    for kind in (nobody, stalled, watching):
        print(measure(table, kind), flush=True)
