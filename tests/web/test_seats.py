"""The routes of a game with no camera."""

import pytest

from tests.web.no_camera import refusal, served


@pytest.fixture
def seats(tmp_path):
    with served(tmp_path) as links:
        yield links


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
    south.do("/offer", accept=True)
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


def state_of(visitor):
    return visitor.get("/state").json()


def test_an_offer_is_shown_with_its_terms_and_answered_by_the_other_seat(seats):
    both, south, north = seats
    both.do("/games", south="Ann", north="Bo")
    south.do("/games", south="Bo", north="Ann", options={"chain": "full"})
    offer = state_of(north)["game"]["offer"]
    assert (offer["kind"], offer["side"]) == ("swap", "south")
    assert (
        offer["text"]["en"].startswith("Ann offers a rematch, with sides swapped.") and "chain" in offer["text"]["en"]
    )
    assert "Only Bo can accept" in refusal(south.post("/offer", json={"accept": True}))
    north.do("/offer", accept=True)
    game = state_of(both)["game"]
    assert (game["players"], game["offer"], game["house_rules"]["chain"]) == (
        {"south": "Bo", "north": "Ann"},
        None,
        "full",
    )


def test_a_seats_own_number_is_not_played_until_a_real_die_is_agreed(seats):
    both, south, north = seats
    both.do("/quick-set-up")
    assert (south.do("/roll", face=1), state_of(both)["game"]["roll"]) == ({"face": None}, None)
    north.do("/offer", accept=True)
    assert state_of(both)["game"]["roll"] == 1


def test_a_refused_new_game_starts_no_match_and_no_war(seats):
    both, south, north = seats
    both.do("/action", action="block e5")
    north.do("/action", action="resign north")
    before = state_of(north)
    war = {"kind": "best-of", "target": 3}
    refusal(south.post("/games", json={"south": "A", "north": "B", "war": war, "help": {"north": "log"}}))
    assert both.post("/games", json={"south": "A", "north": "B\0", "war": war}).status_code == 400
    assert (state_of(north), both.get("/wars").json()) == (before, [])


def test_a_hint_reaches_no_other_screen_and_not_the_log_that_they_can_read(seats):
    both, south, north = seats
    both.do("/quick-set-up")
    both.do("/roll", face=1)
    before = state_of(north), state_of(both)
    south.do("/hint")
    hint = south.until("game", lambda game: game["prompt"]["en"].startswith("Hint"))
    assert hint["cues"]["belongs"] and (state_of(north), state_of(both)) == before
    (incident,) = (it for it in north.get("/matches/1").json()["incidents"] if it["kind"] == "hint")
    assert incident["text"]["en"] == "South was given a hint."


def test_a_change_that_names_its_revision_is_made_once(seats):
    both = seats[0]
    for square in ("a3", "b4", "c5"):
        both.do("/action", action=f"block {square}")
    seen = {"If-Match": f'"{state_of(both)["revision"]}"'}
    assert both.post("/action", json={"action": "block a4"}, headers=seen).status_code == 409
    assert [both.post("/undo", headers=seen).status_code for _ in range(2)] == [200, 412]
    assert both.delete("/matches/1", headers=seen).json()["error"] == "stale"
    assert both.post("/undo", headers={"If-Match": "nonsense"}).status_code == 412
    assert (both.get("/state", headers=seen).status_code, sorted(state_of(both)["game"]["tiles"])) == (
        200,
        ["a3", "b4"],
    )


def test_a_seat_cannot_run_the_table_by_any_route(seats):
    both, south, _ = seats
    both.do("/quick-set-up")
    before = state_of(both)
    asked = {
        "/pause": {"paused": True},
        "/warning": {"on": True},
        "/mode": {"mode": "direct"},
        "/tray": {"used": False},
    }
    asked |= {
        path: {} for path in ("/accept", "/lay-out", "/lessons/hit", "/lights/key", "/matches/1/resume", "/setup")
    }
    assert {south.post(path, json=body).status_code for path, body in asked.items()} == {403}
    assert south.delete("/learnt").status_code == 403
    assert (south.delete("/matches/1").status_code, state_of(both)) == (403, before)


def test_after_a_swap_each_phone_and_its_help_follow_its_player(seats):
    both, ann, bo = seats
    both.do("/games", south="Ann", north="Bo")
    ann.do("/games", south="Bo", north="Ann", help={"south": "danger"})
    bo.do("/offer", accept=True)
    assert (state_of(ann)["seat"], state_of(ann)["game"]["help"]) == ("north", {"south": "hits", "north": "danger"})
    assert "You play Ann" in refusal(ann.post("/action", json={"action": "resign south"}))
    assert both.get("/links").json()["north"]["link"].endswith(ann.headers["authorization"].split()[1])
    both.do("/games", south="Cy", north="Di")
    assert state_of(ann)["seat"] == "south"
