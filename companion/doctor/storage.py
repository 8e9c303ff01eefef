"""The check of the data folder and the match log."""

import os
import shutil
import tempfile
from pathlib import Path

from companion.doctor.finding import Finding
from companion.errors import BadInput
from companion.files import MEGABYTE
from companion.matches import MatchLog

_LEAST_FREE_MEGABYTES = 50  # room for some evenings' matches and photos


def check_storage(folder: Path) -> Finding:
    try:
        # The folder is made at the first match, so until then its nearest parent stands for it.
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(bytes(4096))
            os.fsync(probe.fileno())
        free = shutil.disk_usage(nearest).free // MEGABYTE
        matches = MatchLog(folder).check_whole()
    except OSError as error:
        cure = "Free some space, or choose another --data-dir."
        return Finding("FAIL", "storage", f"Cannot write in {folder}: {error.strerror}. {cure}")
    except BadInput as error:
        return Finding("FAIL", "storage", str(error))
    if MatchLog(folder).copies_are_behind():
        return Finding("warn", "storage", f"The last edits in {folder} have no automatic copy. Free some space.")
    if free < _LEAST_FREE_MEGABYTES:
        return Finding("warn", "storage", f"Only {free} MB are free for {folder}. Free some space.")
    return Finding("ok", "storage", f"{folder} can be written, with {free:,} MB free. Matches in its log: {matches}.")
