"""`island watch`"""

import json
import sys
from typing import Annotated

import typer

from companion.cli.device_options import SetOption, SettingsOption, chosen_settings
from companion.cli.display import shown_lines
from companion.cli.options import ProfileOption, default_profile
from companion.cli.phone import invite_phone


def watch(
    profile: ProfileOption = None,
    camera: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="A camera number or device, `phone`, `pi`, a URL or a video file."),
    ] = None,
    settings: SettingsOption = None,
    assignments: SetOption = None,
) -> None:
    """Print what lies on the table each time the view settles, as JSON lines. No rules are involved."""
    from companion.devices.cameras import open_camera
    from companion.vision import Watcher
    from companion.vision.profile import load_profile

    chosen, taught = chosen_settings(settings, assignments, camera=camera), load_profile(profile or default_profile())
    watcher = Watcher(taught, chosen.game.six_is_zero, repeats=False)
    invite_phone(chosen)
    with open_camera(chosen.camera.source, taught.picture_size, chosen.camera) as source:
        source.is_spare = watcher.rests_at
        for frame in source.frames():
            if frame.picture is not None and (reading := watcher.see(frame.t, frame.picture)):
                print(json.dumps({"t": round(reading.t, 3), "clear": reading.clear, **reading.summary()}), flush=True)
        if source.problem:
            print(shown_lines(source.problem), file=sys.stderr)
