"""The routes, in front of a real table that reads the virtual one."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from companion.photos import decode_photo
from companion.rules import parse_game
from tests.web.webcam import PADS, TILES, moved


def test_a_roll_lights_its_moves_and_an_entered_move_can_be_undone(player):
    player.do("/roll", face=5)
    assert "c7" in player.get("/state").json()["game"]["cues"]["move"]
    player.do("/action", action="move c2 c7")
    game = player.get("/state").json()["game"]
    assert (game["tiles"], game["cues"]["belongs"]) == (moved("c2", "c7"), ["c7"])
    player.do("/undo")
    assert player.get("/state").json()["game"]["tiles"] == TILES


def test_the_6_of_an_ordinary_die_counts_as_0(player):
    assert player.do("/roll", face=6) == {"face": 0}
    assert player.get("/state").json()["game"]["step"] == "zero"


def test_the_table_rolls_for_a_player_and_a_roll_can_be_corrected(player):
    assert player.do("/roll")["face"] == player.get("/state").json()["game"]["roll"]
    player.do("/roll/correction", face=2)
    assert player.get("/state").json()["game"]["roll"] == 2


def test_an_illegal_action_is_refused_with_its_rule_in_both_languages(player):
    response = player.post("/action", json={"action": "move c2 f2"})
    assert response.status_code == 409
    assert "c2" in response.json()["text"]["en"] and "c2" in response.json()["text"]["cy"]


def test_a_foul_has_a_photo_and_a_question_settles_an_accepted_table(player, webcam):
    webcam.show(moved("c2", "f2"), PADS)
    foul = player.until("game", lambda game: game["foul"])["foul"]
    assert {"c2", "f2"} <= set(foul["squares"])
    assert decode_photo(player.get("/picture?view=foul").content).shape[1] >= 640
    player.do("/accept")
    question = player.get("/state").json()["game"]["question"]
    assert player.post("/answer", json={"question": question["number"] + 1, "choice": 1}).status_code == 409
    player.do("/answer", question=question["number"], choice=1)
    game = player.get("/state").json()["game"]
    assert (game["foul"], game["turn"], game["tiles"]) == (None, "north", moved("c2", "f2"))


def test_a_correction_teaches_the_profile_and_can_be_taken_back(player, context):
    looks = len(context.table.source.profile.looks)
    player.do("/correction", square="c2", tile="south-tank N")
    assert len(context.table.source.profile.looks) == looks + 1
    assert [player.delete("/correction").status_code for _ in range(2)] == [200, 409]
    assert len(context.table.source.profile.looks) == looks


def test_the_flat_picture_puts_each_square_where_the_page_draws_it(player):
    flat = decode_photo(player.get("/picture?view=flat&width=320").content).astype(int)

    def blue_over_red(x, y):
        row, column = round((13.6 - y) * 20), round((x + 2) * 20)
        return np.mean(flat[row - 7 : row + 7, column - 7 : column + 7] @ (1, 0, -1))

    assert blue_over_red(2.5, 1.5) > 20 and blue_over_red(2.5, 10.5) < -80  # south's blue c2, north's orange c11


def test_a_war_reaches_the_history_with_its_names_as_text(player):
    names = {"south": "=1+1 <b>Siân</b>", "north": 'Huw "H"\n#2'}
    rules = {"options": {"chain": "full"}, "help": {"north": "fouls"}, "war": {"kind": "best-of", "target": 3}}
    player.do("/games", **names, **rules)
    game = player.until("game", lambda game: game["step"] == "roll")
    assert (game["players"], game["options"]["chain"], game["help"]["north"]) == (names, "full", "fouls")
    player.do("/action", action="resign north")

    match = player.get("/matches").json()[0]
    assert (match["players"], match["result"]) == (names, "south")
    steps = player.get(f"/matches/{match['id']}").json()["steps"]
    assert (steps[0]["tiles"], steps[-1]["tiles"], steps[-1]["action"]) == ({}, TILES, "resign north")
    assert parse_game(player.get(f"/matches/{match['id']}/text").text).notes["north"] == names["north"]
    assert player.get("/wars").json()[0]["wins"] == [1, 0]
    assert player.get("/statistics").json()["players"][0]["name"] == names["south"]
    assert player.get("/export?format=json").json()["matches"][-1]["south"] == names["south"]
    sheet = list(csv.DictReader(io.StringIO(player.get("/export?format=csv").content.decode("utf-8-sig"))))
    assert sheet[-1]["south"] == "'" + names["south"]


BAD_REQUESTS = [
    ("POST", "/roll", '{"face": 7}', 422),
    ("POST", "/roll", '{"face": true}', 422),
    ("POST", "/roll", '{"face": NaN}', 422),
    ("POST", "/roll", '{"\\ud800": 1}', 422),
    ("POST", "/roll", "[" * 20_000, 400),
    ("POST", "/roll", "face=3", 422),
    ("POST", "/action", '{"action": "dance c2"}', 409),
    ("POST", "/action", '{"action": ""}', 409),
    ("POST", "/correction", '{"square": "m13", "tile": "block"}', 422),
    ("POST", "/games", '{"options": {"variant": "chess"}}', 400),
    ("POST", "/games", '{"options": {"varient": "skirmish"}}', 400),
    ("POST", "/games", '{"south": "\\u0000"}', 400),
    ("POST", "/games", '{"war": 99999999999999999999999}', 400),
    ("POST", "/games", '{"war": {"kind": "best-of", "target": 3}}', 409),
    ("POST", "/games", '{"south": "A", "north": "B", "war": {"kind": "best-of", "target": 4}}', 400),
    ("POST", "/setup", "", 409),
    ("POST", "/setup/finish", "", 409),
    ("POST", "/demo/throw", "{}", 404),
    ("GET", "/undo", "", 405),
    ("GET", "/matches/99999999999999999999999", "", 404),
    ("GET", "/matches?limit=-1", "", 422),
    ("GET", "/photos/..%2Fpage-keys.json", "", 404),
    ("GET", "/picture?width=100000", "", 422),
]


def test_a_bad_request_says_why_and_changes_nothing(player):
    before = player.get("/state").json()["game"]
    for method, path, body, status in BAD_REQUESTS:
        response = player.request(method, path, content=body, headers={"content-type": "application/json"})
        assert (response.status_code, bool(response.json()["detail"])) == (status, True), (path, body[:60])
    assert player.get("/state").json()["game"] == before
    assert player.get("/wars").json() == []


def routes_of(player):
    paths = player.get("/openapi.json").json()["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def test_no_flat_picture_is_made_with_the_geometry_of_another_shape(player, context, visitors):
    source = context.table.source
    turned = SimpleNamespace(picture=source.picture.swapaxes(0, 1).copy(), geometry=source.geometry)
    viewer = visitors(replace(context, table=SimpleNamespace(source=turned)))[0]
    assert viewer.get("/picture?view=flat").status_code == 204
    assert decode_photo(viewer.get("/picture").content).shape == (960, 720, 3)


def test_a_lost_camera_shows_to_spectators_without_its_name(player, context, webcam, visitors):
    webcam.picture = None
    blind = visitors(context)[1].until("game", lambda game: game["blind"])["blind"]
    assert (blind["cause"], "gives no picture" in blind["text"]["en"]) == ("no-picture", True)


def test_a_spectator_gets_the_drawn_board_and_no_other_route(player, context, visitors):
    spectator = visitors(context)[1]
    with spectator.websocket_connect("ws://127.0.0.1/api/live") as socket:
        state = socket.receive_json()
    assert state["game"]["tiles"] == TILES
    assert not {"devices", "setup", "demo"} & state.keys() and not {"match", "war"} & state["game"].keys()
    for method, path in routes_of(player):
        address = re.sub(r"{\w+}", "1", path.removeprefix("/api"))
        assert spectator.request(method, address).status_code == (200 if address == "/state" else 403)
        assert spectator.request(method, address, headers={"authorization": ""}).status_code == 401


def test_the_manual_lists_exactly_the_routes(player):
    manual = Path(__file__).parents[2] / "docs" / "api.md"
    listed = re.findall(
        r"^\| `(GET|POST|PUT|PATCH|DELETE) (/api/[^`?]*)", manual.read_text(encoding="utf-8"), re.MULTILINE
    )
    assert sorted(listed) == sorted(routes_of(player))
