from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.errors import BadInput
from companion.vision.die import FaceReader, cut_out_die, read_die
from companion.vision.die.finding import DieCandidate
from companion.vision.die.network import CLASSES, ODD_FACE
from companion.vision.die.window import Place
from tests.vision.die.drawn import BLACK, BLUE, COLOURS, DULL, RED, WHITE, YELLOW, Die, table


def thrown(rng, mark, **looks):
    return Die(mark, rng.uniform(95, 185), rng.uniform(75, 165), rng.uniform(0, 360), rng.uniform(24, 48), **looks)


@pytest.mark.parametrize("face", range(7))
@pytest.mark.parametrize("style", [int, str], ids=["pips", "numeral"])
def test_reads_each_face_untaught(style, face):
    body, ink = COLOURS[(face + 2) % len(COLOURS)]
    assert read_die(table(thrown(np.random.default_rng(face), style(face), body=body, ink=ink))) == face


def varied(style):
    """Dice of any colour, size and angle, each with its face and its surroundings."""
    rng = np.random.default_rng(1)
    for i in range(56):
        body, ink = COLOURS[rng.integers(len(COLOURS))]
        die = thrown(rng, style(i % 7), body=body, ink=ink)
        yield i % 7, die, {"felt": rng.integers(50, 150, 3).tolist(), "light": rng.uniform(0.7, 1.1, 3)}


@pytest.mark.slow
def test_reads_pips_of_any_colour_size_and_angle():
    for face, die, room in varied(int):
        assert read_die(table(die, **room)) == face, die


@pytest.mark.slow
def test_reads_upright_numerals_of_any_colour_and_size_and_misreads_none_at_an_angle():
    """Turned, a flat-topped 3 can be too like a 5 to be sure of. So can a small 6, which needs more proof."""
    for face, die, room in varied(str):
        assert read_die(table(replace(die, angle=0, side=max(die.side, 28 * (face == 6))), **room)) == face, die
        assert read_die(table(die, **room)) in (face, None), die


@pytest.mark.parametrize(("body", "felt"), DULL)
def test_reads_a_dull_blank_in_a_dark_tray_on_a_bright_table(body, felt):
    assert read_die(table(Die(0, body=body), felt=felt)[10:230, 30:250]) == 0


def test_a_six_needs_more_proof_than_other_faces():
    def face(likeliest, chance):
        chances = np.eye(CLASSES)[likeliest] * chance + np.eye(CLASSES)[ODD_FACE] * (1 - chance)
        return DieCandidate(Place(0, 0, 30), 0.9, chances, np.zeros(2), 0).face

    assert [face(5, 0.85), face(6, 0.85), face(6, 0.95)] == [5, None, 6]


@pytest.mark.parametrize(
    "picture",
    [
        lambda: table(),
        lambda: table(hand=(120, 120)),
        lambda: table(Die(5), hand=(140, 120)),
        lambda: table(Die(2, x=100), Die(5, x=175)),
        lambda: table(Die("K")),
        lambda: np.zeros((1, 1, 3), np.uint8),
        lambda: np.zeros((20, 4000, 3), np.uint8),
        lambda: np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8),
    ],
    ids=["empty tray", "hand", "half hidden", "two dice", "odd mark", "one pixel", "strip", "noise"],
)
def test_gives_no_face(picture):
    assert read_die(picture()) is None


def test_reads_a_close_up_a_distant_die_and_a_huge_photo():
    picture = table(Die(4, side=60, angle=5))
    assert read_die(picture[80:160, 100:180]) == 4
    assert read_die(cv2.resize(picture, (4000, 3000))) == 4
    assert read_die(cv2.copyMakeBorder(table(Die(3)), 200, 500, 700, 260, cv2.BORDER_REPLICATE)) == 3


SYMBOLS = [{"mark": mark} for mark in "XAKE#R"]
PAINTS = [{"mark": 0, "body": body} for body in (WHITE, BLACK, RED, BLUE, YELLOW, (160, 50, 150))]


@pytest.mark.parametrize("faces", [SYMBOLS, PAINTS], ids=["symbols", "colours"])
def test_reads_a_taught_die_elsewhere_in_other_light(faces):
    photos = {face: cut_out_die(table(Die(side=60, angle=0, **looks))) for face, looks in enumerate(faces)}
    reader, rng = FaceReader(photos), np.random.default_rng(2)
    seen = [table(thrown(rng, **looks), light=(0.7, 0.8, 0.85)) for looks in faces]
    assert [reader.read_photo(picture) for picture in seen] == list(range(6))
    assert reader.read_photo(table()) is None
    assert reader.read_photo(table(Die(5))) is None


def test_one_odd_face_can_be_taught_alone():
    reader = FaceReader({0: table(Die("X", side=50))})
    assert [reader.read_photo(table(Die(mark, angle=70))) for mark in ("X", 1, 5, "K")] == [0, 1, 5, None]


def test_refuses_teaching_that_cannot_work():
    with pytest.raises(BadInput, match="No die can be seen in the photo of face 2"):
        FaceReader({2: table()})
    with pytest.raises(BadInput, match="no face 7"):
        FaceReader({7: table(Die(1))})
    with pytest.raises(BadInput, match="faces 1 and 3 look alike"):
        FaceReader({1: table(Die("A", side=50)), 3: table(Die("A", side=50, angle=100))})
