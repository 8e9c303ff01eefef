"""Gives two builds of Island the same work in the current folder, and fails unless they agree. Used by check-arm.

    compare_processors.py SHARED NATIVE_COMMAND... -- ARM_COMMAND...

The native build teaches the profiles, since one would take a minute under emulation.
"""

import difflib
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

Command = list[str]

DICE = {"home_001.jpg": 2, "numeral_001.jpg": 5, "home_047.jpg": None}  # pips, a numeral and no die
FILM_SECONDS = 19  # the set-up and three turns
ENGINE_TURNS = 6  # three a side; with the rolls below, every face but 0
ROLLS = (3, 5, 2, 4, 1)
PATIENCE_SECONDS = 1200  # for one command under emulation, beside CI's other jobs


class Inputs(NamedTuple):
    box: Path  # photos and their truth
    dice: Path
    film: Path  # a folder made by conditions.py


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    if done.returncode:
        sys.exit(f"{' '.join(words)} ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def points(corners: list[list[float]]) -> str:
    return " ".join(f"{round(x)},{round(y)}" for x, y in corners)


def prepare(island: Command, shared: Path) -> Inputs:
    """Cut the film, and teach `box.profile` and `film.profile`."""
    box, film = shared / "boxes/60", Path("film")
    run(
        sys.executable,
        shared / "conditions.py",
        shared / "films/evening",
        film,
        "vga",
        "slow",
        "--seconds",
        FILM_SECONDS,
    )
    truth, table = (json.loads(file.read_text()) for file in (box / "truth.json", film / "table.json"))
    sides = "--empty", box / "empty.jpg", "--box", box / "front.jpg", "--box", box / "back.jpg"
    run(*island, "calibrate", "--out", "box.profile", "--corners", points(truth["corners"]), *sides)
    teaching = "--empty", film / "empty.jpg", "--teach", film / "teach.jpg", film / "teach.txt"
    places = "--corners", points(table["corners"]), "--tray", points(table["tray"])
    run(*island, "calibrate", "--out", "film.profile", *places, *teaching)
    return Inputs(box, shared / "real/dice", film)


def photos(island: Command, inputs: Inputs) -> list[str]:
    truth = json.loads((inputs.box / "truth.json").read_text())["photos"]
    lines = run(*island, "read", "--profile", "box.profile", *(inputs.box / name for name in truth)).splitlines()
    assert [json.loads(line)["tiles"] for line in lines] == list(truth.values()), lines
    return lines


def dice(island: Command, inputs: Inputs) -> list[str]:
    lines = run(*island, "read-die", *(inputs.dice / name for name in DICE)).splitlines()
    assert [json.loads(line)["face"] for line in lines] == list(DICE.values()), lines
    return lines


def film(island: Command, inputs: Inputs) -> list[str]:
    """The logged game, and every event with its time."""
    folder = Path(tempfile.mkdtemp(dir="."))
    profile, game, events = folder / "profile", folder / "game.txt", folder / "events.jsonl"
    profile.write_bytes(Path("film.profile").read_bytes())  # play may teach it more
    outputs = "--export", game, "--events", events, "--data-dir", folder
    run(*island, "play", "--headless", "--profile", profile, "--camera", inputs.film / "film.mp4", *outputs)
    logged, played = (battle(file) for file in (game, inputs.film / "game.txt"))
    assert played and logged[: len(played)] == played, logged
    return game.read_text().splitlines() + events.read_text().splitlines()


def battle(game: Path) -> list[str]:
    return [line for line in game.read_text().splitlines() if line.startswith(("roll", "move"))]


def engine(island: Command, inputs: Inputs) -> list[str]:
    """The master's answers, each with its chance of winning, as it plays both sides on from the film's set-up."""
    game, rolls, lines = (inputs.film / "game.txt").read_text().partition("roll")[0], cycle(ROLLS), []
    command = [*island, "engine", "--level", "master"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        while game.count("roll") <= ENGINE_TURNS:
            print(json.dumps({"game": game}), file=process.stdin, flush=True)
            lines.append(process.stdout.readline().strip())
            action = json.loads(lines[-1])["action"]
            assert action, lines
            chance = f" {next(rolls)}" if action == "roll" else " safe" if action.startswith("reveal") else ""
            game += f"{action}{chance}\n"
    assert process.returncode == 0 and game.count("move") == ENGINE_TURNS, game
    return lines


def main(shared: Path, native: Command, arm: Command) -> None:
    Path("settings.toml").touch()
    os.environ |= {"ISLAND_SETTINGS": "settings.toml", "ISLAND_DATA_DIR": "data"}  # and never the user's own
    inputs, differing = prepare(native, shared), []
    for work in (photos, dice, film, engine):
        here, began = work(native, inputs), time.monotonic()
        there = work(arm, inputs)
        verdict = "the same" if here == there else "DIFFERENT"
        print(f"{work.__name__}: {len(there)} lines, {verdict} on ARM, in {time.monotonic() - began:.0f} s", flush=True)
        if here != there:
            print(*difflib.unified_diff(here, there, "native", "ARM", n=0, lineterm=""), sep="\n")
            differing.append(work.__name__)
    if differing:
        sys.exit(f"The processors disagree on: {', '.join(differing)}.")


if __name__ == "__main__":
    split = sys.argv.index("--")
    main(Path(sys.argv[1]), sys.argv[2:split], sys.argv[split + 1 :])
