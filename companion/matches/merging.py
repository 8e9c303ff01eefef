"""Merges other logs into this one. The result is the same in any order, and however often it is done.

A merge takes every fact, and every version of a match that no other goes on from: one as a rule, and more where two
tables played on differently. It destroys nothing. A match that either log has deleted ends in the bin.
"""

import json
import uuid
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

from companion.matches import facts, players, rows, settling
from companion.matches.claims import claim_match
from companion.matches.database import Row, insert, select
from companion.matches.duplicates import find_duplicates, same_matches
from companion.matches.match import LogEntry, MatchInfo, info_of, play_of
from companion.matches.players import Pair
from companion.matches.source import Source, Version

Merged = Literal["new", "present", "longer", "diverged", "busy"]


@dataclass
class MergeReport:
    """What a restore, repair or migration did. Matches and wars are given by their numbers."""

    verdicts: dict[int, Merged] = field(default_factory=dict)  # of each match that came
    lost: int = 0  # matches that are known of, and could not be read
    uncounted: bool = False  # the lists themselves were damaged, so more may be lost
    binned: list[int] = field(default_factory=list)
    waiting: list[int] = field(default_factory=list)  # unfinished, and not to be resumed unless asked for
    resumed: list[int] = field(default_factory=list)  # unfinished, and now this table's own to go on with
    reseated: list[int] = field(default_factory=list)  # matches that now have other players
    wars_changed: list[int] = field(default_factory=list)  # they have become over, or were and now end otherwise
    wars_deleted: list[int] = field(default_factory=list)
    renamed: list[Pair] = field(default_factory=list)  # each label before and after
    namesakes: list[Pair] = field(default_factory=list)  # a numbered label, and the name that somebody else has
    joined: list[str] = field(default_factory=list)  # each is a player of both logs, who had another id in each
    rivals: list[Pair] = field(default_factory=list)  # joined in one log, but they have met in the other
    kept: Path | None = None  # the file that a repair or a migration set aside

    @property
    def copied(self) -> int:
        return len(self.verdicts) - len(self.judged("present"))

    def judged(self, verdict: Merged) -> list[int]:
        return [match for match, found in self.verdicts.items() if found == verdict]

    @property
    def complete(self) -> bool:
        return not (self.lost or self.uncounted)


def merge(database: Connection, folder: Path | None, sources: Sequence[Source]) -> MergeReport:
    """Merge all that can be read. A log with nothing in it also takes the sources' numbers, labels and open matches.

    `folder` holds the locks on its matches, and is None for a new log that no table can have open.
    """
    empty = not database.execute("SELECT 1 FROM facts").fetchone()
    before = _Standing(database)
    verdicts: dict[int, Merged] = {}
    changed, were_open, infos = set[str](), set[int](), dict[int, MatchInfo | None]()
    for source in sources:
        changed |= facts.add(database, source.facts())
        for table, row in source.numbering() if empty else ():
            _adopt(database, table, row)
        for version in source.versions():
            changed |= facts.add(database, version.facts)
            match_id, verdict = merge_version(database, folder, version, own=empty)
            verdicts.setdefault(match_id, verdict)
            infos[match_id] = version.info or infos.get(match_id)
            if verdict != "present":
                changed.add(version.columns["origin"])
                were_open.update([match_id] if version.columns["state"] == "open" else [])
    settling.settle(database, changed)
    lacks = (f"origin NOT IN (SELECT subject FROM facts WHERE field = '{it}')" for it in ("order", "title", "players"))
    for row in select(database, "matches", f"{' OR '.join(lacks)} ORDER BY id"):  # from a spare copy, or after damage
        info = infos.get(row["id"]) or info_of(rows.read_entries(database, row))
        settling.describe(database, row["origin"], info, row["started"])
    settling.settle(database, find_duplicates(database))
    held = {origin for (origin,) in database.execute("SELECT origin FROM matches")}
    lost = set().union(*(source.origins for source in sources)) - held
    facts.forget(database, lost, "order")  # or every later merge would report them again

    report = _changes(database, before, _Standing(database))
    report.lost, report.uncounted = len(lost), any(source.damaged for source in sources)
    report.waiting = sorted(were_open & _ids(database, "state = 'left' AND hidden = ''"))
    report.resumed = sorted(were_open & _ids(database, "state = 'open' AND hidden = ''"))
    for match_id, origin, hidden in database.execute("SELECT id, origin, hidden FROM matches").fetchall():
        if verdicts.get(match_id) == "new" and before.origins.intersection(same_matches(database, origin)):
            report.verdicts[match_id] = "present"  # as another text of it
        elif match_id in verdicts and hidden != rows.DUPLICATE:
            report.verdicts[match_id] = verdicts[match_id]
    return report


