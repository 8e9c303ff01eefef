import random
from contextlib import closing
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from calibration.find_leds import FoundLeds, LedFinder
from calibration.led_map import load_led_map
from companion.cli.app import app
from companion.devices import led_survey
from companion.devices.leds import stated_wiring
from companion.errors import BadInput
from companion.lights import CELLS
from companion.settings import LedSettings
from companion.sim import Hand
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.profile import save_profile
from tests.devices.lit_table import VIEWPOINT, LitTable
from tests.web.webcam import Webcam, glowing, taught_profile

GEOMETRY = Geometry.from_corners(VIEWPOINT.size, VIEWPOINT.corners, Grid())


def tangle(count, dead=()):
    cells = random.Random(count).sample(sorted(CELLS.values()), count)
    return tuple(None if led in dead else cell for led, cell in enumerate(cells))


def survey_of(table, count, show=None):
    return LedFinder(show or table.show, count, table.frames(), GEOMETRY, list(CELLS.values())).survey()


def test_a_tangled_strip_is_mapped_through_a_lagging_camera_and_its_dead_led_found():
    cells = tangle(14, dead={3})
    assert survey_of(LitTable(cells, lag=3), 15) == FoundLeds((*cells, None), "rgb")


@pytest.mark.slow
def test_a_whole_table_is_mapped_though_the_light_changes_and_a_hand_passes():
    def mishap(scene, t):
        return replace(scene, light=0.7 if t > 30 else 1, hands=(Hand(t - 45, 6),) if 48 < t < 53 else ())

    cells = tangle(176, dead={0, 70, 71})
    assert survey_of(LitTable(cells, lag=1, mishap=mishap), 176).leds == cells


@pytest.mark.parametrize(("takes", "sent"), [("rgb", "grb"), ("brg", "grb"), ("grb", "bgr")])
def test_a_wrong_colour_order_is_noticed_and_the_right_one_named(takes, sent):
    table = LitTable(tangle(3))

    def show(colours):
        wire = [[colour["rgb".index(name)] for name in sent] for colour in colours]
        table.show([[led[takes.index(name)] for name in "rgb"] for led in wire])

    said = led_survey.describe_survey(survey_of(table, 3, show), LedSettings(colour_order=sent))
    assert f"leds.colour-order={takes}" in " ".join(said)


def test_a_strip_that_never_lights_is_reported():
    with pytest.raises(BadInput, match="sees no LED"):
        survey_of(LitTable([None] * 9), 9)


def test_dead_leds_and_a_broken_chain_are_named():
    cells = [
        None if led in (4, 5, 6, 20) or led > 141 else cell for led, cell in enumerate(stated_wiring(LedSettings()))
    ]
    said = list(led_survey.describe_survey(FoundLeds(tuple(cells), "rgb"), LedSettings()))
    assert said[:3] == [
        "Found 138 LEDs, which light 138 of the 144 squares.",
        "Dead, or under no square: LED 5-7, 21.",
        "No light under: a12 b12 d2 e1 f1 g1.",
    ]
    assert said[3].startswith("Nothing lights after LED 142.")


@pytest.mark.slow
def test_the_command_maps_a_strip_on_wled_and_saves_it_beside_the_settings(tmp_path, wled):
    cells = tangle(6)
    save_profile(taught_profile(), tmp_path / "table.profile")
    (tmp_path / "settings.toml").write_text("[leds]\ncount = 6\n")
    with closing(Webcam()) as webcam, glowing(wled, webcam, cells):
        flags = ["--profile", tmp_path / "table.profile", "--settings", tmp_path / "settings.toml"]
        flags += ["--camera", webcam.address, "--leds", f"wled:127.0.0.1:{wled.getsockname()[1]}"]
        result = CliRunner().invoke(app, ["calibrate-leds", *map(str, flags)], catch_exceptions=False)
    assert "Found 6 LEDs" in result.stdout
    assert load_led_map(tmp_path / "leds.json") == cells
