"""The pages are turned back into pictures and measured, as a ruler would measure the paper."""

import re
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest

from companion import art
from companion.art.paint import rasterise
from companion.errors import BadInput
from companion.printing import PAPERS, print_set
from companion.printing.board import panels
from companion.printing.guides import COLUMNS
from companion.printing.stand import Stand
from companion.rules.pieces import STARTING_PADS
from companion.sim.scene import PAD_Y, file_x
from companion.words import LANGUAGES, catalogue
from tests.printing.paper_table import POINT, PaperTable, pictures

PITCH = 33.33


def markers(picture):
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50))
    corners, ids, _ = detector.detectMarkers(picture)
    return {int(marker): found[0].mean(axis=0) for marker, found in zip(ids.ravel(), corners, strict=True)}


def assert_true_scale(board, pitch, pixels_per_mm):
    found = markers(board)
    spacing = np.array([found[marker] - found[0] for marker in (1, 2, 3)]) / pixels_per_mm
    assert spacing == pytest.approx(np.array([(14, 0), (14, -10), (0, -10)]) * pitch, abs=1)


@pytest.mark.parametrize(("paper", "pitch"), [("a4", PITCH), ("letter", 50)])
def test_panels_cut_and_joined_make_a_true_scale_board_and_nothing_is_in_the_margins(paper, pitch):
    pixels_per_mm = 120 / pitch
    table = PaperTable(paper, pitch)
    pages, board = table.pages, table.board

    assert_true_scale(board, pitch, pixels_per_mm)
    assert cv2.absdiff(board, rasterise(art.board(lanes=True), art.BOARD, 120, oversample=1)[..., :3]).mean() < 4
    margin = round(6.4 * pixels_per_mm)
    for page in pages:
        assert np.divide(page.shape[1::-1], pixels_per_mm) == pytest.approx(PAPERS[paper], abs=0.5)
        page[margin:-margin, margin:-margin] = 255
        assert page.min() == 255


def test_the_whole_board_can_be_one_page():
    assert_true_scale(pictures(print_set("a4", 25, whole_board=True), 3)[1], 25, 3)


def test_the_sheets_hold_both_armies_and_the_blocks():
    scale = 70
    pages = pictures(print_set("a4", PITCH), scale / PITCH)[9:11]
    counts = Counter()
    for label in art.CHARACTERS + art.BLOCKS:
        look = rasterise(art.tile(label), art.Box(-0.3, -0.3, 0.3, 0.3), scale)[..., :3]
        for page in pages:
            matches = cv2.matchTemplate(page[..., 2], look[..., 2], cv2.TM_CCOEFF_NORMED) > 0.8
            counts[label] += cv2.connectedComponents(matches.astype(np.uint8))[0] - 1
    army = {"soldier": 5, "jeep": 3, "tank": 2}
    characters = {f"{side}-{kind}": number for side in ("south", "north") for kind, number in army.items()}
    assert counts == {**characters, "block": 14, "block-live": 10, "block-safe": 4}


@pytest.mark.parametrize("side", STARTING_PADS)
def test_each_pad_hides_its_own_starting_mark_and_no_other_part_of_its_lane_has_one(side):
    y = PAD_Y[side]
    lane = rasterise(art.board(lanes=True), art.Box(0, y - 0.44, 12, y + 0.44), 50)
    marked = np.flatnonzero((lane[..., 1] < 110).any(axis=0)) / 50
    assert (marked.min(), marked.max()) == pytest.approx(
        file_x(STARTING_PADS[side].centre) + np.array([-2.45, 2.45]), abs=0.05
    )


def plain(text):
    """Letters and figures only, without the Welsh roofs that are drawn apart from their letters."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFD", text.lower()))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rules_and_the_key_are_the_catalogues_and_each_fits_one_page(language):
    *_, rules, key = pypdfium2.PdfDocument(print_set("letter", PITCH, language=language))
    topics = [topic for column in COLUMNS for topic in column]
    words = catalogue(language)
    assert {*topics, "die"} == {code.split(".")[2] for code in words if re.fullmatch(r"screen\.rules\.\w+\.text", code)}
    for page, codes in ((rules, r"screen\.rules\.\w+\.text"), (key, r"light\..*")):
        margin, (width, height) = 10 / POINT, page.get_size()
        printed = page.get_textpage().get_text_bounded(margin, margin, width - margin, height - margin)
        assert "■" not in printed  # a letter that the font lacks
        assert [code for code in words if re.fullmatch(codes, code) and plain(words[code]) not in plain(printed)] == []


def test_the_guide_gives_the_stands_sizes():
    stand, guide = Stand.over(PITCH), (Path(__file__).parents[2] / "docs/building.md").read_text()
    assert f"legs of {stand.height} x 400 mm" in guide and f"beam of {stand.beam} x 220 mm" in guide


def test_an_unknown_language_is_refused():
    with pytest.raises(BadInput, match="Choose en or cy"):
        print_set("a4", PITCH, language="fr")


@pytest.mark.parametrize("paper", PAPERS)
def test_no_cut_crosses_a_marker_at_any_pitch(paper):
    for pitch in range(16, 51):
        for panel in panels(PAPERS[paper], pitch):
            assert not {panel.west, panel.east} & {-1, 13}
            assert not {panel.south, panel.north} & {1, 11}


@pytest.mark.parametrize(("paper", "pitch"), [("a3", PITCH), ("a4", 0), ("a4", 51), ("a4", float("nan"))])
def test_what_cannot_be_printed_is_refused(paper, pitch):
    with pytest.raises(BadInput, match=r"Choose a4 or letter|from 16 to 50"):
        print_set(paper, pitch)


def test_the_command_writes_the_pdf(tmp_path):
    island = Path(sys.executable).with_name("island")
    subprocess.run([island, "print", "--paper", "Letter"], cwd=tmp_path, check=True)
    assert pypdfium2.PdfDocument(tmp_path / "island.pdf")[0].get_size() == pytest.approx((612, 792), abs=0.1)
