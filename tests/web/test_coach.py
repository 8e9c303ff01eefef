"""The coach's routes. The browser's tests walk their main paths."""

import pytest

from companion.matches import MatchLog
from companion.web.context import PageContext


@pytest.fixture
def both(visitors, tmp_path):
    return visitors(PageContext(MatchLog(tmp_path)))


def on_the_page(visitor, name, played=""):
    return visitor.get(f"http://127.0.0.1/static/lessons/{name}.json", params={"played": played})


def test_a_spectator_can_take_a_lesson_with_no_table(both):
    fresh = on_the_page(both[1], "pad").json()
    assert fresh["marks"]["move"] == ["b1", "d1", "e1"] and fresh["proposal"]["shots"] == [["d1", "d5"]]
    assert on_the_page(both[1], "pad", "launch d1").json()["legal"] == ["shoot d1 d5"]
    solved = on_the_page(both[1], "blocks", "move h6 k6,shoot g4 g7").json()
    assert (solved["verdict"], solved["legal"], solved["last"]["sketch"]["faces"]) == ("solved", [], {"g7": "live"})
    assert "f8" not in solved["tiles"]


def test_bad_requests_are_refused(both):
    player = both[0]
    assert "Did you mean" in on_the_page(player, "hit", "mvoe b7 d7").json()["refused"]["en"]
    assert on_the_page(player, "hit", "end," * 200).status_code == 422
    assert on_the_page(player, "chess").status_code == player.get("/matches/7/review").status_code == 404
    assert player.post("/lessons/hit").status_code == 409
