"""What holds however hard the board. `strange_boards.py` measures how often such a board is read whole."""

import pytest

from tests.vision.strange_boards import KINDS, sitting


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_no_piece_is_invented_on_a_board_that_was_never_seen(kind, seed):
    reader, photos = sitting(kind, seed)
    for picture, layout in photos:
        assert set() < reader.read(picture).tiles.keys() <= layout.keys()
