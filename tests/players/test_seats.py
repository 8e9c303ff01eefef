"""A seat acts only for itself, at a real table and with no camera."""

from dataclasses import replace
from random import Random

import pytest

from companion.game import inputs
from companion.game.computer import computer_name
from companion.game.inputs import BackToTurn, ChangeRule, Enter, Hint, NewMatch, Redo, Reply, Roll, RollForMe, Undo
from companion.game.seats import BOTH, EVERYONE, SPECTATOR, seat_of
from companion.game.view import Choice, MoveWarning
from companion.matches import MatchLog
from companion.rules import SIDES, parse_action
from companion.rules.action import DieRoll
from companion.settings import Settings
from companion.table import Stale, Start, open_table
from tests.game.players import fighting_choice
from tests.players.test_computer import let_it_think, until
from tests.table.scripted import SET_UP, SKIRMISH, Room, played, table_in

SOUTH, NORTH = map(seat_of, SIDES)
AGAINST = replace(SKIRMISH, north=computer_name("casual"))


def tell(table, told, seat=BOTH):
    """The code of the refusal, or None."""
    answer = table.tell(Enter(parse_action(told)) if isinstance(told, str) else told, seat)
    table.step()
    return answer.result(0) and answer.result(0).code


def think(table):
    for _ in range(2):
        table.step()
        let_it_think()
    table.step()


def camera_table(folder, info=SKIRMISH, tiles=None):
    room = Room(tiles)
    room.script = iter(lambda: 0.5, None)
    return table_in(room, folder, info=info, chance=Random(0))


@pytest.fixture(params=["camera", "direct"])
def table(request, tmp_path):
    """Ann against Bo, at Ann's first roll."""
    with camera_table(tmp_path) as table:
        for _ in range(6):
            table.step()
        assert len(table.game.actions) == len(SET_UP.actions)
        tell(table, inputs.ChangeMode(request.param))
        yield table


@pytest.mark.parametrize(
    ("told", "code"),
    [
        (RollForMe(), "seat.not-your-turn"),
        (Roll(3), "seat.not-your-turn"),
        ("move c1 c3", "seat.not-your-turn"),
        ("resign south", "seat.not-yours"),
        (inputs.SetHelp("south", "log"), "seat.not-yours"),
        (BackToTurn("south"), "seat.not-yours"),
        (Hint(), "coach.no-hint"),
        (Reply(True), "seat.no-offer"),
        (NewMatch(), "seat.not-over"),
        (inputs.CorrectRoll(1), "seat.both"),
        (inputs.Accept("north"), "seat.both"),
        (inputs.Pause(), "seat.both"),
    ],
)
def test_what_is_refused_changes_nothing_and_is_told_only_to_its_sender(table, told, code):
    before = table.snapshot
    assert tell(table, told, NORTH) == code
    after = table.snapshot
    assert (after.revision, after.views, after.state) == (before.revision, before.views, before.state)
    assert [after.said[seat] != before.said[seat] for seat in EVERYONE] == [it == NORTH for it in EVERYONE]


def test_a_seat_cannot_choose_its_roll_by_entering_a_move_or_by_drawing_again(table):
    assert tell(table, "move c1 c6", SOUTH) == "rule.step-roll"
    assert tell(table, RollForMe(), SOUTH) is None
    record = table.snapshot.view.record
    assert record[-1].how == "drawn"
    assert None not in [tell(table, told, seat) for told in (RollForMe(), Undo()) for seat in (SOUTH, BOTH)]
    assert tell(table, Roll(5), SOUTH) and table.snapshot.view.record == record


@pytest.mark.parametrize(
    ("told", "kind", "played_then"),
    [
        ("draw", "draw", ["draw"]),
        (Roll(4), "real-die", ["roll 4"]),
        ("roll 4", "real-die", ["roll 4"]),
        (ChangeRule("chain", "full"), "house-rule", ["house-rule chain full"]),
    ],
)
def test_an_offer_does_nothing_until_the_other_accepts(table, told, kind, played_then):
    for answer, seat in ((False, NORTH), (False, SOUTH), (True, NORTH)):
        tell(table, told, SOUTH)
        assert (table.snapshot.view.offer.kind, played(table.game)) == (kind, [])
        assert tell(table, Reply(True), SOUTH) == "seat.own-offer"
        assert tell(table, Reply(answer), seat) is None
        assert table.snapshot.view.offer is None
    assert played(table.game) == played_then


