import os
import shutil

import pytest

SIZES = {
    "small phone": {"width": 360, "height": 640},
    "phone": {"width": 390, "height": 844},
    "desktop": {"width": 1280, "height": 800},
    "television": {"width": 1920, "height": 1080},
}
# True in a page whose pictures have loaded, and in which nothing is still on its way to a place.
SETTLED = """[...document.images].every((it) => it.complete) && document.getAnimations().every(
  (it) => it.playState !== "running" || it.effect.getComputedTiming().endTime === Infinity)"""


def installed(what, *names):
    """The path of a program. Without it the test is skipped, or in CI fails."""
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        missing = f"{what} is not installed: see .ci/install-browser"
        (pytest.fail if os.environ.get("ISLAND_REQUIRE_TOOLS") == "1" else pytest.skip)(missing)
    return program


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def piece(page, square):
    """The tile that the drawn board has on a square."""
    return page.locator(f".piece[data-place={square}]")
