"""Cutting taught looks out of a top view."""

from companion.photos import Array
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE, TopViewFrame, cut_patches, upright
from companion.vision.profile import LOOK_SIDE, Look, Profile, split_tile
from companion.vision.squares.survey import Survey, place_of


def corrected_bare(profile: Profile) -> Array:
    """The bare board with every square that was later taught to be empty, such as one with a new stain."""
    stains = [(look.corrects, look.picture) for look in profile.looks if look.corrects and not look.label]
    if not stains:
        return profile.bare
    bare, frame, rim = profile.bare.copy(), TopViewFrame(profile.grid), (LOOK_SIDE - SCALE) // 2
    for square, picture in stains:
        bare[frame.square(square)] = picture[rim:-rim, rim:-rim]
    return bare


def cut_look(survey: Survey, grid: Grid, square: str, tile: str) -> Look:
    """The look of the tile that lies on a square; for the tile "", of the square itself."""
    if not tile:
        return Look(
            "",
            None,
            cut_patches(survey.top_view, upright(TopViewFrame(grid).to_top_view(grid.centres[square])), LOOK_SIDE)[0],
        )
    pose = survey.occupancy.poses[place_of(square, grid)]
    return Look(*split_tile(tile), cut_patches(survey.top_view, pose[None], LOOK_SIDE)[0])
