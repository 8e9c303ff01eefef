"""How soon an action shows at the far table, over loopback: python -m tests.distant.timing [GAMES]"""

import sys
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from tests.distant.programs import Program, play
from tests.distant.relay import Relay


def one_game(folder, relay, seed):
    with closing(Program(folder / f"ann {seed}", relay)) as ann, closing(Program(folder / f"bo {seed}", relay)) as bo:
        bo.start("--no-camera", "--join", ann.start("--no-camera", "--invite", "--variant=first-five").code())
        ann.meets(), bo.meets()
        return list(play(ann, bo, Random(seed)))


def main(games=3):
    with TemporaryDirectory() as folder, closing(Relay().start()) as relay:
        timed = [it for seed in range(games) for it in one_game(Path(folder), relay, seed)]
    for title, is_roll in (("actions", False), ("rolls", True)):
        here, far = zip(*(seconds for action, *seconds in timed if (action.verb == "roll") == is_roll), strict=True)
        print(f"{len(far)} {title}: at the far table in {median(far):.3f} s, and at worst {max(far):.3f} s;", end=" ")
        print(f"{median(far) / median(here):.1f} times as long as at their own")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
