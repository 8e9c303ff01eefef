"""Seeded games of scripted readings, with every habit, foul and slip of the camera."""

import gc
import sys
from itertools import count
from random import Random

import pytest

from companion.game.events import event_json
from companion.game.inputs import (
    Accept,
    Answer,
    BackToTurn,
    ChangeRule,
    CorrectRoll,
    Enter,
    LetStand,
    Misread,
    Pause,
    Redo,
    Roll,
    Throw,
    Undo,
    UseTray,
)
from companion.reading import HIDDEN, UNKNOWN, Sight
from companion.rules import SIDES, game_text, legal_actions, parse_game
from companion.rules.board import SQUARES
from companion.words import say
from tests.referee.family import Family, Manners
from tests.referee.scenes import table
from tests.referee.survey import faults


@pytest.mark.parametrize("seed", range(12))
def test_a_game_with_everything_in_it(seed):
    assert faults(Family(seed).play(turns=12)) == []


@pytest.mark.parametrize("seed", range(6))
def test_a_game_that_is_often_covered(seed):
    family = Family(seed, Manners(habits=0, fouls=0, misreads=0, covers=0.3)).play(turns=10)
    assert family.table.view.position.tiles == family.position.tiles
    assert family.table.fouls == []


def test_a_long_game_costs_no_more_for_each_reading():
    played = table("turn south blocks south Sc2N north Sk11S")
    played.events = []
    calls = count()

    def lap():
        """Both soldiers walk round a square. Returns the function calls that it took."""
        before = next(calls)
        for south, north in (
            ("c2 c3 E", "k11 k10 W"),
            ("c3 d3 S", "k10 j10 N"),
            ("d3 d2 W", "j10 j11 E"),
            ("d2 c2 N", "j11 k11 S"),
        ):
            played.do("2", south, "2", north, seconds=1.5)
        return next(calls) - before

    def measured():
        profiler = sys.getprofile()
        sys.setprofile(lambda *_: next(calls))
        try:
            work = lap() + lap()
        finally:
            sys.setprofile(profiler)
        played.events.clear()
        gc.collect()
        return work, len(gc.get_objects()) - 4 * len(played.view.record)  # an entry, its link, a position and its tiles

    for _ in range(4):
        lap()
    early_work, early_objects = measured()
    for _ in range(60):
        lap()
    late_work, late_objects = measured()
    assert len(played.view.record) > 1600
    assert late_work < 1.1 * early_work
    assert late_objects < early_objects + 500


def meddle(played, random):
    """One thing that a toddler, or an adult in a hurry, might do to the table or the buttons."""
    square, other = random.choice(sorted(played.tiles) or SQUARES), random.choice(SQUARES)
    tile = random.choice(("block", "block-live", "block-safe", "south-tank N", "north-jeep W", "coin"))
    side, face = random.choice(SIDES), random.randrange(6)
    inputs = [
        Undo(),
        Accept(),
        Accept(side),
        Answer(face % 3),
        Roll(face),
        CorrectRoll(face),
        Throw(face),
        Pause(face == 0),
    ]
    inputs += [LetStand(), BackToTurn(side), Redo(), UseTray(face > 1), ChangeRule("crossfire", "off")]
    inputs += [Misread(square, tile), Misread(square, None), *map(Enter, legal_actions(played.view.position)[:3])]
    match random.randrange(9):
        case 0:
            played.tiles.pop(square, None)
        case 1:
            played.tiles[other] = played.tiles.pop(square, tile)
        case 2:
            played.tiles[square] = tile
        case 3:
            played.throw(face)
            played.unsure = {square: random.choice((UNKNOWN, HIDDEN, Sight((tile, ""), "ambiguous")))}
        case 4 if played.pads:
            played.do(f"{side} {random.choice(('a', 'f', 'S.J..', 'TTSSJ'))}")
        case 5:
            played.lay(played.view.position)
        case _:
            played.tell(random.choice(inputs))
    played.look(random.choice((0.5, 2, 11)))


@pytest.mark.parametrize("seed", range(12))
def test_whatever_happens_the_record_is_legal_and_the_events_tell_it(seed):
    family, random = Family(seed), Random(seed)
    played = family.play(turns=seed % 7).table if seed % 4 else family.table
    for _ in range(40):
        meddle(played, random)
        assert say(played.view.prompt)
    assert parse_game(game_text(played.view.game())).final() == played.view.position
    assert played.logged() == played.view.record
    assert all(event_json(event, say) for event in played.events)
