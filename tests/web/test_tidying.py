"""Deleting, renaming and exporting, beside a running table."""

import io
import zipfile

import pytest

from companion.matches import MatchLog
from tests.web.no_camera import enter, game_of, refusal, served

WAR = {"kind": "best-of", "target": 3}


@pytest.fixture
def both(tmp_path):
    with served(tmp_path) as links:
        yield links[0]


def finish(both, south="Ann", north="Bo", **more):
    both.do("/games", south=south, north=north, **more)
    enter(both, "block e5", "resign north")


def listed(both, query=""):
    return [match["id"] for match in both.get(f"/matches?{query}").json()]


def test_the_match_that_has_just_ended_is_deleted_and_recovered(both):
    finish(both, war=WAR)
    assert both.delete("/matches/1").status_code == 200
    assert (listed(both), game_of(both)["result"], game_of(both)["war"]["wins"]) == ([], "south", [0, 0])
    assert "has been deleted" in refusal(both.post("/undo"))
    both.do("/matches/1/recover")
    assert (listed(both), game_of(both)["war"]["wins"]) == ([1], [1, 0])
    both.do("/undo")
    refused = both.delete("/matches/1").json()["text"]
    assert "being played" in refused["en"] and "chwarae" in refused["cy"]


def test_a_deleted_match_stays_in_the_bin_through_a_rematch_and_a_restart(tmp_path):
    with served(tmp_path) as (both, *_):
        finish(both, war=WAR)
        both.delete("/matches/1")
        both.do("/rematch")
        assert game_of(both)["war"]["id"] == 1
        enter(both, "resign south")
        both.delete("/matches/2")
    with served(tmp_path) as (both, *_):
        assert (listed(both), listed(both, "deleted=true"), game_of(both)["actions"]) == ([], [2, 1], 0)


def test_a_match_that_another_program_erases_is_not_written_again(tmp_path):
    with served(tmp_path) as (both, *_):
        finish(both, "Gwenllian")
        MatchLog(tmp_path).delete(1)
        both.do("/help", side="south", level="danger")
        assert "has been deleted" in refusal(both.post("/undo"))
        finish(both, "Cy", "Di")
        assert (listed(both), listed(both, "deleted=true")) == ([2], [])
    assert [file for file in tmp_path.rglob("*.*") if b"Gwenllian" in file.read_bytes()] == []


@pytest.mark.parametrize(("path", "second"), [("/matches/2", 200), ("/wars/2", 404), ("/wars/2/battles/2", 400)])
def test_a_second_delete_changes_nothing(both, path, second):
    for _ in range(2):
        finish(both, war=WAR)
    assert both.delete(path).status_code == 200
    finish(both, war=WAR)  # which must not take the number

    def history():
        return [both.get(it).json() for it in ("/matches", "/matches?deleted=true", "/wars", "/players")]

    before = history()
    assert (both.delete(path).status_code, history()) == (second, before)


def test_a_rename_shows_at_once_in_the_state_and_the_replay(both):
    finish(both)
    for body, title, south, north in (
        ({"title": "Final", "north": "cy"}, "Final", "Ann", "cy"),
        ({"north": "Cy"}, "Final", "Ann", "Cy"),
        ({"south": "Cy", "north": "Ann"}, "Final", "Cy", "Ann"),
        ({"title": "", "south": ""}, "", "", "Ann"),
    ):
        assert both.patch("/matches/1", json=body).status_code == 200
        names, match = game_of(both)["players"], both.get("/matches/1").json()
        assert (match["title"], match["players"], names) == (title, names, {"south": south, "north": north})
    both.do("/players/rename", name="Ann", new_name="Anne")
    assert game_of(both)["players"]["north"] == "Anne"


def test_another_spelling_in_one_match_leaves_the_name_that_others_have(both):
    for _ in range(2):
        finish(both)
    both.patch("/matches/1", json={"south": "ANN"})
    assert both.get("/players").json() == ["Ann", "Bo"]


def test_the_export_takes_the_search_of_the_list(both):
    for south, north in (("Ann", "Bo"), ("Ann", "Cy"), ("Di", "Bo"), ("Ann", "Di")):
        finish(both, south, north)
    both.delete("/matches/4")
    searches = {"": [1, 2, 3], "player=Ann": [1, 2], "player=Ann&against=Bo": [1], "deleted=true": [4]}
    for query, ids in (searches | {"since=2990-01-01": [], "until=2001-01-01": []}).items():
        json, csv, xlsx = (both.get(f"/export?format={it}&{query}") for it in ("json", "csv", "xlsx"))
        assert [match["id"] for match in json.json()["matches"]] == listed(both, query)[::-1] == ids
        assert [int(line.partition(",")[0]) for line in csv.text.splitlines()[1:]] == ids
        assert (
            zipfile.ZipFile(io.BytesIO(xlsx.content)).read("xl/worksheets/sheet1.xml").count(b"<row ") == len(ids) + 1
        )
