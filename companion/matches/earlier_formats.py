"""Reads a log of format 1 or 2 as facts and versions.

Those formats knew a player by name, in every log alike. Here each gets an id made from that name and from the first
match or war in which it occurs. So copies of one log agree on who is who, and strangers stay strangers.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any

from companion.errors import BadInput
from companion.game.computer import LEVELS, computer_name
from companion.matches import rows
from companion.matches.database import Row, Unreadable, decoding
from companion.matches.duplicates import text_id
from companion.matches.facts import FIRST, Fact
from companion.matches.match import COMPUTERS, LogEntry, MatchInfo, computer_id, info_of, record_of
from companion.matches.names import folded
from companion.matches.players import NOBODY, id_called, same_player
from companion.matches.record import RunningRecord
from companion.matches.schema import LOSS_CAUSES
from companion.matches.settling import deletion
from companion.matches.source import StoredLog, Version
from companion.matches.tally import noted_counts, result_counts
from companion.matches.wars import War, check_terms
from companion.rules import SIDES

_TOKEN_BYTES = 16
_EDITED_ONCE = 0.001  # in place of a time, since format 1 kept none: its edits are older than any since
_TALLIED = {"hits": "hits", "missed": "missed", "turn_ms": "turn ms", "timed_turns": "timed turns"} | {
    cause: f"lost to {cause}" for cause in LOSS_CAUSES
}


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


_COMPUTER_BY_HASH = {_hashed(computer_name(level)): computer_id(level) for level in LEVELS}


class EarlierLog(StoredLog):
    doubted = False  # it may be a mixture of two logs, so what is unreadable in it is no loss

    def token(self) -> bytes:
        """In format 2, bytes that a `-wal` file holds only if it goes on from this very file."""
        found = self.scan("revision", "rowid") if self.format == 2 else ()
        return next((row["tokens"][-_TOKEN_BYTES:] for row in found if isinstance(row["tokens"], bytes)), b"")

    def goes_on_from(self, other: "EarlierLog") -> bool:
        """Whether this is whole, and has all the other's matches, each with at least its entries."""
        mine, theirs = ({it.columns["uid"]: len(it.entries) for it in log.versions()} for log in (self, other))
        return not self.damaged and all(mine.get(uid, 0) >= entries for uid, entries in theirs.items())

    def numbering(self) -> Iterator[tuple[str, Row]]:
        yield from (("wars", {"id": war["id"], "uid": war["uid"]}) for war in self._wars.values())
        yield from super().numbering()

    def facts(self) -> Iterator[Fact]:
        namesakes = defaultdict(list)
        for uid, name, renamed in self._players.values():
            if uid != NOBODY and uid != id_called(None, name):
                yield Fact("name", uid, _counter(renamed), name)
            if uid not in (NOBODY, *COMPUTERS):
                namesakes[folded(name)].append(uid)
        for ids in namesakes.values():
            yield from (same_player(*pair) for pair in combinations(ids, 2))
        for war in self._wars.values():
            with self.passing_over_damage(), decoding():
                yield from self._war_facts(war)

    def versions(self) -> Iterator[Version]:
        for row in self._matches:
            self.origins.add(row["origin"])
            with self.passing_over_damage(), decoding():
                yield self._version(row)
        if self.doubted:
            self.damaged, self.origins = False, set()

    @cached_property
    def _matches(self) -> list[Row]:
        """Their rows, with the columns that format 1 lacked."""
        types = {"uid": str, "origin": str, "started": float, "added": float, "title": str}
        found = (
            {"origin": row["uid"], "added": float(row["id"]), "deleted": 0, "table_state": "{}", **row}
            for row in self.scan("matches")
        )
        return [row for row in found if self._has(row, types)]

    @cached_property
    def _fingerprints(self) -> Counter[str]:
        return Counter(row["fingerprint"] for row in self._matches)

    @cached_property
    def _wars(self) -> dict[int, Row]:
        types = {"uid": str, "started": float, "name": str, "kind": str, "target": int}
        return {row["id"]: row for row in self.scan("wars") if self._has(row, types)}

    @cached_property
    def _stored_players(self) -> dict[Any, Row]:
        """By what a match's `south` holds: in format 1 a name, and in format 2 the id of a row."""
        if self.format == 2:
            types = {"uid": str, "name": str, "renamed": float}
            return {row["id"]: row for row in self.scan("players") if self._has(row, types)}
        names = (name for _, name in self._seats() if isinstance(name, str))
        return {name: {"uid": _hashed(name), "name": name, "renamed": 0.0} for name in names}

    @cached_property
    def _players(self) -> dict[Any, tuple[str, str, float]]:
        """The new id, the name and the time of renaming of each player who sits anywhere."""
        found = {}
        for where, key in self._seats():
            if key not in found and (row := self._stored_players.get(key)):
                uid = id_called(None, row["name"])  # nobody, or the computer under its own name
                uid = _COMPUTER_BY_HASH.get(row["uid"], _hashed(where + row["uid"])) if uid is None else uid
                found[key] = uid, row["name"], row["renamed"]
        return found

    def _seats(self) -> Iterator[tuple[str, Any]]:
        yield from ((row["origin"], row[side]) for row in self._matches for side in SIDES)
        yield from ((war["uid"], war[seat]) for war in self._wars.values() for seat in ("one", "other"))

    def _has(self, row: Row, types: dict[str, type]) -> bool:
        sound = all(isinstance(row.get(name), kind) for name, kind in types.items())
        self.damaged |= not sound
        return sound

    def _war_facts(self, war: Row) -> list[Fact]:
        try:
            check_terms(war["kind"], war["target"])
        except BadInput:
            raise Unreadable from None
        edited = json.loads(war.get("edited", "{}"))
        ids = [self._players[war[seat]][0] for seat in ("one", "other")]
        return [
            Fact("began", war["uid"], _counter(war["started"]), _counter(war["started"])),
            Fact("title", war["uid"], _counter(edited.get("name", 0)), war["name"]),
            Fact("players", war["uid"], _counter(edited.get("players", 0)), ids),
            Fact("terms", war["uid"], _counter(edited.get("terms", 0)), [war["kind"], war["target"]]),
        ]

    def _version(self, row: Row) -> Version:
        entries = rows.unchecked_entries(self.database, row["id"])
        began, record = info_of(entries), RunningRecord(record_of(entries))
        columns = rows.untallied(began, record, row["result"], left=row["state"] != "open")
        fingerprint = stored = columns["fingerprint"]
        if self.format == 1:
            named = replace(began, title=row["title"], south=row["south"], north=row["north"])
            stored = named.text_hash(played.action for played in record.actions)
        if stored != row["fingerprint"] or not rows.is_uid(row["uid"]) or row["result"] not in (None, "draw", *SIDES):
            raise Unreadable
        columns |= {name: row[name] for name in ("id", "uid", "origin", "table_state")}
        if row["result"]:  # rolls and fouls are counted again, since earlier releases counted too many
            tally = json.loads(row["tally"])
            columns |= {
                f"{side}_{new}": int(tally[side].get(old, 0)) for side in SIDES for new, old in _TALLIED.items()
            }
            columns |= result_counts(row["result"], {side: int(row[f"{side}_points"]) for side in SIDES})
            columns |= noted_counts(record.actions, entries)
        return Version(columns, entries, list(self._match_facts(row, began, fingerprint, entries)))

    def _match_facts(
        self, row: Row, began: MatchInfo, fingerprint: str, entries: tuple[LogEntry, ...]
    ) -> Iterator[Fact]:
        origin = row["origin"]
        yield Fact("order", origin, _counter(row["added"]), row["started"])
        yield from (Fact("text", origin, FIRST, text) for text in self._former_texts(row, began, fingerprint))
        if self._fingerprints[row["fingerprint"]] > 1:  # the log had both, and they both counted
            yield Fact("original", origin, FIRST, True)
        if row["deleted"]:
            yield Fact("deleted", origin, FIRST, deletion(fingerprint, entries, deleted=True))
        if not all(row[side] in self._players for side in SIDES):  # then it gets the names that it began with
            return
        ids, names, _ = zip(*(self._players[row[side]] for side in SIDES), strict=True)
        edited = json.loads(row.get("edited", "{}"))
        if self.format == 1:
            changes = {"title": row["title"] != began.title, "players": names != (began.south, began.north)}
            edited = {name: _EDITED_ONCE * changed for name, changed in changes.items()}
        yield Fact("title", origin, _counter(edited.get("title", 0)), row["title"])
        yield Fact("players", origin, _counter(edited.get("players", 0)), list(ids))
        if war := self._wars.get(row["war"]):
            seat = row["south_in_war"] if self.format == 2 else _seat_in_format_1(war, names, began)
            yield Fact("war", origin, _counter(edited.get("war", 0)), [war["uid"], int(bool(seat)), 0])
        elif "war" in edited:
            yield Fact("war", origin, _counter(edited["war"]), [None, 0, 0])

    def _former_texts(self, row: Row, began: MatchInfo, fingerprint: str) -> list[str]:
        """The ids of the texts that were written of it under other names. Format 1 kept hashes of its own."""
        query = "SELECT fingerprint FROM former_fingerprints WHERE match = :id"
        query = "SELECT names FROM former_names WHERE origin = :origin" if self.format == 2 else query
        found = [text_id(fingerprint, began.title, began.south, began.north)]
        with self.passing_over_damage(), decoding():
            for (text,) in self.database.execute(query, dict(row)).fetchall():
                found.append(text_id(fingerprint, *json.loads(text)) if text.startswith("[") else text)
        return found


def _seat_in_format_1(row: Row, names: tuple[str, ...], began: MatchInfo) -> int:
    """Which of a war's players sat south. If the battle's were renamed, it goes by those that it began with."""
    war = War(row["id"], row["uid"], row["name"], (row["one"], row["other"]), row["kind"], row["target"])
    return war.seat_of_south(*(names if war.is_between(*names) else (began.south, began.north)))


def _counter(seconds: float) -> int:
    """The counter of an edit that was timed: in milliseconds, which keeps the order."""
    if not 0 <= seconds < 2**53:
        raise Unreadable
    return round(1000 * seconds)
