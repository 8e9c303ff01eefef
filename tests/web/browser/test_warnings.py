"""What the camera cannot see, on a small phone. The camera is scripted, so that ten seconds pass quickly."""

import pytest
from playwright.sync_api import expect

from tests.web.browser.steps import from_menu, piece

pytestmark = pytest.mark.slow


def test_each_warning_stays_in_view_with_the_board_for_as_long_as_it_holds(room, visit, inspect):
    page = visit("small phone")
    warning = page.locator(".warning")

    def shows(words, name):
        expect(warning).to_contain_text(words)
        expect(warning).to_be_in_viewport(ratio=1)
        inspect(page, name)

    expect(piece(page, "c1")).to_be_visible()
    room.unknown = {"e5"}
    shows("cannot read e5. Straighten the tile", "unsure")
    expect(page.locator(".cue.unsure[data-place=e5]")).to_be_visible()
    room.blind = "dark"
    shows("the picture is black. Uncover the lens", "blind")
    from_menu(page, "Cymraeg")
    shows("mae'r llun yn ddu", "blind-welsh")
    room.blind = None
    shows("ddarllen e5", "unsure-welsh")
    room.unknown = set()
    expect(warning).to_have_count(0)
    expect(page.locator(".cue.unsure")).to_have_count(0)
