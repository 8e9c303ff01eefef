"""What lies on some squares of one view: a taught tile, nothing, or something else."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from calibration.evidence import BareBoard
from calibration.matching import Match, Matcher, colours_of, tints_between
from calibration.outline import find_outline
from calibration.photos import Array
from calibration.profile import Profile
from calibration.view import SCALE, cut_patches, upright
from companion.reading import NOTHING, UNKNOWN, Sight

# A match stands if its cost is low and well under its best rival's. The poorer it is, the wider that lead must be.
_GOOD, _POOR = 0.1, 0.33
_GOOD_LEAD, _POOR_LEAD = 0.7, 0.35
_ON_SQUARE = 0.46 * SCALE
_OUTLINED = 7.0
_PLAIN_TINT = 0.3
_SHADE = 0.35  # the most that the shade between tiles changes a square's colour
_DARKER = 0.45


class Found(NamedTuple):
    sight: Sight
    pose: Array | None = None  # of the tile, even one that was never taught
    veiled: bool = False  # it passes for empty, but the board's lines do not show: a hand of the same colour would too
    plain: bool = False  # known by its outline alone


class SquareReader:
    def __init__(self, profile: Profile) -> None:
        self._matcher = Matcher([look for look in profile.looks if look.label], profile.tile_side)
        self._side = round(profile.tile_side * SCALE)

    def read(self, soft: Array, bare: BareBoard, centres: Array, others: Iterable[Array] = ()) -> list[Found]:
        """What is at each centre of a softened view. `others` are the poses of tiles known to lie nearby."""
        if not len(centres):
            return []
        free = np.ones(soft.shape[:2], np.uint8)
        self.cover(free, others, 0)
        seen = bare.weigh(soft, centres, free)
        found = {
            index: Found(NOTHING, veiled=seen.unlined[index])
            for index in np.flatnonzero(~(seen.tinted | seen.marked | seen.fringed))
        }
        printed = np.flatnonzero(seen.marked | (seen.tinted & (seen.fringed | ~seen.lined)))
        for index, matches in zip(printed, self._matcher.rank(soft, centres[printed]), strict=True):
            if tile := _best(matches, centres[index]):
                found[index] = tile
        # Tiles spill over their squares, so each one that is found clears suspicion from its neighbours.
        for outlines in (True, False):
            rest = [index for index in range(len(centres)) if index not in found]
            if rest:
                self.cover(free, (it.pose for it in found.values() if it.pose is not None), 0)
                settled = self._read_rest(soft, bare, centres[rest], free, outlines)
                found |= {index: it for index, it in zip(rest, settled, strict=True) if it}
        return [found.get(index, Found(UNKNOWN)) for index in range(len(centres))]

    def cover(self, mask: Array, poses: Iterable[Array], value: int, spare: int = 3) -> None:
        """Paint the tiles at these poses on a mask, with `spare` pixels for their sides and shadows."""
        side = self._side + 2 * spare
        for x, y, angle, _ in poses:
            outline = cv2.boxPoints(((x, y), (side, side), float(np.degrees(angle))))
            cv2.fillConvexPoly(mask, np.rint(outline).astype(np.int32), value)

    def _read_rest(
        self, soft: Array, bare: BareBoard, centres: Array, free: Array, outlines: bool
    ) -> list[Found | None]:
        found: list[Found | None] = []
        for centre, *signs in zip(centres, *bare.weigh(soft, centres, free), strict=True):
            tinted, marked, fringed, lined, unlined = signs
            colour, own = (colours_of(cut_patches(view, upright(centre), SCALE // 4)) for view in (soft, bare.soft))
            empty = not marked and (lined or not tinted or tints_between(colour, own)[0] < _SHADE)
            # An LED or glare only adds light. What takes light away is a shadow or, if it has an outline, a thing.
            darker = (own - colour).mean() > _DARKER
            tile = None
            if outlines and (darker or not empty or self._matcher.has_plain_look(colour, _PLAIN_TINT)):
                tile = self._by_outline(soft, bare, centre, free) if tinted or marked or fringed else None
            if tile and (tile.sight is not UNKNOWN or darker or not empty):
                found.append(tile)
            else:
                found.append(Found(NOTHING, veiled=unlined) if empty else None)
        return found

    def _by_outline(self, soft: Array, bare: BareBoard, centre: Array, free: Array) -> Found | None:
        """A tile with no print, or with one that was never taught. Glare and LEDs have no outline."""
        (pose,), (contrast,) = find_outline(soft, bare.soft, centre, [self._side])
        if contrast < _OUTLINED or not free[round(pose[1]), round(pose[0])]:
            return None
        matches = [match for match in self._matcher.rank_plain(soft, pose) if match.tint < _PLAIN_TINT]
        tiles = tuple(dict.fromkeys(match.tile for match in matches if match.tint < matches[0].tint + 0.08))
        return Found(Sight(tiles, "ambiguous" if len(tiles) > 1 else None) if tiles else UNKNOWN, pose, plain=True)


def _best(matches: list[Match], centre: Array) -> Found | None:
    if not matches or matches[0].cost > _POOR or np.abs(matches[0].pose[:2] - centre).max() > _ON_SQUARE:
        return None
    best = matches[0]
    lead = np.interp(best.cost, (_GOOD, _POOR), (_GOOD_LEAD, _POOR_LEAD))
    tiles = tuple(dict.fromkeys(match.tile for match in matches if match.cost * lead < best.cost + 0.005))
    if len(tiles) == 1:
        return Found(Sight(tiles), best.pose)
    return Found(Sight(tiles, "ambiguous"), best.pose) if best.cost < 2 * _GOOD else None
