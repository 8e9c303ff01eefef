"""The tables of the match log. docs/formats.md says what each holds."""

from companion.rules import SIDES

FORMAT = 3
APPLICATION_ID = 0x596E7973  # "Ynys"

LOSS_CAUSES = ("shot", "crossfire", "blast", "stuck")
SIDE_COUNTS = ("won", "points", "hits", "missed", "fouls", "turn_ms", "timed_turns", *LOSS_CAUSES)
ROLL_COUNTS = tuple(f"rolled_{face}" for face in range(6))
# What a finished match adds to the statistics. Each is a column of `matches` and of `totals`.
COUNTS = ("played", *ROLL_COUNTS, *(f"{side}_{count}" for side in SIDES for count in SIDE_COUNTS))
SUMS = ", ".join(f"sum({count})" for count in COUNTS)

_COUNT_COLUMNS = ", ".join(f"{count} INTEGER NOT NULL DEFAULT 0" for count in COUNTS)


def _add_to_totals(row: str, sign: str) -> str:
    return f"""INSERT INTO totals SELECT {row}.south, {row}.north, {", ".join(f"{sign}{row}.{it}" for it in COUNTS)}
        WHERE {row}.played AND {row}.hidden = ''
        ON CONFLICT (south, north) DO UPDATE SET {", ".join(f"{it} = {it} + excluded.{it}" for it in COUNTS)};"""


# Keys come first in a table WITHOUT ROWID, or the checks of SQLite 3.40 report damage that is not there.
SCHEMA = f"""
CREATE TABLE facts (
    field TEXT NOT NULL,
    subject TEXT NOT NULL,
    counter INTEGER NOT NULL,
    value TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (field, subject, counter, value)
) WITHOUT ROWID;
CREATE INDEX facts_by_counter ON facts (counter);

CREATE TABLE players (id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, person TEXT, label TEXT, checksum INTEGER);
CREATE TABLE wars (id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL UNIQUE, checksum INTEGER);

CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,
    started REAL NOT NULL,
    listed REAL NOT NULL DEFAULT 0,
    counter INTEGER NOT NULL DEFAULT 0,
    title TEXT NOT NULL DEFAULT '',
    south INTEGER NOT NULL DEFAULT 0,
    north INTEGER NOT NULL DEFAULT 0,
    war INTEGER,
    south_in_war INTEGER NOT NULL DEFAULT 0,
    war_counter INTEGER NOT NULL DEFAULT 0,
    hidden TEXT NOT NULL DEFAULT '',
    variant TEXT NOT NULL,
    state TEXT NOT NULL,
    result TEXT,
    actions INTEGER NOT NULL,
    amended INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    {_COUNT_COLUMNS},
    entries INTEGER NOT NULL,
    entries_checksum INTEGER NOT NULL,
    table_state TEXT NOT NULL DEFAULT '{{}}',
    checksum INTEGER
);
CREATE INDEX matches_in_order ON matches (listed, counter);
CREATE INDEX matches_by_south ON matches (south, listed, counter);
CREATE INDEX matches_by_north ON matches (north, listed, counter);
CREATE INDEX matches_by_lag ON matches (listed - started);
CREATE INDEX matches_by_war ON matches (war) WHERE war IS NOT NULL;
CREATE INDEX matches_by_origin ON matches (origin);
CREATE INDEX matches_by_fingerprint ON matches (fingerprint);

CREATE TABLE entries (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (match, number)
) WITHOUT ROWID;
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER entries_go_only_with_their_match BEFORE DELETE ON entries
WHEN EXISTS (SELECT 1 FROM matches WHERE id = OLD.match)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TABLE totals (south INTEGER, north INTEGER, {_COUNT_COLUMNS}, PRIMARY KEY (south, north)) WITHOUT ROWID;
CREATE TRIGGER count_in AFTER INSERT ON matches BEGIN {_add_to_totals("NEW", "+")} END;
CREATE TRIGGER count_out AFTER DELETE ON matches BEGIN {_add_to_totals("OLD", "-")} END;
CREATE TRIGGER count_again AFTER UPDATE OF south, north, hidden, played ON matches
BEGIN {_add_to_totals("OLD", "-")} {_add_to_totals("NEW", "+")} END;

PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
"""
