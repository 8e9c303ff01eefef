import pytest
from playwright.sync_api import expect

from tests.web.browser.steps import press

pytestmark = pytest.mark.slow


def middle(page, square):
    box = page.get_by_role("gridcell", name=f"{square},").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*middle(page, start))
    page.mouse.down()
    page.mouse.move(*middle(page, end), steps=3)
    page.mouse.up()


def test_the_visitor_takes_over_cheats_and_is_caught_by_the_camera(island, visit, inspect):
    island.start("demo")
    page = visit("desktop")
    expect(page.locator(".piece[data-tile^=south-]").first).to_be_attached()
    press(page, "Take over")
    expect(page.get_by_role("button", name="Throw the die")).to_be_visible()
    block = page.locator(".piece[data-tile=block]").first.get_attribute("data-place")
    empty = next(f"{block[0]}{rank}" for rank in (6, 7) if f"{block[0]}{rank}" != block)

    drag(page, block, empty)
    expect(page.locator(".banner.foul")).to_contain_text("block")
    inspect(page, "demo-cheat")
    page.mouse.click(*middle(page, empty))
    expect(page.get_by_text("In hand: Block")).to_be_visible()
    page.get_by_role("gridcell", name=f"{block},").press("Enter")
    expect(page.locator(".banner.foul")).to_have_count(0)

    characters = page.locator(".piece[data-tile*=' ']")
    deployed = characters.count()
    press(page, "Let it play on")
    expect(characters).not_to_have_count(deployed)
