"""The limit on flashing. No pattern breaks it, but cues that came and went quickly could."""

from collections.abc import Mapping

from companion.lights.cues import DARK, Colour

HOLD_SECONDS = 0.175  # a flash is two changes, so this allows fewer than three a second


class FlashLimiter:
    """Lets each place change colour only after it has held the last one for long enough."""

    def __init__(self) -> None:
        self._shown: dict[str, tuple[Colour, float]] = {}

    def limit(self, wanted: Mapping[str, Colour], t: float) -> dict[str, Colour]:
        for place in wanted.keys() | self._shown.keys():
            colour, since = self._shown.get(place, (DARK, None))
            if wanted.get(place, DARK) != colour and (since is None or t - since >= HOLD_SECONDS):
                self._shown[place] = wanted.get(place, DARK), t
        return {place: colour for place, (colour, _) in self._shown.items() if colour != DARK}
