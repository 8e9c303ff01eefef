import pytest
from playwright.sync_api import expect

from companion.settings import load_settings
from companion.sim import Die, Renderer
from companion.vision.profile import load_profile
from tests.printing.printers import printed_by
from tests.web.browser.steps import SIZES, piece, press
from tests.web.webcam import BACK, FRONT, PADS, TILES, VIEWPOINT, moved

pytestmark = pytest.mark.slow


def drag(page, handle, pixel):
    """To a pixel of the camera's picture."""
    page.locator(".quad").scroll_into_view_if_needed()
    handle.hover()
    photo = page.locator(".quad").bounding_box()
    scale = photo["width"] / VIEWPOINT.size[0]
    page.mouse.down()
    page.mouse.move(photo["x"] + pixel[0] * scale, photo["y"] + pixel[1] * scale, steps=2)
    page.mouse.up()


def count_taps(page):
    page.add_init_script(
        "addEventListener('pointerup', () => { sessionStorage.taps = +(sessionStorage.taps ?? 0) + 1 })"
    )
    page.reload()
    return lambda: int(page.evaluate("sessionStorage.taps ?? 0"))


def first_move_is_read(page, webcam):
    webcam.show(TILES, PADS)
    expect(piece(page, "c2")).to_have_attribute("data-tile", "south-tank N")
    webcam.show(moved("c2", "c5"), PADS)
    expect(piece(page, "c5")).to_have_attribute("data-tile", "south-tank N")
    expect(page.locator(".army.active")).to_contain_text("North")


def show(page, webcam, tiles, **options):
    """Lay the table, and wait until the wizard's camera has caught up."""
    picture = "fetch('/api/picture').then((it) => it.bytes()).then((it) => it.length)"
    before = page.evaluate(picture)
    webcam.show(tiles, **options)
    while page.evaluate(picture) == before:
        pass


def test_the_printed_set_goes_from_a_first_start_to_a_move_with_no_tap(island, webcam, visit, inspect):
    webcam.renderer = Renderer(VIEWPOINT, artwork=printed_by("true"))
    webcam.show({})
    island.start("--profile", island.profile, "--camera", webcam.address)
    page = visit("small phone")
    taps = count_taps(page)
    expect(page.get_by_text("Lay the first block on it")).to_be_visible()
    inspect(page, "wizard-printed")
    webcam.show({"a3": "block"})
    expect(piece(page, "a3")).to_have_attribute("data-tile", "block")
    first_move_is_read(page, webcam)
    assert taps() == 0 and abs(load_profile(island.profile).tray.mean(axis=0) - VIEWPOINT.tray.mean(axis=0)).max() < 5


def test_a_box_goes_from_a_first_start_to_a_move_in_six_taps(island, webcam, visit):
    webcam.use_retail_board()
    island.start("--profile", island.profile, "--camera", webcam.address)
    page = visit("small phone")
    taps = count_taps(page)
    for label in ("Use this camera", "Take the photo", "I have no tray"):
        press(page, label)
    for heading, tiles, numerals in (("Tip out the box", FRONT, ()), ("Turn them over", BACK, BACK)):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        show(page, webcam, tiles, numerals=numerals)
        press(page, "Take the photo")
    expect(page.get_by_role("button", name="Clear the island to play")).to_be_disabled()
    webcam.show({})
    press(page, "Save and play")
    expect(page.locator(".banner")).to_contain_text("place a block")
    first_move_is_read(page, webcam)
    assert taps() == 6


def test_a_careless_owner_is_led_through_every_step(island, webcam, visit, inspect):
    def look(name):
        for size in ("desktop", "small phone"):
            page.set_viewport_size(SIZES[size])
            inspect(page, name)

    webcam.use_retail_board()
    island.start("--profile", island.profile, "--camera", island.folder / "no-camera")
    page = visit("small phone", expected="409", hurried=False)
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
    press(page, "Back")
    page.get_by_role("button", name="Corner 1 of the grid").press("ArrowLeft")
    look("wizard-corners")
    press(page, "The lines fit")
    expect(page.get_by_role("heading", name="Mark the die tray")).to_be_visible()
    for number in (3, 2, 4, 1):
        drag(page, page.get_by_role("button", name=f"Corner {number} of the tray"), VIEWPOINT.tray[number - 1])
    look("wizard-tray")
    show(page, webcam, FRONT | {square: tile.replace(" S", " N") for square, tile in FRONT.items()})
    press(page, "That is the tray")

    page.reload()
    expect(page.locator(".piece")).to_have_count(len(FRONT))
    press(page, "Take the photo")
    expect(page.locator(".note", has_text="do not all face the other army")).to_be_visible()
    look("wizard-tiles")
    show(page, webcam, FRONT | {"a4": "south-soldier E"})
    press(page, "Take the photo")
    expect(page.locator(".marks b")).to_have_text(["a4"])
    look("wizard-back")
    show(page, webcam, BACK, numerals=BACK, die=Die(3))
    press(page, "Take the photo")

    expect(page.get_by_text("The die shows 3")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    press(page, "South is the other end")
    expect(piece(page, "l9")).to_have_attribute("data-tile", "north-soldier S")
    expect(piece(page, "l7")).to_have_attribute("data-tile", BACK["a6"])
    press(page, "South is the other end")
    expect(piece(page, "b7")).to_have_attribute("data-tile", BACK["b7"])
    page.get_by_text("The die is not read").click()
    look("wizard-check")
    press(page, "Set up LEDs")
    look("wizard-leds")
    webcam.show({})
    press(page, "Save and play")

    expect(page.locator(".banner")).to_contain_text("place a block")
    assert abs(load_profile(island.profile).tray - VIEWPOINT.tray).max() < 5
    assert load_settings(island.settings).camera.source == webcam.address
