import os
import shutil
from pathlib import Path

import pytest

DOUBLE_TAP_MS = 500
SIZES = {
    "phone on its side": {"width": 568, "height": 320},
    "small phone": {"width": 360, "height": 640},
    "phone": {"width": 390, "height": 844},
    "desktop": {"width": 1280, "height": 800},
    "television": {"width": 1920, "height": 1080},
}
# True in a page whose pictures have loaded, and in which nothing is still on its way to a place.
SETTLED = """[...document.images].every((it) => it.complete) && document.getAnimations().every(
  (it) => it.playState !== "running" || it.effect.getComputedTiming().endTime === Infinity)"""
MISFITS = Path(__file__).with_name("misfits.js").read_text().partition("export default ")[2].rstrip(";\n")


def installed(what, *names):
    """The path of a program. Without it the test is skipped, or in CI fails."""
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        missing = f"{what} is not installed: see .ci/install-browser"
        (pytest.fail if os.environ.get("ISLAND_REQUIRE_TOOLS") == "1" else pytest.skip)(missing)
    return program


def ready(button):
    """A button, once it takes taps. Playwright would wait too, but scrolls the page about meanwhile."""
    button.evaluate("it => Promise.allSettled(it.getAnimations().map(({ finished }) => finished))")
    return button


def press(page, name):
    ready(page.get_by_role("button", name=name, exact=True)).click()


def animation_speed(page):
    """Gives a function that sets how many times too fast the page's animations run."""
    browser = page.context.new_cdp_session(page)
    browser.send("Animation.enable")
    return lambda rate: browser.send("Animation.setPlaybackRate", {"playbackRate": rate})


def tap_twice(page, button):
    """The second tap comes as soon as the first has put something else in the button's place."""
    ready(button).scroll_into_view_if_needed()
    old, box = button.element_handle(), button.bounding_box()
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    set_speed = animation_speed(page)
    set_speed(0)  # however long a busy computer takes
    page.touchscreen.tap(*middle)
    old.wait_for_element_state("hidden")
    page.evaluate("window.tapped = null; addEventListener('click', (it) => (tapped = it.target), { once: true })")
    page.touchscreen.tap(*middle)
    assert page.wait_for_function("() => tapped").evaluate("it => !it.closest('button, a')")
    set_speed(1)


def go_to(page, section):
    """By the menu, since the header has no room for its links above a phone's board."""
    page.locator("body > header > button").last.click()
    page.locator("dialog").get_by_role("link", name=section).click()


def from_menu(page, name):
    page.locator("body > header > button").last.click()
    page.locator("dialog").get_by_role("button", name=name).click()


def from_more(page, *names):
    for name in ("More", *names):
        press(page, name)


def piece(page, square):
    """The tile that the drawn board has on a square."""
    return page.locator(f".piece[data-place={square}]")
