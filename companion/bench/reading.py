"""Reading one photo from scratch, and explaining one reading."""

import random
from collections.abc import Iterator
from statistics import median

from companion.bench.figure import Figure
from companion.bench.jpeg import cpu_ms, decoded, encoded, median_ms
from companion.referee import Referee
from companion.rules import Options, start
from companion.sim import Renderer, Viewpoint, lay
from companion.sim.family.eye import exact_reading
from companion.sim.players import FPS, Manner, Players, Tabletop
from companion.vision import PhotoReader
from companion.vision.profile import Profile


def reading_figures(viewpoint: Viewpoint, profile: Profile, games: int) -> Iterator[Figure]:
    tabletop, players = _seated(0)
    players.set_up_unseen()
    jpeg = encoded(Renderer(viewpoint).draw(tabletop.scene))
    photo, reader = decoded(jpeg), PhotoReader(profile)
    # In turns, since a computer's speed wanders from one second to the next.
    turns = [(median_ms(lambda: decoded(jpeg), 3), median_ms(lambda: reader.read(photo), 3)) for _ in range(15)]
    decoding, cost = map(median, zip(*turns, strict=True))
    yield Figure("photo", "Every square of a photo", cost, "ms", decoding, "decoding its JPEG", most_ratio=5)
    costs = [cost for seed in range(games) for cost in _explaining(seed)]
    for name, cost, most in (("median", median(costs), 1), ("worst", max(costs), 50)):
        title = f"Explaining a reading, {name}"
        yield Figure(f"explain_{name}", title, cost, "ms", decoding, "decoding that JPEG", most_ratio=most)


def _seated(seed: int) -> tuple[Tabletop, Players]:
    """A virtual table and its players, at the start of a standard game with no die."""
    tabletop = Tabletop(lay({}), random.Random(seed))
    return tabletop, Players(tabletop, start(), seed, Manner())


def _explaining(seed: int) -> Iterator[float]:
    """The referee's milliseconds for each table that differs from the one before."""
    referee, shown = Referee(Options()), None
    for frame, scene in enumerate(_seated(seed)[1].play()):
        if not scene.hands and scene != shown:
            reading, shown = exact_reading(frame / FPS, scene), scene
            began = cpu_ms()
            referee.see(reading)
            _ = referee.view
            yield cpu_ms() - began
        referee.tick(frame / FPS)
