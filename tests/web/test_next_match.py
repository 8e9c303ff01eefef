"""The routes that start a match from an earlier one: a rematch, and practice from a position."""

import pytest

from companion.matches import MatchLog, back_up, import_games, restore
from companion.rules import Options
from companion.sim import Viewpoint
from companion.sim.players import Manner
from companion.sim.virtual_table import calibrated, open_virtual_table
from tests.players.test_no_camera import AIMED
from tests.table.scripted import SET_UP
from tests.web.no_camera import enter, game_of, links_to, refusal, served, short_match

ROLLED = len(SET_UP.actions) + 1  # the step after south's first roll
FIRST_TURN = ("roll 2", "move c1 c3")


@pytest.fixture
def seats(tmp_path):
    with served(tmp_path) as links:
        yield links


def seat_of(visitor):
    return visitor.get("/state").json()["seat"]


def swapped(by_side):
    return {{"south": "north", "north": "south"}[side]: value for side, value in by_side.items()}


@pytest.mark.parametrize(
    "players",
    [{}, {"south": "Ann"}, {"south": "Ann", "north": "Bo"}]
    + [{"south": name, "computer": {"north": "strong"}} for name in ("Ann", "")],
)
def test_a_rematch_keeps_its_players_and_a_swap_moves_them_with_their_phones_and_help(seats, players):
    both, phone, _ = seats
    both.do("/games", **players, options={"chain": "full"}, help={"south": "danger"})
    enter(both, "resign south")
    first, moving = game_of(both), ("players", "computer", "help")
    for body, side in (({}, "south"), ({"swap": True}, "north"), ({"swap": False}, "north"), ({"swap": True}, "south")):
        both.do("/rematch", **body)
        game = game_of(both)
        assert [game[key] for key in moving] == [
            first[key] if side == "south" else swapped(first[key]) for key in moving
        ]
        assert (game["options"], game["mode"], game["result"], seat_of(phone)) == (
            first["options"],
            "direct",
            None,
            side,
        )


@pytest.mark.parametrize(("swap", "kind", "side"), [(False, "rematch", "south"), (True, "swap", "north")])
def test_from_a_seat_it_is_an_offer_that_the_same_request_accepts(tmp_path, swap, kind, side):
    with served(tmp_path) as (both, south, north):
        enter(both, "block e5")
        assert "not over" in refusal(south.post("/rematch", json={}))
        enter(both, "resign south")
        north.do("/rematch", swap=not swap)
        south.do("/rematch", swap=swap)
        assert (game_of(north)["offer"]["kind"], game_of(north)["result"]) == (kind, "north")
    with served(tmp_path) as (both, south, north):
        north.do("/rematch", swap=swap)
        assert (game_of(both)["offer"], game_of(both)["result"], seat_of(south)) == (None, None, side)


def test_the_computer_agrees_to_a_swap_and_keeps_its_new_name(seats):
    both, ann, _ = seats
    both.do("/games", south="Ann", computer={"north": "master"})
    enter(ann, "resign south")
    both.do("/players/rename", name="Island (master)", new_name="Hal")
    ann.do("/rematch", swap=True)
    game = game_of(ann)
    assert (game["players"], game["computer"]) == ({"south": "Hal", "north": "Ann"}, {"south": "master"})


def test_a_rematch_stays_in_its_war_while_that_lasts(seats):
    both, wars = seats[0], []
    both.do("/games", south="Ann", north="Bo", war={"kind": "best-of", "target": 3})
    for loser in ("north", "south"):
        enter(both, f"resign {loser}")
        both.do("/rematch", swap=True)
        wars.append(game_of(both)["war"])
    assert (wars[0]["wins"], wars[1], both.get("/wars").json()[0]["winner"]) == ([1, 0], None, "Ann")


def test_phones_follow_a_new_game_that_swaps_the_names_and_its_help_is_for_the_new_sides(seats):
    both, ann, _ = seats
    both.do("/games", south="Ann", north="Bo")
    both.do("/games", south="Bo", north="Ann", help={"south": "danger"})
    assert (seat_of(ann), game_of(ann)["help"]) == ("north", {"south": "danger", "north": "hits"})


