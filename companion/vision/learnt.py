"""What play has taught about one table. It is kept beside the profile, which play therefore cannot spoil."""

import io
import logging
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from companion.errors import BadInput
from companion.files import MEGABYTE, read_bytes, write_whole
from companion.photos import Array
from companion.vision.die import EXAMPLE_SIDE
from companion.vision.profile import LOOK_SIDE, Look, Profile, save_profile, split_tile
from companion.vision.squares.glare import NO_GLARE

FORMAT = 1
_WHAT = "file of what play has taught"


@dataclass(frozen=True, eq=False)
class Learnt:
    glare: Array | None = None  # by a survey's row and column: as last measured there, or NaN
    looks: tuple[Look, ...] = ()
    throws: tuple[tuple[int, Array], ...] = ()  # a face of the die, and how it looked


NOTHING_LEARNT = Learnt()


def unmeasured(profile: Profile) -> Array:
    return np.full((profile.grid.ranks + 2, profile.grid.files + 2, len(NO_GLARE)), np.nan, np.float32)


def learnt_file(profile_file: Path) -> Path:
    return profile_file.with_name(f"{profile_file.name}.learnt")


def save_learnt(learnt: Learnt, profile: Profile, profile_file: Path) -> None:
    data = io.BytesIO()
    np.savez_compressed(
        data,
        format=FORMAT,
        profile=_checksum(profile),
        glare=unmeasured(profile) if learnt.glare is None else learnt.glare,
        tiles=np.array([look.tile for look in learnt.looks], str),
        looks=np.array([look.picture for look in learnt.looks], np.uint8),
        faces=np.array([face for face, _ in learnt.throws], int),
        throws=np.array([picture for _, picture in learnt.throws], np.uint8),
    )
    write_whole(learnt_file(profile_file), data.getvalue(), _WHAT)


def load_learnt(profile: Profile, profile_file: Path) -> Learnt:
    """Nothing if the file is missing, damaged or another profile's, since a game will teach it all again."""
    if not (path := learnt_file(profile_file)).exists():
        return NOTHING_LEARNT
    try:
        with np.load(io.BytesIO(read_bytes(path, _WHAT, MEGABYTE))) as stored:
            if (stored["format"], stored["profile"]) != (FORMAT, _checksum(profile)):
                return NOTHING_LEARNT
            looks = zip(stored["tiles"].tolist(), stored["looks"].reshape(-1, LOOK_SIDE, LOOK_SIDE, 3), strict=True)
            throws = stored["throws"].reshape(-1, EXAMPLE_SIDE, EXAMPLE_SIDE, 3)
            return Learnt(
                stored["glare"].reshape(unmeasured(profile).shape),
                tuple(Look(*split_tile(tile), picture) for tile, picture in looks),
                tuple(zip(stored["faces"].tolist(), throws, strict=True)),
            )
    except (BadInput, zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, TypeError, ValueError):
        logging.getLogger(__name__).warning("%s is damaged, and was passed over.", path)
        return NOTHING_LEARNT


def save_new_profile(profile: Profile, path: Path) -> None:
    """Save a new calibration, for which nothing holds that play taught the one before."""
    save_profile(profile, path)
    delete_learnt(path)


def delete_learnt(profile_file: Path) -> bool:
    """Undo all that play has taught, and say whether there was any."""
    try:
        learnt_file(profile_file).unlink()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise BadInput(f"Cannot delete {learnt_file(profile_file)}: {error.strerror}. Delete it yourself.") from None
    return True


def _checksum(profile: Profile) -> int:
    """Of the bare board, which no correction changes. It shows that another profile was copied in."""
    return zlib.crc32(profile.bare.tobytes())
