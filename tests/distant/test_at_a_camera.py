"""Ann has a board and a perfect camera, and Bo the page."""

import pytest

from companion.distant.letters import Letter, Play, decoded
from companion.game.events import FoulCalled
from companion.game.inputs import Accept, Confirm, LetStand, Reply, RollForMe, Undo, UseTray
from companion.game.view import THINKING, Tiles
from companion.rules import Options, Step, parse_action
from tests.distant.tables import Two
from tests.table.scripted import SET_UP, replay

STILL, LONG = 8, 44  # steps
ZERO_FIRST = 5  # a seed


@pytest.fixture
def two(tmp_path):
    with Two(tmp_path, camera=True) as two:
        yield two.meet()


@pytest.fixture
def trusting(two):
    """Set up, with real dice agreed, so that a test can choose its rolls."""
    two.ann.tell(UseTray(True))
    two.settle()
    two.bo.tell(Reply(True))
    two.settle()
    return two.set_up()


def played(two):
    letters = (it for it in map(decoded, two.wire.sent) if isinstance(it, Letter))
    return [str(it.says.action) for it in letters if isinstance(it.says, Play)]


def test_the_board_is_cleared_first_and_then_each_places_in_turn(tmp_path):
    with Two(tmp_path, camera=True) as two:
        room = two.ann.room
        room.tiles = {"c5": "block"}
        two.meet().settle(STILL)
        assert two.ann.prompt == "Lift the block on c5." and two.bo.record == []
        room.tiles = {}
        two.settle()
        room.tiles = {"d6": "block", "e7": "block"}
        two.settle(STILL)
        assert two.ann.record == two.bo.record == ["block d6"]
        del room.tiles["e7"]
        two.bo.tell("block a2")
        two.settle()
        assert two.ann.prompt == "For Bo: Place a block on a2." and two.ann.view.cues.belongs == ("a2",)
        room.tiles["a2"] = "block"
        two.settle()
        assert two.ann.prompt == "Ann: place a block."


def test_a_change_of_mind_never_crosses_the_wire_or_enters_the_log(trusting):
    two, room = trusting, trusting.ann.room
    room.throw(2)
    two.settle(STILL)
    assert two.bo.prompt == "Ann rolled 2, and is thinking."
    room.move("c1", "c3")
    two.settle(3)
    assert "move c1 c3" in two.ann.record and two.ann.view.hands_over
    room.move("c3", "c1"), room.move("e1", "e3")
    two.settle(STILL + 2)
    assert two.ann.record == two.bo.record and played(two)[20:] == ["roll 2", "move e1 e3"]
    assert "c1 c3" not in repr(two.ann.log.match(1).entries)


def test_a_button_hands_the_turn_over_at_once_and_undo_before_that_asks_nobody(trusting):
    two, room = trusting, trusting.ann.room
    assert two.ann.tell(Confirm()) == "distant.nothing-to-hand-over"
    room.throw(2)
    two.settle(STILL)
    room.move("c1", "c3")
    two.settle(2)
    assert two.ann.tell(Undo()) is None and not two.ann.view.offer
    room.move("c3", "c1")
    two.settle(2)
    room.move("e1", "e3")
    two.settle(2)
    two.ann.tell(Confirm())
    two.bo.step()
    assert two.bo.record[-2:] == ["move e1 e3", "end"]


def test_what_has_been_sent_cannot_be_changed_on_the_board(trusting):
    two, room = trusting, trusting.ann.room
    two.play("roll 2", "move c1 c3")
    room.move("c3", "c1"), room.move("e1", "e3")
    two.settle(LONG)
    assert two.ann.record == two.bo.record and two.ann.record[-2] == "move c1 c3"
    assert two.ann.view.cues.belongs == ("c3", "e1")


