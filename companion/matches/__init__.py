"""The match log: one SQLite file and a folder of photos, in a data folder.

`Recorder` writes a match while it is played. `MatchLog` lists, reads, renames and deletes matches, and gives wars and
statistics. The functions move matches in and out. docs/formats.md describes what is stored.
"""

from companion.matches._backup import back_up, restore
from companion.matches._copying import Copied, repair_if_damaged
from companion.matches._database import LogDamaged, LogUnavailable
from companion.matches._export import csv_text, json_text, match_json, said, summary_json
from companion.matches._import import Imported, import_games
from companion.matches._log import Filter, MatchLog
from companion.matches._match import Entry, Heading, Match, Played, Summary
from companion.matches._names import LONGEST_NAME
from companion.matches._recorder import Recorder
from companion.matches._statistics import Statistics
from companion.matches._wars import War, WarKind

__all__ = [
    "LONGEST_NAME",
    "Copied",
    "Entry",
    "Filter",
    "Heading",
    "Imported",
    "LogDamaged",
    "LogUnavailable",
    "Match",
    "MatchLog",
    "Played",
    "Recorder",
    "Statistics",
    "Summary",
    "War",
    "WarKind",
    "back_up",
    "csv_text",
    "import_games",
    "json_text",
    "match_json",
    "repair_if_damaged",
    "restore",
    "said",
    "summary_json",
]
