"""The one value that a restart needs: as the last release saved it, and as a later one might."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from companion.errors import BadInput
from companion.game.inputs import Accept, LayOut, Redo, Reply, RollForMe, Undo
from companion.game.seats import seat_of
from companion.matches import MatchWriter
from companion.settings import Settings
from companion.table import Start, mode_as_left, open_table
from companion.table.state import TRANSITIONS, Phase
from tests.players.test_seats import NORTH, SOUTH, camera_table, tell
from tests.table.scripted import Room, first_move, play, played

# What the last release saved after `roll 2` and `move c1 c3`, and then: two undos and an offer of a draw; or an undo.
FORMAT_1 = json.loads(Path(__file__).with_name("state-format-1.json").read_text())


def left_with(folder, state, script=first_move):
    play(folder, script)
    with closing(MatchWriter.reopen(folder, 1)) as writer:
        writer.keep_table_state(state)


def direct_table(folder):
    return open_table(Settings(), folder, Start(mode="direct"))


def test_every_phase_has_a_way_in_and_a_way_out():
    assert {phase for row in TRANSITIONS.values() for phase in row.values()} == set(TRANSITIONS) == set(Phase)
    assert all(set(row.values()) - {phase} for phase, row in TRANSITIONS.items())


def test_format_1_with_no_camera_keeps_its_redos_its_offer_and_its_choices(tmp_path):
    left_with(tmp_path, FORMAT_1["direct"], lambda *_: ())
    with direct_table(tmp_path) as table:
        view = table.snapshot.view
        assert (view.offer.kind, view.offer.side, view.help["north"]) == ("draw", "south", "danger")
        assert table.snapshot.warns
        assert [tell(table, Redo()) for _ in range(3)] == [None, None, "refused.nothing-to-redo"]
        assert played(table.game) == ["roll 2", "move c1 c3"]


def test_format_1_before_the_camera_keeps_its_redo_and_leads_the_tile_back(tmp_path):
    def roll(room, _):
        room.throw(2)
        yield 1

    left_with(tmp_path, FORMAT_1["camera"], roll)
    room = Room()
    room.move("c1", "c3")
    table = play(tmp_path, lambda *_: (), room)
    view = table.snapshot.view
    assert (played(table.game), view.cues.belongs, view.can_redo) == (["roll 2"], ("c1",), True)


def test_format_2_opens(tmp_path):
    left_with(tmp_path, json.loads(Path(__file__).with_name("state-format-2.json").read_text()))
    with direct_table(tmp_path) as table:
        assert (table.snapshot.view.offer.kind, table.snapshot.view.can_redo) == ("draw", True)
        tell(table, RollForMe())
        assert played(table.game)[2:] == ["roll 4"]


def test_an_offer_and_a_withdrawn_roll_outlast_a_restart(tmp_path):
    play(tmp_path, first_move)
    with direct_table(tmp_path) as table:
        tell(table, RollForMe(), NORTH)
        rolled = played(table.game)[2]
        tell(table, Undo(), SOUTH)
    for _ in range(4):
        with direct_table(tmp_path) as table:
            assert (tell(table, Reply(True), seat_of("north")), played(table.game)) == (None, ["roll 2"])
        with direct_table(tmp_path) as table:
            tell(table, "move c1 c3")
            tell(table, RollForMe())
            assert played(table.game)[2] == rolled
            tell(table, Undo(), SOUTH)


def test_a_later_releases_state_is_refused_and_left_as_it_is(tmp_path):
    left_with(tmp_path, {"format": 3})
    with pytest.raises(BadInput, match=r"format 3.*reads 2"), direct_table(tmp_path):
        pass
    with closing(MatchWriter.reopen(tmp_path, 1)) as writer:
        assert writer.table_state == {"format": 3}


def test_a_later_releases_bookmark_is_refused(tmp_path):
    (tmp_path / "bookmark.json").write_text('{"format": 2}')
    with pytest.raises(BadInput, match=r"format 2.*format 1"):
        mode_as_left(tmp_path)
    with pytest.raises(BadInput, match="Update Island"), direct_table(tmp_path):
        pass


def test_a_table_that_cannot_be_accepted_is_still_being_laid_out(tmp_path):
    play(tmp_path, first_move)
    with camera_table(tmp_path, tiles={"c3": "south-soldier N"}) as table:
        tell(table, LayOut())
        assert (tell(table, Accept("north")), table.snapshot.state.phase) == ("refused.no-armies", "laying-out")
