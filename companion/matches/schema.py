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

_COUNTS = ", ".join(COUNTS)
_COUNTED = f"UPDATE OF south, north, hidden, {_COUNTS} ON matches"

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
    place_in_war INTEGER NOT NULL DEFAULT 0,
    hidden TEXT NOT NULL DEFAULT '',
    variant TEXT NOT NULL,
    state TEXT NOT NULL,
    result TEXT,
    actions INTEGER NOT NULL,
    amended INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    {_COUNTS},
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

CREATE TABLE totals (south INTEGER, north INTEGER, {_COUNTS}, PRIMARY KEY (south, north)) WITHOUT ROWID;
-- To insert into this view adds a match to the totals, or with a sign of -1 takes it out.
CREATE VIEW counting (match, sign) AS SELECT 0, 0;
CREATE TRIGGER count_match INSTEAD OF INSERT ON counting BEGIN
    INSERT INTO totals SELECT south, north, {", ".join(f"NEW.sign * {it}" for it in COUNTS)}
    FROM matches WHERE id = NEW.match AND played AND hidden = ''
    ON CONFLICT (south, north) DO UPDATE SET {", ".join(f"{it} = {it} + excluded.{it}" for it in COUNTS)};
END;
CREATE TRIGGER count_new AFTER INSERT ON matches BEGIN INSERT INTO counting VALUES (NEW.id, 1); END;
CREATE TRIGGER count_gone BEFORE DELETE ON matches BEGIN INSERT INTO counting VALUES (OLD.id, -1); END;
CREATE TRIGGER count_before BEFORE {_COUNTED} BEGIN INSERT INTO counting VALUES (OLD.id, -1); END;
CREATE TRIGGER count_after AFTER {_COUNTED} BEGIN INSERT INTO counting VALUES (NEW.id, 1); END;

PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
"""
