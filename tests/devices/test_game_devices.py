"""The devices with the real referee, on a strip and buttons that are faked at the library."""

import threading
from random import Random

import pytest

from companion.devices import controls
from companion.devices.game_devices import GameDevices, Quit
from companion.devices.leds import stated_wiring
from companion.devices.terminal import draw_board
from companion.devices.tones import tones_for
from companion.game.inputs import (
    Accept,
    Answer,
    BackToTurn,
    ChangeRule,
    Enter,
    LetStand,
    NewMatch,
    Redo,
    Roll,
    SetHelp,
    Undo,
    UseTray,
)
from companion.game.match import Match
from companion.lights import CELLS, FACES, KEY, Display, lit
from companion.message import Message
from companion.reading import Reading, Sight
from companion.referee import Referee
from companion.rules import Options, parse_action
from companion.settings import ButtonSettings, LedSettings, Settings, changed
from companion.words import say
from tests.devices.support import eventually, stand_in

BOXED = changed(Settings(), {"leds.driver": "spi", "leds.layout": "serpentine", "buttons.driver": "gpio"})
MIDDLE = {"f6", "g6", "f7", "g7"}
TILES = {"c2": "south-tank N", "h2": "south-jeep N", "c9": "north-jeep S", "k11": "north-tank S"}


def reading(t, tiles):
    return Reading(t, {square: Sight((tile,)) for square, tile in tiles.items()})


@pytest.fixture
def referee():
    referee = Match(Referee(Options(variant="skirmish")), Random(0))
    referee.see(reading(0, TILES))
    referee.tell(Accept("south"), 1)
    return referee


def squares_alight(spi):
    squares = {cell: place for place, cell in CELLS.items() if "rail" not in place}
    frame = spi.wire[-1] if spi.wire else b""
    leds = enumerate(stated_wiring(LedSettings()))
    return {squares[cell] for led, cell in leds if cell in squares and any(frame[3 * led : 3 * led + 3])}


def push(gpio, button):
    for grounded in ({ButtonSettings().pins[button]}, set()):
        eventually(lambda: gpio.reads > 5)
        gpio.grounded, reads = grounded, gpio.reads
        eventually(lambda reads=reads: gpio.reads > reads + 25)


def test_with_nothing_set_up_it_starts_no_thread(referee):
    before = set(threading.enumerate())
    with GameDevices(Settings()) as devices:
        devices.show(referee.view)
        assert (devices.poll(), devices.lit, devices.states) == ([], frozenset(), ())
        assert set(threading.enumerate()) <= before


def test_a_rolls_moves_reach_the_right_leds_and_the_camera_is_told(referee, spi, gpio):
    referee.tell(Roll(3), 2)
    with GameDevices(BOXED) as devices:
        devices.show(referee.view)
        expected = {"c4", "c5", "h4", "h5", "a1", "l1", "e3", "f4", "g5"}  # the last three are the roll
        eventually(lambda: squares_alight(spi) == expected)
        assert devices.lit == expected
        devices.display(Display())
        assert devices.lit == expected  # the camera may still be showing them
    assert not any(spi.wire[-1])


def test_the_table_is_accepted_for_north_with_buttons_and_lights_alone(referee, spi, gpio):
    with GameDevices(BOXED) as devices:
        devices.show(referee.view)
        push(gpio, "accept")
        assert devices.poll() == [Accept()]
        referee.tell(Accept(), 2)
        devices.show(referee.view)
        eventually(lambda: {"b1", "k1"} <= squares_alight(spi))
        push(gpio, "no")
        assert devices.poll() == []
        eventually(lambda: squares_alight(spi) & {"b1", "b12"} == {"b12"})
        push(gpio, "yes")
        (answer,) = devices.poll()
    assert answer == Answer(1, referee.view.question.number)
    referee.tell(answer, 3)
    assert referee.view.turn == "north"


def test_giving_up_a_game_is_asked_on_the_lights_first(referee, spi, gpio):
    with GameDevices(BOXED) as devices:
        devices.show(referee.view)
        for answer, meant in (("no", []), ("yes", [NewMatch()])):
            push(gpio, "new-game")
            assert devices.poll() == []
            eventually(lambda: squares_alight(spi) >= MIDDLE)
            push(gpio, answer)
            assert devices.poll() == meant
            devices.poll()
            eventually(lambda: squares_alight(spi) == {"a1", "l1"})


def test_what_the_other_presses_mean(referee):
    buttons, view = controls.Controls(), referee.view
    assert [buttons.press(name, view, 0) for name in ("undo", "yes", "hold new-game")] == [[Undo()], [], [Quit()]]
    buttons.press("new-game", view, 0)
    assert buttons.press("yes", view, controls.CONFIRM_SECONDS) == []
    referee.tell(Enter(parse_action("resign north")), 2)
    assert buttons.press("new-game", referee.view, 20) == [NewMatch()]


