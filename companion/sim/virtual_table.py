"""The real calibration, vision, referee and log, set up in front of the virtual table."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from calibration.calibrate import TeachingPhoto, calibrate
from companion.devices.projector.painting import painted
from companion.devices.projector.slide import BLANK
from companion.matches import MatchInfo
from companion.photos import Picture
from companion.rules import Options, start
from companion.settings import Settings
from companion.sim.artwork import Artwork, drawn
from companion.sim.comparison import Comparison
from companion.sim.devices import VirtualCamera, VirtualDevices
from companion.sim.photos import empty_photo, teach_photo
from companion.sim.players import Manner, Players, Tabletop
from companion.sim.projector import Placing, VirtualProjector
from companion.sim.renderer import Renderer
from companion.sim.scene import Die, lay
from companion.sim.show import RefereeState, Show
from companion.sim.viewpoint import Viewpoint
from companion.table import CameraSource, Start, Table, open_table
from companion.vision.profile import Profile

DEMO_SEED = 19  # a short game of first-five with launches, a slide, shots, blasts and every habit


class VirtualTable(NamedTuple):
    """Choose who plays with `play_one_game` or `put_on_show`, then run the table."""

    table: Table
    tabletop: Tabletop
    camera: VirtualCamera
    devices: VirtualDevices

    def play_one_game(self, seed: int, manner: Manner) -> Comparison:
        """The players hear nothing from the referee. The comparison compares the two games."""
        players = Players(self.tabletop, start(self.table.snapshot.info.options), seed, manner)
        self.camera.scenes = players.play()
        comparison = Comparison(players)
        self.table.listen(comparison.hear)
        return comparison

    @contextmanager
    def under_beam(self, placing: Placing) -> Iterator[VirtualProjector]:
        """Light the table with a projector in place of its LEDs."""
        projector = VirtualProjector(placing, self.camera.renderer.viewpoint)
        slide, projected = BLANK, painted(BLANK, placing.size)

        def beam(picture: Picture) -> Picture:
            nonlocal slide, projected
            if (new := screen.slide()) is not slide:
                slide, projected = new, painted(new, placing.size)
            return projector.shine(projected, picture)

        with self.devices.projector.attached(placing.size) as screen:
            self.devices.has_leds, self.camera.beam = False, beam
            yield projector

    def put_on_show(self, seed: int, manner: Manner, *, repeat: bool = True) -> Show:
        def match() -> RefereeState:
            snapshot = self.table.snapshot
            accepting = snapshot.view.question is not None and snapshot.view.question.about == "turn"
            return RefereeState(snapshot.uid, snapshot.view.position, snapshot.view.paused or accepting)

        show = Show(self.tabletop, seed, manner, match, repeat=repeat)
        self.camera.scenes = show.scenes()
        return show


def calibrated(viewpoint: Viewpoint, *, with_die: bool = True) -> Profile:
    """From two photos and a layout, and the tray's corners. The grid is found from the markers."""
    renderer = Renderer(viewpoint)
    teaching_photo = TeachingPhoto(*teach_photo(renderer))
    profile = calibrate([teaching_photo], empty_photo(renderer)).profile
    return replace(profile, tray=viewpoint.tray if with_die else None)


@contextmanager
def open_virtual_table(
    viewpoint: Viewpoint,
    profile: Profile,
    options: Options,
    data_dir: Path | None = None,
    *,
    live: bool = False,
    terminal: bool = False,
    camera_type: type[VirtualCamera] = VirtualCamera,
    chance: random.Random | None = None,
    artwork: Artwork = drawn,
    settings: Settings | None = None,
) -> Iterator[VirtualTable]:
    """Nothing of the user's own settings, devices or profile is touched."""
    settings = settings or Settings()
    devices = VirtualDevices(settings, terminal=terminal)
    camera = camera_type(Renderer(viewpoint, artwork=artwork), devices, live=live)
    tabletop = Tabletop(replace(lay({}), die=None if profile.tray is None else Die(3)), random.Random(0))
    opening = Start(MatchInfo(options, title="Demo"), resume=None)
    source = CameraSource(settings, profile, camera=camera)
    with open_table(settings, data_dir, opening, source=source, devices=devices, chance=chance) as table:
        yield VirtualTable(table, tabletop, camera, devices)
