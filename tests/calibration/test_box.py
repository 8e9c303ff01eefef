import pytest

from calibration import naming
from calibration.advice import CalibrationFailed
from calibration.box import calibrate_box
from calibration.calibrate import TeachingPhoto
from companion.rules import pieces
from companion.sim import lay
from companion.vision import PhotoReader
from tests.calibration.boxes import SLIPS, VIEWPOINT, calibrated, every_tile, renderer, retail, tipped, unlike_armies

REFUSED = {
    "north faces north": "box-facing",
    "two tanks change halves": "box-halves",
    "two live blocks are lost": "box-blocks",
    "nothing is turned over": "box-blocks",
}
SAID = {"lost": "box-short", "sideways": "box-turned", "backwards": "box-turned", "endways": "box-turned"}


def reads_every_tile(profile, artwork=retail):
    tiles, scene = every_tile()
    reading = PhotoReader(profile).read(renderer(artwork).draw(scene))
    return (reading.tiles, reading.unsure) == (tiles, [])


def slipped(name):
    SLIPS[name](box := tipped(list(SLIPS).index(name)))
    return box


def test_the_counts_are_the_rules():
    assert {pieces.KIND_NAMES[kind]: count for kind, count in pieces.ARMY.items()} == naming.ARMY
    assert ([*naming.BLOCKS.values()], naming.FORWARD) == ([pieces.LIVE_BLOCKS, pieces.SAFE_BLOCKS], pieces.FORWARD)


@pytest.mark.parametrize(("artwork", "empty"), [(retail, False), (unlike_armies, True)])
def test_a_box_teaches_every_tile_with_no_layout(artwork, empty):
    profile, warnings, _ = calibrated(tipped(0), artwork, empty)
    assert warnings == () and reads_every_tile(profile, artwork)


@pytest.mark.slow
@pytest.mark.parametrize("slip", [slip for slip in SLIPS if slip not in (*REFUSED, "none")])
def test_a_slip_is_outvoted_and_pointed_at(slip):
    profile, warnings, _ = calibrated(slipped(slip))
    said = "box-stray" if "coin" in slip else "box-short" if "block is not" in slip else SAID.get(slip.split()[-1])
    assert [advice.code for advice in warnings] == ([said] if said else [])
    assert reads_every_tile(profile)


@pytest.mark.parametrize("slip", REFUSED)
def test_a_doubt_that_nothing_settles_is_refused(slip):
    with pytest.raises(CalibrationFailed) as refusal:
        calibrated(slipped(slip))
    assert refusal.value.advice[0].code == REFUSED[slip]


def test_two_tanks_that_disagree_are_pointed_at_if_the_other_army_cannot_vouch():
    box = slipped("a tank is backwards")
    with pytest.raises(CalibrationFailed) as refusal:
        calibrated(box, unlike_armies)
    assert len(squares := refusal.value.advice[0].squares) == 2
    assert {box.front[square].tile.split(" ")[1] for square in squares} == {"N", "S"}


def test_the_blocks_show_which_way_the_armies_lie_when_the_corners_are_a_quarter_out():
    photos = [TeachingPhoto(renderer().draw(scene)) for scene in tipped(1).scenes()]
    profile, warnings, _ = calibrate_box(photos, renderer().draw(lay({})), VIEWPOINT.corners[[3, 0, 1, 2]])
    assert [advice.code for advice in warnings] == ["corners-reordered"] and reads_every_tile(profile)
