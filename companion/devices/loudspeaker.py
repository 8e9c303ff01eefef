"""Finds a program and a sound card that can play a WAV file."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator

from companion.devices.permission import join_group
from companion.errors import BadInput

_ALSA_DEVICE = "/dev/snd/timer"  # there whichever the cards, and in the same group as they are
_LISTING_SECONDS = 5.0  # aplay lists its cards at once, unless a driver has hung


def players() -> Iterator[list[str]]:
    """Commands that may play a WAV file, the likeliest first. Ask for each sound, as a speaker may be plugged in."""
    # A desktop knows where its user wants sound.
    yield from ([program] for program in ("paplay", "afplay") if shutil.which(program))
    if shutil.which("aplay"):
        # ALSA's default on a Pi is HDMI or the headphone jack. Unlike hw, plughw converts to what a speaker takes.
        yield from (["aplay", "-D", f"plughw:CARD={card},DEV={device}"] for card, device in _usb_speakers())
        yield ["aplay"]


def no_sound() -> BadInput:
    """The error to raise when no player has worked, with its likeliest cure."""
    if sys.platform == "win32":
        return BadInput("Island plays no sound on Windows. Switch it off in the settings; the table page can speak.")
    if not any(players()):
        return BadInput("There is no program to play sound with. Run `sudo apt install alsa-utils`.")
    refused = os.access(_ALSA_DEVICE, os.F_OK) and not os.access(_ALSA_DEVICE, os.R_OK)
    return BadInput(f"No sound can be played. {join_group('audio') if refused else 'Plug in a speaker.'}")


def _usb_speakers() -> list[tuple[str, str]]:
    try:
        listing = subprocess.run(
            ["aplay", "-l"], env=os.environ | {"LC_ALL": "C"}, capture_output=True, timeout=_LISTING_SECONDS
        ).stdout
    except subprocess.TimeoutExpired:
        return []
    return re.findall(r"(?m)^card \d+: (\S+) .*, device (\d+): USB Audio", listing.decode(errors="replace"))
