"""What lies on some squares of one view: a taught tile, nothing, or something else."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import cv2
import numpy as np

from calibration.colour import is_plain, mean_colours, tints_between
from calibration.evidence import BareBoard
from calibration.matching import Match, Matcher
from calibration.photos import Array
from calibration.profile import Profile
from calibration.view import SCALE, ViewFrame, cut_patches, upright
from companion.reading import NOTHING, UNKNOWN, Sight
from companion.vision.outlined import outline_near, stands_out

# A match stands if its cost is low and well under its best rival's. The poorer it is, the wider that lead must be.
_GOOD, _POOR, _FAINT = 0.1, 0.33, 0.6
_GOOD_LEAD, _POOR_LEAD = 0.7, 0.35
_ON_SQUARE = 0.46 * SCALE
_PLAIN_TINT = 0.3  # the most that a tile without print differs from its look
_DIMMED = 10  # grey levels
_DARKER = 0.45
_SHADE = 0.35  # the most that the shade between tiles changes a square's colour


class Found(NamedTuple):
    sight: Sight
    pose: Array | None = None  # of the tile, even one that was never taught
    veiled: bool = False  # it passes for empty, but the board's lines do not show: a hand of the same colour would too
    fringed: bool = False  # it passes for empty, but something reaches into it
    plain: bool = False  # known by its outline alone
    hint: Match | None = None  # the likeliest print, even if it shows too faintly to be sure


class SquareReader:
    def __init__(self, profile: Profile) -> None:
        board = mean_colours(profile.bare[ViewFrame(profile.grid).board()][None])
        self._matcher = Matcher([look for look in profile.looks if look.label], profile.tile_side, board)
        self._side = round(profile.tile_side * SCALE)

    def read(
        self, soft: Array, bare: BareBoard, centres: Array, others: Iterable[Array] = (), lit: Collection[int] = ()
    ) -> list[Found]:
        """What is at each centre of a softened view. `others` are the poses of tiles known to lie nearby.

        `lit` indexes the centres where a brighter patch with no print is an LED.
        """
        if not len(centres):
            return []
        free = np.ones(soft.shape[:2], np.uint8)
        self.cover(free, others)
        seen = bare.weigh(soft, centres, free)
        untouched = np.flatnonzero(~(seen.tinted | seen.marked | seen.fringed)).tolist()
        found = {index: Found(NOTHING, veiled=seen.unlined[index]) for index in untouched}
        printed = np.flatnonzero(seen.marked | seen.tinted).tolist()
        hints = {}
        if printed:
            printed = np.compress(~is_plain(cut_patches(soft, upright(centres[printed]), 22)), printed).tolist()
        for index, matches in zip(printed, self._matcher.rank(soft, centres[printed]), strict=True):
            if _shows_faintly(matches, centres[index]):
                hints[index] = matches[0]
                if sight := _judged(matches):
                    found[index] = Found(sight, matches[0].pose, hint=matches[0])
        # Tiles spill over their squares, so each one that is found clears suspicion from its neighbours.
        for outlines in (True, False):
            if rest := [index for index in range(len(centres)) if index not in found]:
                self.cover(free, (it.pose for it in found.values() if it.pose is not None))
                for index, *signs in zip(rest, *bare.weigh(soft, centres[rest], free), strict=True):
                    if it := self._unprinted(soft, bare, centres[index], free, signs, outlines, index in lit):
                        found[index] = it
        everything = [found.get(index, Found(UNKNOWN, hint=hints.get(index))) for index in range(len(centres))]
        return _with_objects_filled(everything, centres)

    def cover(self, free: Array, poses: Iterable[Array]) -> None:
        """Clear the tiles at these poses from a mask, with a little to spare for their sides and shadows."""
        side = self._side + 6
        for x, y, angle, _ in poses:
            outline = cv2.boxPoints(((x, y), (side, side), float(np.degrees(angle))))
            cv2.fillConvexPoly(free, np.rint(outline).astype(np.int32), 0)

    def _unprinted(
        self, soft: Array, bare: BareBoard, centre: Array, free: Array, signs: list[bool], outlines: bool, lit: bool
    ) -> Found | None:
        """A square that changed but matches no print: bare in other light, a plain tile, or a stranger."""
        tinted, marked, fringed, lined, unlined = signs
        colour, own = (mean_colours(cut_patches(view, upright(centre), SCALE // 4)) for view in (soft, bare.soft))
        tint = float(tints_between(colour, own)[0])
        dark = colour.max() < _DARKER * own.max()
        empty = not marked and ((lined and not dark) or not tinted or tint < _SHADE)
        suspect = outlines and (marked or ((tinted or fringed) and stands_out(soft, bare, centre, free)))
        brighter = (colour - own).min() > -_DIMMED
        if (
            suspect
            and not (lit and brighter and empty)
            and (outline := outline_near(soft, bare, centre, free, self._side))
        ):
            tile = self._outlined(
                soft, centre, outline.pose, _PLAIN_TINT if outline.certain else min(0.55 * tint, _PLAIN_TINT)
            )
            # The lit cell of a light box has an outline too, but it has no print and only adds light.
            if tile.sight is not UNKNOWN or (outline.certain and not (tile.plain and brighter)) or not empty:
                return tile
        return Found(NOTHING, veiled=unlined, fringed=fringed) if empty else None

    def _outlined(self, soft: Array, centre: Array, pose: Array, most_tint: float) -> Found:
        matches = self._matcher.rank_plain(soft, pose)
        if matches is None:
            matches = self._matcher.rank_all(soft, pose)
            if not _shows_faintly(matches, centre):
                return Found(UNKNOWN, pose)
            return Found(_judged(matches) or UNKNOWN, matches[0].pose, hint=matches[0])
        near = [match for match in matches if match.tint < most_tint]
        tiles = tuple(dict.fromkeys(match.tile for match in near if match.tint < near[0].tint + 0.08))
        return Found(Sight(tiles, "ambiguous" if len(tiles) > 1 else None) if tiles else UNKNOWN, pose, plain=True)


def _with_objects_filled(found: list[Found], centres: Array) -> list[Found]:
    """The middle of a large pale thing has no edges, but it hides the lines and it borders on the thing's rim."""
    rims = [centre for it, centre in zip(found, centres, strict=True) if it.sight is UNKNOWN and it.pose is None]
    veiled = {index for index, it in enumerate(found) if it.veiled}
    for rim in rims:  # grows as it goes
        for index in [index for index in veiled if np.abs(centres[index] - rim).sum() < 1.5 * SCALE]:
            found[index] = Found(UNKNOWN)
            veiled.remove(index)
            rims.append(centres[index])
    return found


def _shows_faintly(matches: list[Match], centre: Array) -> bool:
    return bool(matches and matches[0].cost < _FAINT and np.abs(matches[0].pose[:2] - centre).max() < _ON_SQUARE)


def _judged(matches: list[Match]) -> Sight | None:
    best = matches[0]
    lead = float(np.interp(best.cost, (_GOOD, _POOR), (_GOOD_LEAD, _POOR_LEAD)))
    tiles = tuple(dict.fromkeys(match.tile for match in matches if match.cost * lead < best.cost + 0.005))
    if len(tiles) == 1 and best.cost < _POOR:
        return Sight(tiles)
    return Sight(tiles, "ambiguous") if best.cost < 2 * _GOOD else None
