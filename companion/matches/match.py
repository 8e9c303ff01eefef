"""A match as the log keeps it: who plays what, and entries that are only ever added to."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from companion.game.computer import LEVELS, Level, computer_name
from companion.game.inputs import Mode
from companion.message import Message
from companion.rules import Action, Game, Options, parse_action

# open: `play` will resume it. left: unfinished, and given up for another.
State = Literal["open", "left", "finished"]

PRACTICE = "practice-from"  # a header: how many actions a practice match copied from another

# Each of these, while a foul stands, means that it does not count against the player.
_OVERRULINGS = ("correction", "retracted", "gap")
_ENDINGS = ("fixed", "stood", "retracted")  # of a foul

_action = lru_cache(maxsize=8192)(parse_action)  # a large log repeats the same few thousand lines


def computer_id(level: str) -> str:
    """The computer is the same player at every table, so each level's id is fixed."""
    return f"computer-{level}"


COMPUTERS = {computer_id(level): level for level in LEVELS}


@dataclass(frozen=True)
class MatchInfo:
    """Who plays what."""

    options: Options = field(default_factory=Options)
    south: str = ""
    north: str = ""
    title: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)  # the other headers of its game text
    war: int | None = None
    ids: Mapping[str, str] = field(default_factory=dict, compare=False)  # by side; any other player goes by their name

    @property
    def computer(self) -> dict[str, Level]:
        """The level of each side that the computer plays."""
        return {side: COMPUTERS[uid] for side, uid in self.ids.items() if uid in COMPUTERS}

    @property
    def copied(self) -> int | None:
        """How many actions it took from another match, if it is practice. That counts for nothing."""
        number = self.notes.get(PRACTICE, "")
        return int(number) if re.fullmatch("[0-9]{1,9}", number) else None

    def with_computer(self, levels: Mapping[str, str]) -> "MatchInfo":
        """The match with the computer on these sides, in place of whoever sat there."""
        names = self.names | {side: computer_name(level) for side, level in levels.items()}
        ids = {**self.ids, **{side: computer_id(level) for side, level in levels.items()}}
        return replace(self, south=names["south"], north=names["north"], ids=ids)

    @property
    def names(self) -> dict[str, str]:
        """The players' names by side; empty for one who gave none."""
        return {"south": self.south, "north": self.north}

    @property
    def all_notes(self) -> dict[str, str]:
        named = {"title": self.title, "south": self.south, "north": self.north}
        return {key: value for key, value in named.items() if value} | dict(self.notes)

    def game(self, actions: Iterable[Action]) -> Game:
        return Game(self.options, tuple(actions), self.all_notes)

    def text_hash(self, actions: Iterable[Action]) -> str:
        """The hash by which a log of format 1 knew a game's text."""
        said = [self.options.headers(), self.all_notes, [str(action) for action in actions]]
        return hashlib.sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:32]


class LogEntry(NamedTuple):
    """One thing that happened. docs/formats.md lists the kinds and their data."""

    at: float  # seconds since 1970
    kind: str
    data: Mapping[str, Any]

    @property
    def message(self) -> Message | None:
        said = self.data.get("message")
        return Message(said["code"], said["values"]) if said else None


class LoggedAction(NamedTuple):
    action: Action
    how: str  # seen, inferred, entered, drawn or imported
    at: float


class Incident(NamedTuple):
    """A foul, a question, a correction, a photo: any entry but the first and those that hold actions."""

    entry: LogEntry
    after: int  # the number of actions that stood then
    step: int  # how many of those still stand, which is its place in the record
    overruled: bool  # a foul that does not count


@dataclass(frozen=True)
class Summary:
    """A match's row in a list: its players, state and result, without its entries."""

    id: int
    uid: str
    started: float
    title: str
    south: str
    north: str
    variant: str
    war: int | None
    state: State
    result: str | None
    south_points: int
    north_points: int
    actions: int
    amended: bool
    deleted: bool  # it is in the bin

    @property
    def local_time(self) -> datetime:
        return datetime.fromtimestamp(self.started).astimezone()

    def player(self, side: str) -> str:
        """The name of the side's player, or of the side if they gave none."""
        name = self.south if side == "south" else self.north
        return name or side.title()

    def naming(self, info: MatchInfo, ids: Mapping[str, str]) -> MatchInfo:
        """The match with this row's title, players and war."""
        return replace(info, south=self.south, north=self.north, title=self.title, war=self.war, ids=ids)


