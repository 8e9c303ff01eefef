"""Runs the LED finder on the real strip and camera, and puts what it found into words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from calibration.find_leds import FoundLeds, LedFinder
from companion.devices.cameras import Camera, open_camera
from companion.devices.device_set import DeviceSet
from companion.errors import BadInput
from companion.lights import CELLS, Colour
from companion.photos import Picture
from companion.rules.board import PLACE, SIZE
from companion.settings import LedSettings, Settings
from companion.vision.board.locate import Locator
from companion.vision.profile import Profile


def survey_leds(settings: Settings, profile: Profile, progress: Callable[[], None]) -> FoundLeds:
    if (profile.grid.files, profile.grid.ranks) != (SIZE, SIZE):
        raise BadInput(f"The profile is not of the {SIZE} x {SIZE} island. Run `island calibrate` on the lit table.")
    with DeviceSet(Settings(leds=settings.leds, pico=settings.pico)) as device_set:
        for worker in device_set.workers:
            worker.require()
        chosen = settings.camera
        with open_camera(chosen.source, profile.picture_size, chosen) as camera:
            if not camera.live:
                raise BadInput("A video file cannot show the LEDs as they are lit. Choose a live camera.")
            return _survey(device_set, camera, profile, settings.leds.count, progress)


def _survey(
    device_set: DeviceSet, camera: Camera, profile: Profile, count: int, progress: Callable[[], None]
) -> FoundLeds:
    def show(colours: Sequence[Colour]) -> None:
        assert device_set.leds
        for worker in device_set.workers:
            worker.require()  # or a strip that was unplugged would be reported as dead
        device_set.leds.paint(lambda _: colours)

    locator = Locator(profile)
    if locator.locate(_first_picture(camera)) is None:
        raise BadInput("The camera does not see the board. Clear the table, or set it up again.")
    return LedFinder(show, count, camera.frames(), locator.rectify.geometry, list(CELLS.values())).survey(progress)


def _first_picture(camera: Camera) -> Picture:
    picture = next(camera.frames()).picture
    if picture is None:
        raise BadInput(camera.problem or "The camera stopped. Check its cable, and try again.")
    return picture


def describe_survey(survey: FoundLeds, settings: LedSettings) -> Iterator[str]:
    """Sentences on what the survey found. LEDs are numbered from 1, at the end where the data goes in."""
    seen = [number for number, cell in enumerate(survey.leds, 1) if cell]
    unlit = [square for square, cell in PLACE.items() if cell not in survey.leds]
    yield f"Found {len(seen)} LEDs, which light {len(PLACE) - len(unlit)} of the {len(PLACE)} squares."
    if dead := [number for number in range(1, seen[-1]) if number not in seen]:
        yield f"Dead, or under no square: LED {_ranges(dead)}."
    if unlit:
        yield f"No light under: {' '.join(unlit)}."
    if unlit and seen[-1] < settings.count:
        yield f"Nothing lights after LED {seen[-1]}. If the strip goes on, check the joint and the LED that come next."
    elif unlit and not dead:
        yield f"If the strip has more than {settings.count} LEDs, raise leds.count and run this again."
    if survey.seen_order and survey.seen_order != "rgb":
        yield f"The colours come out wrong. {_colour_cure(survey.seen_order, settings)}"
    if settings.layout != "auto":
        yield "The settings state a layout by hand. To use this map instead: island settings leds.layout=auto"


def _colour_cure(seen_order: str, settings: LedSettings) -> str:
    if settings.driver == "wled":
        return "Change the colour order in WLED's LED preferences."
    order = "".join(seen_order["rgb".index(sent)] for sent in settings.colour_order)
    return f"Run: island settings leds.colour-order={order}"


def _ranges(numbers: Iterable[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