def test_a_foul_is_called_at_home_and_cannot_stand(trusting):
    two = trusting
    two.play("roll 2")
    two.ann.room.move("c1", "c5")
    two.settle(LONG)
    assert two.ann.view.foul and two.bo.record[-1] == "roll 2"
    assert two.ann.tell(LetStand()) == two.ann.tell(Accept("north")) == "distant.record-stands"


def test_the_table_rolls_by_itself_and_the_tray_does_not_count(two):
    two.set_up().settle()
    (roll,) = two.ann.record[20:]
    face = two.ann.view.position.roll
    assert roll == f"roll {face}" and f"Ann rolls {face}." in two.ann.said and two.ann.view.cues.move
    two.ann.room.throw(face % 5 + 1)
    two.settle(LONG)
    assert two.ann.record[20:] == two.bo.record[20:] == [roll]


def test_a_move_made_with_no_roll_is_not_taken_for_one(two):
    two.set_up(SET_UP.actions[:-1]).bo.tell(str(SET_UP.actions[-1]))
    two.settle()
    two.wire.cut()
    two.ann.room.tiles = SET_UP.final().tiles
    two.settle()
    two.ann.room.move("c1", "c3")
    two.settle(LONG)
    assert len(two.ann.record) == 20 and "not there" in two.ann.prompt


def test_the_others_move_is_shown_until_it_has_been_copied(trusting):
    two, room = trusting, trusting.ann.room
    two.play("roll 2", "move c1 c3", "roll 3")
    two.bo.tell("move l12 l9")
    two.settle()
    assert two.ann.record == two.bo.record
    assert two.ann.prompt == "For Bo: Move the soldier from l12 to l9." and two.ann.view.cues.belongs == ("l9",)
    room.move("l12", "l10")
    two.settle(LONG)
    assert two.ann.prompt == "Lift Bo's soldier on l10. Lay Bo's soldier on l9 facing south."
    room.move("l10", "l9")
    two.settle()
    assert two.ann.prompt == "Ann to roll." and not two.ann.heard(FoulCalled)


def test_the_other_sides_tile_cannot_be_played_from_here(trusting):
    two = trusting
    two.play("roll 2", "move c1 c3")
    two.ann.room.throw(3)
    two.settle()
    two.ann.room.move("l12", "l9")
    two.settle(LONG)
    assert two.ann.record == two.bo.record and two.ann.record[-1] == "end" and two.ann.view.waiting is THINKING
    assert two.ann.tell("roll 3") == "seat.not-your-turn"


def aim_at_the_block_on_e6(two):
    two.play("roll 3")
    two.ann.room.move("e1", "e4")
    two.settle(STILL)
    assert two.bo.record[-1] == "move e1 e4" and two.ann.view.position.step is Step.MOVED


def test_a_shot_that_is_passed_up_ends_the_turn_after_a_longer_stillness(trusting):
    aim_at_the_block_on_e6(trusting)
    trusting.settle(LONG)
    assert trusting.bo.record[-1] == "end"


@pytest.mark.parametrize("underside", ["block-live", "block-safe", None])
@pytest.mark.parametrize(("seed", "face"), [(2, "live"), (1, "safe")])
def test_a_face_is_drawn_jointly_whatever_the_underside_shows(tmp_path, underside, seed, face):
    with Two(tmp_path, camera=True, seed=seed) as two:
        two.meet().ann.tell(UseTray(True))
        two.settle()
        two.bo.tell(Reply(True))
        two.set_up()
        aim_at_the_block_on_e6(two)
        room = two.ann.room
        room.tiles.update(e6=underside) if underside else room.tiles.pop("e6")
        two.settle(STILL + 2)
        reveals = [it for it in two.ann.view.record if it.action.verb == "reveal"]
        assert reveals[0][:2] == (parse_action(f"reveal e6 {face}"), "drawn") and two.ann.record == two.bo.record
        assert f"counts as {face}" in two.ann.prompt and bool(two.ann.view.cues.blast) == (face == "live")
        assert "Taken back" not in two.ann.said
        room.tiles = two.ann.view.position.tiles
        two.settle(LONG)
        assert two.ann.view.waiting is THINKING and not two.ann.heard(FoulCalled)


