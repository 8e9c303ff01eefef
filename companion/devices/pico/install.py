"""Copying the firmware to a Pico, with mpremote."""

import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import firmware
from companion.devices.pico.port import Port, candidates
from companion.errors import BadInput
from companion.files import is_clutter
from firmware import protocol

_COPY_SECONDS = 60  # a few small files; any longer and the Pico has hung
_MAKE_FOLDER = "import os\nif 'firmware' not in os.listdir(): os.mkdir('firmware')"


def install_firmware(named_port: str) -> str:
    """Install or update the firmware and restart the Pico. Returns its port."""
    device, *others = candidates(named_port)
    if others:
        raise BadInput(f"Several boards are plugged in ({', '.join([device, *others])}). Choose one with --port.")
    with closing(Port(device)) as port:
        # Running firmware ignores mpremote's Ctrl-C, so ask it to stop. A new Pico answers neither message.
        with suppress(BadInput, OSError):
            port.greet()
        with suppress(OSError):
            port.send(protocol.QUIT)
    steps = [["exec", _MAKE_FOLDER]]
    sources = (file for file in Path(firmware.__file__).parent.glob("*.py") if not is_clutter(file.name))
    # main.py goes last, so that a first installation that is cut short starts nothing.
    for file in sorted(sources, key=lambda file: file.name == "main.py"):
        steps.append(["cp", str(file), ":main.py" if file.name == "main.py" else f":firmware/{file.name}"])
    words = [word for step in steps for word in (*step, "+")]
    command = [sys.executable, "-m", "mpremote", "connect", f"port:{device}", "resume", *words, "reset"]
    try:
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_COPY_SECONDS, check=True)
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip().splitlines() or ["no answer"]
        raise BadInput(
            f"mpremote could not copy the firmware to {device} ({said[-1]}). "
            "Check that the board runs MicroPython, plug it in again, and retry."
        ) from None
    return device
