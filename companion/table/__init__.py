"""The one loop: readings and inputs to the match that is on, and its events to the log and to whoever listens.

`open_table` joins the parts and gives a `Table`. One thread calls `Table.run`; any other may read `Table.snapshot` and
call `Table.tell`. `current_match` is the state machine, and `state` has its phases and all that a restart needs.
"""

from companion.table.camera_source import CameraSource, check_for_play, playable_profile
from companion.table.opening import Start, mode_as_left, open_table
from companion.table.saved import is_saved_readings
from companion.table.snapshot import Snapshot
from companion.table.table import Stale, Table

__all__ = [
    "CameraSource",
    "Snapshot",
    "Stale",
    "Start",
    "Table",
    "check_for_play",
    "is_saved_readings",
    "mode_as_left",
    "open_table",
    "playable_profile",
]
