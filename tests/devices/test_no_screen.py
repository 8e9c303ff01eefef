"""A boxed table from end to end: the camera sees the LEDs that the real driver lights, and a button is the input."""

import random
from dataclasses import replace

import pytest

from companion.devices.cameras import Camera, Frame
from companion.devices.leds import stated_wiring
from companion.matches import MatchInfo, MatchLog
from companion.rules import Options, start
from companion.settings import LedSettings, changed
from companion.sim import Renderer, lay
from companion.sim.players import FPS, Manner, Players, Tabletop
from companion.table import CameraSource, Start, open_table
from tests.devices.lit_table import VIEWPOINT, profile
from tests.devices.test_game_devices import BOXED, push

OPTIONS = Options(variant="skirmish")
CENTRES = [(column + 0.5, row + 0.5) for column, row in stated_wiring(LedSettings())]


class CameraOverStrip(Camera):
    live = False

    def __init__(self, scenes, spi):
        self._scenes, self._spi, self._renderer = scenes, spi, Renderer(VIEWPOINT)
        self.saw_glow = False

    def frames(self):
        for number, scene in enumerate(self._scenes):
            wire = self._spi.wire[-1] if self._spi.wire else b""
            colours = zip(wire[1::3], wire[0::3], wire[2::3], strict=True)
            glow = {centre: colour for centre, colour in zip(CENTRES, colours, strict=False) if any(colour)}
            self.saw_glow |= bool(glow)
            yield Frame(number / FPS, self._renderer.draw(replace(scene, glow=glow)))

    def close(self):
        pass


@pytest.mark.slow
def test_a_whole_match_and_the_next_need_no_screen(spi, gpio, tmp_path):
    tabletop, results = Tabletop(lay({}, {}), random.Random(0)), []

    def evening():
        for seed in (19, 11):  # short games
            players = Players(tabletop, start(OPTIONS), seed, Manner(habits=0, fouls=0))
            if results:
                push(gpio, "new-game")
                yield from tabletop.rest(1)
                yield from players.tidy()
                yield from tabletop.leave(1)
            yield from players.play()
            yield from tabletop.rest(11)
            results.append(players.position.result)

    camera = CameraOverStrip(evening(), spi)
    settings = changed(BOXED, {"leds.brightness": 0.8})
    source = CameraSource(settings, profile(), camera=camera)
    with open_table(settings, tmp_path, Start(MatchInfo(OPTIONS)), source=source) as table:
        table.run()
    assert [match.result for match in reversed(MatchLog(tmp_path).matches())] == results
    assert camera.saw_glow and not any(spi.wire[-1])
