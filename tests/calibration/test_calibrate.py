from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.calibrate import TeachingPhoto, calibrate
from calibration.checks import check_picture
from companion.errors import BadInput
from companion.sim import Viewpoint, lay
from companion.vision import PhotoReader
from companion.vision.board.grid import Grid
from tests import tables
from tests.tables import OVERHEAD, TILES


def read_with(profile):
    return PhotoReader(profile).read(tables.renderer().draw(lay(TILES))).tiles


def test_good_photos_give_no_warning_and_mend_the_tapped_corners():
    result = tables.calibration()
    assert result.warnings == ()
    assert np.abs(result.profile.geometry.to_grid(OVERHEAD.corners) - Grid().corners).max() < 0.03


@pytest.mark.parametrize("order", [[1, 2, 3, 0], [2, 1, 0, 3]])
def test_the_teaching_photo_settles_which_edge_is_south(order):
    result = calibrate([tables.teaching_photo()], tables.empty(), OVERHEAD.corners[order])
    assert [advice.code for advice in result.warnings] == ["corners-reordered"]
    assert read_with(result.profile) == TILES


def test_one_example_teaches_all_four_facings_even_with_no_empty_photo():
    taught = {"d4": "south-tank N", "h6": "north-jeep E", "i6": "block"}
    profile = calibrate([TeachingPhoto(tables.renderer().draw(lay(taught)), taught)], corners=OVERHEAD.corners).profile
    tiles = {f"{file}9": f"south-tank {facing}" for file, facing in zip("bdfh", "NESW", strict=True)}
    assert PhotoReader(profile).read(tables.renderer().draw(lay(tiles))).tiles == tiles


def test_mistakes_in_the_layout_are_named_and_do_no_harm():
    layout = dict(tables.teaching_photo().layout)
    block, forgotten = (next(at for at, tile in layout.items() if tile == label) for label in ("block", "block-live"))
    nowhere = next(square for square in Grid().centres if square not in layout)
    layout |= {block: "south-tank N", nowhere: "block"}
    del layout[forgotten]
    result = calibrate([replace(tables.teaching_photo(), layout=layout)], tables.empty(), OVERHEAD.corners)
    named = {advice.code: advice.values["square"] for advice in result.warnings}
    assert named == {"mislabelled": block, "tile-missing": nowhere, "tile-unlisted": forgotten}
    assert all(advice.values["square"] in advice.text for advice in result.warnings)
    assert read_with(result.profile) == TILES


def test_tiles_that_cannot_be_told_apart_are_named():
    picture = tables.renderer().draw(lay({"b2": "south-tank N", "e3": "south-tank N", "h9": "block-safe"}))
    layout = {"b2": "tank N", "e3": "lorry N", "h9": "blank N"}
    result = calibrate([TeachingPhoto(picture, layout)], tables.empty(), OVERHEAD.corners)
    assert {(it.code, it.values["label"]) for it in result.warnings} == {
        ("labels-alike", "tank"),
        ("facings-alike", "blank"),
    }


@pytest.mark.parametrize(
    ("code", "spoil"),
    [
        ("too-dark", lambda picture, corners: (picture // 5, corners)),
        ("too-bright", lambda picture, corners: (tables.as_bytes(picture + 400 * tables.spot((6, 6), 3)), corners)),
        ("blurred", lambda picture, corners: (cv2.GaussianBlur(picture, (0, 0), 3), corners)),
        ("few-pixels", lambda picture, corners: (cv2.resize(picture, None, fx=0.4, fy=0.4), corners * 0.4)),
        ("strips-hidden", lambda picture, corners: (picture[: int(corners[:, 1].max()) + 5], corners)),
    ],
)
def test_a_poor_picture_gets_advice(code, spoil):
    assert [
        advice.code for advice in check_picture(*spoil(tables.teaching_photo().picture, OVERHEAD.corners), Grid())
    ] == [code]


@pytest.mark.parametrize(
    ("picture", "corners", "complaint"),
    [
        (lambda: tables.empty(), OVERHEAD.corners, "33 look empty"),
        (lambda: tables.empty()[:100], OVERHEAD.corners, "is 1024 x 100"),
        (lambda: np.zeros_like(tables.empty()), OVERHEAD.corners, "does not show the board"),
        (lambda: tables.teaching_photo().picture, OVERHEAD.corners[[0, 2, 1, 3]], "do not enclose"),
        (lambda: tables.teaching_photo().picture, OVERHEAD.corners * 3, "not four points in the 1024 x 768"),
        (lambda: tables.teaching_photo().picture, OVERHEAD.corners * np.nan, "not four points"),
    ],
)
def test_photos_that_cannot_teach_are_refused(picture, corners, complaint):
    with pytest.raises(BadInput, match=complaint):
        calibrate([TeachingPhoto(picture(), tables.teaching_photo().layout)], tables.empty(), corners)


def test_a_profile_that_cannot_read_its_own_photo_is_refused():
    picture = tables.renderer().draw(lay(dict.fromkeys(TILES, "south-tank N")))
    with pytest.raises(BadInput, match=r"cannot be read in their own photo(.|\n)*look alike"):
        calibrate([TeachingPhoto(picture, TILES)], tables.empty(), OVERHEAD.corners)


@pytest.mark.parametrize("change", ["upside down", "on its side", "mirrored"])
def test_a_teaching_photo_is_matched_to_the_empty_one_by_what_it_shows(change):
    teaching_photo = replace(
        tables.teaching_photo(), picture=tables.REFRAMINGS[change](tables.teaching_photo().picture)
    )
    result = calibrate([teaching_photo], tables.empty(), OVERHEAD.corners)
    assert (result.warnings, read_with(result.profile)) == ((), TILES)


def test_a_steep_wide_camera_at_another_seat_reads_as_well():
    viewpoint = Viewpoint(size=(1024, 768), tilt=25, turn=160, barrel=0.06)
    assert PhotoReader(tables.profile(viewpoint)).read(tables.renderer(viewpoint).draw(lay(TILES))).tiles == TILES


@pytest.mark.slow
def test_photos_of_48_megapixels_work():
    def huge(picture):
        return cv2.resize(picture, (8000, 6000))

    profile = calibrate(
        [TeachingPhoto(huge(tables.teaching_photo().picture), tables.teaching_photo().layout)], huge(tables.empty())
    ).profile
    assert PhotoReader(profile).read(huge(tables.renderer().draw(lay(TILES)))).tiles == TILES
