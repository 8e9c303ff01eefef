from itertools import count

import pytest

from companion.reading import DieReading
from companion.vision.die import TrayWatcher, read_die
from companion.vision.die.photo import search_photo
from tests.vision.die.solid import TRAY, level, lying, on_edge


@pytest.mark.parametrize("look", range(20))
def test_a_photo_of_a_level_die_seen_aslant_is_read_by_its_top(look):
    assert read_die(level(camera=10 + look, look=look)) == 4


@pytest.mark.parametrize("camera", range(20))
def test_a_photo_of_a_die_on_its_edge_is_refused_wherever_the_camera_is(camera):
    assert read_die(on_edge(camera, look=0)) is None


@pytest.mark.parametrize("look", range(20))
def test_any_die_on_its_edge_is_seen_to_lean_and_never_gives_a_face_that_is_out_of_view(look):
    """Marbling or shade can hide the edge. `solid.py` measures how often the lean is enough to refuse the die."""
    cocked, flat = on_edge(camera=look, look=look), level(camera=look, look=look)
    assert search_photo(cocked)[1][0].lean > search_photo(flat)[1][0].lean
    assert read_die(cocked) in (None, 4, 1)


@pytest.mark.parametrize("look", range(20))
def test_earlier_throws_show_that_a_die_is_cocked(look):
    watcher, clock = TrayWatcher(TRAY), count(0, 0.1)

    def throw(face, x, **lie):
        picture = lying([face, 2, 1], camera=1.5 * look, at=(x, 100), look=look, **lie)
        return [watcher.see(next(clock), picture) for _ in range(5)][-1]

    assert [throw(3, 60, spin=10), throw(5, 140, spin=40), throw(4, 60, spin=70)] == [
        DieReading(3, 0),
        DieReading(5, 1),
        DieReading(4, 2),
    ]
    assert throw(5, 140, spin=0, tilt=(45, 30)[look % 2], towards=67 * look) == DieReading(None, 3)
    assert throw(3, 60, spin=25) == DieReading(3, 4)


@pytest.mark.parametrize("look", range(5))
def test_a_side_that_faces_the_camera_is_not_taken_for_the_top(look):
    """The die leans away from the camera, so that its side is the face most in view."""
    away = lying([4, 2, 1], camera=22, spin=0, tilt=38, look=look)
    assert read_die(away[40:160, 40:160]) is None
    for pictures in [away], [lying([3, 2, 1], camera=22, spin=10, at=(45, 100), look=look), away]:
        watcher = TrayWatcher(TRAY)
        readings = [watcher.see(frame / 10, pictures[frame // 5]) for frame in range(5 * len(pictures))]
        assert readings[-1] == DieReading(None, len(pictures) - 1)


@pytest.mark.parametrize("look", range(5))
def test_a_die_that_leans_towards_the_camera_is_read_by_its_top(look):
    assert read_die(lying([4, 2, 1], camera=22, spin=0, tilt=25, towards=180, look=look)[40:160, 40:160]) == 4
