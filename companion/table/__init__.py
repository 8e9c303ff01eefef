"""The one loop: readings and inputs to a controller, and on to the log, the lights and whoever listens.

`open_table` joins the parts and gives a `Table`. One thread calls `Table.run`; any other may read `Table.snapshot` and
call the methods that return a Future.
`read_saved` reads what `play --record` kept.
"""

from companion.table.camera_source import CameraSource, check_for_play, playable_profile
from companion.table.current_match import Listener
from companion.table.log_keeper import WarTerms
from companion.table.opening import mode_as_left, open_table, unfinished_mode
from companion.table.parts import Devices, ReadingSource
from companion.table.saved import Begin, is_saved_readings, read_saved
from companion.table.snapshot import Call, Snapshot
from companion.table.table import Table

__all__ = [
    "Begin",
    "Call",
    "CameraSource",
    "Devices",
    "Listener",
    "ReadingSource",
    "Snapshot",
    "Table",
    "WarTerms",
    "check_for_play",
    "is_saved_readings",
    "mode_as_left",
    "open_table",
    "playable_profile",
    "read_saved",
    "unfinished_mode",
]
