"""The real `island` command, and Chromium. Set ISLAND_SCREENSHOTS to a folder to keep a picture of each screen."""

import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from companion.vision.profile import save_profile
from companion.web import serve_page
from tests.table.scripted import Room, table_in
from tests.web.browser.steps import SETTLED, SIZES, installed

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
def taught(island, webcam, profile):
    """The flags for a table that has been calibrated."""
    save_profile(profile, island.profile)
    return ["--profile", island.profile, "--camera", webcam.address]


@pytest.fixture
def visit(chromium, island):
    """Opens the page, and fails the test on any error in its console or any request to another host."""
    pages, faults = [], []

    def open_page(size, address=None, expected="(?!)", **options):
        page = chromium.new_page(viewport=SIZES[size], has_touch="phone" in size, reduced_motion="reduce", **options)
        page.set_default_timeout(PATIENCE_MS)
        ours = re.compile(rf"(blob:)?http://127.0.0.1:{island.port}/|data:")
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
    """Fails on a serious finding of axe-core, or a screen that scrolls sideways."""
    axe = Axe()

    def inspect_screen(page, name):
        if folder := os.environ.get("ISLAND_SCREENSHOTS"):
            page.wait_for_function(f"() => {SETTLED}")
            page.screenshot(path=f"{folder}/{name}-{page.viewport_size['width']}.png", full_page=True)
        findings = axe.run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        serious = [found for found in findings if found["impact"] in ("serious", "critical")]
        assert [(found["id"], [node["html"] for node in found["nodes"]]) for found in serious] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    return inspect_screen
