"""`island read`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.options import ProfileOption, default_profile


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO", help="Taken by the calibrated camera.")],
    profile: ProfileOption = None,
) -> None:
    """Print the tiles in each photo, and the squares that could not be read, as JSON lines."""
    from calibration.photos import load_photo
    from calibration.profile import load_profile
    from companion.vision import PhotoReader

    taught = load_profile(profile or default_profile())
    reader = PhotoReader(taught)
    for photo in photos:
        picture = load_photo(Path(photo))
        taught.check_size(picture, photo)
        print(json.dumps({"photo": photo, **reader.read(picture).summary()}), flush=True)
