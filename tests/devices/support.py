"""What the tests of real threads and real programs share."""

import os
import shutil
import sys
import time
from pathlib import Path

import pytest


def eventually(condition, seconds=20, *, pause=0.01, explain=lambda: "it never happened"):
    """The condition's first true value, for a state that can only be polled. The limit keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(pause)
    return value


def program(name):
    """The path of a system program, without which the test is skipped."""
    path = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
    if path is None:
        stop = pytest.fail if os.environ.get("ISLAND_REQUIRE_TOOLS") == "1" else pytest.skip
        stop(f"{name} is not installed: see .ci/install-device-tools")
    return path


def stand_in(folder, name, python):
    """Writes a program of this name, for a folder that the test puts on PATH."""
    path = folder / name
    path.write_text(f"#!{sys.executable} -S\nimport sys\n{python}\n")
    path.chmod(0o755)
    return path