def test_practice_starts_at_the_position_and_undo_stops_there_even_after_a_restart(tmp_path):
    with served(tmp_path) as (both, *_):
        short_match(both, *FIRST_TURN)
        original = both.get("/matches/1").json()
        both.do("/rematch")
        enter(both, "block e5")
        both.do("/matches/1/retry", step=ROLLED)
        assert [match["state"] for match in both.get("/matches").json()] == ["open", "left", "finished"]
    with served(tmp_path) as (both, south, _):
        game = game_of(both)
        assert (game["tiles"], game["roll"]) == (original["steps"][ROLLED]["tiles"], 2)
        assert (game["match"], game["players"]["south"], game["computer"]) == (3, "", {"north": "casual"})
        enter(south, "move e1 e3")
        south.do("/undo")
        assert refusal(both.post("/undo")) == "There is nothing to undo."
        refusal(both.post("/back", json={"side": "north"}))
        assert (game_of(both)["actions"], both.get("/matches/1").json()) == (ROLLED, original)


def test_a_withdrawn_face_comes_again_after_a_restart(tmp_path):
    with served(tmp_path) as (both, *_):
        short_match(both, *(line for line in AIMED if line != "end"))
        both.do("/matches/1/retry", step=len(SET_UP.actions) + len(AIMED))
    faces = set()
    for _ in range(8):
        with served(tmp_path) as (both, *_):
            enter(both, "shoot h7 h9")
            faces |= {line for line in both.get("/matches/2/text").text.splitlines() if line.startswith("reveal h9")}
            both.do("/undo")
    assert len(faces) == 1


def test_practice_counts_for_nothing_here_or_in_another_log(tmp_path):
    here, merged, imported = (tmp_path / name for name in ("here", "merged", "imported"))
    with served(here) as (both, *_):
        short_match(both, *FIRST_TURN, war={"kind": "best-of", "target": 3})
        before = [both.get(path).json() for path in ("/statistics", "/wars")]
        for _ in range(2):
            both.do("/matches/1/retry", step=ROLLED + 2)
            enter(both, "resign north")  # so its actions are the original's
        both.patch("/matches/2", json={"title": "", "south": "Ann", "north": "Bo"})
        assert [both.get(path).json() for path in ("/statistics", "/wars")] == before
        assert both.get("/matches/2").json()["score"] == both.get("/matches/1").json()["score"]
        (text := tmp_path / "practice.txt").write_text(both.get("/matches/2/text").text)
    back_up(here, tmp_path / "backup.zip")
    restore(merged, tmp_path / "backup.zip", 0)
    for log in map(MatchLog, (here, merged)):
        assert (len(log.matches()), log.statistics().matches) == (3, 1)
        assert {player.name: player.played for player in log.players() if player.played} == {"Ann": 1, "Bo": 1}
    assert [it.new for it in import_games(imported, [text])] == [True]
    assert MatchLog(imported).statistics().matches == 0


def test_practice_from_the_empty_island_is_still_practice_after_a_restart(tmp_path):
    with served(tmp_path) as (both, *_):
        short_match(both)
        both.do("/matches/1/retry", step=0)
    with served(tmp_path) as (both, *_):
        enter(both, "resign south")
        assert (len(both.get("/matches").json()), both.get("/statistics").json()["matches"]) == (2, 1)


def test_the_side_and_the_level_may_be_chosen_and_the_level_is_otherwise_that_matchs(seats):
    both = seats[0]
    short_match(both, *FIRST_TURN)
    both.do("/matches/1/retry", step=ROLLED, side="north", level="beginner")
    assert both.until("game", lambda game: game["actions"] > ROLLED)["computer"] == {"south": "beginner"}
    both.do("/matches/2/retry", step=ROLLED)
    assert game_of(both)["computer"] == {"north": "beginner"}


def test_a_refused_retry_says_why_and_changes_nothing(seats):
    both, south, _ = seats
    short_match(both)
    before = game_of(both)
    for step, why in ((-1, "from 0 to 21"), (22, "from 0 to 21"), (21, "is over")):
        assert why in refusal(both.post("/matches/1/retry", json={"step": step}))
    assert both.post("/matches/9/retry", json={"step": 0}).status_code == 404
    assert (south.post("/matches/1/retry", json={"step": 0}).status_code, game_of(both)) == (403, before)


def test_the_demo_has_practice_and_a_rematch_against_the_computer(tmp_path):
    viewpoint = Viewpoint()
    with open_virtual_table(viewpoint, calibrated(viewpoint), Options(), tmp_path) as virtual:
        show = virtual.put_on_show(0, Manner())
        with links_to(virtual.table, tmp_path, show) as (both, *_):
            both.until("game", lambda game: game["actions"] >= 2)
            both.do("/matches/1/retry", step=2, level="beginner")
            assert (game_of(both)["mode"], game_of(both)["actions"]) == ("direct", 2)
            computer = game_of(both)["computer"]
            both.do("/rematch", swap=True)
            assert (game_of(both)["mode"], game_of(both)["computer"]) == ("direct", swapped(computer))
