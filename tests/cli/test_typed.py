from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.cli.typed import obey, parse_input
from companion.game import inputs as game
from companion.rules import BadText, act
from companion.words import say
from tests.devices.support import eventually
from tests.table.scripted import Room, table_in


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("undo", game.Undo()),
        ("2", game.Answer(1)),
        ("answer 1", game.Answer(0)),
        ("Yes\r", game.Answer(0)),
        ("no", game.Answer(1)),
        ("roll 0", game.Roll(0)),
        ("roll 6", game.Roll(6)),
        ("correct\t5", game.CorrectRoll(5)),
        ("MOVE C2  C4 east", game.Enter(act("move", "c2", "c4", "E"))),
        ("resign south", game.Enter(act("resign", "south"))),
        ("draw", game.Enter(act("draw"))),
        ("misread c2 south-tank n", game.Misread("c2", "south-tank N")),
        ("misread c2 north jeep west", game.Misread("c2", "north-jeep W")),
        ("misread c2 block-live", game.Misread("c2", "block-live")),
        ("misread c2 empty", game.Misread("c2", "")),
        ("misread c2 cancel", game.Misread("c2", None)),
        ("accept", game.Accept()),
        ("accept north", game.Accept("north")),
        ("pause", game.Pause(True)),
        ("continue", game.Pause(False)),
        ("level north fouls", game.SetHelp("north", "fouls")),
    ],
)
def test_what_players_type(line, meant):
    assert parse_input(line) == meant


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("udno", "`undo`"),
        ("roll 7", "roll 3"),
        ("misread c2 south-tank", "misread c2 south-tank N"),
        ("misread z9 block", "misread c2 south-tank N"),
        ("level east hits", "level south danger"),
        ("0", "`help`"),
        ("9" * 5000, "`help`"),
    ],
)
def test_a_slip_gets_advice(line, advice):
    with pytest.raises(BadText) as refusal:
        parse_input(line)
    assert advice in say(refusal.value.message)


def test_the_words_that_need_the_table_to_be_understood():
    room = Room()
    room.script = iter(lambda: 0.5, None)
    with table_in(room, None) as table, ThreadPoolExecutor() as pool:
        loop = pool.submit(table.run)
        try:
            eventually(lambda: table.snapshot.view.record)
            assert [obey(line, table) for line in ("move c1 c3", "move l12 l10", "back", "level log")] == [None] * 4
            view = table.snapshot.view
            assert ({"c3", "l12"} <= view.position.tiles.keys(), set(view.help.values())) == (True, {"log"})
            assert (obey("lay out", table), (table.snapshot.state.phase == "laying-out")) == (None, True)
            assert obey("", table) == "Lift Ann's soldier on c1."
        finally:
            table.stop()
        loop.result()
