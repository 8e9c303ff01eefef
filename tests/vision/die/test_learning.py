from functools import cache

import numpy as np
import pytest

from companion.reading import DieReading
from companion.vision.die import EXAMPLE_SIDE, TrayWatcher
from tests.vision.die import solid
from tests.vision.die.drawn import Die, table
from tests.vision.die.test_tray import START, Camera


@cache
def pictures(mark):
    """Three throws that show the mark, as the watcher keeps them."""
    camera, kept = Camera(START), []
    for x, angle in (180, 10), (100, 130), (170, 275):
        camera.show(Die(mark, x, 160, angle))
        kept.append(camera.watcher.resting)
    return kept


def examples(mark, *faces):
    return list(zip(faces, pictures(mark), strict=False))


def read(mark, learnt, **options):
    camera = Camera(START, **options)
    camera.watcher.learn(learnt)
    return camera.show(Die(mark, 160, 90, 57), light=(0.75, 0.8, 0.9)).face


def test_the_latest_throw_is_kept_whether_or_not_it_was_read():
    assert Camera(START).watcher.resting is None
    for mark in 4, "K":
        assert {(each.shape, each.dtype.type) for each in pictures(mark)} == {((EXAMPLE_SIDE,) * 2 + (3,), np.uint8)}


def test_a_cocked_throw_is_not_kept():
    watcher = TrayWatcher(solid.TRAY)
    for frame in range(10):
        watcher.see(frame / 10, solid.lying([4, 2, 1], 0, 0, tilt=40 * (frame > 4), at=(60 + 80 * (frame > 4), 100)))
    assert watcher.see(1, solid.lying([4, 2, 1], 0, 0, tilt=40, at=(140, 100))) == DieReading(None, 1)
    assert watcher.resting is None


def test_a_die_with_odd_marks_is_learnt():
    learnt = [each for face, mark in enumerate("XAK#") for each in examples(mark, face, face)]
    assert [read(mark, learnt) for mark in ("X", "A", "K", "#", "W", 5)] == [0, 1, 2, 3, None, 5]


@pytest.mark.parametrize(
    ("mark", "labels", "face"),
    [
        ("K", [2], None),
        ("K", [2, 2, 3], None),
        (4, [2], 4),
        (4, [4, 4, 2], 4),
        (4, [2, 2], None),
        (4, [2, 2, 4], None),
        (4, [2, 2, 2], 2),
        (6, [0, 0], 0),
    ],
)
def test_examples_decide_only_when_they_agree(mark, labels, face):
    assert read(mark, examples(mark, *labels), six_is_zero=True) == face


def test_examples_of_one_face_leave_the_others_alone():
    assert [read(mark, examples(4, 4, 4, 4) + examples(0, 0, 0, 0)) for mark in range(6)] == list(range(6))


def test_a_taught_face_comes_first():
    assert read("X", examples("X", 2, 2, 2), taught_faces={0: table(Die("X", side=50))}) == 0


def test_learning_replaces_the_examples_and_makes_no_throw_of_a_nudge():
    camera = Camera(START)
    camera.watcher.learn(examples("K", 1, 1))
    camera.watcher.learn(examples(3, 5, 5, 5))
    camera.cover()
    assert camera.show(Die(3, 118, 100, 30)) == DieReading(5, 0)
    assert camera.show(Die("K", 180, 150)) == DieReading(None, 1)
