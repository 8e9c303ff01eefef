import shutil
import threading
import wave

import numpy as np
import pytest

from companion.devices.game_devices import GameDevices
from companion.devices.sound import TONES, Speech, Tones
from companion.errors import BadInput
from companion.game.caller import Line
from companion.message import Message
from companion.settings.model import Settings, SoundSettings
from tests.devices.support import eventually, program, stand_in

HEADPHONES = "card 0: Headphones [bcm2835 Headphones], device 0: bcm2835 Headphones [bcm2835 Headphones]\n"
USB_SPEAKER = "card 3: Device [USB2.0 Device], device 0: USB Audio [USB Audio]\n  Subdevices: 1/1\n"
# As on a Pi: the default card plays without complaint, but is heard only if the speaker is not on USB.
APLAY = """
import os
here = os.path.dirname(sys.argv[0])
cards, flags = open(here + "/cards").read(), sys.argv[1:-1]
if sys.argv[1:] == ["-l"]:
    sys.exit(print(cards if os.environ["LC_ALL"] == "C" else cards.replace("card", "Karte")))
speaker = ["-D", "plughw:CARD=Device,DEV=0"] if "USB" in cards else []
if flags == speaker:
    os.rename(sys.argv[-1], f"{here}/{len(os.listdir(here)):03}.wav")
sys.exit(flags not in (speaker, []))
"""


@pytest.fixture
def played(tmp_path, monkeypatch):
    """Puts a player on PATH that keeps what it is given, and returns a function that lists the sounds."""
    espeak = shutil.which("espeak-ng")
    if espeak:
        (tmp_path / "espeak-ng").symlink_to(espeak)
    stand_in(tmp_path, "aplay", APLAY)
    (tmp_path / "cards").write_text(HEADPHONES + USB_SPEAKER)
    monkeypatch.setenv("PATH", str(tmp_path))
    return lambda: [samples(file) for file in sorted(tmp_path.glob("*.wav"))[1:]]  # the first is the silent trial


def samples(file):
    with wave.open(str(file)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)


def test_each_tone_is_short_and_its_own(played):
    with Tones(0.5) as tones:
        for count, name in enumerate(TONES, 1):
            tones.play(name)
            eventually(lambda count=count: len(played()) == count)
    assert len({sound.tobytes() for sound in played()}) == len(TONES)
    assert all(len(sound) < 22050 and 14_000 < sound.max() <= 15_000 for sound in played())


@pytest.mark.parametrize(("language", "call"), [("en", "--help is only text"), ("cy", "Mae'r jîp yn wynebu'r de.")])
def test_real_espeak_speaks_a_call(played, language, call):
    program("espeak-ng")
    with Speech(0.6, language) as speech:
        speech.play(call)
        (sound,) = eventually(played)
    assert len(sound) > 15_000 and sound.max() > 3000


def test_the_speaker_is_found_as_it_comes_and_goes_though_no_desktop_is_running(tmp_path, played):
    stand_in(tmp_path, "paplay", "sys.exit('Connection refused')")
    with Tones(1) as tones:
        tones.require()
        for count, cards in enumerate([HEADPHONES, HEADPHONES + USB_SPEAKER], 1):
            (tmp_path / "cards").write_text(cards)
            tones.play("move")
            eventually(lambda count=count: len(played()) == count)


def test_a_sound_that_is_no_longer_wanted_is_broken_off_or_passed_over(tmp_path, played):
    with Tones(1) as tones:
        tones.require()
        stand_in(
            tmp_path, "aplay", f"import time; '-l' in sys.argv or (open('{tmp_path}/began', 'w'), time.sleep(600))"
        )
        moved_on = threading.Event()
        tones.play("result", lambda: not moved_on.is_set())
        tones.play("foul", lambda: not moved_on.is_set())
        tones.play("move")
        eventually((tmp_path / "began").exists)
        stand_in(tmp_path, "aplay", APLAY)
        moved_on.set()
        (sound,) = eventually(played)
    assert len(sound) == int(22050 * TONES["move"][0][1]) and tones.state.working


def test_the_speaker_says_each_line_of_its_level_once_by_name(tmp_path, played):
    (tmp_path / "espeak-ng").unlink(missing_ok=True)
    keep = f"print(open(sys.argv[-3]).read(), file=open('{tmp_path}/said', 'a')); open(sys.argv[-1], 'w')"
    stand_in(tmp_path, "espeak-ng", keep)
    turn = Line(1, "everything", Message("prompt.roll", {"side": "south"}))
    hit = Line(2, "matters", Message("call.can-hit", {"side": "south", "squares": "a5"}))
    with GameDevices(Settings(sound=SoundSettings(speech=True, calls="matters"))) as devices:
        devices.seat({"south": "Ann"})
        devices.announce([], [turn, hit])
        devices.announce([], [turn, hit, Line(3, "fouls", Message("table.fixed"))])
        eventually(lambda: len(list(tmp_path.glob("*.wav"))) == 3)
    assert (tmp_path / "said").read_text().splitlines()[1:] == ["Ann can hit A5.", "That is put right. Play on."]


def test_a_player_that_hangs_is_stopped_on_closing(tmp_path, played):
    stand_in(tmp_path, "aplay", f"import time; '-l' in sys.argv or (open('{tmp_path}/began', 'w'), time.sleep(600))")
    with Tones(1) as tones:
        eventually((tmp_path / "began").exists)
    eventually(lambda: not tones._thread.is_alive())


@pytest.mark.parametrize(("missing", "cure"), [("aplay", "alsa-utils"), ("espeak-ng", "apt install espeak-ng")])
def test_a_missing_program_names_its_package(tmp_path, played, missing, cure):
    (tmp_path / missing).unlink(missing_ok=True)
    with Tones(1) if missing == "aplay" else Speech(1, "en") as speech, pytest.raises(BadInput, match=cure):
        speech.require()


def test_no_loudspeaker_is_reported(tmp_path, played):
    stand_in(tmp_path, "aplay", "sys.exit(1)")
    with Tones(1) as tones, pytest.raises(BadInput, match="No sound can be played"):
        tones.require()
