"""The whole loop: the command, a browser's pixels, a virtual projector, the virtual table, a network camera."""

import json
import time

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.sim import centre
from companion.sim.projector import Placing, VirtualProjector
from companion.vision.board.geometry import project
from companion.vision.board.grid import Grid
from tests.web.webcam import PADS, TILES, VIEWPOINT, moved

pytestmark = pytest.mark.slow


class Beam:
    def __init__(self, page, webcam, events):
        self.page, self._webcam, self._events = page, webcam, events

    def place(self, placing):
        self.placing = placing._replace(lag=1)  # the screenshots and the stream add their own
        self._projector = VirtualProjector(self.placing, VIEWPOINT)
        self.page.set_viewport_size(dict(zip(("width", "height"), placing.size, strict=True)))

    def heard(self, kind):
        lines = self._events.read_text().split("\n")[:-1]
        return [event for event in map(json.loads, lines) if event["event"] == kind]

    def shine_until(self, done):
        """Throw the page on to the table, over and over."""
        deadline = time.monotonic() + 60
        while True:
            shot = self.page.screenshot(type="jpeg", quality=95)
            self.projected = cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR)
            self._webcam.send(self._projector.shine(self.projected, self._webcam.picture))
            if done():
                return
            assert time.monotonic() < deadline

    def calibrate(self, placing):
        """Gives the error of the worst corner, in squares."""
        before = len(self.heard("projector"))
        self.place(placing)
        self.shine_until(lambda: len(self.heard("projector")) > before)
        corners = project(np.linalg.inv(placing.to_pixels), self.heard("projector")[-1]["corners"])
        return np.linalg.norm(corners - Grid().corners, axis=1).max()

    def is_green(self, square):
        x, y = project(self.placing.to_pixels, np.add(centre(square), (0.44, 0.44))).astype(int)
        _, green, red = self.projected[y, x]
        return green > 150 and red < 60


@pytest.fixture
def beam(island, webcam, taught, visit):
    webcam.show(TILES, PADS)
    island.start("play", *taught, "--events", events := island.folder / "events.jsonl")
    return Beam(visit("desktop", f"{island.address}projector", expected="ERR_CONNECTION"), webcam, events)


def test_twenty_placings_are_each_calibrated_and_cause_no_call(beam):
    errors = [beam.calibrate(Placing.seeded(seed)) for seed in range(100, 120)]
    print(f"The worst corner is {max(errors):.3f} of a square out.")
    assert max(errors) < 0.15
    assert (len(beam.heard("actions")), beam.heard("foul"), beam.heard("ask"), beam.heard("blind")) == (1, [], [], [])


def test_a_roll_lights_its_moves_and_the_page_goes_dark_without_the_table(beam, island, webcam, visit, inspect):
    assert beam.calibrate(Placing.seeded(5)) < 0.15
    beam.page.request.post(f"{island.address}api/roll", data={"face": 4})
    beam.shine_until(lambda: beam.is_green("g6"))
    assert beam.is_green("j6") and not beam.is_green("f6") and not beam.is_green("g7")
    webcam.show(moved("g2", "g6"), PADS)
    beam.shine_until(lambda: not beam.is_green("j6"))
    assert "move g2 g6" in beam.heard("actions")[-1]["actions"] and not beam.heard("foul")

    page = visit("small phone", f"{island.address}#/table", expected="ERR_CONNECTION")
    expect(page.get_by_text("Projector: working")).to_be_visible()
    expect(page.get_by_role("link", name="Open the projector's page")).to_have_attribute("href", "/projector")
    inspect(page, "projector-table")
    island.stop()
    beam.shine_until(lambda: not beam.projected.any())