@dataclass(frozen=True)
class LoggedMatch:
    summary: Summary
    entries: tuple[LogEntry, ...]
    ids: Mapping[str, str] = field(default_factory=dict)  # of the players, by side

    @cached_property
    def info(self) -> MatchInfo:
        return self.summary.naming(info_of(self.entries), self.ids)

    @cached_property
    def record(self) -> tuple[LoggedAction, ...]:
        return record_of(self.entries)

    @property
    def game(self) -> Game:
        return self.info.game(played.action for played in self.record)

    @property
    def inferred_rolls(self) -> int:
        return sum(played.how == "inferred" and played.action.verb == "roll" for played in self.record)

    @property
    def mode(self) -> Mode:
        return mode_of(self.entries)

    def incidents(self) -> list[Incident]:
        standing = [0]  # after each entry
        for entry in self.entries[1:]:
            change = len(entry.data["actions"]) - entry.data["undo"] if entry.kind == "actions" else 0
            standing.append(standing[-1] + change)
        found, overruled, fewest = [], overruled_fouls(self.entries), standing[-1]
        for number in range(len(self.entries) - 1, 0, -1):
            entry = self.entries[number]
            if entry.kind == "actions":
                fewest = min(fewest, standing[number - 1] - entry.data["undo"])
            else:
                found.append(Incident(entry, standing[number], fewest, number in overruled))
        return found[::-1]


def overruled_fouls(entries: Sequence[LogEntry]) -> set[int]:
    """The indices of the fouls that the players overruled. A foul lasts until it ends or another is called.

    Older logs have no ending for a foul that was put right while the program was off, so play after a restart ends it.
    """
    overruled, standing, resumed = set(), None, False
    for number, entry in enumerate(entries):
        if entry.kind in _OVERRULINGS and standing is not None:
            overruled.add(standing)
        resumed |= entry.kind == "resumed"
        if entry.kind in ("foul", *_ENDINGS) or (resumed and entry.kind == "actions"):
            standing, resumed = number if entry.kind == "foul" else None, False
    return overruled


def mode_of(entries: Sequence[LogEntry]) -> Mode:
    """How the match was last played."""
    latest = next((entry.data.get("mode") for entry in reversed(entries) if entry.kind == "mode"), None)
    return "direct" if latest == "direct" else "camera"


def info_of(entries: Sequence[LogEntry]) -> MatchInfo:
    """The match by its entries alone, with the title and the names that it began with."""
    began = entries[0].data
    options = [entry.data["options"] for entry in entries if entry.kind in ("begin", "options")][-1]
    return MatchInfo(Options.from_headers(options), began["south"], began["north"], began["title"], began["notes"])


def play_of(entries: Sequence[LogEntry]) -> list[str]:
    """Every action and undo in turn. Other entries, such as `left`, do not make two versions of a match differ."""
    changes = (entry.data for entry in entries if entry.kind == "actions")
    return [step for data in changes for step in ["undo"] * data["undo"] + [line for line, _ in data["actions"]]]


def record_of(entries: Sequence[LogEntry]) -> tuple[LoggedAction, ...]:
    """The actions that stand once every undo is carried out."""
    record: list[LoggedAction] = []
    for entry in entries:
        if entry.kind == "actions":
            del record[len(record) - entry.data["undo"] :]
            record += [LoggedAction(_action(line), how, entry.at) for line, how in entry.data["actions"]]
    return tuple(record)


def opening_entry(uid: str, started: float, info: MatchInfo) -> LogEntry:
    """A match's first entry. It repeats the `MatchInfo`, so that the entries alone can rebuild the match."""
    names = {"south": info.south, "north": info.north, "title": info.title}
    return LogEntry(started, "begin", {"uid": uid, "options": info.options.headers(), "notes": info.notes, **names})


def actions_entry(at: float, undo: int, actions: Iterable[tuple[Action, str]]) -> LogEntry:
    return LogEntry(at, "actions", {"undo": undo, "actions": [[str(action), how] for action, how in actions]})
