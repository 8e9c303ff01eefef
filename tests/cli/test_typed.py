import pytest

from companion import referee
from companion.cli.typed import parse_input
from companion.rules import BadText, act
from companion.words import say


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("undo", referee.Undo()),
        ("2", referee.Answer(1)),
        ("answer 1", referee.Answer(0)),
        ("Yes\r", referee.Answer(0)),
        ("no", referee.Answer(1)),
        ("roll 0", referee.Roll(0)),
        ("correct\t5", referee.CorrectRoll(5)),
        ("MOVE C2  C4 east", referee.Enter(act("move", "c2", "c4", "E"))),
        ("resign south", referee.Enter(act("resign", "south"))),
        ("draw", referee.Enter(act("draw"))),
        ("misread c2 south-tank n", referee.Misread("c2", "south-tank N")),
        ("misread c2 north jeep west", referee.Misread("c2", "north-jeep W")),
        ("misread c2 block-live", referee.Misread("c2", "block-live")),
        ("misread c2 empty", referee.Misread("c2", "")),
        ("misread c2 cancel", referee.Misread("c2", None)),
        ("accept", referee.Accept()),
        ("accept north", referee.Accept("north")),
        ("pause", referee.Pause(True)),
        ("continue", referee.Pause(False)),
        ("level north fouls", referee.SetHelp("north", "fouls")),
    ],
)
def test_what_players_type(line, meant):
    assert parse_input(line) == meant


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("udno", "`undo`"),
        ("roll 6", "roll 3"),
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
