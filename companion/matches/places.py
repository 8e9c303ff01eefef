"""Where a data folder keeps its log and the log's copies."""

import re
from collections.abc import Iterable
from pathlib import Path

LOG, COPIES = "matches.sqlite", "copies"
_LOG_NAME = re.compile(r"matches(?:-([0-9]{1,9}))?\.sqlite")
_KEPT = 2  # the second is for when the disk has spoilt both the log and the first


def current(folder: Path) -> Path:
    """The folder's log, which may not exist yet. Only an earlier release's, which has no copies, has another name."""
    if (folder / COPIES).is_dir():
        return folder / LOG
    return folder / (log_among(path.name for path in numbered(folder)) or LOG)


def numbered(folder: Path) -> list[Path]:
    return [path for path in folder.glob("matches-*.sqlite") if _LOG_NAME.fullmatch(path.name)]


def log_among(names: Iterable[str]) -> str | None:
    """Which of these files is the log. After a repair, earlier releases went on in matches-2.sqlite, and so on."""
    newest = max(filter(None, map(_LOG_NAME.fullmatch, names)), key=lambda name: int(name[1] or 1), default=None)
    return newest[0] if newest else None


def copies(folder: Path) -> list[Path]:
    """The places of the automatic copies, newest first."""
    return [folder / COPIES / f"copy-{number + 1}.sqlite" for number in range(_KEPT)]


def behind_mark(folder: Path) -> Path:
    """An empty file that is there while the log has edits that no copy holds."""
    return folder / COPIES / "behind"


def set_aside(folder: Path) -> list[Path]:
    """The old and damaged logs that migrations and repairs have left."""
    return sorted(folder.glob("matches.*.sqlite*"))