def test_a_real_die_stays_agreed_for_the_match_and_no_longer(table):
    tell(table, Roll(2), SOUTH)
    tell(table, Reply(True), NORTH)
    assert [tell(table, "move c1 c3", SOUTH), tell(table, Roll(1), NORTH)] == [None, None]
    assert played(table.game) == ["roll 2", "move c1 c3", "roll 1"]
    tell(table, NewMatch())
    assert not table.snapshot.state.match.real_die_agreed


def test_what_the_other_has_answered_comes_back_only_by_consent_and_their_roll_with_it(table):
    tell(table, Roll(2))
    tell(table, "move c1 c3", SOUTH)
    assert (tell(table, Undo(), SOUTH), played(table.game)) == (None, ["roll 2"])
    rolls = set()
    for _ in range(6):
        tell(table, "move c1 c3", SOUTH)
        tell(table, RollForMe(), NORTH)
        rolls.add(played(table.game)[2])
        tell(table, Undo(), SOUTH)
        assert (table.snapshot.view.offer.kind, len(played(table.game))) == ("undo", 3)
        tell(table, Reply(True), NORTH)
        assert played(table.game) == ["roll 2"]
    assert len(rolls) == 1


@pytest.mark.parametrize("asker", [SOUTH, NORTH])
def test_a_result_is_taken_back_only_by_both(table, asker):
    tell(table, "resign north", NORTH)
    tell(table, Undo(), asker)
    assert (table.snapshot.view.offer.kind, table.snapshot.state.phase) == ("undo-result", "over")
    tell(table, Reply(True), BOTH - asker)
    assert (played(table.game), table.snapshot.state.phase) == ([], "playing")


@pytest.mark.parametrize(
    ("asked", "kind"),
    [
        (NewMatch(), "rematch"),
        (NewMatch({"south": "Bo", "north": "Ann"}), "swap"),
        (NewMatch(computer={"north": "master"}), "new-match"),
    ],
)
def test_the_next_match_takes_both(table, asked, kind):
    tell(table, "resign south", SOUTH)
    tell(table, asked, SOUTH)
    assert (table.snapshot.view.offer.kind, table.snapshot.view.position.result) == (kind, "north")
    assert table.snapshot.info.names == SKIRMISH.names
    tell(table, asked, NORTH)  # asking for the same is accepting
    assert table.snapshot.view.position.result is None


def test_an_offer_lapses_when_play_goes_on(table):
    tell(table, "draw", NORTH)
    tell(table, RollForMe(), SOUTH)
    assert tell(table, Reply(True), SOUTH) == "seat.no-offer"


def test_a_stale_input_does_nothing(table):
    seen = table.snapshot.revision
    answers = [table.tell(Undo(), BOTH, seen) for _ in range(2)]
    table.step()
    assert answers[0].result(0) is None and isinstance(answers[1].exception(0), Stale)
    assert len(table.game.actions) == len(SET_UP.actions) - 1


@pytest.mark.parametrize(("asker", "shown_to"), [(SOUTH, {SOUTH}), (BOTH, {SOUTH, BOTH})])
def test_a_hint_reaches_its_side_and_the_screen_that_asked(table, asker, shown_to):
    tell(table, Roll(2))
    before = table.snapshot
    tell(table, Hint(), asker)
    think(table)
    after = table.snapshot
    assert {seat for seat in EVERYONE if after.views[seat] != before.views[seat]} == shown_to
    assert {seat for seat in EVERYONE if after.said[seat] != before.said[seat]} == shown_to
    assert after.revision == before.revision


def test_at_a_real_table_a_seat_cannot_take_back_its_throw_hide_its_fouls_or_roll_for_the_other(tmp_path):
    room = Room({"c2": "south-tank N", "c9": "north-tank S"})
    room.script = iter(lambda: 0.5, None)
    with table_in(room, tmp_path) as table:
        tell(table, "table turn south blocks south Tc2N north Tc9S")
        room.throw(3)
        think(table)
        tell(table, Undo(), SOUTH)
        assert (table.snapshot.view.offer.kind, played(table.game)[1:]) == ("undo", ["roll 3"])
        assert tell(table, inputs.SetHelp("south", "log"), SOUTH) == "seat.both"
        room.move("c2", "c5")
        think(table)
        assert (tell(table, RollForMe(), SOUTH), played(table.game)[-1]) == ("rule.step-moved", "move c2 c5")


def test_what_a_seat_does_in_private_leaves_the_others_input_fresh(table):
    revision = table.snapshot.revision
    tell(table, inputs.SetHelp("south", "danger"), SOUTH)
    marked = {seat for seat, view in table.snapshot.views.items() if view.cues.danger}
    assert (table.snapshot.revision, marked) == (revision, {SOUTH, BOTH})


