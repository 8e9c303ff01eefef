"""Two tables with no camera."""

import os
import shutil

import pytest

from companion.game.events import Presence
from companion.game.inputs import (
    ChangeRule,
    Hint,
    Leave,
    NewMatch,
    Reply,
    Resume,
    Roll,
    RollForMe,
    SetUpForMe,
    Undo,
)
from companion.game.seats import seat_of
from companion.matches import back_up, restore
from companion.matches.match import play_of
from companion.rules import Options, Step
from companion.settings import changed
from tests.distant.tables import Two
from tests.players.test_computer import let_it_think


@pytest.fixture
def two(tmp_path):
    with Two(tmp_path) as two:
        yield two.meet()


def agree(two, home, told):
    assert home.tell(told) is None
    two.settle()
    assert (two.bo if home is two.ann else two.ann).tell(Reply(True)) is None
    two.settle()


def test_a_whole_game_is_one_match_in_both_logs(two, tmp_path):
    two.set_up_at_random().play_on()
    assert two.ann.record == two.bo.record
    assert {it.how for it in two.ann.view.record if it.action.verb in ("roll", "reveal")} == {"drawn"}
    two.ann.stop(), two.bo.stop()
    for home in (two.ann, two.bo):
        back_up(home.folder, tmp_path / f"{home.folder.name}.zip")
    for home, theirs in ((two.ann, "bo.zip"), (two.bo, "ann.zip")):
        restore(home.folder, tmp_path / theirs, 0)
        (match,) = home.log.matches()
        assert (match.south, match.north, match.state) == ("Ann", "Bo", "finished")
        assert home.log.statistics().matches == 1


def test_each_table_acts_only_for_its_own_side(two):
    assert two.bo.tell("block c5") == "seat.not-your-turn"
    assert two.bo.tell("resign south") == "seat.not-yours"
    assert two.bo.tell("block c5", seat_of("south")) == "distant.seat-taken"
    assert two.ann.tell("block c5", seat_of("south")) is None
    two.settle()
    assert two.ann.prompt == "Bo is thinking." and two.bo.prompt == "Bo: place a block."


def test_the_other_table_shows_the_roll(two):
    two.set_up().play("roll")
    assert two.bo.prompt == f"Ann rolled {two.ann.view.position.roll}, and is thinking."
    assert two.ann.tell(RollForMe()) and two.bo.tell(RollForMe()) == "seat.not-your-turn"


def test_no_roll_is_drawn_while_the_other_table_is_away(two):
    two.set_up().wire.cut()
    assert two.ann.tell(RollForMe()) is None
    two.settle()
    assert len(two.ann.record) == 20 and "Bo's table is not there" in two.ann.prompt
    two.wire.mend()
    two.settle()
    assert two.ann.record == two.bo.record and two.ann.record[20].startswith("roll")
    assert [it.is_there for it in two.bo.heard(Presence)] == [False, True]


def test_a_take_back_needs_consent_and_the_same_roll_comes_again(two):
    two.set_up().play_on(lambda it: it.turn == "north" and it.roll is not None)
    record = two.ann.record
    two.ann.tell(Undo())
    two.settle()
    assert two.ann.record == record and "Ann asks to take this back" in two.bo.said
    assert two.ann.tell(Reply(True)) == "seat.own-offer"
    two.bo.tell(Reply(False))
    two.settle()
    assert two.ann.record == record and "Bo declines" in two.ann.said and not two.ann.view.offer
    agree(two, two.ann, Undo())
    assert two.ann.record == two.bo.record == record[: len(two.ann.record)] and two.ann.view.position.step is Step.MOVE
    two.play(*(line for line in record[len(two.ann.record) : -1] if line != "end"), "roll")
    assert two.ann.record == record


def test_a_set_up_that_is_taken_back_is_not_made_again_by_itself(two):
    two.ann.tell(SetUpForMe())
    agree(two, two.ann, Undo())
    assert two.ann.record == two.bo.record == []


def test_a_draw_a_house_rule_and_real_dice_are_offers(two):
    two.set_up()
    agree(two, two.bo, ChangeRule("crossfire", "off"))
    agree(two, two.ann, Roll(2))
    two.play("move c1 c3", "roll 1")
    assert two.ann.record[20:] == ["house-rule crossfire off", "roll 2", "move c1 c3", "end", "roll 1"]
    agree(two, two.ann, "draw")
    assert [home.log.matches()[0].result for home in (two.ann, two.bo)] == ["draw", "draw"]


def test_both_resigning_at_once_gives_one_result(two):
    two.set_up().wire.cut()
    two.bo.tell("resign north")
    assert not two.bo.view.position.result and "not there" in two.bo.prompt
    two.ann.tell("resign south")
    two.wire.mend()
    two.settle()
    assert two.ann.record == two.bo.record and two.bo.view.position.result == "north"


def test_a_rematch_with_sides_swapped_is_a_second_match(two):
    two.set_up().play("resign south")
    agree(two, two.bo, NewMatch(crosses=True))
    two.bo.stop(), two.bo.start(scripted=True)
    two.settle()
    assert two.bo.tell("block c5") is None
    two.settle()
    ann, bo = ([(it.uid, it.south, it.north, it.state) for it in home.log.matches()] for home in (two.ann, two.bo))
    assert ann == bo and [it[1:] for it in ann] == [("Bo", "Ann", "open"), ("Ann", "Bo", "finished")]


