import itertools
import threading
import time
from contextlib import closing

import pytest
from starlette.testclient import TestClient

from companion.devices.cameras import Camera, Frame
from companion.matches import MatchLog
from companion.settings import Settings
from companion.table import CameraSource, Start, open_table
from companion.web.access import Access
from companion.web.app import page_app
from companion.web.context import PageContext
from companion.web.keys import Keys
from companion.web.limits import Limits
from tests.devices.support import eventually
from tests.web.webcam import PADS, TILES, Webcam, taught_profile


@pytest.fixture
def webcam():
    with closing(Webcam()) as camera:
        yield camera


@pytest.fixture(scope="session")
def profile():
    return taught_profile()


class Visitor(TestClient):
    def __init__(self, app, token):
        super().__init__(app, base_url="http://127.0.0.1/api", headers={"authorization": f"Bearer {token}"})

    def do(self, path, **body):
        response = self.post(path, json=body)
        assert response.status_code == 200, response.text
        return response.json()

    def until(self, part, holds):
        """That part of the state, once it holds."""

        def look():
            return self.get("/state").json()[part]

        return eventually(lambda: (state := look()) and holds(state) and state, 120, pause=0.02, explain=look)


@pytest.fixture
def visitors():
    """Makes a player and a spectator of a context."""

    def of(context):
        keys = Keys.fresh()
        app = page_app(context, Access(keys, lan=True, limits=Limits(reads=(10**6, 0), changes=(10**6, 0))))
        return Visitor(app, keys.player), Visitor(app, keys.spectator)

    return of


class QuickCamera(Camera):
    """The webcam's pictures without the network, on a clock that runs ten times too fast."""

    live = True

    def __init__(self, webcam):
        self._webcam = webcam

    def frames(self):
        for number in itertools.count():
            time.sleep(0.01)
            yield Frame(number / 10, self._webcam.picture)

    def close(self):
        pass


@pytest.fixture
def context(tmp_path, webcam, profile):
    """A running table, with a battle set up."""
    webcam.show(TILES, PADS)
    source = CameraSource(Settings(), profile, camera=QuickCamera(webcam))
    with open_table(Settings(), tmp_path, Start(), source=source) as table:
        loop = threading.Thread(target=table.run)
        loop.start()
        yield PageContext(MatchLog(tmp_path), table)
        table.stop()
        loop.join()


@pytest.fixture
def player(context, visitors):
    visitor = visitors(context)[0]
    visitor.until("game", lambda game: game["step"] == "roll")
    return visitor
