"""Tones and speech. Each is made into a WAV file and handed to the system's own player."""

import shutil
import subprocess
import tempfile
import threading
import time
import wave
from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np

from companion.devices.loudspeaker import no_sound, players
from companion.devices.worker import Worker
from companion.errors import BadInput
from companion.lights import LINK_SECONDS
from companion.photos import Array

STALE_SECONDS = 15.0  # a sound that has waited so long, behind the longest calls, is about something else
_LONGEST_SECONDS = 30.0  # longer than any call; a player still running has hung
_RATE = 22050  # samples a second; ample for plain tones

# Notes, as hertz and seconds. They differ in rhythm too, for a small speaker in a loud room. With its hertz
# negative, a note is a noise that dies away, and has little above that pitch.
TONES = {
    "move": [(660, 0.09)],
    "hit": [(880, 0.07), (1320, 0.14)],
    "fuse": [(-6000, 0.7)],
    "blast": [(-250, LINK_SECONDS)],
    "foul": [(311, 0.25), (0, 0.06), (311, 0.25)],
    "question": [(523, 0.16), (698, 0.22)],
    "result": [(523, 0.14), (659, 0.14), (784, 0.14), (1047, 0.4)],
}

_loudspeaker = threading.Lock()  # a bare sound card plays one thing at a time


class _Sound(Worker):
    retry_seconds = 5.0

    def __init__(self, name: str, volume: float) -> None:
        super().__init__(name)
        self._volume = volume
        self._waiting: deque[tuple[str, float, Callable[[], bool]]] = deque(maxlen=12)  # a chain, with its score

    def play(self, what: str, wanted: Callable[[], bool] = lambda: True) -> None:
        """Play it in its turn. It is passed over, or broken off, once it is no longer `wanted`."""
        self._waiting.append((what, time.monotonic(), wanted))
        self._woken.set()

    @abstractmethod
    def _record(self, what: str, file: Path) -> None:
        """Write the sound; for "", a moment of silence."""

    def _serve(self) -> None:
        with tempfile.TemporaryDirectory(prefix="island-sound-") as folder:
            file = Path(folder) / "sound.wav"
            self._sound("", file)
            self._works()
            while not self._closing.is_set():
                if not self._waiting:
                    self._rest(1)
                    continue
                what, asked, wanted = self._waiting.popleft()
                if time.monotonic() - asked < STALE_SECONDS and wanted():
                    self._sound(what, file, wanted)

    def _sound(self, what: str, file: Path, wanted: Callable[[], bool] = lambda: True) -> None:
        self._record(what, file)
        with _loudspeaker:
            if not any(self._ran([*player, str(file)], wanted) for player in players()):
                raise no_sound()

    def _ran(self, command: list[str], wanted: Callable[[], bool] = lambda: True) -> bool:
        """Whether the program succeeded. It is stopped if it hangs, or is no longer wanted, or we are closing."""
        deadline = time.monotonic() + _LONGEST_SECONDS
        nothing = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing) as process:
            while process.poll() is None:
                if (stopped := self._closing.wait(0.02) or not wanted()) or time.monotonic() > deadline:
                    process.kill()
                    return stopped
        return process.returncode == 0


class Tones(_Sound):
    """Plays the names in TONES. Several, with spaces between, make one sound that no speech can come into."""

    def __init__(self, volume: float) -> None:
        super().__init__("tones", volume)

    def _record(self, what: str, file: Path) -> None:
        notes = np.concatenate([_note(*note) for name in what.split() for note in TONES[name]] or [_note(0, 0.02)])
        samples = (30_000 * self._volume * notes).astype("<i2")
        with wave.open(str(file), "wb") as sound:
            sound.setparams((1, 2, _RATE, len(samples), "NONE", ""))
            sound.writeframes(samples.tobytes())


def _note(hertz: float, seconds: float) -> Array:
    n = np.arange(length := int(seconds * _RATE))
    fade = np.minimum(n / 100, (length - n) / 400).clip(max=1)  # against clicks
    if hertz >= 0:
        return np.asarray(fade * np.sin(2 * np.pi * hertz * n / _RATE))
    noise = np.convolve(np.random.default_rng(0).normal(size=length), np.ones(int(_RATE / -hertz / 2)), "same")
    return np.asarray(fade * (noise / noise.std()).clip(-1, 1) * (1 - n / length) ** 2)


class Speech(_Sound):
    """Plays sentences."""

    def __init__(self, volume: float, language: str) -> None:
        super().__init__("speech", volume)
        self._language = language

    def _record(self, what: str, file: Path) -> None:
        if not shutil.which("espeak-ng"):
            raise BadInput("Speech needs espeak-ng. Run `sudo apt install espeak-ng`.")
        # From a file, so that no text can be taken for an option.
        text = file.with_suffix(".txt")
        text.write_text(what or ".", encoding="utf-8")
        voice = ["-v", self._language, "-b", "1", "-s", "155", "-a", str(round(150 * self._volume))]
        if not self._ran(["espeak-ng", *voice, "-f", str(text), "-w", str(file)]):
            raise BadInput(f"espeak-ng cannot speak `{self._language}`. Run `sudo apt reinstall espeak-ng-data`.")
