"""Kills each job that rewrites a log, at random moments: `python -m tests.matches.kills FOLDER KILLS`.

After each kill no match may be missing, and doing the job again must give what it gives when left alone.
"""

import os
import random
import shutil
import signal
import sys
import time
import traceback
from contextlib import closing, suppress
from pathlib import Path

from companion.matches import LogDamaged, MatchLog, MatchWriter, back_up, repair_if_damaged, restore
from tests.matches.games import LOG_1, contents, play_on, random_game, record

GAME = random_game(1)


def jobs(folder: Path) -> dict:
    """Each job, after making the folder that it starts from."""
    for name in ("restore", "migration", "repair"):
        (folder / name).mkdir()
    shutil.copy(LOG_1, folder / "migration/matches.sqlite")
    restore(folder / "merge", shutil.copy(LOG_1, folder / "old.sqlite"), 0)
    record(folder / "merge", GAME, 20, south="Ann").close()
    other = shutil.copytree(folder / "merge", folder / "other")
    with closing(MatchWriter.reopen(other, 7)) as writer:
        play_on(writer, GAME)
    record(other, GAME, 10).close()
    MatchLog(other).rename_player("Bo", "Bowen")
    back_up(other, backup := folder / "backup.zip")
    shutil.copytree(other / "copies", folder / "repair/copies")
    (folder / "repair/matches.sqlite").write_bytes(bytes(200) + (other / "matches.sqlite").read_bytes()[200:])
    return {
        "restore": lambda data: restore(data, backup, 0),
        "merge": lambda data: restore(data, backup, 0),
        "repair": repair_if_damaged,
        "migration": lambda data: MatchLog(data).rename(1, title="Final"),
    }


def run(job, data: Path, seconds: float | None = None) -> bool:
    """In a process of its own. Returns whether it was killed before it had finished."""
    if not (process := os.fork()):
        try:
            job(data)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(process, signal.SIGKILL)
    status = os.waitpid(process, 0)[1]
    assert status in (0, signal.SIGKILL), "the job failed by itself"
    return status == signal.SIGKILL


def records(folder: Path, scratch: Path) -> dict:
    """From a copy, since reading may migrate. Only a log that was damaged to begin with may be unreadable."""
    shutil.rmtree(scratch, ignore_errors=True)
    with suppress(*([LogDamaged] if "repair" in folder.name else [])):
        return {match.uid: match.actions for match in MatchLog(shutil.copytree(folder, scratch)).matches()}
    return {}


def main(folder: Path, kills: int) -> None:
    chance = random.Random(kills)
    for name, job in jobs(folder).items():
        before, began = records(folder / name, folder / "scratch"), time.monotonic()
        run(job, alone := shutil.copytree(folder / name, folder / f"{name}-alone"))
        seconds, killed, tries = time.monotonic() - began, 0, 0
        while killed < kills:
            data = shutil.copytree(folder / name, folder / f"{name}-{(tries := tries + 1)}")
            killed += run(job, data, chance.uniform(0, seconds))
            after = records(data, folder / "scratch")
            assert all(after[uid] >= actions for uid, actions in before.items())
            run(job, data)
            assert contents(data) == contents(alone), data
            assert sorted(path.name for path in data.glob("*.sqlite")) == sorted(
                it.name for it in alone.glob("*.sqlite")
            )
            assert not list(data.glob(".writing-*")), data
            assert repair_if_damaged(data) is None
        print(f"{name}: {killed} kills, nothing lost")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
