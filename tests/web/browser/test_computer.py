import pytest
from playwright.sync_api import expect

from tests.web.browser.gestures import Finger
from tests.web.browser.steps import from_more, press

pytestmark = pytest.mark.slow


def test_the_demo_offers_a_game_against_the_computer_with_hints(island, visit, inspect):
    island.start("demo")
    page = visit("phone")
    finger, prompt = Finger(page), page.locator(".prompt")
    press(page, "Play the computer")
    page.get_by_label("The computer plays").select_option("south")
    page.get_by_label("The computer's level").select_option("beginner")
    inspect(page, "computer-offer")
    page.locator("dialog form button.primary").click()

    expect(page.locator(".army.south")).to_contain_text("Island (beginner)")  # until then, the demo's game is shown
    expect(prompt).to_have_text("North: place a block.")
    expect(page.locator(".piece[data-tile=block]")).to_have_count(1)
    press(page, "Hint")
    square = page.locator(".cue.belongs").get_attribute("data-place")
    expect(prompt).to_contain_text(f"Hint: Place a block on {square}.")
    assert page.locator("[data-square=a12]").bounding_box()["y"] > page.locator("[data-square=a1]").bounding_box()["y"]
    inspect(page, "computer-hint")
    finger.tap(square)
    expect(page.locator(".piece[data-tile=block]")).to_have_count(3)

    press(page, "Set up for me")
    expect(page.locator(".calls")).to_contain_text("Island (beginner) rolls")
    expect(page.locator(".army.active")).to_contain_text("North")
    inspect(page, "computer-played")
    from_more(page, "Back to the demo")
    expect(page.get_by_role("button", name="Take over")).to_be_visible()
