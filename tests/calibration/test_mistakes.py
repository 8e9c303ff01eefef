"""A slice of the survey in `mistakes.py`, and the wizard's other ways of putting things right."""

from dataclasses import replace

import pytest

from companion.game.record import Refusal
from companion.sim import Die
from companion.wizard import LAYOUT
from tests.calibration import mistakes
from tests.calibration.mistakes import MISTAKES, WAYS, Owner, finish, make_mistake, referees_a_battle


def codes(messages):
    return [message.code.partition(".")[2] for message in messages]


@pytest.fixture
def owner(tmp_path):
    owner = Owner(tmp_path)
    owner.aim()
    return owner


@pytest.mark.slow
@pytest.mark.parametrize("make", MISTAKES[1:])
def test_a_mistake_is_named_and_put_right_or_else_overcome(make, tmp_path):
    profile = finish(*make_mistake(tmp_path, make, WAYS[MISTAKES.index(make) % len(WAYS)], seed=0))
    assert len(profile.looks) == len(LAYOUT)


def test_a_mirrored_picture_on_its_side_makes_a_profile_that_referees_a_battle(tmp_path):
    owner, mistake = make_mistake(tmp_path, mistakes.none, (True, 1), seed=0)
    assert referees_a_battle(owner, finish(owner, mistake))


def test_the_proof_catches_a_mistake_whose_warning_was_ignored(owner):
    assert codes(owner.teach(LAYOUT | {"d2": "south-jeep E"})) == ["turned"]
    assert not owner.prove()
    assert codes(owner.wizard.progress.advice) == ["proof-turned", "turned"]
    (task,) = (task for task in owner.wizard.progress.proof.tasks if not task.done)
    with pytest.raises(Refusal, match="learnt-otherwise"):
        owner.wizard.correct(task.square, task.tile)


def test_a_teaching_tile_that_is_in_both_photos_is_not_called_missing(tmp_path):
    owner = Owner(tmp_path)
    owner.aim({"a2": LAYOUT["a2"]})
    assert codes(owner.teach()) == ["tile-left", "incomplete"]


def test_a_grave_fault_is_not_saved(owner):
    owner.teach(LAYOUT | {"g2": "south-jeep N"})
    with pytest.raises(Refusal, match="labels-alike"):
        owner.save()
    assert not owner.profile_file.exists()


def test_going_back_to_aim_keeps_both_photos_and_the_proof(owner):
    owner.teach()
    assert owner.prove()
    wizard = owner.wizard
    wizard.go_to("aim")
    wizard.go_to("corners")
    wizard.set_corners(wizard.progress.corners)
    wizard.set_tray(wizard.progress.tray)
    wizard.go_to("check")
    assert wizard.progress.proof.done


def test_a_die_is_taught_face_by_face(owner):
    owner.teach()
    with pytest.raises(Refusal, match="no-die"):
        owner.wizard.teach_die(4)
    owner.show(LAYOUT, die=Die(3))
    owner.wizard.teach_die(4)
    with pytest.raises(Refusal, match="faces-alike"):
        owner.wizard.teach_die(5)
    owner.show(LAYOUT, die=replace(Die(3), x=15.7, angle=65), frames=8)
    assert owner.wizard.progress.reading.die.face == 4
    assert list(owner.save().die_faces) == [4]
