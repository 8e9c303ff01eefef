"""The tables of the match log. docs/formats.md says what each holds."""

FORMAT = 2
APPLICATION_ID = 0x596E7973  # "Ynys"
PAGE_BYTES = 4096  # SQLite's usual size, fixed here so that every log starts with the same pages
REVISION_MARK = b"\0island revision\0"  # the zeros keep anybody's text from passing for it

# Keys come first in a table WITHOUT ROWID, or the quick_check of SQLite 3.40 reports damage that is not there.
_ENTRIES = """CREATE TABLE entries (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (match, number)
) WITHOUT ROWID"""

_FORMAT_2 = (
    "CREATE TABLE revision (tokens BLOB NOT NULL)",
    f"INSERT INTO revision VALUES (CAST(X'{REVISION_MARK.hex()}' || randomblob(32) AS BLOB))",
    "CREATE TABLE census (matches INTEGER NOT NULL)",  # their count, by which a repair knows how many it lost
    "INSERT INTO census VALUES (0)",
    """CREATE TABLE players (
        id INTEGER PRIMARY KEY,
        uid TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL,
        renamed REAL NOT NULL
    )""",
    """CREATE TABLE wars (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uid TEXT NOT NULL UNIQUE,
        started REAL NOT NULL,
        name TEXT NOT NULL,
        one INTEGER NOT NULL REFERENCES players,
        other INTEGER NOT NULL REFERENCES players,
        kind TEXT NOT NULL,
        target INTEGER NOT NULL,
        edited TEXT NOT NULL DEFAULT '{}'
    )""",
    """CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uid TEXT NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        started REAL NOT NULL,
        added REAL NOT NULL,
        variant TEXT NOT NULL,
        title TEXT NOT NULL,
        south INTEGER NOT NULL REFERENCES players,
        north INTEGER NOT NULL REFERENCES players,
        war INTEGER REFERENCES wars ON DELETE SET NULL,
        south_in_war INTEGER NOT NULL,
        edited TEXT NOT NULL DEFAULT '{}',
        deleted INTEGER NOT NULL DEFAULT 0,
        state TEXT NOT NULL DEFAULT 'open',
        result TEXT,
        south_points INTEGER NOT NULL DEFAULT 0,
        north_points INTEGER NOT NULL DEFAULT 0,
        actions INTEGER NOT NULL DEFAULT 0,
        amended INTEGER NOT NULL DEFAULT 0,
        fingerprint TEXT NOT NULL DEFAULT '',
        tally TEXT,
        table_state TEXT NOT NULL DEFAULT '{}'
    )""",
    "CREATE INDEX matches_by_time ON matches (started, added)",
    "CREATE INDEX matches_by_south ON matches (south, started, added)",
    "CREATE INDEX matches_by_north ON matches (north, started, added)",
    "CREATE INDEX matches_by_war ON matches (war) WHERE war IS NOT NULL",
    "CREATE INDEX matches_by_origin ON matches (origin)",
    "CREATE INDEX matches_by_fingerprint ON matches (fingerprint)",
    "CREATE TABLE former_names (origin TEXT NOT NULL, names TEXT NOT NULL, PRIMARY KEY (origin, names)) WITHOUT ROWID",
    """CREATE TABLE totals (
        south INTEGER NOT NULL,
        north INTEGER NOT NULL,
        tally TEXT NOT NULL,
        PRIMARY KEY (south, north)
    ) WITHOUT ROWID""",
    _ENTRIES,
    "CREATE TRIGGER count_in AFTER INSERT ON matches BEGIN UPDATE census SET matches = matches + 1; END",
    "CREATE TRIGGER count_out AFTER DELETE ON matches BEGIN UPDATE census SET matches = matches - 1; END",
    """CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
    """CREATE TRIGGER entries_go_only_with_their_match BEFORE DELETE ON entries
    WHEN EXISTS (SELECT 1 FROM matches WHERE id = OLD.match)
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
)

# Only for reading a log of format 1 that has lost its first page. The order decides where each table starts.
_FORMAT_1 = (
    """CREATE TABLE wars (
        id INTEGER PRIMARY KEY AUTOINCREMENT, uid UNIQUE, started REAL, name, one, other, kind, target
    )""",
    """CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, uid UNIQUE, started REAL, title, south, north, variant, war, state,
        result, south_points, north_points, actions, amended, fingerprint, tally
    )""",
    "CREATE INDEX matches_by_time ON matches (started, id)",
    "CREATE INDEX matches_by_war ON matches (war) WHERE war IS NOT NULL",
    "CREATE INDEX matches_by_fingerprint ON matches (fingerprint)",
    "CREATE TABLE former_fingerprints (match, fingerprint, PRIMARY KEY (match, fingerprint)) WITHOUT ROWID",
    "CREATE INDEX former_by_fingerprint ON former_fingerprints (fingerprint)",
    _ENTRIES,
)

SCHEMAS = {1: _FORMAT_1, 2: _FORMAT_2}