def test_each_last_word_has_a_button(referee):
    buttons = controls.Controls()

    def press(button):
        meant = buttons.press(button, referee.view, 5)
        for told in meant:
            referee.tell(told, 10)
        return meant

    referee.tell(Enter(parse_action("move h2 h4")), 2)
    assert [press("hold undo"), press("yes")] == [[BackToTurn("south")], [Redo()]]
    assert [press("hold no"), press("hold no")] == [[UseTray(False)], [UseTray(True)]]
    referee.tell(SetHelp("north", "danger"), 10)
    levels = [dict(referee.view.help) for _ in range(2) if press("hold accept")]
    assert levels == [{"south": "log", "north": "log"}, {"south": "hits", "north": "danger"}]
    assert [press("no"), press("no")] == [[], []]
    offer = buttons.proposal(5)
    assert (say(offer.question), offer.figure) == ("Change a house rule? Crossfire: Spares them.", FACES[2])
    assert press("yes") == [ChangeRule("crossfire", "off")]


def test_accept_lets_a_foul_stand(referee):
    referee.see(reading(5, {square.replace("c2", "d3"): tile for square, tile in TILES.items()}))
    referee.tick(10)
    assert controls.Controls().press("accept", referee.view, 10) == [LetStand()]


def test_holding_yes_plays_the_key_until_any_button_stops_it(referee, spi, gpio):
    with GameDevices(BOXED) as devices:
        devices.show(referee.view)
        eventually(lambda: gpio.reads > 5)
        gpio.grounded = {ButtonSettings().yes}
        assert eventually(devices.poll) == [Message("light.turn")]
        eventually(lambda: squares_alight(spi) == lit(KEY[0].display))
        push(gpio, "undo")
        assert devices.poll() == []
        eventually(lambda: squares_alight(spi) == {"a1", "l1"})


@pytest.mark.parametrize("power_off", [True, False])
def test_a_long_press_shuts_down_only_if_allowed(referee, gpio, tmp_path, monkeypatch, power_off):
    stand_in(tmp_path, "systemctl", f"open('{tmp_path}/asked', 'w').write(sys.argv[-1])")
    (tmp_path / "asked").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    with GameDevices(changed(Settings(), {"buttons.driver": "gpio", "buttons.power-off": power_off})) as devices:
        devices.show(referee.view)
        eventually(lambda: devices.states[0].working)
        gpio.grounded = {5}
        assert eventually(devices.poll) == [Quit()]
    assert (tmp_path / "asked").read_text() == "poweroff" * power_off


def test_a_lost_device_is_told_once_with_its_cure_and_again_when_it_is_back(spi, gpio):
    spi.missing = True
    with GameDevices(BOXED) as devices:
        (lost,) = eventually(devices.poll)
        assert say(lost).startswith("The lights: not working. The game goes on. There is no /dev/spidev0.0")
        assert devices.poll() == []
        spi.missing = False
        assert eventually(devices.poll) == [Message("device.back", {"device": "leds"})]


def test_a_damaged_led_map_is_reported_and_the_stated_layout_used(spi, tmp_path):
    (tmp_path / "leds.json").write_text("{")
    with GameDevices(changed(Settings(), {"leds.driver": "spi", "leds.map": str(tmp_path / "leds.json")})) as devices:
        devices.display(Display({"move": ["e5"]}))
        assert "calibrate-leds" in say(devices.poll()[0])
        eventually(lambda: squares_alight(spi) == {"e5"})


def test_a_move_a_hit_and_a_foul_each_have_their_tone(referee):
    moved = {square.replace("c2", "c5"): tile for square, tile in TILES.items()}
    shot = {square: tile for square, tile in moved.items() if square != "c9"}
    diagonal = {square.replace("k11", "j10"): tile for square, tile in shot.items()}
    happened = [
        [*referee.see(reading(t, tiles)), *referee.tick(t + 5)] for t, tiles in ((5, moved), (10, shot), (15, diagonal))
    ]
    assert [tones_for(events) for events in happened] == [["move"], ["hit"], ["foul"]]


def test_the_terminal_shows_tiles_cues_and_the_turn_without_colour(referee, capfd):
    referee.tell(Roll(3), 2)
    with GameDevices(Settings(), terminal=True) as devices:
        devices.show(referee.view)
    lines = capfd.readouterr().err.splitlines()
    assert lines[4].split()[:4] == ["9", ".", ".", "jv"] and "T^" in lines[11]
    assert lines[8].count("(. )") == 2 and "to play" in lines[13] and "(. ) move" in lines[15]


def test_the_terminals_board_says_what_cannot_be_seen():
    drawn = draw_board({}, display=Display({"unsure": ["e5"]}, blind=True)).plain
    assert (drawn.count("%. %"), "cannot be read" in drawn, "cannot see the table" in drawn) == (2, True, True)
