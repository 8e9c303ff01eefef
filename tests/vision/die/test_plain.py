import pytest

from companion.vision.die.pips import whole_face
from companion.vision.die.window import Place, Window
from tests.vision.die.drawn import WHITE, Die, table
from tests.vision.die.plain import in_photo, in_tray


@pytest.mark.parametrize("read", [in_photo, in_tray])
@pytest.mark.parametrize("face", range(2, 7))
def test_a_big_plain_die_is_read_whole(read, face):
    assert [read(face, look) for look in (75, 88, 129, 140)] == [face] * 4


@pytest.mark.parametrize(
    ("pips", "part", "face"),
    [(3, Place(140, 120, 40), 1), (5, Place(140, 120, 100), 3), (2, Place(116, 96, 18), 0)],
    ids=["a 3 as 1", "a 5 as 3", "a pip as a blank"],
)
def test_pips_that_a_reading_leaves_out_lead_to_the_whole_face(pips, part, face):
    window = Window(table(Die(pips, angle=0, side=100), felt=WHITE))
    whole = whole_face(window, part, face)
    assert (whole.x, whole.y, whole.side) == pytest.approx((140, 120, 88), abs=3)
    assert whole_face(window, whole, pips) is None


def test_the_pips_of_another_die_and_a_blank_die_are_no_part_of_a_face():
    window = Window(table(Die(1, 100, 100), Die(3, 140, 100), Die(0, 120, 160)))
    assert whole_face(window, Place(100, 100, 30), 1) is None
    assert whole_face(window, Place(120, 160, 30), 0) is None
