"""Small photos of the table, kept as files beside the log. When they outgrow their cap the oldest go."""

import os
import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from companion.files import scratch

LARGEST_BYTES = 2_000_000  # more than any photo that a table keeps
_BLOCK_BYTES = 4096  # the least that a file takes on most disks
_RECOUNT_EVERY = 50  # photos, since another program may be adding its own
_NAME = re.compile(r"[0-9]{13}-[0-9a-f]{32}\.jpg")  # milliseconds first, so that names sort by age


def is_photo(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


class Photos:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "photos"
        self._used = 0
        self._kept = 0
        self._newest: int | None = None  # the number that begins the last photo's name

    def next_name(self, at: float, match_uid: str) -> str:
        """A name that sorts after all the others, even if the clock is behind. Or the new photo would go first."""
        if self._newest is None:
            self._newest = max((int(path.name.partition("-")[0]) for path in self.all()[-1:]), default=0)
        self._newest = max(round(at * 1000), self._newest + 1)
        return f"{self._newest:013}-{match_uid}.jpg"

    def path(self, name: str) -> Path | None:
        """Where a photo is or would be; None for a name that no photo can have."""
        return self._folder / name if is_photo(name) else None

    def read(self, name: str) -> bytes | None:
        path = self.path(name)
        with suppress(OSError):
            return path.read_bytes() if path else None
        return None

    def all(self) -> list[Path]:
        """Every photo's path, oldest first."""
        with suppress(OSError):
            return [self._folder / name for name in sorted(os.listdir(self._folder)) if is_photo(name)]  # noqa: PTH208
        return []

    def keep(self, name: str, jpeg: bytes, cap_bytes: int) -> bool:
        """Save a photo, removing the oldest to stay under the cap. Returns False, and never raises, on failure."""
        path, size = self.path(name), _on_disk(len(jpeg))
        if path is None or size > cap_bytes:
            return False
        try:
            if self._kept % _RECOUNT_EVERY == 0 or self._used + size > cap_bytes:
                self._make_room(cap_bytes - size)
            with scratch(self._folder) as drafts:  # with no sync, for which the game would have to wait
                (drafts / name).write_bytes(jpeg)
                (drafts / name).replace(path)
        except OSError:
            return False
        self._used += size
        self._kept += 1
        return True

    def forget(self, names: Container[object], match_uids: Container[str]) -> None:
        """Remove these photos, and all of these matches."""
        for path in self.all():
            if path.name in names or path.stem.partition("-")[2] in match_uids:
                path.unlink(missing_ok=True)

    def _make_room(self, allowed: int) -> None:
        sizes = {path: _on_disk(path.stat().st_size) for path in self.all()}
        self._used = sum(sizes.values())
        if self._used <= allowed:
            return
        for path, size in sizes.items():
            if self._used <= 0.95 * allowed:  # some slack, or every photo would need a recount
                break
            path.unlink(missing_ok=True)
            self._used -= size


def _on_disk(size: int) -> int:
    return -(-size // _BLOCK_BYTES) * _BLOCK_BYTES
