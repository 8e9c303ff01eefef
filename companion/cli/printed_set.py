"""How `island play` starts with no profile, before our own printed set."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from companion.settings import Settings
    from companion.vision.profile import Profile

_LOOK_SECONDS = 0.5  # of the camera's clock, between looks
_PATIENCE = 5.0  # seconds in which our board must show; a webcam takes a few to find its exposure


def wait_for_printed_set(settings: "Settings", path: Path) -> "Profile | None":
    """If the camera shows our board, wait for the first of our tiles. Only a live camera's profile is saved."""
    from calibration.find_grid import marked_corners
    from calibration.printed import printed_set_in_use
    from companion.devices.cameras import is_phone, open_camera
    from companion.vision.learnt import save_new_profile

    if is_phone(settings.camera.source):  # it cannot join before there is a table
        return None
    due, ours = 0.0, False
    with open_camera(settings.camera.source, None, settings.camera) as camera:
        for t, picture in camera.frames():
            if t > _PATIENCE and not ours:
                return None
            if picture is None or t < due:
                continue
            due = t + _LOOK_SECONDS
            if not ours and (ours := marked_corners(picture) is not None):
                print(
                    "This is Island's own board. Lay the first block. For other tiles, run `island`.", file=sys.stderr
                )
            if ours and (printed := printed_set_in_use(picture)):
                for advice in printed.warnings:
                    print(f"warning: {advice.text}", file=sys.stderr)
                if camera.live:
                    save_new_profile(printed.profile, path)
                    print(f"Saved {path} for the printed set.", file=sys.stderr)
                return printed.profile
    return None
