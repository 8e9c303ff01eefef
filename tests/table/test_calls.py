"""What the players are told, and what the log keeps, must be so."""

import pytest

from companion.game.inputs import LetStand, Roll
from companion.matches import MatchLog
from companion.words import say
from tests.table.scripted import Room, first_move, play, played


def told(table):
    return [say(call.message) for call in table.snapshot.calls()]


def incidents(folder):
    return [(it.entry.kind, it.overruled) for it in MatchLog(folder).match(1).incidents() if it.entry.kind != "photo"]


def a_diagonal_move(room):
    room.throw(2)
    yield
    room.move("c1", "d2")
    yield 3


def test_a_throw_that_could_not_be_read_is_told_as_a_guess(tmp_path):
    def script(room, table):
        room.throw(None)
        yield 2
        room.move("c1", "c3")
        yield 2

    assert told(play(tmp_path, script))[-3:-1] == [
        "South seems to have rolled 2.",
        "South's soldier goes from c1 to c3.",
    ]


def test_a_change_of_mind_does_not_tell_the_roll_again(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        room.move("c3", "c1")
        room.move("e1", "e3")
        yield 2

    said = told(play(tmp_path, script))
    assert (said.count("South rolls 2."), "South's soldier goes from e1 to e3." in said) == (1, True)


def test_a_foul_that_is_ignored_stands_against_the_player(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        for start, end in (("l12", "k11"), ("e1", "e2"), ("b12", "b11"), ("f1", "f2")):
            room.throw(1)
            yield 2
            room.move(start, end)
            yield 3

    table = play(tmp_path, script)
    assert incidents(tmp_path) == [("foul", False), ("stood", False)]
    assert "The foul stands, and play goes on from the table as it lies." in told(table)
    assert not [text for text in told(table) if "put right" in text.lower() or "could not follow" in text]


def test_a_foul_that_is_let_stand_is_not_put_right(tmp_path):
    def script(room, table):
        yield from a_diagonal_move(room)
        table.tell(LetStand())
        yield 2

    table = play(tmp_path, script)
    assert sorted(kind for kind, _ in incidents(tmp_path)) == ["correction", "foul", "stood"]
    assert not [text for text in told(table) if "put right" in text.lower()]


def test_a_foul_is_logged_once_however_often_the_program_restarts(tmp_path):
    tables = []

    def script(room, table):
        yield from a_diagonal_move(room)
        tables.append(room.tiles)

    play(tmp_path, script)
    for _ in range(2):
        assert play(tmp_path, lambda *_: iter([5]), Room(tables[0])).snapshot.view.foul
    assert [kind for kind, _ in incidents(tmp_path)].count("foul") == 1


@pytest.mark.parametrize("face", [0, 6])
def test_a_6_counts_as_0(tmp_path, face):
    def script(room, table):
        table.tell(Roll(face))
        yield

    assert played(play(tmp_path, script).game) == ["roll 0"]
