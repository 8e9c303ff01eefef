"""How `island play` starts with no profile, before our own printed set."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from companion.settings import Settings

_LOOK_SECONDS = 0.5  # of the camera's clock, between looks
_PATIENCE = 5.0  # seconds in which our board must show; a webcam takes a few to find its exposure


def wait_for_printed_set(settings: "Settings", path: Path) -> None:
    """If the camera shows our board, wait for the first of our tiles and save their profile. If not, save nothing."""
    from calibration.find_grid import marked_corners
    from calibration.printed import printed_set_in_use
    from companion.devices.cameras import is_phone, open_camera
    from companion.vision.profile import save_profile

    if is_phone(settings.camera.source):  # it cannot join before there is a table
        return
    due, ours = 0.0, False
    with open_camera(settings.camera.source, None, settings.camera) as camera:
        for t, picture in camera.frames():
            if t > _PATIENCE and not ours:
                return
            if picture is None or t < due:
                continue
            due = t + _LOOK_SECONDS
            if not ours and (ours := marked_corners(picture) is not None):
                print(
                    "This is Island's own board. Lay the first block. For other tiles, run `island`.", file=sys.stderr
                )
            if ours and (printed := printed_set_in_use(picture)):
                save_profile(printed.profile, path)
                return
