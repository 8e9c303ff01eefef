"""The players are told once that the table cannot be seen, and once that it can."""

import json
from contextlib import closing

import pytest

from companion.cli.play_output import Commentary, EventsFile
from companion.game.events import Ask, Blind, FoulCalled, Sighted
from companion.game.inputs import NewMatch, Pause
from companion.lights import LIGHTS
from companion.settings import Settings
from companion.sim.devices import VirtualDevices
from companion.words import say
from tests.table.scripted import Room, ScriptedProfile, first_move, notices, play, played, replay, spoken


def news(events):
    return [(type(event), event.t) for event in events if isinstance(event, Blind | Sighted | FoulCalled | Ask)]


def blackout(room, _):
    """From 3.5 s to 8.5 s."""
    room.blind = "dark"
    yield 5
    room.blind = None
    yield 1


@pytest.mark.parametrize(
    ("cause", "cure"), [("dark", "Uncover the lens"), ("covered", "Take it away"), ("elsewhere", "Aim the camera")]
)
def test_the_cause_and_the_cure_reach_the_terminal_the_events_and_the_voice(tmp_path, capsys, cause, cure):
    def script(room, table):
        with closing(EventsFile(tmp_path / "events", "cy")) as file:
            table.listen(file)
            table.listen(Commentary("en", prompts=False))
            room.blind = cause
            yield 20
            assert table.snapshot.blind == cause
            room.blind = None
            yield from first_move(room, table)

    table = play(None, script)
    assert (table.snapshot.blind, played(table.game)) == (None, ["roll 2", "move c1 c3"])
    said = capsys.readouterr().err
    assert (said.count(cure), said.count("can see the table again")) == (1, 1)
    lines = map(json.loads, (tmp_path / "events").read_text().splitlines())
    blind, sighted = [line for line in lines if line["event"] != "prompt"][:2]
    assert (blind["t"], blind["event"], blind["cause"]) == (4.5, "blind", cause)
    assert blind["message"].startswith("Ni all y dyfarnwr")
    assert sighted == {"t": 23.5, "event": "sighted", "message": "Gall y dyfarnwr weld y bwrdd eto."}
    assert cure in spoken(table)


def test_blinks_are_not_worth_a_word():
    def script(room, _):
        for room.blind, room.problem in [("dark", None), (None, None), (None, "Plug it in."), (None, None)] * 3:
            yield 1

    assert notices(play(None, script)) == []


def test_a_new_cause_is_shown_but_not_called():
    def script(room, table):
        for room.blind, room.problem in [("covered", None), ("dark", None), ("dark", "Plug it in."), ("dark", None)]:
            yield 2
            assert table.snapshot.blind == ("no-picture" if room.problem else room.blind)

    assert [call.message.code for call in play(None, script).snapshot.calls() if call.kind != "action"] == [
        "blind.covered"
    ]


@pytest.mark.parametrize("profile", [ScriptedProfile(), None], ids=["calibrated", "not calibrated"])
def test_a_lost_camera_is_named_in_writing_only(profile):
    def script(room, table):
        room.problem = "Plug in camera 7."
        yield 2
        assert table.snapshot.devices[0].problem == "Plug in camera 7."
        room.problem = None
        yield

    table = play(None, script, room := Room(), profile=profile)
    assert news(room.events) == [(Blind, 4.5), (Sighted, 5.5)]
    assert "camera 7" in say(table.snapshot.calls()[-2].message)
    assert "camera 7" not in spoken(table)


def test_a_pause_does_not_silence_it():
    def script(room, table):
        table.tell(Pause(True))
        yield from blackout(room, table)

    play(None, script, room := Room())
    assert news(room.events) == [(Blind, 4.5), (Sighted, 8.5)]


def test_it_lasts_into_a_new_game_and_shows_over_the_lights_of_its_set_up():
    def script(room, table):
        room.blind = "dark"
        yield 2
        table.tell(NewMatch())
        yield 2
        assert (table.snapshot.blind, table.snapshot.view.record) == ("dark", ())
        assert "f6" in table.snapshot.view.cues.place
        assert devices.glow()[5.5, 5.5] == LIGHTS["fix"].colour
        room.blind, room.tiles = None, {}
        yield 1
        devices.t = 1.2
        assert devices.glow()[5.5, 5.5][0] == 0

    play(None, script, room := Room(), devices=(devices := VirtualDevices(Settings())))
    assert news(room.events) == [(Blind, 4.5), (Sighted, 7.5)]


def test_a_table_that_starts_blind_says_so():
    room = Room({})
    room.blind = "elsewhere"
    play(None, lambda *_: (), room)
    assert news(room.events) == [(Blind, 1.5)]


def test_saved_readings_say_it_again(tmp_path):
    def script(room, table):
        yield from blackout(room, table)
        room.problem = "Plug it in."
        yield 2

    play(None, script, room := Room(), record=tmp_path)
    again = news(replay(tmp_path / "readings.jsonl")[1])
    assert again == news(room.events) == [(Blind, 4.5), (Sighted, 8.5), (Blind, 10.5)]
