"""From what the lights should say to the colour of each place at a given time."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from companion.lights.blast import Wave, ember, fuse
from companion.lights.cues import CUES, DARK, LIGHTS, Colour, Light
from companion.lights.glyphs import BARS, CROSS, FACES, corners_of, placed
from companion.lights.places import CELLS, RAILS
from companion.rules.board import FILES, PLACE, SIZE

_DIE_RANKS = {"south": 4, "north": SIZE - 3}  # in the player's half, and clear of the crowded home ranks
_CHEER = Light(LIGHTS["turn"].colour, "975300000000")


@dataclass(frozen=True)
class Display:
    """What the lights should say, apart from any LEDs or time."""

    cues: Mapping[str, Collection[str]] = field(default_factory=dict)  # places, by the name of a cue
    turn: str | None = None
    result: str | None = None
    paused: bool = False
    blind: bool = False  # the table cannot be seen
    roll: int | None = None  # while it waits to be used
    tiles: Collection[str] = ()  # the squares on which a tile would hide the roll
    waves: tuple[Wave, ...] = ()  # of the blasts that are under way

    @cached_property
    def lights(self) -> dict[str, Light]:
        """Each place that lights at some time."""
        # Cues are stale while the table cannot be seen, but the buttons still need their question.
        cues = {"question": self.cues.get("question", ())} if self.blind else self.cues
        lights: dict[str, Light] = {}
        for name, cue in reversed(CUES.items()):
            places = CELLS.keys() & cues.get(name, ())
            lights |= {place: ember(place) if name == "lift" and cues.get("blast") else cue.shown for place in places}
            if name == "unsure":  # the last of the faint cues, which a fuse shows over
                lights.update(spark for block in cues.get("reveal", ()) for spark in fuse(block))
        if self.blind or self.paused:
            glyph, light = (CROSS, LIGHTS["fix"]) if self.blind else (BARS, LIGHTS["turn"])
            lights = dict.fromkeys(placed(glyph, lights), light) | lights
        elif self.turn and self.roll is not None:
            # The roll covers a faint cue only where it must, as when those fill the island.
            bright = (places for name, places in cues.items() if not CUES[name].faint)
            taken = set(self.tiles).union(*bright)
            pips = placed(FACES[self.roll], taken.union(lights), _DIE_RANKS[self.turn])
            if not taken.isdisjoint(pips):
                pips = placed(FACES[self.roll], taken, _DIE_RANKS[self.turn])
            lights |= {square: LIGHTS["turn"] for square in pips if square not in taken}
        if self.result:
            return dict(_celebration(self.result)) | lights
        if self.turn:
            corners = corners_of(self.turn, {*lights, *self.tiles})
            return dict.fromkeys((*RAILS[self.turn], *corners), LIGHTS["turn"]) | lights
        return lights


def colours(display: Display, t: float) -> dict[str, Colour]:
    """The places that are alight at `t` seconds."""
    now = {light: light.at(t) for light in set(display.lights.values())}
    shown = {place: now[light] for place, light in display.lights.items()}
    fire = [spot for wave in display.waves for spot in wave.at(t).items()]
    shown.update(sorted(fire, key=lambda spot: spot[1]))  # where waves meet, the brighter shows
    return {place: colour for place, colour in shown.items() if colour != DARK}


def lit(display: Display) -> frozenset[str]:
    """The squares that glow at some time, which the camera must allow for."""
    return frozenset(display.lights.keys() & PLACE.keys()).union(*(wave.blast.area for wave in display.waves))


def _celebration(result: str) -> Iterator[tuple[str, Light]]:
    """The lights for a result: waves up both sides from the winner's edge, or in a draw from both edges."""
    for side, rail in RAILS.items():
        if result in (side, "draw"):
            yield from ((place, _CHEER) for place in rail)
            for step in range(SIZE if result == side else SIZE // 2):
                rank = step + 1 if side == "south" else SIZE - step
                yield from ((f"{file}{rank}", _CHEER.late(step + 1)) for file in (FILES[0], FILES[-1]))
