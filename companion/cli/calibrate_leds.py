"""`island calibrate-leds`"""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.device_options import CameraOption, LedsOption, SetOption, SettingsOption, chosen_settings
from companion.cli.options import ProfileOption, default_profile
from companion.cli.phone import invite_phone
from companion.errors import BadInput


def calibrate_leds(
    profile: ProfileOption = None,
    camera: CameraOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save the map. Default: the leds.map setting.")
    ] = None,
    leds: LedsOption = None,
    path: SettingsOption = None,
    assignments: SetOption = None,
) -> None:
    """Let the camera find which LED lies under which square. Take every tile and both pads off first."""
    from rich.console import Console
    from rich.progress import Progress

    from calibration.led_map import save_led_map
    from companion.devices.led_survey import describe_survey, survey_leds
    from companion.vision.profile import load_profile

    settings = chosen_settings(path, assignments, camera=camera, leds=leds)
    if settings.leds.driver == "none":
        raise BadInput("No LEDs are set up. Name their driver with --leds, or `island settings leds.driver=...`.")
    table = load_profile(profile or default_profile())
    invite_phone(settings)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Lighting each LED. Keep your hands away.", total=settings.leds.count)
        survey = survey_leds(settings, table, lambda: progress.advance(task))
    target = out or Path(settings.leds.map)
    save_led_map(survey.leds, target)
    print(*describe_survey(survey, settings.leds), f"Saved {target}", sep="\n")
