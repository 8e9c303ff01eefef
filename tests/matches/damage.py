"""Damages a log at random, repairs it and counts the losses: `python -m tests.matches.damage TRIALS SEED`.

The folder is as a power cut leaves it: finished matches in a war, a renamed player, and one match being played. Each
trial does one kind of damage, to the log's file alone or to every file of the log.
"""

import logging
import random
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from companion.errors import BadInput
from companion.matches import MatchLog, repair_if_damaged, safeguard
from tests.matches.games import NOON, play_on, random_game, record

MATCHES = 40
NAMES = ["Ann", "Bo", "Cai", "Dai"]


def overwrite(data, chance, size, fill):
    """A sector or a page is lost whole, so it starts at a multiple of its size."""
    start = chance.randrange(max(len(data) // size, 1)) * size
    data[start : start + size] = fill(size)[: len(data) - start]


def flip(data, chance):
    for _ in range(5):
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)


def cut(data, chance):
    del data[chance.randrange(len(data)) :]


DAMAGE = {
    "five bits flipped": flip,
    "a sector of noise": lambda data, chance: overwrite(data, chance, 512, chance.randbytes),
    "a page of zeros": lambda data, chance: overwrite(data, chance, 4096, bytes),
    "64 kB of zeros": lambda data, chance: overwrite(data, chance, 65536, bytes),
    "cut short": cut,
}


def evening(folder):
    """Make the folder, and return it as it lies while the last match is on."""
    chance, log = random.Random(0), MatchLog(data := folder / "played")
    war = log.start_war(("Ann", "Bo"), "battles", MATCHES).id
    for number in range(MATCHES):
        south, north = chance.sample(NAMES, 2)
        more = {"south": south, "north": north, "war": war if {south, north} == {"Ann", "Bo"} else None}
        with closing(
            record(data, random_game(number), 1, NOON + 3600 * number, title=f"no. {number}", **more)
        ) as writer:
            play_on(writer, random_game(number), None, NOON + 3600 * number)
        safeguard(data)
    log.rename_player("Cai", "Caio")
    with closing(record(data, random_game(0), 1, NOON + 3600 * MATCHES, title="last", south="Ann")) as writer:
        for upto in range(2, 60):
            play_on(writer, random_game(0), upto, NOON + 3600 * MATCHES)
        return shutil.copytree(data, folder / "cut")


def seen(folder):
    with suppress(BadInput):
        found = [(match.summary, match.entries) for match in MatchLog(folder).each_match()]
        return {it.uid: (it.title, it.south, it.north, it.war, it.result, entries) for it, entries in found}
    return {}


def trial(data, truth, files, damage, chance):
    """The matches that are gone, and those that are there but not as they were; and whether a loss went untold."""
    for file in files:
        damage(content := bytearray(file.read_bytes()), chance)
        file.write_bytes(content)
    report = None
    with suppress(BadInput):  # a header that now names a later format
        report = repair_if_damaged(data)
    after = seen(data)
    gone, changed = len(truth.keys() - after.keys()), sum(it != truth.get(uid) for uid, it in after.items())
    untold = bool(gone + changed) and bool(after) and (report is None or report.complete)
    return Counter(gone=gone, changed=changed, trials_with_loss=int(gone + changed > 0), untold=int(untold))


def main(trials, seed):
    with tempfile.TemporaryDirectory() as place:
        whole = evening(folder := Path(place))
        truth = seen(shutil.copytree(whole, folder / "truth"))
        for target, patterns in (("the log", ["matches.sqlite"]), ("every file", ["*.sqlite", "*-wal", "*.txt"])):
            total = Counter()
            for number, (kind, damage) in enumerate(DAMAGE.items()):
                chance, losses = random.Random(seed + number), Counter()
                for _ in range(trials):
                    data = shutil.copytree(whole, folder / "trial")
                    files = sorted(file for pattern in patterns for file in data.rglob(pattern))
                    losses += trial(data, truth, files, damage, chance)
                    shutil.rmtree(data)
                print(f"{target}, {kind}: {dict(losses)}", flush=True)
                total += losses
            print(f"{target}, {trials * len(DAMAGE)} trials of {len(truth)} matches: {dict(total)}")


if __name__ == "__main__":
    logging.disable()
    main(*map(int, sys.argv[1:]))
