"""Merging is idempotent, commutative and associative over random histories, and counts each result once.

`python -m tests.matches.test_merge_laws FIRST LAST` runs more seeds.
"""

import random
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest

from companion.errors import BadInput
from companion.matches import Filter, MatchInfo, MatchLog, MatchWriter, is_one_player, repair_if_damaged
from companion.rules import act, apply, parse_game
from tests.matches.games import NOON, add, contents, merge, record

NAMES = ["Ann", "ann", "Anne", "Bo", "Cai", "Dai", "Island (casual)"]
RESULTS = {"resign north": "south", "resign south": "north", "draw": "draw"}
STEPS = 45


class Club:
    """Three tables with wrong clocks, and what really happened at them. Each game bears its own number as `round`."""

    def __init__(self, folder, seed):
        self.chance = random.Random(seed)
        self.tables = [folder / name for name in "abc"]
        self.results = {}  # by round: every way in which it was finished
        self.texts = []
        self.deleted, self.wanted = set(), set()  # rounds
        for table in self.tables:
            MatchLog(table).start_war(("Ann", "Bo"), "best-of", 3)
        jobs = [self.play, self.finish, self.write_down, self.export, self.import_, self.delete, self.recover]
        jobs += [self.play, self.import_, self.rename, self.rename, self.make_war, self.visit, self.visit]
        for _ in range(STEPS):
            with suppress(BadInput):  # the log refuses what cannot be
                self.chance.choice(jobs)(MatchLog(self.chance.choice(self.tables)))

    def pick(self, found):
        if not found:
            raise BadInput
        return self.chance.choice(found)

    def names(self, log):
        south, north = self.chance.sample(sorted({*NAMES, *log.player_names()}), 2)
        names = log.recognised(MatchInfo(south=south, north=north)).names.values()
        return self.pick([] if is_one_player(*names) else [(south, north)])

    def play(self, log):
        war = self.chance.choice([None, *log.wars()])
        south, north = self.chance.sample(war.players, 2) if war else self.names(log)
        number, ending = str(len(self.results)), self.chance.choice([*RESULTS, ""])
        game, clock = parse_game(f"block a1\n{ending}"), NOON + self.chance.randrange(-9000, 9000)
        more = {"south": south, "north": north, "war": war and war.id, "notes": {"round": number}}
        record(log.folder, game, None, clock, **more).close()
        self.results[number] = {RESULTS[ending]} if ending else set()

    def finish(self, log):
        ending = self.chance.choice([*RESULTS])
        with closing(MatchWriter.reopen(log.folder, self.pick(log.matches(Filter(result="unfinished"))).id)) as writer:
            action = act(*ending.split())
            writer.played(NOON, 0, [(action, "entered")], apply(writer.game.final(), action))
        self.results[writer.info.notes["round"]].add(RESULTS[ending])
        self.wanted.add(writer.info.notes["round"])

    def write_down(self, log):
        number, ending, (south, north) = str(len(self.results)), self.chance.choice([*RESULTS]), self.names(log)
        date = self.chance.choice(["", "date: 2026-01-01\n"])
        self.texts.append(parse_game(f"south: {south}\nnorth: {north}\nround: {number}\n{date}{ending}"))
        add(log.folder, self.texts[-1])
        self.results[number] = {RESULTS[ending]}

    def export(self, log):
        self.texts.append(log.match(self.pick([it for it in log.matches() if it.result]).id).game)

    def import_(self, log):
        add(log.folder, game := self.pick(self.texts))
        self.wanted.add(game.notes["round"])

    def delete(self, log):
        match = log.match(self.pick(log.matches()).id)
        self.chance.choice([log.discard, log.delete])(match.summary.id)
        self.deleted.add(match.info.notes["round"])

    def recover(self, log):
        log.recover(number := self.pick(log.matches(Filter(deleted=True))).id)
        self.wanted.add(log.match(number).info.notes["round"])

    def rename(self, log):
        one, other = self.names(log)
        jobs = [
            lambda: log.rename_player(self.pick(log.player_names()), self.chance.choice(NAMES)),
            lambda: log.merge_players(self.pick(log.player_names()), self.pick(log.player_names())),
            lambda: log.part_player(self.pick(log.player_names())),
            lambda: log.rename(self.pick(log.matches()).id, title=one),
            lambda: log.rename(self.pick(log.matches()).id, south=one, north=other),
        ]
        self.chance.choice(jobs)()

    def make_war(self, log):
        match = self.pick(log.matches())
        jobs = [
            lambda: log.add_to_war(log.start_war((match.south, match.north), "battles", 2).id, match.id),
            lambda: log.change_war(self.pick(log.wars()).id, name=match.south, terms=("best-of", 3)),
            lambda: log.remove_from_war(self.pick(log.wars()).id, match.id),
            lambda: log.delete_war(self.pick(log.wars()).id),
        ]
        self.chance.choices(jobs, [4, 1, 1, 1])[0]()

    def visit(self, log):
        merge(log.folder, self.chance.choice(self.tables))


def merged(base, *others):
    copy = shutil.copytree(base, Path(tempfile.mkdtemp(dir=base.parent)), dirs_exist_ok=True)
    merge(copy, *others)
    return copy


@pytest.mark.parametrize("seed", range(6))
def test_three_tables_come_to_the_same_however_they_are_merged(tmp_path, seed):
    club = Club(tmp_path, seed)
    a, b, c = club.tables
    assert contents(merged(a, a)) == contents(a)
    assert contents(merged(a, b)) == contents(merged(b, a))
    whole = contents(all_three := merged(a, b, c))
    assert contents(merged(a, merged(b, c))) == whole
    assert contents(merged(c, b, a)) == whole
    assert contents(merged(all_three, a, b, c)) == whole
    merge(fresh := tmp_path / "fresh", all_three)
    assert contents(fresh) == whole
    assert repair_if_damaged(all_three) is None

    log = MatchLog(all_three)
    counted = Counter((it.info.notes["round"], it.summary.result) for it in log.each_match() if it.summary.result)
    real = {(number, result) for number, results in club.results.items() for result in results}
    assert {it for it in real if it[0] not in club.deleted} <= counted.keys() <= real
    assert not {number for number, _ in counted} & (club.deleted - club.wanted)
    assert log.statistics().matches == len(counted) == counted.total()
    assert all(match.south != match.north for match in log.matches())


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:])):
        with tempfile.TemporaryDirectory() as folder:
            test_three_tables_come_to_the_same_however_they_are_merged(Path(folder), seed)
