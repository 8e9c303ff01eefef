"""Times the log's commands at 1,000 and 10,000 matches: `python -m tests.matches.large_log`."""

import sqlite3
import subprocess
import sys
import tempfile
import uuid
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from companion.matches import MatchLog
from tests.matches.games import NOON, random_game, record

PLAYERS = 20
_SAMPLES = 4
_COMMANDS = (
    ("matches", "--limit", "30"),
    ("matches",),
    ("matches", "--player", "Player 7"),
    ("matches", "show", "500"),
    ("stats",),
    ("export", "--format", "csv"),
    ("matches", "rename", "500", "Final"),
)


def fill(folder: Path, count: int, *, entries: bool = True) -> None:
    """A few standard games are played into the log, an entry an action, then copied among many players."""
    for seed in range(_SAMPLES):
        record(folder, random_game(seed, "standard")).close()
    samples = list(MatchLog(folder).each_match())
    with closing(sqlite3.connect(folder / "matches.sqlite")) as database, database:
        for number in range(_SAMPLES + 1, count + 1):
            sample = samples[number % _SAMPLES]
            south, north = (f"Player {n % PLAYERS}" for n in (number, number + 1 + number // 7 % (PLAYERS - 1)))
            fingerprint = (
                replace(sample.heading, south=south, north=north).fingerprint(sample.game.actions) if entries else ""
            )
            database.execute(
                "INSERT INTO matches SELECT ?, ?, ?, title, ?, ?, variant, war, state, result, south_points,"
                " north_points, actions, amended, ?, tally FROM matches WHERE id = ?",
                (number, uuid.uuid4().hex, NOON + 3600 * number, south, north, fingerprint, sample.summary.id),
            )
            if entries:
                copy = "INSERT INTO entries SELECT ?, number, at, kind, data FROM entries WHERE match = ?"
                database.execute(copy, (number, sample.summary.id))


def cpu_seconds(command: list[str]) -> float:
    import resource

    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    island = str(Path(sys.executable).with_name("island"))
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), count)
            print(f"{count:,} matches, {(Path(folder) / 'matches.sqlite').stat().st_size / 1e6:.0f} MB")
            for command in _COMMANDS:
                best = min(cpu_seconds([island, *command, "--data-dir", folder]) for _ in range(3))
                print(f"  {best:.2f} s of CPU  island {' '.join(command)}", flush=True)


if __name__ == "__main__":
    main()
