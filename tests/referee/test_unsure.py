"""What stays unreadable is named once, and is never a foul or a question."""

from dataclasses import replace

import pytest

from companion.game.events import Unsure, event_json
from companion.game.inputs import Enter, Misread, Pause
from companion.game.view import Rail
from companion.reading import HIDDEN, NOTHING, UNKNOWN, PadReading, Sight
from companion.rules import act
from companion.rules.board import SQUARES
from companion.words import LANGUAGES, say
from tests.referee.scenes import BLAST, PADS, table
from tests.referee.tabletop import Tabletop

AMBIGUOUS = Sight(("south-jeep N", "south-tank N"), "ambiguous")


def named(played):
    return [(event.message.code, event.squares) for event in played.all(Unsure)]


def show(played, seconds, **changes):
    """One reading, and after it only the clock."""
    played.events += played.match.see(replace(played.reading(), **changes))
    for _ in range(seconds):
        played.t += 1
        played.events += played.match.tick(played.t)


@pytest.mark.parametrize(("square", "sight"), [("e5", UNKNOWN), ("c2", UNKNOWN), ("c2", AMBIGUOUS)])
def test_a_square_is_named_once_after_ten_seconds_and_clears_itself(square, sight):
    played = table()
    played.unsure = {square: sight}
    show(played, 9)
    assert (named(played), played.view.unsure) == ([], ())
    show(played, 1)
    assert (named(played), played.view.cues.unsure) == ([("unsure.unread", (square,))], (square,))
    show(played, 60)
    (event,) = played.all(Unsure)
    assert played.view.unsure == (event.message,)
    assert all(square in say(event.message, language) for language in LANGUAGES)
    assert event_json(event, say).items() >= {"event": "unsure", "squares": [square]}.items()
    played.unsure = {}
    show(played, 0)
    assert (played.view.unsure, played.view.cues.unsure, played.is_quiet) == ((), (), True)


def test_a_square_is_named_before_the_first_action():
    played = Tabletop()
    played.unsure = {"e5": UNKNOWN}
    show(played, 10)
    assert named(played) == [("unsure.unread", ("e5",))]


def test_play_and_passing_hands_neither_put_it_off_nor_repeat_it():
    played = table()
    played.unsure = {"e5": UNKNOWN}
    played.do("3", "c2 c5", seconds=3)
    for _ in range(3):
        played.look(1, hidden=["e5"])
        played.look(5)
        assert named(played) == [("unsure.unread", ("e5",))]
    assert played.played == ["roll 3", "move c2 c5"]


def test_time_under_a_hand_does_not_count():
    played = table()
    played.unsure = {"e5": UNKNOWN}
    played.look(1)
    played.look(30, hidden=["e5"])
    played.look(1)
    assert named(played) == []


def test_many_squares_make_one_short_message():
    played = table()
    for file in "abd":
        played.unsure |= {f"{file}{rank}": UNKNOWN for rank in range(3, 11)}
        show(played, 1)
    show(played, 30)
    (event,) = played.all(Unsure)
    assert len(event.squares) == 24
    assert "24 squares, such as a3, a4, a5, a6." in say(event.message)


def test_telling_the_referee_what_lies_there_clears_it():
    played = table()
    played.unsure = {"c2": UNKNOWN}
    show(played, 10)
    played.tell(Misread("c2", "south-jeep N"))
    assert (len(named(played)), played.view.unsure) == (1, ())


def test_nothing_is_named_while_paused_or_blind_or_after_the_result():
    played = table()
    played.unsure = {"e5": UNKNOWN}
    show(played, 5)
    played.tell(Pause(True))
    show(played, 30)
    played.tell(Pause(False))
    show(played, 30, squares=dict.fromkeys(SQUARES, HIDDEN), clear=False, blind="dark")
    show(played, 1)
    played.tell(Enter(act("resign", "north")))
    show(played, 30)
    assert named(played) == []


def test_a_resting_elbow_is_left_in_peace():
    played = table()
    played.look(60, hidden=["c2", "c1", "b1"])
    assert named(played) == []


@pytest.mark.parametrize(
    ("gestures", "square"),
    [(["1", "c2 c3", "h5 = block-live"], "g4"), (["3", "c2 -"], "c5"), (["3", "c2 d3"], "d3")],
    ids=["a victim", "the end of a move", "a foul"],
)
def test_an_elbow_on_a_square_that_the_game_waits_for_is_named(gestures, square):
    played = table(BLAST).do(*gestures)
    played.look(30, hidden=[square, "a1"])
    assert named(played) == [("unsure.hidden", (square,))]
    played.look()
    assert played.view.unsure == ()


def test_a_square_outside_the_picture_is_named():
    played = table()
    played.unsure = {"a12": HIDDEN}
    show(played, 10)
    assert named(played) == [("unsure.hidden", ("a12",))]


def test_a_slot_is_named_and_its_pad_lit():
    played = table(PADS)
    pads = played.reading().pads
    slots = pads["south"].slots
    assert slots[2] is NOTHING
    show(played, 30, pads=pads | {"south": PadReading("c", (*slots[:2], UNKNOWN, *slots[3:]))})
    (event,) = played.all(Unsure)
    assert "south's pad at slot 3" in say(event.message)
    assert (played.view.cues.pad_unsure, played.is_quiet) == ((Rail("south", "c"),), True)
    show(played, 0)
    assert played.view.cues.pad_unsure == ()


def test_a_lost_pad_is_named_only_when_the_game_waits_for_it():
    played = table(PADS)
    lost = dict.fromkeys(played.pads, PadReading(None, (HIDDEN,) * 5))
    show(played, 30, pads=lost)
    assert named(played) == []
    for action in (act("roll", "0"), act("pad"), act("roll", "2")):
        played.tell(Enter(action))
    show(played, 30, pads=lost)
    (event,) = played.all(Unsure)
    assert "cannot find south's pad" in say(event.message)
