"""The order and length of the benchmarks."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.bench.endurance import endurance_figures
from companion.bench.figure import Figure
from companion.bench.film import film_figures, verdict_figures, worst_room_figure
from companion.bench.leds import led_figure
from companion.bench.match_log import log_figures
from companion.bench.projector import projector_figures
from companion.bench.reading import reading_figures
from companion.sim import Viewpoint
from companion.sim.virtual_table import calibrated
from companion.vision.profile import save_profile

_USUAL_ACTIONS = 100  # about as many as follow the set-up in a game of first-five


def measure(*, quick: bool, progress: Callable[[str], object]) -> Iterator[Figure]:
    frames, games = (100, 1) if quick else (600, 8)
    stretches, actions = (2, 15) if quick else (10, _USUAL_ACTIONS)
    usual, large, small = Viewpoint(), Viewpoint(size=(1920, 1080)), Viewpoint(size=(640, 480))
    with TemporaryDirectory(prefix="island-bench-") as scratch:
        folder = Path(scratch)
        progress("Filming a battle at 1280x960")
        profile = calibrated(usual)
        yield from film_figures(usual, profile, frames, folder)
        progress("Filming it from a shaking mast")
        yield from verdict_figures(usual, profile, frames, folder)
        yield led_figure()
        progress("Filming a battle at 1920x1080")
        yield from film_figures(large, calibrated(large), frames, folder)
        progress("Filming a battle in the worst room, at 640x480")
        yield worst_room_figure(small, calibrated(small), frames, folder)
        progress("Reading a photo, and explaining games with no die")
        yield from reading_figures(usual, profile, games)
        progress("Filling two match logs")
        yield from log_figures(folder)
        progress("Playing a long game")
        save_profile(profile, folder / "table.profile")
        yield from endurance_figures(usual, folder / "table.profile", folder, stretches, actions)
        progress("Playing under a projector")
        yield from projector_figures(usual, folder / "table.profile", folder, frames)
