"""Chromium as the phone, with its fake camera showing the virtual table."""

import random
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import groupby, islice

import cv2
import pytest
from playwright.sync_api import Error, expect

from companion.devices.cameras import open_camera
from companion.devices.cameras.phone.link import phone_link, renew_token
from companion.photos import size_of
from companion.rules import Game, Options, parse_game, start
from companion.settings import save_changes
from companion.sim import Renderer, lay
from companion.sim.comparison import tables
from companion.sim.players import FPS, Manner, Players, Tabletop
from companion.vision.profile import save_profile
from tests.devices.support import eventually
from tests.web.browser.conftest import PATIENCE_MS
from tests.web.browser.steps import SIZES, press
from tests.web.webcam import VIEWPOINT

pytestmark = pytest.mark.slow

FILM_FPS, SMALL = 5, replace(VIEWPOINT, size=(640, 480))  # an eighth of a phone's usual work
SENDING = "Island is getting the picture."
# A desktop browser cannot be locked or turned, so the page is told what a phone would tell it.
STAND_INS = """
window.wakeLocks = [];
navigator.wakeLock.request = async () => {
  wakeLocks.push({ released: false, release() { this.released = true } });
  return wakeLocks.at(-1);
};
window.lock = (hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  wakeLocks.forEach((it) => it.release());
  document.dispatchEvent(new Event("visibilitychange"));
};
window.track = () => document.querySelector("video").srcObject.getVideoTracks()[0];
"""
# Before 15.4 it has no `randomUUID`, and it gives no wake lock until the page has been tapped.
SAFARI = """
delete Crypto.prototype.randomUUID;
const grant = navigator.wakeLock.request;
navigator.wakeLock.request = () => Promise.reject(new DOMException("", "NotAllowedError"));
addEventListener("click", () => { navigator.wakeLock.request = grant }, { capture: true });
"""


@pytest.fixture
def phone(launch_chromium, tmp_path):
    """Gives a phone's browser, whose camera shows these scenes over and over."""
    film, faults = tmp_path / "film.y4m", []

    def filming(scenes, answer="accept", trusting=True):
        renderer = Renderer(SMALL)
        with film.open("wb") as file:
            file.write(b"YUV4MPEG2 W%d H%d F%d:1 Ip C420jpeg\n" % (*SMALL.size, FILM_FPS))
            for scene, repeats in groupby(scenes):
                frame = cv2.cvtColor(renderer.draw(scene), cv2.COLOR_BGR2YUV_I420).tobytes()
                file.writelines(b"FRAME\n" + frame for _ in repeats)
        flags = "--use-fake-device-for-media-stream", f"--use-fake-ui-for-media-stream={answer}"
        browser = stack.enter_context(closing(launch_chromium(*flags, f"--use-file-for-fake-video-capture={film}")))
        context = browser.new_context(viewport=SIZES["small phone"], has_touch=True, ignore_https_errors=trusting)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda it: faults.append(it.error.stack))
        return context.new_page()

    with ExitStack() as stack:
        yield filming
    film.unlink(missing_ok=True)  # it may hold 150 MB
    assert faults == []


@pytest.fixture
def island(island, phone_settings):
    changes = {f"camera.phone-{key}": getattr(phone_settings, f"phone_{key}") for key in ("address", "port", "keys")}
    save_changes(island.settings, changes | {"camera.fps": FILM_FPS})
    return island


