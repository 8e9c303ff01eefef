"""Whether a new profile may take the place of the one in use. A bad one never replaces a good one."""

from collections.abc import Iterator, Sequence

from calibration.advice import Advice
from calibration.calibrate import Calibration, TeachingPhoto
from calibration.checks import check_profile
from companion.reading import LABELS
from companion.vision import PhotoReader
from companion.vision.profile import Profile, split_tile

_DOUBTS = {"turned", "swapped", "other-army", "one-side"}  # with any of these, some tile may be misread in play


def faults_beside(old: Profile, new: Calibration, listed: Sequence[TeachingPhoto] = ()) -> list[Advice]:
    """The ways in which the new profile is worse than the old. `listed` are the photos whose layouts a person wrote."""
    known = check_profile(old)
    if any(advice.grave for advice in known):
        return []
    doubts = _DOUBTS.difference(advice.code for advice in known)  # those that both have are the set's own
    faults = [advice for advice in new.warnings if advice.grave or advice.code in doubts]
    if old.labels.issuperset(LABELS) and (missing := [label for label in LABELS if label not in new.profile.labels]):
        faults.append(Advice("labels-missing", {"labels": ", ".join(missing)}))
    if old.grid == new.profile.grid:
        faults += _contradictions(old, listed)
    return faults


def _contradictions(old: Profile, photos: Sequence[TeachingPhoto]) -> Iterator[Advice]:
    """Tiles that the old profile reads as another kind. A slip made alike in both armies shows in no other way."""
    reader = PhotoReader(old)
    for photo in photos:
        read = reader.read(photo.picture).tiles
        if read.keys() != photo.layout.keys():  # another set, or the board's squares are named another way round
            continue
        for square, tile in photo.layout.items():
            if _kind(tile) != _kind(read[square]) and split_tile(tile)[0] in old.labels:
                yield Advice("read-otherwise", {"square": square, "tile": tile, "other": read[square]})


def _kind(tile: str) -> str:
    """A tile's label without its army, as the players may have changed armies."""
    return split_tile(tile)[0].removeprefix("south-").removeprefix("north-")
