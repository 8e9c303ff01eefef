"""The wizard's routes, and its part of the state."""

from typing import Annotated

from fastapi import APIRouter, Depends

from companion.led_drivers import LED_DRIVER_NAMES, LedDriverName, needs_host
from companion.message import Message
from companion.privacy import public_address
from companion.web.context import Context
from companion.web.json import Body, Face, Json, MisreadBody, Point, in_every_language
from companion.web.refusal import refused
from companion.wizard import EXAMPLES, PATTERN, GoodNews, Step, Wizard, square_in

routes = APIRouter(prefix="/api/setup")

Quad = tuple[Point, Point, Point, Point]


class CameraBody(Body):
    source: str


class GoToBody(Body):
    step: Step


class GridBody(Body):
    corners: Quad


class TrayBody(Body):
    corners: Quad | None


class DieBody(Body):
    face: Face


class LedsBody(Body):
    driver: LedDriverName
    host: str = ""


def _running(context: Context) -> Wizard:
    if context.wizard is None:
        raise refused(Message("setup.not-running"))
    return context.wizard


Running = Annotated[Wizard, Depends(_running)]


@routes.post("")
def start(context: Context) -> None:
    if context.set_up_again is None:
        raise refused(Message("setup.not-offered"))
    context.set_up_again()


@routes.delete("")
def cancel(wizard: Running) -> None:
    wizard.cancel()


@routes.post("/camera")
def camera(wizard: Running, body: CameraBody) -> None:
    source, chosen = body.source.strip(), wizard.progress.source
    wizard.choose_camera(chosen if source == public_address(chosen) else source)  # the page knows it only so


@routes.post("/step")
def step(wizard: Running, body: GoToBody) -> None:
    wizard.go_to(body.step)


@routes.post("/empty")
def empty(wizard: Running) -> None:
    wizard.photograph_empty()


@routes.post("/printed")
def printed(wizard: Running) -> None:
    wizard.use_printed_set()


@routes.post("/corners")
def corners(wizard: Running, body: GridBody) -> None:
    wizard.set_corners(body.corners)


@routes.post("/tray")
def tray(wizard: Running, body: TrayBody) -> None:
    wizard.set_tray(body.corners)


@routes.post("/tiles")
def tiles(wizard: Running) -> None:
    wizard.photograph_tiles()


@routes.post("/ends")
def ends(wizard: Running) -> None:
    wizard.change_ends()


@routes.post("/correction")
def correction(wizard: Running, body: MisreadBody) -> None:
    wizard.correct(body.square, body.tile)


@routes.post("/die")
def teach_die(wizard: Running, body: DieBody) -> None:
    wizard.teach_die(body.face)


@routes.delete("/die")
def forget_die(wizard: Running) -> None:
    wizard.teach_die(None)


@routes.post("/leds")
def leds(wizard: Running, body: LedsBody) -> None:
    wizard.choose_leds(body.driver, body.host)


@routes.post("/leds/find")
def find_leds(wizard: Running) -> None:
    wizard.find_leds()


@routes.post("/finish")
def finish(wizard: Running) -> None:
    wizard.finish()


def setup_json(wizard: Wizard) -> Json:
    progress, leds, settings = wizard.progress, wizard.leds.state, wizard.settings.leds
    reading, (advice, marks) = progress.reading, progress.findings
    advice = (Message("setup.camera", {"text": progress.problem}),) if progress.problem else advice
    offered, chosen = dict(progress.cameras), public_address(progress.source)
    if not chosen.isdigit():
        offered.setdefault(chosen, chosen)
    return {
        "step": progress.step,
        "steps": progress.steps,
        "optional": wizard.old is not None,
        "first_run": wizard.first_run,
        "own_board": progress.own_board,
        "printed": progress.printed,
        "cameras": [{"source": key, "name": name, "chosen": key == chosen} for key, name in offered.items()],
        "seeing": progress.seeing,
        "advice": [{"good": isinstance(said, GoodNews), "text": in_every_language(said)} for said in advice],
        "marks": [mark._asdict() for mark in marks],
        "photos": progress.photos,
        "battle": wizard.battle,
        "size": progress.size,
        "corners": progress.corners,
        "tray": progress.tray or square_in(progress.size, 0.86, 0.11),
        "example": EXAMPLES.get(progress.step, {}),
        "tiles": reading.tiles if reading else {},
        "unsure": reading.unsure if reading else [],
        "die": reading and reading.die and {"face": reading.die.face},
        "die_faces": progress.die_faces,
        "sound": progress.sound,
        "leds": {
            "drivers": [{"name": name, "needs_host": needs_host(name)} for name in LED_DRIVER_NAMES],
            "driver": settings.driver,
            "host": settings.wled_host,
            **leds._asdict(),
            "lit": PATTERN if leds.lit else {},
        },
    }