def test_other_rules_can_be_offered_before_the_first_block(two):
    agree(two, two.bo, NewMatch({"south": "Ann", "north": "Bo"}, Options(first="north"), computer={}))
    two.play("block c5")
    assert [[it.variant for it in home.log.matches()] for home in (two.ann, two.bo)] == [["standard"]] * 2


def test_a_hint_stays_at_home_and_both_logs_say_so(two):
    two.play("block c5")
    two.bo.tell(Hint())
    let_it_think()
    two.settle()
    square = two.bo.view.proposal[1].square
    assert two.ann.view.proposal is None and not any(f"block {square}".encode() in it for it in two.wire.sent)
    for home in (two.ann, two.bo):
        assert [it.data["side"] for it in home.log.match(1).entries if it.kind == "hint"] == ["north"]


@pytest.mark.parametrize("actions", [0, 3])
def test_a_table_that_is_started_again_goes_on_with_no_code(two, actions):
    two.play(*["block c5", "block d6", "block e7"][:actions])
    two.ann.stop(), two.bo.stop()
    for home in (two.ann, two.bo):
        home.start(scripted=True)
    two.settle()
    two.play("block a2")
    assert two.ann.record == two.bo.record and two.ann.log.matches()[0].uid == two.bo.log.matches()[0].uid


@pytest.mark.parametrize("leaves", ["not", "by hand", "as a script"])
def test_the_result_reaches_a_table_that_was_away(two, leaves):
    two.set_up().bo.stop()
    two.ann.tell("resign south")
    two.ann.tell(Leave()) if leaves == "by hand" else None
    two.ann.stop()
    two.bo.start(), two.ann.start(scripted=leaves == "as a script")
    two.settle()
    assert two.bo.view.position.result == "north"
    assert bool(two.ann.table.snapshot.far) == bool(list(two.ann.folder.glob("distant/*"))) == (leaves == "not")


def test_a_table_that_never_comes_back_is_not_looked_for_for_ever(two):
    two.bo.stop()
    two.ann.tell(Leave())
    two.ann.stop()
    (journal,) = two.ann.folder.glob("distant/*.journal")
    os.utime(journal, (0, 0))
    two.ann.start()
    assert not journal.exists() and not two.wire.ends


def test_a_table_that_goes_back_to_an_old_copy_is_noticed_by_both(two, tmp_path):
    two.play("block c5", "block d6")
    copy = shutil.copytree(two.ann.folder, tmp_path / "copy")
    two.play("block e7")
    two.wire.cut()
    two.ann.stop()
    two.ann.folder = copy
    two.ann.start()
    two.ann.tell("block h8")
    two.wire.mend()
    two.settle()
    assert all("have parted" in home.said for home in (two.ann, two.bo))
    two.bo.tell("block a2")
    assert two.bo.record[-1] == "block e7" and two.ann.record[-1] == "block h8"


def test_merging_in_a_log_that_is_further_on_does_not_stop_the_match(two, tmp_path):
    two.play("block c5", "block d6")
    two.bo.stop()
    two.ann.tell("block e7")
    back_up(two.ann.folder, tmp_path / "ann.zip")
    restore(two.bo.folder, tmp_path / "ann.zip", 0)
    two.bo.start()
    two.settle()
    two.play("block a2")
    assert [play_of(home.log.match(1).entries) for home in (two.ann, two.bo)] == [two.ann.record] * 2


def test_a_battle_that_gave_way_to_other_rules_is_no_longer_the_pairs(two):
    two.play("block c5")
    agree(two, two.ann, Undo())
    agree(two, two.ann, NewMatch(options=Options()))
    two.play("block d6")
    two.ann.tell(Resume(1))
    assert not two.ann.table.snapshot.far and len(two.ann.log.matches()) == 2


def test_a_table_keeps_to_the_server_through_which_it_met(tmp_path):
    two = Two(tmp_path)
    usual, two.ann.settings = two.ann.settings, changed(two.ann.settings, {"distant.relay": "ws://own:4000/v1"})
    with two:
        two.meet().ann.stop()
        two.ann.settings = usual
        two.ann.start()
        assert two.wire.ends[-1].relay == "ws://own:4000/v1"


def test_a_match_that_is_left_can_be_resumed_and_its_secret_goes_when_it_is_over(two):
    two.set_up()
    assert two.ann.tell(Leave()) is None
    two.settle()
    assert two.ann.table.snapshot.info.names == {"south": "Ann", "north": ""} and not two.bo.table.snapshot.far.is_there
    two.ann.tell(Resume(1))
    two.settle()
    two.play("resign south")
    assert two.bo.view.position.result
    two.ann.tell(Leave())
    two.settle()
    assert not list(two.ann.folder.glob("distant/*")) and "Ann has left" in two.bo.said
    two.bo.tell(Leave())
    assert not list(two.bo.folder.glob("distant/*")) and not two.wire.ends


def test_a_backup_has_no_secret_and_its_match_goes_on_at_one_table(two, tmp_path):
    two.set_up().ann.stop()
    back_up(two.ann.folder, tmp_path / "ann.zip")
    restore(folder := tmp_path / "elsewhere", tmp_path / "ann.zip", 0)
    two.ann.folder = folder
    two.ann.start()
    assert "cannot be reached from here" in two.ann.said and len(two.wire.ends) == 1
    assert two.ann.tell(RollForMe()) is None and two.ann.log.matches()[0].actions > 20
