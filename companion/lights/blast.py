"""The three stages of a blast: a fuse while the block waits, a shock wave, and embers on its victims."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.game.blasts import Blast, latest_blasts
from companion.game.view import View
from companion.lights.cues import BEAT_SECONDS, DARK, LIGHTS, Colour, Light
from companion.rules.board import PLACE, square_at

LINK_SECONDS = 4 * BEAT_SECONDS  # from one link of a chain to the next, so that each is seen and heard apart
_FIRE = ((255, 245, 200), (255, 220, 70), LIGHTS["fix"].colour, (170, 100, 0))  # beat by beat, as the wave passes
_ROUND = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))  # clockwise from north
_SPARK, _EMBER = "94000000", "9586974857"


class Wave(NamedTuple):
    blast: Blast
    began: float  # seconds

    @property
    def ends(self) -> float:
        return self.began + (max(map(self._beats_to, self.blast.area)) + len(_FIRE)) * BEAT_SECONDS

    def at(self, t: float) -> dict[str, Colour]:
        """The squares that it has yet to pass. They are dark until it comes."""
        beats = {square: int((t - self.began) // BEAT_SECONDS) - self._beats_to(square) for square in self.blast.area}
        return {square: _FIRE[beat] if beat >= 0 else DARK for square, beat in beats.items() if beat < len(_FIRE)}

    def _beats_to(self, square: str) -> int:
        return sum(abs(one - other) for one, other in zip(PLACE[square], PLACE[self.blast.square], strict=True))


class Waves:
    """Starts a wave for each block that goes live, one after another."""

    def __init__(self) -> None:
        self._blocks: frozenset[str] = frozenset()  # in the last view
        self._waves: tuple[Wave, ...] = ()

    def follow(self, view: View, t: float) -> None:
        gone, self._blocks = self._blocks - view.position.blocks, view.position.blocks
        self._waves = tuple(wave for wave in self.under_way(t) if wave.blast.square not in self._blocks)
        for blast in latest_blasts(view) if gone and not view.only_logs else ():
            if blast.square in gone:
                self._waves += (Wave(blast, max([t, *(wave.began + LINK_SECONDS for wave in self._waves)])),)

    def under_way(self, t: float) -> tuple[Wave, ...]:
        return tuple(wave for wave in self._waves if t < wave.ends)


def fuse(block: str) -> Iterator[tuple[str, Light]]:
    """A spark that runs round a block, over the squares that are at stake."""
    column, row = PLACE[block]
    for beat, (east, north) in enumerate(_ROUND):
        if square := square_at(column + east, row + north):
            yield square, Light(LIGHTS["fix"].colour, _SPARK).late(beat)


def ember(square: str) -> Light:
    """The yellow that means "take this off", smouldering out of step with its neighbours."""
    column, row = PLACE[square]
    return Light(LIGHTS["fix"].colour, _EMBER).late((column + 3 * row) % len(_EMBER))