def shows(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def test_the_wizard_gives_a_code_and_the_phone_passes_one_warning(island, visit, phone, inspect):
    island.start("--profile", island.profile, "--camera", island.folder / "no-camera")
    page = visit("small phone")
    press(page, "A phone")
    link = page.get_by_role("link", name="The camera's link").get_attribute("href")
    expect(page.get_by_text("No picture comes from the phone")).to_be_visible()
    expect(page.get_by_role("button", name="Use this camera")).to_be_disabled()
    inspect(page, "wizard-phone")

    camera = phone([lay({})] * 2, trusting=False)
    with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
        camera.goto(link)
    press(camera, "Advanced")
    camera.get_by_role("link", name="Proceed").click()
    shows(camera, SENDING)
    inspect(camera, "camera-page")
    expect(page.get_by_text("The island is in view")).to_be_visible()

    page.close()
    island.stop()
    shows(camera, "Island does not answer")
    island.start("--profile", island.profile, "--camera", "phone")
    shows(camera, SENDING)


def test_the_page_carries_on_after_each_mishap(phone, phone_settings):
    def sees(wanted):
        """Waits for a picture of this size, or with None for the camera to be lost."""
        frames = islice(camera.frames(), 400)
        assert any((None if it is None else size_of(it)) == wanted for _, it in frames)

    page = phone([lay({})] * 2)
    page.add_init_script(STAND_INS)
    with open_camera("phone", settings=phone_settings, wait=True) as camera:
        page.goto(phone_link(phone_settings))
        sees(SMALL.size)

        page.evaluate("lock(true)")
        sees(None)
        assert page.evaluate("track().readyState") == "ended"
        page.evaluate("lock(false)")
        sees(SMALL.size)
        assert page.evaluate("wakeLocks.filter((it) => !it.released).length") == 1

        page.evaluate("track().applyConstraints({ width: { exact: 360 }, height: { exact: 480 } })")  # turned
        sees((360, 480))

        page.context.set_offline(True)
        shows(page, "Island does not answer")
        sees(None)
        page.context.set_offline(False)
        sees((360, 480))

        page.evaluate("void Object.defineProperty(track(), 'muted', { value: true })")  # by a call, say
        sees(None)
        sees(SMALL.size)

        press(page, "Stop")
        sees(None)
        assert page.evaluate("wakeLocks.every((it) => it.released)")
        press(page, "Start")
        shows(page, SENDING)

    renew_token(phone_settings)
    with open_camera("phone", settings=phone_settings, wait=True):
        shows(page, "This link is out of date")
        press(page, "Cymraeg")
        shows(page, "Sganiwch")


def test_an_iphone_films_and_stays_awake_after_the_tap_that_the_page_asks_for(phone, phone_settings):
    page = phone([lay({})] * 2)
    page.add_init_script(STAND_INS + SAFARI)
    with open_camera("phone", settings=phone_settings, wait=True):
        page.goto(phone_link(phone_settings))
        shows(page, SENDING)
        expect(page.get_by_role("button", name="Stop")).to_be_in_viewport()
        note = page.get_by_text("The screen may lock")
        expect(note).to_be_visible()
        page.locator("video").tap()
        expect(note).to_be_hidden()
        assert page.evaluate("wakeLocks.filter((it) => !it.released).length") == 1


def test_a_refused_camera_is_explained(phone, phone_settings):
    page = phone([lay({})], answer="deny")
    with open_camera("phone", settings=phone_settings, wait=True):
        page.goto(phone_link(phone_settings))
        shows(page, "The camera is not allowed")
        expect(page.get_by_role("button", name="Start")).to_be_visible()


def test_a_whole_game_is_refereed_through_the_phone(island, phone, phone_settings, profile):
    """The film runs in real time, so the seed is that of a very short game."""
    tabletop = Tabletop(lay({}), random.Random(0))
    players = Players(tabletop, start(Options(variant="skirmish")), 263, Manner(pause=1.6, habits=0, fouls=0))
    scenes = [*tabletop.rest(3), *players.play(), *tabletop.rest(12)]  # the film must not begin again too soon
    camera = phone(scenes[:: FPS // FILM_FPS])
    save_profile(profile, island.profile)
    game, events = island.folder / "game.txt", island.folder / "events.jsonl"
    flags = "--profile", island.profile, "--variant", "skirmish", "--export", game, "--events", events
    island.start("play", "--camera", "phone", *flags)

    camera.goto(phone_link(phone_settings))
    eventually(lambda: '"event": "result"' in events.read_text(), 2 * len(scenes) / FPS, pause=0.2)
    island.stop()

    logged = parse_game(game.read_text())
    assert tables(logged) == tables(Game(players.position.options, tuple(players.played)))
    assert logged.final().result == players.position.result
    assert players.position.result and '"event": "foul"' not in events.read_text()
