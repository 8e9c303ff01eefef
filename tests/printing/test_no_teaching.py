import pytest

from calibration.advice import CalibrationFailed
from calibration.printed import calibrate_printed, printed_set_in_use
from companion.sim import lay
from companion.vision import PhotoReader
from tests.calibration.boxes import every_tile, renderer
from tests.printing.printers import PRINTERS, room

PADS = {"south": ("f", "SJ.TS"), "north": ("b", ".T..J")}


@pytest.mark.parametrize(("seed", "printer"), list(enumerate(PRINTERS)))
def test_the_first_block_gives_a_profile_that_reads_every_tile_and_pad(seed, printer):
    (_, photo), (tiles, scene) = room(printer, seed), every_tile(seed)
    reader = PhotoReader(printed_set_in_use(photo(lay({"e5": "block"}, PADS if seed % 2 else None))).profile)
    assert (reading := reader.read(photo(scene))).tiles == tiles and not reading.unsure
    pads = reader.read(photo(lay({}, PADS))).summary()["pads"]
    assert pads["north"] == {"centre": "b", "slots": ["", "north-tank", "", "", "north-jeep"]}


def test_another_board_or_another_tile_is_refused():
    with pytest.raises(CalibrationFailed, match="own printed board is not in the photo"):
        calibrate_printed(renderer().draw(lay({})))
    with pytest.raises(CalibrationFailed, match="on e5 is not one of"):
        calibrate_printed(room("true", 1)[1](lay({"e5": "coin"})))