def merge_version(database: Connection, folder: Path | None, version: Version, *, own: bool) -> tuple[int, Merged]:
    """Merge one version, and return its id here and what became of it. Only our `own` match is resumed unasked."""
    columns, theirs = dict(version.columns), _Play(version.entries)
    found, checksum = rows.versions_of(database, columns["origin"]), rows.checksum(version.entries)
    if same := [row for row in found if (row["entries"], row["entries_checksum"]) == (len(version.entries), checksum)]:
        return same[0]["id"], "present"
    ours = [(row, _Play(rows.read_entries(database, row))) for row in found]
    if covering := [row for row, play in ours if play.covers(theirs)]:
        return covering[0]["id"], "present"
    verdict: Merged = "diverged" if found else "new"
    resumed, columns["id"] = False, columns["id"] if own else None
    with ExitStack() as claims:
        for row, play in ours:
            if not theirs.covers(play):
                continue
            verdict = "present" if play.steps == theirs.steps else "longer"
            claim = claim_match(folder, row["uid"]) if folder else None
            if claim:
                claims.callback(claim.release)
            if claim or not folder:
                rows.remove(database, row)
                columns |= {"id": row["id"], "uid": row["uid"]}
                resumed |= row["state"] == "open"
            elif verdict == "present" or own:  # it is being played, and so must stay as its table has it
                return row["id"], "busy" if own else "present"
            else:
                verdict = "diverged"
        if not own and columns["state"] != "finished":
            columns["state"] = "open" if resumed else "left"
        if rows.find(database, columns["uid"]):
            columns["uid"] = uuid.uuid4().hex
        return rows.add(database, columns, version.entries), verdict


class _Play:
    def __init__(self, entries: Sequence[LogEntry]) -> None:
        self.steps = play_of(entries)
        self._rank = len(self.steps), len(entries), json.dumps(entries, sort_keys=True)

    def covers(self, other: "_Play") -> bool:
        """Whether this has all the other's play, and so may take its place."""
        return self.steps[: len(other.steps)] == other.steps and self._rank >= other._rank


class _Standing:
    """As much of a log as it takes to say what a merge has changed."""

    def __init__(self, database: Connection) -> None:
        self.rivals = settling.settle_players(database)  # which changes nothing, as the log is settled
        self.players = {row["uid"]: row for row in select(database, "players", "label > ''")}
        self.wars = {war.id: war for war in settling.all_wars(database)}
        self.bin = _ids(database, f"hidden = '{rows.BIN}'")
        found = database.execute("SELECT id, origin, south, north FROM matches").fetchall()
        self.origins = {origin for _, origin, *_ in found}
        self.seats = {match_id: seats for match_id, _, *seats in found}


def _changes(database: Connection, before: _Standing, after: _Standing) -> MergeReport:
    report = MergeReport(binned=sorted(after.bin - before.bin))
    label_of = {row["id"]: row["label"] for row in after.players.values()}.get
    report.reseated = [
        match_id
        for match_id, seats in before.seats.items()
        if [*map(label_of, seats)] != [*map(label_of, after.seats.get(match_id, seats))]
    ]
    rivals = (pair for pair in after.rivals if pair not in before.rivals and after.players.keys() >= {*pair})
    report.rivals = sorted({(after.players[one]["label"], after.players[other]["label"]) for one, other in rivals})
    report.wars_deleted = sorted(before.wars.keys() - after.wars.keys())
    report.wars_changed = [
        number
        for number, war in sorted(before.wars.items())
        if (now := after.wars.get(number)) and (war.over or now.over) and now.outcome != war.outcome
    ]
    people = defaultdict(list)
    for uid, row in after.players.items():
        people[row["label"]].append(uid)
    kept = {row["label"] for uid, row in before.players.items() if uid in people.get(row["label"], ())}
    for label, ids in people.items():
        had = [before.players[uid] for uid in ids if uid in before.players]
        labels = {row["label"] for row in had}
        if had and (len(had) < len(ids) or len(labels) > 1):
            report.joined.append(label)
        report.renamed += [(old, label) for old in sorted(labels - kept)]
        if (name := players.name_fact(database, ids)) and name.value != label and label not in labels:
            report.namesakes.append((label, name.value))
    return report


def _ids(database: Connection, condition: str) -> set[int]:
    return {match_id for (match_id,) in database.execute(f"SELECT id FROM matches WHERE {condition}")}


def _adopt(database: Connection, table: str, row: Row) -> None:
    if table == "sqlite_sequence":  # so that the number of a deleted match or war is not used again
        database.execute("DELETE FROM sqlite_sequence WHERE name = :name AND seq < :seq", row)
        unless = "WHERE :name NOT IN (SELECT name FROM sqlite_sequence)"
        database.execute(f"INSERT INTO sqlite_sequence SELECT :name, :seq {unless}", row)
    elif not select(database, table, "uid = ?", row["uid"]):
        insert(database, table, row)
