"""`island read-die`"""

import json
from pathlib import Path
from typing import Annotated

import typer


def read_die(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO", help="Photos from above, with one die in each.")],
    profile: Annotated[
        Path | None, typer.Option("--profile", metavar="FILE", help="Read the odd die that this profile was taught.")
    ] = None,
) -> None:
    """Print the face that the die shows in each photo, as JSON lines: 0 to 6, or null for no die or unsure."""
    from companion.photos import load_photo
    from companion.vision.die import FaceReader

    taught = None
    if profile:
        from companion.vision.profile import load_profile

        taught = load_profile(profile).die_faces
    reader = FaceReader(taught)
    for photo in photos:
        print(json.dumps({"photo": photo, "face": reader.read_photo(load_photo(Path(photo)))}), flush=True)
