import pytest
from playwright.sync_api import expect

from companion.settings import load_settings
from companion.sim import Die
from companion.vision.profile import load_profile
from companion.wizard import LAYOUT, NUMERALS
from tests.web.browser.steps import SIZES, piece, press
from tests.web.webcam import PADS, TILES, VIEWPOINT, moved

pytestmark = pytest.mark.slow


def drag(page, handle, pixel):
    """To a pixel of the camera's picture."""
    photo = page.locator(".quad").bounding_box()
    scale = photo["width"] / VIEWPOINT.size[0]
    handle.hover()
    page.mouse.down()
    page.mouse.move(photo["x"] + pixel[0] * scale, photo["y"] + pixel[1] * scale, steps=2)
    page.mouse.up()


def test_the_wizard_leads_from_a_new_install_to_a_refereed_move(island, webcam, visit, inspect):
    def look(name):
        for size in ("desktop", "phone"):
            page.set_viewport_size(SIZES[size])
            inspect(page, name)

    island.start("--profile", island.profile, "--camera", island.folder / "no-camera")
    page = visit("phone", hurried=False)
    expect(page.get_by_role("button", name="Use this camera")).to_be_disabled()
    page.get_by_text("network camera").click()
    page.get_by_label("The address of its video").fill(webcam.address)
    press(page, "Connect")
    expect(page.get_by_role("button", name="Use this camera")).to_be_enabled()
    look("wizard-camera")
    page.get_by_role("button", name="Use this camera").dblclick(delay=100)

    webcam.show({}, light=0.2)
    expect(page.get_by_text("The picture is too dark")).to_be_visible()
    webcam.show({"e5": "block"})
    expect(page.locator(".marks .ink")).to_have_count(1)
    look("wizard-aim")
    webcam.show({})
    expect(page.get_by_text("The island is in view")).to_be_visible()
    press(page, "Take the photo")

    expect(page.get_by_text("The grid was found")).to_be_visible()
    page.get_by_role("button", name="Corner 1 of the grid").press("ArrowLeft")
    look("wizard-corners")
    press(page, "The lines fit")
    expect(page.get_by_role("heading", name="Mark the die tray")).to_be_visible()
    for number in (3, 2, 4, 1):
        drag(page, page.get_by_role("button", name=f"Corner {number} of the tray"), VIEWPOINT.tray[number - 1])
    look("wizard-tray")
    webcam.show(LAYOUT | {"a6": "block"}, numerals=NUMERALS, die=Die(3))  # one block is the wrong way up
    press(page, "That is the tray")

    expect(page.locator(".piece")).to_have_count(len(LAYOUT))
    page.reload()
    expect(page.get_by_role("heading", name="Lay out these tiles")).to_be_visible()
    look("wizard-tiles")
    press(page, "Take the photo")

    expect(page.get_by_text("The die shows 3")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    expect(page.locator(".note", has_text="a6").first).to_be_visible()
    expect(page.locator(".marks b")).to_have_text(["a6"])
    look("wizard-mistake")
    page.get_by_role("gridcell", name="a6,").click()
    look("wizard-correct")
    press(page, "Block")
    expect(page.locator(".note")).to_have_count(0)
    for square, tile in (LAYOUT | {"a6": "block"}).items():
        expect(piece(page, square)).to_have_attribute("data-tile", tile)
    expect(page.get_by_text("To b12: South's tank, facing east")).to_be_visible()
    proof = {"b12": "south-tank E", "l1": "north-jeep W", "f6": "block-live", "a2": LAYOUT["a2"]}
    webcam.show(proof, numerals=["l1"], die=Die(3))
    expect(page.locator(".tasks .done")).to_have_count(3)
    expect(page.get_by_role("button", name="That is right")).to_be_disabled()
    page.get_by_text("The die is not read").click()
    look("wizard-check")
    webcam.show(proof, numerals=["l1"], die=Die(1, 15.6))
    press(page, "That is right")
    expect(page.get_by_text("Take these tiles off")).to_be_visible()
    look("wizard-leds")
    webcam.show({})
    expect(page.get_by_text("Take these tiles off")).to_be_hidden()
    press(page, "Save and play")

    expect(page.locator(".banner")).to_contain_text("place a block")
    webcam.show(TILES, PADS)
    expect(piece(page, "c2")).to_have_attribute("data-tile", "south-tank N")
    webcam.show(moved("c2", "c5"), PADS)
    expect(piece(page, "c5")).to_have_attribute("data-tile", "south-tank N")
    expect(page.locator(".army.active")).to_contain_text("North")
    assert abs(load_profile(island.profile).tray - VIEWPOINT.tray).max() < 5
    assert load_settings(island.settings).camera.source == webcam.address