def test_an_offer_lapses_with_a_change_of_mode(table):
    tell(table, "resign south")
    tell(table, NewMatch(), SOUTH)
    tell(table, inputs.ChangeMode("direct" if table.snapshot.state.mode == "camera" else "camera"))
    assert table.snapshot.view.offer is None


def battle(tmp_path, info, armies):
    """With no camera, at south's roll."""
    with camera_table(tmp_path, info, {}) as table:
        assert tell(table, f"table turn south blocks {armies}") is None
    return open_table(Settings(), tmp_path, Start(mode="direct"), chance=Random(0))


def test_a_warning_reaches_only_the_seat_that_moved(tmp_path):
    with battle(tmp_path, SKIRMISH, "south Tc2N north Tc9S") as table:
        for told in (inputs.SetWarning(True), Roll(3)):
            tell(table, told)
        tell(table, "move c2 c4 E", SOUTH)
        think(table)
        views = table.snapshot.views
        assert isinstance(views[SOUTH].waiting, MoveWarning)
        assert all(isinstance(views[seat].waiting, Choice) for seat in (NORTH, BOTH, SPECTATOR))
        assert "warned" not in {call.kind for seat in (NORTH, BOTH) for call in table.snapshot.said[seat]}
        assert [tell(table, inputs.LetStand(), seat) is None for seat in (NORTH, SOUTH)] == [False, True]


@pytest.mark.parametrize(
    ("armies", "result"),
    [
        ("south Sa2N north Sl11S Sj11S Th11S", None),
        ("south Sa2N Tc2N north Sl11S Tj11S", None),
        ("south Sa2N Sc2N Te2N north Sl11S", "draw"),
    ],
)
def test_the_computer_takes_a_draw_only_when_it_is_losing(tmp_path, armies, result):
    with battle(tmp_path, AGAINST, armies) as table:
        tell(table, "draw")
        think(table)
        assert (table.snapshot.view.position.result, table.snapshot.view.offer) == (result, None)


def test_nobody_answers_or_resigns_for_the_computer(tmp_path):
    with camera_table(tmp_path, AGAINST) as table:
        assert tell(table, "resign north") == "seat.not-yours"
        assert tell(table, "resign north", NORTH) == "computer.seat-taken"
        answers = [table.tell(told) for told in (Enter(parse_action("draw")), Reply(True))]
        table.step()
        assert answers[1].result(0) and not table.snapshot.view.position.result


def test_an_undo_against_the_computer_goes_back_to_ones_own_move_and_its_roll_comes_again(tmp_path):
    with battle(tmp_path, AGAINST, "south Sa2N north Sl11S") as table:
        tell(table, Roll(2))
        rolls = set()
        for _ in range(2):
            tell(table, "move a2 a4")
            until(table, lambda view: len(played(view.game())) >= 4)
            rolls.add(played(table.game)[3])
            assert (tell(table, Undo()), played(table.game)[1:]) == (None, ["roll 2"])
        assert len(rolls) == 1


def test_the_programs_rolls_say_nothing_of_the_die(table, tmp_path):
    tell(table, Roll(2))
    tell(table, "move c1 c3")
    tell(table, RollForMe())
    tell(table, "resign south")
    assert MatchLog(tmp_path).statistics().die.rolls == (0, 0, 1, 0, 0, 0)


@pytest.mark.parametrize("seed", range(4))
def test_whatever_one_seat_sends_it_never_wins_or_changes_what_the_other_did(seed):
    """North never agrees to anything. South plays on, and between moves tries everything else."""
    chance = Random(seed)
    tricks = [Undo(), Redo(), Reply(True), Roll(5), NewMatch(computer={"north": "beginner"}), inputs.SetUpForMe()]
    tricks += [*map(BackToTurn, SIDES), ChangeRule("crossfire", "off"), "draw", "resign north", inputs.Rewrite(0)]
    with open_table(Settings(), None, Start(SKIRMISH, "direct"), chance=Random(seed)) as table:
        fixed = ()
        for _ in range(40):
            if not (side := table.snapshot.view.position.to_act):
                break
            tell(table, fighting_choice(table.snapshot.view.position, chance), seat_of(side))
            record = table.snapshot.view.record
            fixed = record if side == "north" or record[-1].how == "drawn" else fixed
            for told in chance.sample(tricks, 4):
                tell(table, told, SOUTH)
                view = table.snapshot.view
                assert (view.record[: len(fixed)], table.snapshot.info.names) == (fixed, SKIRMISH.names)
                assert not {"draw", "resign", "house-rule"} & {entry.action.verb for entry in view.record}
                assert all(entry.how == "drawn" for entry in view.record if isinstance(entry.action, DieRoll))
