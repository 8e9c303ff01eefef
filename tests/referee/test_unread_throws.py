"""A throw that is counted but gives no face binds nobody."""

from dataclasses import replace

import pytest

from tests.referee.scenes import PADS, table


def throw_unread(played):
    played.throw(None)
    played.look()
    return played


def show_face(played, face):
    played.die = replace(played.die, face=face)
    played.look()
    return played


def rolls(played):
    return [(str(entry.action), entry.how) for entry in played.view.record if entry.action.verb == "roll"]


def test_the_roll_is_inferred_from_the_move_and_not_from_the_old_face():
    played = throw_unread(table().do("3", "f2 f5"))
    assert (rolls(played), played.view.cues.move) == ([("roll 3", "seen")], ())
    played.do("k11 k7", "1", "c2 c3")
    assert rolls(played) == [("roll 3", "seen"), ("roll 4", "inferred"), ("roll 1", "seen")]
    assert played.is_quiet


def test_a_cocked_die_may_be_thrown_again():
    played = throw_unread(table()).do("3", "f2 f5")
    assert (played.played, played.is_quiet) == (["roll 3", "move f2 f5"], True)


def test_a_face_that_shows_before_the_move_binds():
    played = show_face(throw_unread(table().do("1", "f2 f3")), 3)
    assert rolls(played) == [("roll 1", "seen"), ("roll 3", "seen")]
    assert len(played.do("k11 k7").fouls) == 1


@pytest.mark.parametrize("face", [4, 1])
def test_a_face_that_shows_after_the_move_is_not_the_next_roll(face):
    played = show_face(throw_unread(table()).do("f2 f6"), face)
    assert (played.played, played.view.cues.move) == (["roll 4", "move f2 f6"], ())
    played.do("3", "k11 k8")
    assert (played.played[2:], played.is_quiet) == (["roll 3", "move k11 k8"], True)


def test_an_unread_zero_is_found_from_the_slide():
    played = throw_unread(table(PADS)).do("1", "south d")
    assert (played.played, played.is_quiet) == (["roll 0", "pad", "roll 1", "slide d"], True)


def test_a_second_zero_for_the_pad_is_a_roll_though_the_die_was_not_seen_to_leave():
    played = table(PADS).do("0", "0", "1", "south d")
    assert (played.played, played.is_quiet) == (["roll 0", "pad", "roll 0", "pad", "roll 1", "slide d"], True)
