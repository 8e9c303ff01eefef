"""What comes out of the emulated Pi's sound card, which snd-aloop hands back as a recording."""

import numpy as np

from tests.emulated_pi.machine import Machine

_RATE = 48_000  # samples a second, as ALSA's mixer plays them; the loop's two ends must agree
_STEP_SECONDS = 0.02  # loudness over this long follows the syllables


class Listener:
    def __init__(self, pi: Machine) -> None:
        self._pi = pi
        pi.run(f"sudo systemd-run --unit listener arecord -D hw:Loopback,1 -t raw -f S16_LE -c 2 -r {_RATE} /run/heard")

    def likeness(self, sentence: str) -> float:
        """How well the likest stretch so far follows the loudness of espeak-ng saying this: 1 at best, 0 by chance."""
        speech = self._pi.fetch(f"espeak-ng -v en -s 155 --stdout {sentence!r}")
        wanted = _loudness(speech[44:], int.from_bytes(speech[24:28], "little"))  # by the layout of a WAV's header
        heard = _loudness(self._pi.fetch("cat /run/heard"), 2 * _RATE)
        starts = range(len(heard) - len(wanted))
        stretches = (heard[start : start + len(wanted)] for start in starts)
        return max((np.corrcoef(it, wanted)[0, 1] for it in stretches if it.std()), default=0)

    def close(self) -> None:
        self._pi.run("sudo systemctl stop listener")


def _loudness(sound: bytes, samples_a_second: int) -> np.ndarray:
    step = round(samples_a_second * _STEP_SECONDS)
    steps = len(sound) // 2 // step
    return np.frombuffer(sound, "<i2", steps * step).reshape(steps, step).std(axis=1)