def test_a_table_that_was_packed_away_lays_the_tiles_out_and_goes_on(trusting):
    two, room = trusting, trusting.ann.room
    two.play("roll 2", "move c1 c3", "roll 3")
    two.ann.stop()
    two.bo.tell("move l12 l9")
    tiles, room.tiles = room.tiles, {}
    two.ann.start()
    two.settle()
    assert two.ann.prompt.startswith("Lay blocks") and two.bo.table.snapshot.far.is_there
    room.tiles = tiles
    two.settle()
    assert two.ann.prompt == "For Bo: Move the soldier from l12 to l9."


def test_a_take_back_has_the_tiles_put_back(trusting):
    two = trusting
    two.play("roll 2", "move c1 c3")
    two.ann.tell(Undo())
    two.settle()
    two.bo.tell(Reply(True))
    two.settle(LONG)
    assert two.ann.record == two.bo.record and two.ann.record[-1] == "roll 2"
    assert isinstance(two.ann.view.waiting, Tiles) and two.ann.view.cues.belongs == ("c1",)


def test_clearing_the_board_after_the_result_does_not_leave_the_other_table(trusting):
    trusting.play("resign south")
    trusting.ann.room.tiles = {}
    trusting.settle(LONG)
    assert trusting.ann.table.snapshot.far.is_there and trusting.ann.view.position.result


def test_a_slip_with_the_others_tile_blames_nobody(trusting):
    two = trusting
    two.play("roll 2", "move c1 c3")
    two.ann.room.move("l12", "j12")
    two.settle(LONG)
    assert "Lay Bo's soldier on l12" in two.ann.prompt and not two.ann.heard(FoulCalled)


@pytest.mark.parametrize("sign", ["throw", "button", "page"])
def test_after_a_drawn_0_the_pad_is_chosen_by_asking_for_another_roll(tmp_path, sign):
    with Two(tmp_path, camera=True, seed=ZERO_FIRST) as two:
        two.meet(Options(variant="first-five")).set_up()
        two.play("load JJJTT", "load TTJJJ")
        two.settle(LONG)
        assert two.bo.record[22:] == ["roll 0"]
        two.ann.room.throw(3) if sign == "throw" else two.ann.tell(Confirm() if sign == "button" else RollForMe())
        two.settle()
        assert two.bo.record[23] == "pad" and two.bo.view.record[24].how == "drawn"


def test_a_result_ends_the_laying_out_which_accepting_cannot(trusting):
    two = trusting
    two.ann.stop()
    two.ann.room.tiles = {}
    two.ann.start()
    two.settle()
    assert two.ann.tell(Accept()) == "distant.record-stands"
    two.bo.tell("resign north")
    two.settle()
    assert two.ann.view.position.result == two.ann.log.matches()[0].result == "south"


def test_another_game_on_the_board_is_one_at_home_once_the_other_table_has_gone(trusting):
    two = trusting
    two.play("resign south")
    two.ann.room.tiles = {"b2": "block", "c7": "block"}
    two.settle()
    assert two.ann.table.snapshot.far
    two.bo.stop()
    two.settle()
    assert not two.ann.table.snapshot.far and two.ann.record == ["block b2", "block c7"]


def test_a_recording_of_a_distant_match_makes_the_same_calls_again(two, tmp_path):
    two.ann.stop()
    two.ann.start(record=tmp_path / "evening")
    two.settle()
    two.set_up().settle()
    two.ann.room.throw(1)
    two.settle(STILL)
    record = two.ann.record
    two.ann.stop()
    table, _ = replay(tmp_path / "evening" / "readings.jsonl")
    assert list(map(str, table.game.actions)) == record and len(record) == 21
