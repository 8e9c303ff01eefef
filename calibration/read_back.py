"""The last word on a new profile: it reads its own photos, just as it will read a game."""

from collections.abc import Iterable, Mapping, Sequence

from calibration.advice import Advice, CalibrationFailed
from calibration.checks import reads_enough
from companion.photos import Array
from companion.reading import LABELS
from companion.vision import PhotoReader
from companion.vision.profile import Profile, split_tile

_A_FEW = 3  # tiles that may be unread however short the layout, since each is named


def read_back(
    profile: Profile, photos: Iterable[tuple[Array, Mapping[str, str]]], given: Sequence[Advice]
) -> list[Advice]:
    """Advice on each square that is not read as it was laid, unless a fault that was `given` explains it.

    Raises CalibrationFailed if many tiles are unread, or if a kind of this game's tiles would be unread in every game.
    """
    faults = [advice for advice in given if advice.grave or advice.code == "mislabelled"]
    explained = {value for advice in faults for key, value in advice.values.items() if key != "tile"}
    # A look always fits the tile that it was cut from, so one that has a double would pass here and fail in play.
    doubles = {square for it in faults if it.code.endswith("-alike") for square in it.squares}
    reader, advice, listed, unread, read = PhotoReader(profile), [], 0, 0, set()
    for picture, layout in photos:
        reading = reader.read(picture)
        tiles = reading.tiles
        wrong = [it for it in profile.grid.centres if it in reading.unsure or tiles.get(it) != layout.get(it)]
        listed, unread = listed + len(layout), unread + len(doubles.union(wrong).intersection(layout))
        read |= {split_tile(tile)[0] for square, tile in layout.items() if square not in wrong}
        for square in (square for square in wrong if square not in explained):
            if square in layout:
                advice.append(Advice("not-read-back", {"square": square, "tile": layout[square]}))
            else:
                advice.append(Advice("tile-unlisted", {"square": square}))
    spoilt = profile.labels.issubset(LABELS) and (doubles or not profile.labels <= read)
    if spoilt or (unread > _A_FEW and not reads_enough(unread, listed)):
        raise CalibrationFailed(Advice("unreadable", {"listed": listed, "unread": unread}), *faults, *advice)
    return advice
