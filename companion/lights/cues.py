"""The five lights, and which of them shows each of the game's cues.

No two share a colour or a motion. The colours stay apart for the three kinds of colour blindness, as a test checks.
"""

from typing import NamedTuple

Colour = tuple[int, int, int]  # red, green and blue as the eye should see them, 0 to 255

DARK = (0, 0, 0)  # RGB, as is every colour here
BEAT_SECONDS = 0.2  # a flash takes two beats, so no pattern can flash more than 2.5 times a second
_FAINT = 0.45  # of full strength: plainly dimmer, yet still lit at a low brightness setting


class Light(NamedTuple):
    colour: Colour
    pattern: str  # the level on each beat, from 0 to 9

    def at(self, t: float) -> Colour:
        return _dimmed(self.colour, int(self.pattern[int(t / BEAT_SECONDS) % len(self.pattern)]) / 9)

    @property
    def is_faint(self) -> bool:
        return max(self.colour) <= _FAINT * 255

    def late(self, beats: int) -> "Light":
        return self._replace(pattern=self.pattern[-beats:] + self.pattern[:-beats])

    def faint(self) -> "Light":
        return self._replace(colour=_dimmed(self.colour, _FAINT))


def _dimmed(colour: Colour, share: float) -> Colour:
    red, green, blue = (int(value * share) for value in colour)
    return red, green, blue


LIGHTS = {
    "turn": Light((40, 80, 255), "556789998765"),  # blue, breathing: whose turn it is, and the roll
    "go": Light((0, 200, 130), "9"),  # green, steady: a tile goes here
    "target": Light((255, 0, 60), "999222"),  # red, blinking slowly: a shot lands here
    "fix": Light((255, 190, 0), "93"),  # yellow, flickering: take this off, or put it right
    "ask": Light((255, 255, 255), "909000"),  # white, flashing twice: the referee needs to be shown or told
}


class Cue(NamedTuple):
    light: str
    faint: bool = False  # for the cues that cover an area, or ask for nothing yet

    @property
    def shown(self) -> Light:
        return LIGHTS[self.light].faint() if self.faint else LIGHTS[self.light]


# Where a place has several cues, the first of these shows.
CUES = {
    "question": Cue("ask"),
    "wrong": Cue("fix"),
    "belongs": Cue("go"),
    "reveal": Cue("ask"),
    "lift": Cue("fix"),
    "differ": Cue("fix"),
    "hit": Cue("target"),
    "move": Cue("go"),
    "unsure": Cue("ask", faint=True),
    "blast": Cue("fix", faint=True),
    "place": Cue("go", faint=True),
    "danger": Cue("target", faint=True),
}
