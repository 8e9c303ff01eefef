import pytest

from calibration.layout import load_layout, parse_layout
from companion.errors import BadInput
from companion.vision.board.grid import Grid

CLEAN = "c2 south-tank N\ne5 block\nl12 tile-ö\n"
LAYOUT = {"c2": "south-tank N", "e5": "block", "l12": "tile-ö"}


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace(" ", "\t\u00a0 ").encode(),
        CLEAN.replace(" ", ",").encode(),
        CLEAN.replace(" N", " North  # the big one").encode(),
        CLEAN.replace("ö", "o\u0308").encode(),
        ("Our kitchen table, 3 May\n" + CLEAN).encode(),
        ("Square;Label;Facing\n" + CLEAN.replace(" ", ";")).encode(),
        CLEAN.replace("block", "“block”").encode(),
    ],
)
def test_a_layout_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "layout.txt").write_bytes(data)
    assert load_layout(tmp_path / "layout.txt", Grid()) == LAYOUT


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a1 block\nm3 block", "line 2: 'm3' is not a square. They run from a1 to l12"),
        ("a1 block\n\nc2", "line 3: 'c2' is not 'square label"),
        ("c2 south-tank nort", "Did you mean 'north'"),
        ("c2 south tank N", "is not 'square label"),
        ("c2 block\nc2 block-live", "line 2: c2 already holds block"),
        ("2c block\nc3 block", "line 1: '2c' is not a square"),
        ("cz south-tank N\nc3 block", "line 1: 'cz' is not a square"),
        ("cz pawn\nc3 pawn", "line 1: 'cz' is not a square"),
        ("block c2\nc3 block", "line 1: 'block' is not a square"),
        ("c 2 south-tank N\nc3 block", "line 1: 'c 2 south-tank n' is not 'square label"),
        ("Our block table\nc3 block", "line 1: .* If the line is a title, start it with #"),
        ("# nothing", "lists no tile"),
    ],
)
def test_a_bad_line_is_named(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse_layout(text, Grid())


@pytest.mark.parametrize("text", ["12", "1x12", "27x3", "axb"])
def test_a_bad_grid_size_is_refused(text):
    with pytest.raises(BadInput):
        Grid.parse(text)
