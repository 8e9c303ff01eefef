"""The routes of a game with no camera."""

import threading

import pytest

from companion.matches import MatchLog
from companion.settings import Settings
from companion.table import Start, open_table
from companion.web.context import PageContext
from companion.web.keys import Keys
from tests.web.conftest import Visitor


@pytest.fixture
def seats(tmp_path, visitors):
    """The players' link, south's and north's."""
    with open_table(Settings(), tmp_path, Start(mode="direct")) as table:
        loop = threading.Thread(target=table.run)
        loop.start()
        both = visitors(PageContext(MatchLog(tmp_path), table))[0]
        keys = Keys(both.headers["authorization"].split()[1], "")
        yield both, *(Visitor(both.app, keys.seat(side)) for side in ("south", "north"))
        table.stop()
        loop.join()


def refusal(response):
    assert response.status_code == 409
    return response.json()["detail"]


def test_a_seat_plays_its_own_side_and_cannot_run_the_table(seats):
    both, south, north = seats
    both.do("/quick-set-up")
    assert north.get("/state").json()["seat"] == "north"
    assert "south's turn" in refusal(north.post("/roll", json={}))
    face = south.do("/roll")["face"]
    assert f"\nroll {face}" in north.get("/matches/1/text").text
    assert "roll stands" in refusal(south.post("/undo"))
    assert "not over" in refusal(south.post("/games", json={}))
    assert [south.get(path).status_code for path in ("/links", "/picture")] == [403, 403]
    assert south.post("/mode", json={"mode": "camera"}).status_code == 403
    south.do("/action", action="resign south")
    north.do("/games", options={"variant": "skirmish"}, help={"north": "danger"})
    game = south.get("/state").json()["game"]
    assert (game["mode"], game["options"]["variant"], game["help"]["north"]) == ("direct", "skirmish", "danger")


def test_with_no_profile_the_camera_is_refused_and_the_game_goes_on(seats):
    both = seats[0]
    both.do("/action", action="block e5")
    assert "No camera has been set up" in refusal(both.post("/mode", json={"mode": "camera"}))
    assert "No camera has been set up" in refusal(
        both.post(
            "/games", json={"mode": "camera", "south": "A", "north": "B", "war": {"kind": "best-of", "target": 3}}
        )
    )
    assert both.get("/wars").json() == []
    assert both.get("/state").json()["game"]["tiles"] == {"e5": "block"}
