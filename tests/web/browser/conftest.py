"""The real `island` command, and Chromium. Set ISLAND_SCREENSHOTS to a folder to keep a picture of each screen."""

import os
import queue
import re
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from companion.game.events import Actions
from companion.matches import MatchInfo
from companion.network.addresses import home_address
from companion.rules import Options
from companion.settings import Settings
from companion.table import Start, open_table
from companion.vision.profile import save_profile
from companion.web import serve_page
from tests.table.scripted import Room, table_in
from tests.web.browser.steps import MISFITS, SETTLED, SIZES, animation_speed, installed

PATIENCE_MS = 40_000


@pytest.fixture(scope="session")
def launch_chromium():
    """Starts one, with any further flags."""
    program = installed("Chromium", "chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield lambda *more: playwright.chromium.launch(executable_path=program, args=[*flags, *more])


@pytest.fixture(scope="session")
def chromium(launch_chromium):
    return launch_chromium()


class Island:
    """The command in a process of its own, with its files in one folder."""

    def __init__(self, folder):
        self.folder, self.process = folder, None
        self.profile, self.settings = folder / "table.profile", folder / "settings.toml"
        self.settings.touch()

    def start(self, *arguments, port=0):
        files = {"ISLAND_SETTINGS": str(self.settings), "ISLAND_DATA_DIR": str(self.folder / "data")}
        command = [Path(sys.executable).with_name("island"), *map(str, arguments), "--no-browser", f"--port={port}"]
        self.process = subprocess.Popen(
            command, env=os.environ | files, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        for line in self.process.stderr:
            print(line, end="")
            if found := re.search(r"page is at (http://127.0.0.1:(\d+)/\S*)", line):
                self.address, self.port = found[1], int(found[2])
                return self.address
        raise AssertionError("The command ended without serving the page.")

    def stop(self):
        process, self.process = self.process, None
        if process:
            process.terminate()
            try:
                said = process.communicate(timeout=20)[1]
            finally:
                process.kill()
            print(said)
            assert process.returncode == 0 and "Traceback" not in said


@pytest.fixture
def island(tmp_path):
    command = Island(tmp_path)
    yield command
    command.stop()


@pytest.fixture
def room(island):
    """A table in this process, behind a scripted camera whose clock runs ten times too fast."""
    room = Room()
    room.script = iter(lambda: time.sleep(0.05), True)
    with table_in(room, None) as table, serve_page(table, data_dir=island.folder, port=0) as island.address:
        island.port = int(island.address.strip("/").rpartition(":")[2])
        room.table = table
        loop = threading.Thread(target=table.run)
        loop.start()
        yield room
        table.stop()
        loop.join()


@pytest.fixture
def serve(island):
    """Gives a running table with no camera and seeded chance, and a queue of the changes to its record."""
    with ExitStack() as stack:

        def start(seed, variant="first-five", computer=None, lan=False):
            info, events = MatchInfo(Options(variant=variant), "Ann", "Bo").with_computer(computer or {}), queue.Queue()
            opening = open_table(Settings(), island.folder, Start(info, "direct"), chance=Random(seed))
            table = stack.enter_context(opening)
            table.step()
            table.listen(lambda _, new: [events.put(event) for event in new if isinstance(event, Actions)])
            island.address = stack.enter_context(serve_page(table, data_dir=island.folder, port=0, lan=lan))
            island.port = int(island.address.split("/")[2].partition(":")[2])
            loop = threading.Thread(target=table.run)
            loop.start()
            stack.callback(loop.join)
            stack.callback(table.stop)
            return table, events

        yield start


@pytest.fixture
def taught(island, webcam, profile):
    """The flags for a table that has been calibrated."""
    save_profile(profile, island.profile)
    return ["--profile", island.profile, "--camera", webcam.address]


@pytest.fixture
def visit(chromium, island):
    """Opens the page, and fails the test on any error in its console or any request to another host."""
    pages, faults = [], []

    def open_page(size, address=None, expected="(?!)", hurried=True, **options):
        options = {"reduced_motion": "reduce", "has_touch": "phone" in size} | options
        page = chromium.new_page(viewport=SIZES[size], **options)
        page.set_default_timeout(PATIENCE_MS)
        if hurried:  # so that no test waits out the half second for which a new button takes no tap
            animation_speed(page)(100)
        ours = re.compile(rf"(blob:)?(http|ws)://(127.0.0.1|{home_address()}):{island.port}/|data:")
        page.on(
            "console", lambda it: it.type == "error" and not re.search(expected, it.text) and faults.append(it.text)
        )
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: ours.match(request.url) or faults.append(request.url))
        pages.append(page)
        page.goto(address or island.address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="session")
def inspect():
    """Fails on any finding of axe-core, light or dark, and on anything that does not fit."""
    axe = Axe()

    def inspect_screen(page, name):
        for scheme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            page.emulate_media(color_scheme=scheme)
            if folder := os.environ.get("ISLAND_SCREENSHOTS"):
                page.wait_for_function(f"() => {SETTLED}")
                whole = not page.locator(".tabletop, dialog[open]").count()
                page.screenshot(path=f"{folder}/{name}-{page.viewport_size['width']}-{scheme}.png", full_page=whole)
            findings = axe.run(page, options={"resultTypes": ["violations"], "preload": False} | rules).response
            assert [(it["id"], [node["html"] for node in it["nodes"]]) for it in findings["violations"]] == [], name
        assert page.evaluate(MISFITS) == [], name

    return inspect_screen
