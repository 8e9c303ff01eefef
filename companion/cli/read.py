"""`island read`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.display import shown
from companion.cli.options import ProfileOption, default_profile


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO", help="Taken by the calibrated camera.")],
    profile: ProfileOption = None,
) -> None:
    """Print the tiles in each photo, and the squares that could not be read, as JSON lines."""
    from companion.game.events import why_blind
    from companion.photos import load_photo
    from companion.vision import PhotoReader
    from companion.vision.profile import load_profile
    from companion.words import say

    reader = PhotoReader(load_profile(profile or default_profile()))
    for photo in photos:
        reading = reader.read(load_photo(Path(photo)))
        print(json.dumps({"photo": photo, **reading.summary()}), flush=True)
        if reading.blind:
            print(f"{shown(photo)}: {say(why_blind(reading.blind))}", file=sys.stderr)
