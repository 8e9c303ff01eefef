"""`island calibrate`"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from companion.cli.options import default_profile
from companion.errors import BadInput
from companion.reading import LABELS

if TYPE_CHECKING:
    from calibration.calibrate import Calibration, TeachingPhoto
    from companion.photos import Picture

_POINTS = '"X,Y X,Y X,Y X,Y"'
_PAIRS = {"--teach": "PHOTO LAYOUT", "--die-face": "FACE PHOTO"}
_JOIN = "\0"  # no argument can hold it


class PairedOptions(TyperCommand):
    """Lets --teach and --die-face take two values and be repeated, which Typer cannot declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        joined, rest = [], list(args)
        while rest:
            flag, equals, value = (word := rest.pop(0)).partition("=")
            if flag not in _PAIRS:
                joined.append(word)
                continue
            pair = [value] if equals else []
            while len(pair) < 2 and rest and not rest[0].startswith("--"):
                pair.append(rest.pop(0))
            if len(pair) < 2 and "--help" not in args:
                raise BadInput(f"{flag} takes two values. Write {flag} {_PAIRS[flag]}.")
            joined += [flag, _JOIN.join(pair)]
        return super().parse_args(ctx, joined)


def calibrate(
    box: Annotated[
        list[Path] | None,
        typer.Option(metavar="PHOTO", help="The whole box of tiles laid out. Give it again with them turned over."),
    ] = None,
    teach: Annotated[
        list[str] | None,
        typer.Option(metavar="PHOTO LAYOUT", help="A photo with tiles, and text that lists them. May be repeated."),
    ] = None,
    empty: Annotated[
        Path | None, typer.Option(metavar="PHOTO", help="The table with no tiles. Island's printed set needs no other.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="PROFILE", help="Default: the one that commands use.")] = None,
    grid: Annotated[str, typer.Option(metavar="FILESxRANKS", help="Files x ranks.")] = "12x12",
    corners: Annotated[
        str | None, typer.Option(metavar=_POINTS, help="The outer corners at a1, l1, l12, a12. Default: find them.")
    ] = None,
    tray: Annotated[str | None, typer.Option(metavar=_POINTS, help="The corners of the die tray.")] = None,
    die_face: Annotated[
        list[str] | None, typer.Option(metavar="FACE PHOTO", help="Teach one face of an odd die. May be repeated.")
    ] = None,
    preview: Annotated[Path | None, typer.Option(metavar="PICTURE", help="Save what was understood, as PNG.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the profile even with one that seems worse.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Only undo what play has taught the profile.")] = False,
) -> None:
    """Learn where the board lies and what the tiles look like, from photos."""
    from calibration import calibrate as calibration
    from calibration.box import calibrate_box
    from calibration.layout import load_layout
    from calibration.preview import draw_preview
    from calibration.printed import calibrate_printed
    from companion.files import write_whole
    from companion.photos import encode_photo, load_photo
    from companion.vision.board.geometry import parse_corners
    from companion.vision.board.grid import Grid
    from companion.vision.learnt import delete_learnt, save_new_profile
    from companion.vision.profile import load_profile

    size, out, box = Grid.parse(grid), out or default_profile(), box or []
    pairs = [[Path(name) for name in pair.split(_JOIN)] for pair in teach or []]
    if forget:
        if box or teach or empty or corners or tray or die_face or preview or force:
            raise BadInput("--forget takes no flag but --out. A new profile forgets all that play has taught anyway.")
        load_profile(out)
        print(f"Forgot what play has taught {out}." if delete_learnt(out) else f"Play has taught {out} nothing.")
        return
    _check_choice(len(box), bool(pairs), empty is not None, size == Grid())
    if not (box or pairs) and (corners or (out.exists() and not force)):
        assumed = "With only --empty, the set is taken for Island's printed one"
        raise BadInput(
            f"{assumed}, whose markers place the grid. Leave out --corners, or give --box too."
            if corners
            else f"{assumed}, and {out} would be replaced. Give --box to teach your own tiles, or --force."
        )
    _refuse_to_overwrite([out, preview], [empty, *box, *(path for pair in pairs for path in pair)])
    listed = [calibration.TeachingPhoto(load_photo(it), load_layout(layout, size), str(it)) for it, layout in pairs]
    photos = listed or [calibration.TeachingPhoto(load_photo(photo), name=str(photo)) for photo in box]
    bare, faces = load_photo(empty) if empty else None, _die_faces(die_face or [])
    grid_corners = None if corners is None else parse_corners(corners, "corners")
    tray_corners = None if tray is None else parse_corners(tray, "tray's corners")
    if listed:
        result = calibration.calibrate(listed, bare, grid_corners, size)
    elif photos:
        result = calibrate_box(photos, bare, grid_corners)
    else:
        assert bare is not None
        result = calibrate_printed(bare)
    result = result._replace(profile=calibration.with_die(result.profile, tray_corners, faces))
    if not force:
        _refuse_if_worse(out, result, listed)
    save_new_profile(result.profile, out)
    if preview:
        picture = draw_preview(result.profile, photos[0].picture if bare is None else bare)
        write_whole(
            preview, encode_photo(picture, ".jpg" if preview.suffix.lower() in (".jpg", ".jpeg") else ".png"), "preview"
        )
    for advice in result.warnings:
        print(f"warning: {advice.text}", file=sys.stderr)
    missing = [label for label in LABELS if label not in result.profile.labels]
    if size == Grid() and 0 < len(missing) < len(LABELS):
        cure = "Give --box again, with the tiles turned over." if box else "Check the layout's labels."
        print(f"warning: `island play` also needs {', '.join(missing)}. {cure}", file=sys.stderr)
    if strays := sorted(result.profile.labels.difference(LABELS) if len(missing) < len(LABELS) else ()):
        print(f"warning: The game has no tile called {', '.join(strays)}. Check the spelling.", file=sys.stderr)
    print(f"Saved {out}: {len(result.profile.looks)} looks of {len(result.profile.labels)} labels on a {size} grid.")


def _check_choice(box_photos: int, teach: bool, empty: bool, island: bool) -> None:
    if box_photos and teach:
        raise BadInput("--box names the tiles by their counts, and --teach by a layout. Give only one of them.")
    if box_photos > 2:
        raise BadInput("--box takes at most two photos: the tiles, and the tiles turned over.")
    if not (box_photos or teach or empty):
        raise BadInput("There is nothing to learn from. Give --empty PHOTO --box PHOTO --box PHOTO, or see --help.")
    if not (teach or island):
        raise BadInput("Only the 12x12 island can be learnt with no layout. Give --teach PHOTO LAYOUT for this grid.")


def _refuse_if_worse(out: Path, new: "Calibration", listed: Sequence["TeachingPhoto"]) -> None:
    from calibration.advice import MOST_SAID
    from calibration.replacing import faults_beside
    from companion.vision.profile import load_profile

    try:
        old = load_profile(out)
    except BadInput:  # there is none, or none worth keeping
        return
    if faults := faults_beside(old, new, listed)[:MOST_SAID]:
        heading = f"{out} is kept, since the new profile would be worse. Put these right, or give --force:"
        raise BadInput("\n".join([heading, *(fault.text for fault in faults)]))


def _refuse_to_overwrite(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path}
    for output in filter(None, outputs):
        if output.resolve() in taken:
            raise BadInput(f"{output} is given twice, so it would be overwritten. Choose another name to save under.")
        taken.add(output.resolve())


def _die_faces(pairs: list[str]) -> dict[int, "Picture"]:
    from companion.photos import load_photo
    from companion.vision.die import FaceReader, cut_out_die

    faces = {}
    for face, photo in (pair.split(_JOIN) for pair in pairs):
        if face not in set("0123456"):
            raise BadInput(f"'{face}' is not a face of a die. Write --die-face 3 three.jpg, with 0 to 6.")
        faces[int(face)] = cut_out_die(load_photo(Path(photo)))
    if faces:
        FaceReader(faces)  # refuses faces that it cannot tell apart
    return faces
