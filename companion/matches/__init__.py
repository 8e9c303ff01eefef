"""The match log: one SQLite file and a folder of photos, in a data folder.

`MatchWriter` writes a match while it is played. `MatchLog` lists, reads, renames and deletes matches, and gives
players, wars and statistics. The functions move matches in and out. docs/formats.md describes what is stored.
"""

from companion.matches.backup import Restored, back_up, restore
from companion.matches.database import LogDamaged, LogUnavailable
from companion.matches.edits import NotInLog
from companion.matches.export import csv_text, json_text, match_json, said, summary_json, workbook
from companion.matches.importing import Imported, import_games
from companion.matches.log import MatchLog
from companion.matches.match import PRACTICE, Incident, LogEntry, LoggedAction, LoggedMatch, MatchInfo, Summary
from companion.matches.merging import MergeReport
from companion.matches.names import LONGEST_NAME, check_name, folded, is_one_player
from companion.matches.ratings import Player
from companion.matches.refusal import LogRefusal
from companion.matches.repair import repair_if_damaged, safeguard, take_in_spares
from companion.matches.search import Filter
from companion.matches.statistics import Statistics
from companion.matches.wars import War, WarKind, check_war
from companion.matches.writer import MatchWriter

__all__ = [
    "LONGEST_NAME",
    "PRACTICE",
    "Filter",
    "Imported",
    "Incident",
    "LogDamaged",
    "LogEntry",
    "LogRefusal",
    "LogUnavailable",
    "LoggedAction",
    "LoggedMatch",
    "MatchInfo",
    "MatchLog",
    "MatchWriter",
    "MergeReport",
    "NotInLog",
    "Player",
    "Restored",
    "Statistics",
    "Summary",
    "War",
    "WarKind",
    "back_up",
    "check_name",
    "check_war",
    "csv_text",
    "folded",
    "import_games",
    "is_one_player",
    "json_text",
    "match_json",
    "repair_if_damaged",
    "restore",
    "safeguard",
    "said",
    "summary_json",
    "take_in_spares",
    "workbook",
]
