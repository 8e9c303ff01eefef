"""The page's main paths in Firefox and WebKit. The other files here try each screen in depth, in Chromium."""

import itertools
from contextlib import ExitStack

import pytest

from companion.devices.cameras import open_camera
from companion.devices.cameras.phone.link import phone_link
from companion.web import serve_page
from tests.devices.support import eventually
from tests.web.browser.gestures import SHORT_GAME, Mouse, play_out
from tests.web.browser.webdriver import Firefox, WebKit
from tests.web.webcam import PADS, TILES, moved

pytestmark = pytest.mark.slow

A_PICTURE = "return [...document.querySelectorAll('.viewfinder img')].some((it) => it.naturalWidth > 0)"


@pytest.fixture(scope="module", params=[Firefox, WebKit])
def browser(request, tmp_path_factory):
    with ExitStack() as stack:
        yield request.param(stack, tmp_path_factory.mktemp("browser"))


class Remote(Mouse):
    """The same gestures, through WebDriver."""

    def run(self, function, argument=None):
        return self.page.run(f"return ({function})(argument)", argument=argument)

    def hit(self, x, y):
        self.drag((x, y))

    def drag(self, *points):
        self.page.drag(*((round(x), round(y)) for x, y in points))

    def push(self, name):
        self.page.tap(name, selector=".bars button")

    def shows_actions(self, count):
        self.page.has(f".tabletop[data-actions='{count}']")


def share_of_sea(picture):
    blue, green, red = picture.transpose(2, 0, 1).astype(int)
    return ((green > 150) & (blue > red + 40)).mean()


def test_a_whole_game_is_played_and_found_in_the_history(browser, serve, island):
    table, events = serve(SHORT_GAME)
    browser.open(island.address)
    browser.has(".piece[data-place=south]")
    eventually(lambda: share_of_sea(browser.picture_of(".piece[data-place=south]")) < 0.1)  # the pad fills its box
    hands = itertools.cycle([Remote(browser), Remote(browser, drags=True)])
    next(hands).press("direct.set-up")
    events.get(timeout=20)
    play_out(table, events, SHORT_GAME, lambda _: next(hands))
    browser.sees("wins, with")
    browser.inspect("no-camera")

    browser.tap("Watch the replay")
    browser.sees("The empty island")
    browser.inspect("replay")
    for name in ("Menu", "Rules", "Cymraeg"):
        browser.tap(name)
    browser.sees("Rheolau")
    browser.inspect("rules")


def test_a_foul_before_the_camera_is_shown_and_cleared(browser, context, webcam, tmp_path):
    with serve_page(context.table, data_dir=tmp_path, port=0) as address:
        browser.open(address)
        browser.has(".piece[data-place=c2]")
        webcam.show(moved("d4", "d6"), PADS)
        browser.has(".banner.foul")
        browser.tap("More")
        browser.tap("Show the camera")
        browser.has(".board image[href^='blob:']")
        browser.inspect("foul")
        webcam.show(TILES, PADS)
        browser.has(".banner:not(.foul)")
        browser.tap("More")
        browser.tap("New game")
        browser.has("dialog[open] input")
        browser.inspect("new-game")


def test_the_wizard_shows_the_camera_and_its_corners_can_be_dragged(browser, island, webcam):
    webcam.use_retail_board()
    browser.open(island.start("--profile", island.profile, "--camera", webcam.address))
    browser.until(A_PICTURE)
    browser.tap("Use this camera")
    browser.sees("The island is in view")  # this advice moves the button
    browser.tap("Take the photo")
    browser.sees("The grid was found")
    browser.tap("Back")
    browser.sees("Confirm the corners")
    browser.until(A_PICTURE)
    x, y = browser.middle("Corner 1 of the grid")
    browser.drag((x, y), (x + 10, y - 10), (x + 30, y - 20))
    assert browser.middle("Corner 1 of the grid") == pytest.approx([x + 30, y - 20], abs=2)
    browser.check()  # WebKit's driver never answers for a screenshot of this step


def test_the_camera_page_sends_pictures_over_https(browser, phone_settings):
    with open_camera("phone", settings=phone_settings, wait=True) as camera:
        browser.open(phone_link(phone_settings))
        browser.sees("Island is getting the picture")
        browser.inspect("camera-page")
        assert next(picture for _, picture in camera.frames() if picture is not None).mean() > 20
