"""Says which face a die shows: by the network, or by likeness to the owner's photos or to earlier throws."""

from collections.abc import Mapping

import numpy as np

from companion.errors import BadInput
from companion.vision.die.finding import SURE, DieCandidate
from companion.vision.die.learning import LearntFaces
from companion.vision.die.matching import mean_difference, shifted, turned
from companion.vision.die.network import Array
from companion.vision.die.photo import search_photo
from companion.vision.die.window import Window

UNLIKE = 0.16  # a difference, as a share of the brightness, beyond which faces are not the same
ALIKE = 0.09  # and within which two taught faces could not be told apart
CLEAR_LEAD = 0.75  # the best face's difference over that of the next


def read_die(picture: Array, taught: Mapping[int, Array] | None = None) -> int | None:
    """The top face, 0-6, of the die in a BGR picture; None if there is no die, or it cannot be read for sure."""
    return FaceReader(taught).read_photo(picture)


def cut_out_die(picture: Array) -> Array:
    """The die with a little of its ground, which is all of a teaching photo that need be kept."""
    window, find = _only_die(picture, "the photo")
    return window.cut(find.place, 144, 48)


class FaceReader:
    def __init__(self, taught: Mapping[int, Array] | None = None) -> None:
        self.learnt = LearntFaces()
        self._looks: dict[int, Array] = {}
        for face, picture in (taught or {}).items():
            if face not in range(7):
                raise BadInput(f"A die has no face {face}. Teach faces from 0 to 6.")
            window, find = _only_die(picture, f"the photo of face {face}")
            seen = shifted(window, find.place)
            if twins := [other for other, looks in self._looks.items() if mean_difference(seen, looks) < ALIKE]:
                raise BadInput(f"The photos of faces {twins[0]} and {face} look alike. Take one of each face.")
            self._looks[face] = turned(window, find.place)

    def read_photo(self, picture: Array) -> int | None:
        window, finds = search_photo(picture)
        if not finds:
            return None
        face, find = self.choose(window, finds)
        sightings = [each for each in finds if _is_same_die(each, find) and each.face == find.face]
        cocked = any(each.cocked for each in sightings)  # one look may miss a side
        return None if cocked or (face == 0 and not _stands_out(window, finds[0])) else face

    def choose(self, window: Window, finds: list[DieCandidate]) -> tuple[int | None, DieCandidate]:
        """The likeliest die's face, and that die. The face is None if unsure, or if an equally clear die differs."""
        best = finds[0]
        # One die may be found twice, a little differently. The clearer of the two decides.
        sightings = [find for find in finds if _is_same_die(find, best)]
        best = max(sightings, key=lambda find: (find.face is not None, find.chances.max()))
        if (face := self.read(window, best)) is None:
            return None, best
        for other in finds:
            rival = other.weight > best.weight * 0.7 and other.place.sides_from(best.place) > 0.9
            if rival and self.read(window, other) not in (None, face, 0):
                return None, best
        return face, best

    def read(self, window: Window, find: DieCandidate) -> int | None:
        """The face of one die: as taught, or else as the network and the learnt examples have it."""
        all_taught = len(self._looks) >= 6
        taught = self._match(window, find, UNLIKE if all_taught else UNLIKE * 0.6)  # untaught faces offer no rival
        return taught if all_taught or taught is not None else self.learnt.read(window, find.place, find.face)

    def _match(self, window: Window, find: DieCandidate, limit: float) -> int | None:
        if not self._looks or find.in_view < SURE:
            return None
        seen = shifted(window, find.place)
        ranked = sorted((mean_difference(seen, looks), face) for face, looks in self._looks.items())
        (best, face), (second, _) = [*ranked, (np.inf, 0)][:2]
        return face if best < min(limit, second * CLEAR_LEAD) else None


def _is_same_die(find: DieCandidate, best: DieCandidate) -> bool:
    whole = find.place.side >= best.place.side * 0.85  # a part of a face looks clearly like a lower one
    return whole and find.place.sides_from(best.place) < 0.4 and find.weight >= best.weight * 0.7


def _stands_out(window: Window, find: DieCandidate) -> bool:
    """Whether a blank is more than a patch of its ground, such as a tuft of carpet or the space between two veins."""
    if find.score > 0.7 and find.in_view > 0.97:
        return True
    cut = window.cut(find.place, 36, 12)
    reach = np.hypot(*(np.mgrid[:36, :36] - 17.5))
    face, ground = np.median(cut[reach < 5], 0), np.median(cut[reach > 12], 0)
    return bool(np.abs(face - ground).max() > 0.15 * max(face.max(), ground.max()))


def _only_die(picture: Array, name: str) -> tuple[Window, DieCandidate]:
    window, finds = search_photo(picture)
    if not finds or finds[0].in_view < SURE:
        raise BadInput(f"No die can be seen in {name}. Take it from above, close up, with the die on a plain ground.")
    return window, finds[0]
