"""Merges a copy of a match into a log. The result is the same in any order, and however often it is done.

Copies of one match share an origin. One version gives way to another that has all its play, so the log keeps exactly
those versions that no other goes on from: one as a rule, and more where two tables played on differently. A version
in the bin cannot take the place of one that is not, so a merge never deletes.
"""

import json
import uuid
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Literal

from companion.matches import rows
from companion.matches.claims import claim_match
from companion.matches.details import Details, joined, match_details, set_match_details
from companion.matches.match import LogEntry, LoggedMatch
from companion.matches.players import PlayerRow, add_former_names, merge_player, row_id

Merged = Literal["new", "present", "longer", "diverged"]


@dataclass(frozen=True)
class MatchCopy:
    """A match apart from any log. The ids in its summary are those of the log that it came from."""

    match: LoggedMatch
    origin: str
    added: float
    columns: Mapping[str, Any]  # those that sum up its entries, and the table's state
    details: Details
    players: Sequence[PlayerRow]  # that the details name
    former_names: Sequence[str] = ()
    whole: bool = True


@dataclass(frozen=True)
class _Version:
    entries: Sequence[LogEntry]
    deleted: bool

    @cached_property
    def play(self) -> list[str]:
        """Every action and undo in turn. Other entries, such as `left`, do not make two versions differ."""
        changes = (entry.data for entry in self.entries if entry.kind == "actions")
        return [step for data in changes for step in ["undo"] * data["undo"] + [line for line, _ in data["actions"]]]

    def covers(self, other: "_Version") -> bool:
        """Whether this version has all the other's play, and so may take its place."""
        if self.deleted > other.deleted or self.play[: len(other.play)] != other.play:
            return False
        return self._rank() >= other._rank()

    def _rank(self) -> tuple[int, bool, int, str]:
        return len(self.play), not self.deleted, len(self.entries), json.dumps(self.entries, sort_keys=True)


def merge_match(database: Connection, folder: Path, copy: MatchCopy, *, keep_id: bool = False) -> tuple[int, Merged]:
    """Merge a copy. Returns its id in this log, and what became of it. The caller holds the transaction."""
    summary, details, added = copy.match.summary, copy.details, copy.added
    for player in copy.players:
        merge_player(database, player)
    ours = {}
    query = "SELECT id, uid, added, deleted FROM matches WHERE origin = ? ORDER BY id"
    for match_id, uid, our_added, deleted in database.execute(query, (copy.origin,)).fetchall():
        ours[match_id, uid] = _Version(tuple(rows.read_entries(database, match_id)), bool(deleted))
        details, added = joined(details, match_details(database, match_id)), min(added, our_added)
    theirs = _Version(copy.match.entries, summary.deleted)
    verdict: Merged
    if covering := [match_id for (match_id, _), version in ours.items() if version.covers(theirs)]:
        match_id, verdict = covering[0], "present"
    else:
        with ExitStack() as claims:
            outgrown = [key for key, version in ours.items() if theirs.covers(version) and _claim(claims, folder, key)]
            for match_id, _ in outgrown:
                rows.remove(database, match_id)
            match_id = _add(database, copy, *(outgrown or [(summary.id if keep_id else None, summary.uid)])[0])
        verdict = _verdict(theirs, [ours[key] for key in outgrown]) if outgrown else "diverged" if ours else "new"
    database.execute("UPDATE matches SET added = ? WHERE origin = ?", (added, copy.origin))
    set_match_details(database, copy.origin, details)
    add_former_names(database, copy.origin, copy.former_names)
    return match_id, verdict


def _verdict(theirs: _Version, outgrown: Sequence[_Version]) -> Merged:
    played = [len(version.play) for version in outgrown if not version.deleted]
    if not played:
        return "present" if theirs.deleted else "new"
    return "longer" if len(theirs.play) > max(played) else "present"


def _claim(claims: ExitStack, folder: Path, key: tuple[int, str]) -> bool:
    """Lock a match until `claims` closes; False if it is being played, and so must stay as its table has it."""
    if claim := claim_match(folder, key[1]):
        claims.callback(claim.release)
    return claim is not None


def _add(database: Connection, copy: MatchCopy, wanted_id: int | None, uid: str) -> int:
    summary = copy.match.summary
    south, north = (row_id(database, player) for player in copy.details["players"][1])
    columns = {"uid": uuid.uuid4().hex if rows.find_summary(database, uid) else uid, "origin": copy.origin}
    columns_of_row = {"started": summary.started, "added": copy.added, "variant": summary.variant}
    names = {"title": summary.title, "south": south, "north": north, "south_in_war": 0}
    match_id = rows.insert(database, wanted_id, columns | columns_of_row | names)
    rows.append(database, match_id, copy.match.entries)
    rows.update(database, match_id, {**copy.columns, "deleted": summary.deleted})
    return match_id
