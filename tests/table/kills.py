"""Kills a running table at random moments and checks its log: `python -m tests.table.kills FOLDER KILLS [TABLES]`.

Each life is a forked process that opens the data folder, resumes the unfinished match and plays on as fast as the log
allows, so most kills land inside a write. It reports each action that it shows as accepted through a pipe.
"""

import os
import random
import signal
import sqlite3
import sys
import time
import traceback
from contextlib import closing
from pathlib import Path

from companion.devices.cameras import Camera, Frame
from companion.game.inputs import Enter, NewMatch
from companion.matches import MatchInfo, MatchLog, repair_if_damaged
from companion.settings import Settings
from companion.table import CameraSource, Start, open_table
from tests.matches.games import random_game

GAME = random_game(1)


class Typist(Camera):
    live = True
    table = None

    def frames(self):
        while True:
            done = len(self.table.snapshot.view.record)
            if done == len(GAME.actions):
                self.table.tell(NewMatch())
            else:
                self.table.tell(Enter(GAME.actions[done]))
            time.sleep(0.001)  # lets another table in
            yield Frame(time.monotonic(), None)

    def close(self):
        pass


def live(folder: Path, pipe: int) -> None:
    def report(snapshot, _):
        if problem := snapshot.devices[1].problem:  # tables that write flat out can crowd one out, and it says so
            assert "Another program" in problem
        elif snapshot.view.record:
            os.write(pipe, f"{snapshot.match} {len(snapshot.view.record)}\n".encode())

    typist = Typist()
    source = CameraSource(Settings(), camera=typist)
    with open_table(Settings(), folder, Start(MatchInfo(GAME.options)), source=source) as typist.table:
        typist.table.listen(report)
        typist.table.run()


def spawn(folder: Path) -> tuple[int, int]:
    reader, writer = os.pipe()
    if not (process := os.fork()):
        try:
            os.closerange(3, writer)  # so that its reports fail, and it ends, if the killer has gone
            live(folder, writer)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writer)
    return process, reader


def main(folder: Path, kills: int, tables: int = 1) -> None:
    chance, accepted = random.Random(kills), {}
    for number in range(0, kills, tables):
        children = [spawn(folder) for _ in range(tables)]
        for process, reader in children:
            with os.fdopen(reader) as pipe:
                # One kill in four comes while the log is being made, checked or resumed.
                reports = [pipe.readline() for _ in range(chance.randrange(1, 6) if number % 4 else 0)]
                time.sleep(chance.uniform(0, 0.02))
                os.kill(process, signal.SIGKILL)
                assert os.waitpid(process, 0)[1] == signal.SIGKILL, "the table failed by itself"
                for line in filter(None, [*reports, *pipe]):
                    match, actions = map(int, line.split())
                    accepted[match] = max(actions, accepted.get(match, 0))
        logged = {match.id: match.actions for match in MatchLog(folder).matches()}
        assert all(logged[match] >= actions for match, actions in accepted.items()), (logged, accepted)
        assert sum(actions < len(GAME.actions) for actions in logged.values()) <= tables, "a match was not resumed"
    assert repair_if_damaged(folder) is None
    assert [path.name for path in folder.glob("*.sqlite")] == ["matches.sqlite"]
    with closing(sqlite3.connect(folder / "matches.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    for match in MatchLog(folder).each_match():
        assert match.game.actions == GAME.actions[: len(match.record)]
    print(f"{kills} kills, {sum(accepted.values())} actions accepted in {len(accepted)} matches, none lost")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
