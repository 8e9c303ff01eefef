import pytest

from companion.rules import game_text, parse_game
from companion.rules.action import Amend
from companion.sim.family import Eye, Family, Whim
from companion.sim.family.gesture import CHANCES


def readings(seed, faultiness=1):
    family = Family.at_random(seed, most_turns=6)
    return [it for _, it in Eye(family.tabletop, family.tray, seed, faultiness).readings(family.play()) if it]


def test_a_seed_gives_the_same_evening_each_time():
    assert readings(1) == readings(1) != readings(2)


def test_every_habit_is_scripted():
    """Hurry alone is decided as the gestures are made."""
    unseen = set(CHANCES) - {"hurry"}
    for seed in range(100):
        unseen -= set(+Family.at_random(seed, Whim(seed, untidiness=3)).whim.shown)
        if not unseen:
            break
    assert unseen == set()


@pytest.mark.parametrize("seed", range(6))
def test_after_each_turn_the_table_shows_the_game(seed):
    family = Family.at_random(seed, Whim(seed, never=["leave a coin"]), most_turns=12)
    positions = list(parse_game(game_text(family.game)).positions())
    moments = ((family.done, scene) for scene in family.play())
    shown = {done: scene.tiles for done, scene in moments if done}
    assert len(shown) > 3
    assert shown == {done: positions[done - 1].tiles for done in shown}
    assert family.tabletop.scene.tiles == {}  # it has been packed away


def test_a_foul_that_the_players_ignore_amends_the_game():
    families = (Family.at_random(seed, Whim(seed, untidiness=3)) for seed in range(8))
    for family in families:
        amended = any(isinstance(action, Amend) for action in family.game.actions)
        assert amended == bool(family.whim.shown["ignore the referee"])


def test_only_a_faulty_camera_is_unsure_of_a_tile():
    def doubts(faultiness):
        return any(it.doubt == "ambiguous" for reading in readings(4, faultiness) for it in reading.squares.values())

    assert (doubts(0), doubts(20)) == (False, True)
