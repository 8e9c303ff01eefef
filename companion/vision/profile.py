"""A profile: what calibration learnt about one table. On disk it is a zip of `profile.json` and pictures."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from companion.errors import BadInput
from companion.files import MEGABYTE, read_bytes, write_whole
from companion.photos import Array, Picture, decode_photo, encode_photo, size_of
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE, TopViewFrame, upright

FORMAT = 1
MOST_BYTES = 100 * MEGABYTE
MOST_LOOKS = 1000
TILE_SIDES = 0.4, 1.1  # squares: the least and the most
LOOK_SIDE = SCALE * 3 // 2
LOOK_MIDDLE = upright([(LOOK_SIDE - 1) / 2] * 2)  # the pose of the tile in a look
FACINGS = "NESW"
_MANIFEST = "profile.json"


def split_tile(tile: str) -> tuple[str, str | None]:
    """The label and the facing of a tile such as "south-tank N" or "block"."""
    label, _, facing = tile.partition(" ")
    return label, facing or None


@dataclass(frozen=True, eq=False)
class Look:
    """One taught tile, centred and square to the top view, in the light of the bare board."""

    label: str
    facing: str | None
    picture: Array
    corrects: str | None = None  # the square, if it was taught during play; with no label, that square is bare

    @property
    def tile(self) -> str:
        return f"{self.label} {self.facing}" if self.facing else self.label


@dataclass(frozen=True, eq=False)
class Profile:
    grid: Grid
    geometry: Geometry
    scene: Array  # a small copy of the photo that `geometry` holds for
    bare: Array  # the top view with no tiles
    tile_side: float  # in squares
    looks: tuple[Look, ...]
    tray: Array | None = None
    die_faces: Mapping[int, Picture] = field(default_factory=dict)

    @property
    def picture_size(self) -> tuple[int, int]:
        return self.geometry.picture_size

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(look.label for look in self.looks if look.label)


_Point = tuple[FiniteFloat, FiniteFloat]
_Row = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
_Side = Annotated[int, Field(gt=0, lt=2**15)]


class _StoredLook(BaseModel):
    label: str
    facing: Literal["N", "E", "S", "W"] | None
    corrects: str | None


class _Stored(BaseModel):
    format: int
    grid: tuple[int, int]
    picture_size: tuple[_Side, _Side]
    homography: tuple[_Row, _Row, _Row]
    distortion: Annotated[float, Field(gt=-1, lt=1)]
    tile_side: Annotated[float, Field(ge=TILE_SIDES[0], le=TILE_SIDES[1])]
    looks: Annotated[list[_StoredLook], Field(min_length=1)]
    tray: tuple[_Point, _Point, _Point, _Point] | None
    die_faces: list[int]


def save_profile(profile: Profile, path: Path) -> None:
    stored = _Stored.model_validate(
        {
            "format": FORMAT,
            "grid": (profile.grid.files, profile.grid.ranks),
            "picture_size": profile.picture_size,
            "homography": profile.geometry.homography.tolist(),
            "distortion": profile.geometry.distortion,
            "tile_side": profile.tile_side,
            "looks": [{"label": it.label, "facing": it.facing, "corrects": it.corrects} for it in profile.looks],
            "tray": None if profile.tray is None else profile.tray.tolist(),
            "die_faces": sorted(profile.die_faces),
        }
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(_MANIFEST, stored.model_dump_json(indent=1))
        archive.writestr("scene.jpg", encode_photo(profile.scene, ".jpg"))
        archive.writestr("bare.png", encode_photo(profile.bare))
        archive.writestr("looks.png", encode_photo(np.vstack([look.picture for look in profile.looks])))
        for face, picture in profile.die_faces.items():
            archive.writestr(f"die-{face}.png", encode_photo(picture))
    write_whole(path, data.getvalue(), "profile")


def load_profile(path: Path) -> Profile:
    if not path.exists():
        raise BadInput(
            f"There is no profile at {path}. Make one with `island calibrate`, or run `island`, or give --profile."
        )
    if (path / _MANIFEST).exists():
        raise BadInput(f"{path} is a profile that has been unpacked. Zip the folder, and give the zip file.")
    data = read_bytes(path, "profile", MOST_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError("unpacks too large")
            # A profile that was unpacked and zipped again has its parts inside a folder.
            (name,) = (name for name in archive.namelist() if PureWindowsPath(name).name == _MANIFEST)
            manifest = json.loads(archive.read(name))
            if manifest["format"] <= FORMAT:
                return _unpack(_Stored.model_validate(manifest), archive, name.removesuffix(_MANIFEST))
    except (zipfile.BadZipFile, zlib.error, BadInput, EOFError, KeyError, RuntimeError, TypeError, ValueError):
        raise BadInput(f"{path} is damaged or is not a profile. Make a new one with `island calibrate`.") from None
    raise BadInput(
        f"{path} is in profile format {manifest['format']}; this Island reads up to {FORMAT}. Update Island."
    )


def _unpack(stored: _Stored, archive: zipfile.ZipFile, folder: str) -> Profile:
    def picture(name: str) -> Picture:
        return decode_photo(archive.read(folder + name))

    grid, bare = Grid(*stored.grid), picture("bare.png")
    if size_of(bare) != TopViewFrame(grid).size or not np.linalg.det(stored.homography):
        raise ValueError("parts disagree")
    if any(not look.label and look.corrects not in grid.centres for look in stored.looks):
        raise ValueError("parts disagree")
    pictures = picture("looks.png").reshape(len(stored.looks), LOOK_SIDE, LOOK_SIDE, 3)
    return Profile(
        grid,
        Geometry(stored.picture_size, np.array(stored.homography), stored.distortion),
        picture("scene.jpg"),
        bare,
        stored.tile_side,
        tuple(Look(it.label, it.facing, own, it.corrects) for it, own in zip(stored.looks, pictures, strict=True)),
        None if stored.tray is None else np.array(stored.tray),
        {face: picture(f"die-{face}.png") for face in stored.die_faces},
    )
