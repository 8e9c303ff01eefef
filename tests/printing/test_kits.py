import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion.errors import BadInput
from companion.printing import print_kit, print_led_grid
from tests.printing.paper_table import pictures

FINE = 6  # pixels to a millimetre


def shapes(page):
    """The left, top, width and height of each piece of ink, in millimetres."""
    return cv2.connectedComponentsWithStats((page.min(axis=2) < 200).astype(np.uint8))[2][1:, :4] / FINE


@pytest.mark.parametrize(("paper", "pitch"), [("a4", 12), ("a4", 28.5), ("letter", 95)])
def test_the_kit_has_four_strips_as_long_as_the_island_then_the_tray_and_the_stand(paper, pitch):
    pages = pictures(print_kit(paper, pitch), FINE)
    pieces = [width for page in pages[1:-2] for _, _, width, height in shapes(page) if abs(height - 14.3) < 0.3]
    assert sum(pieces) == pytest.approx(4 * 12 * pitch, abs=0.4 * len(pieces))
    assert not any((page[:, -6 * FINE :] < 255).any() or (page[-6 * FINE :] < 255).any() for page in pages)


def test_the_led_grid_has_a_cross_for_each_square_at_the_pitch():
    pages = pictures(print_led_grid("a4", 30), FINE)
    crosses = [[(x, y) for x, y, *size in shapes(page) if np.allclose(size, 12.3, atol=0.4)] for page in pages[1:-1]]
    assert sum(map(len, crosses)) == 144
    assert np.diff(np.unique(np.round(crosses[0])[:, 0])) == pytest.approx(30, abs=0.01)
    with pytest.raises(BadInput, match="from 18 to 50"):
        print_led_grid("a4", 16)


@pytest.mark.parametrize(
    ("flags", "said"),
    [("--kit --pitch 28", "Wrote"), ("--kit", "give --pitch"), ("--kit --led-grid --pitch 28", "one at a time")],
)
def test_the_command_asks_for_what_it_needs(tmp_path, flags, said):
    command = [Path(sys.executable).with_name("island"), "print", *flags.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert said in done.stderr and (tmp_path / "island.pdf").exists() == (done.returncode == 0) == (said == "Wrote")
