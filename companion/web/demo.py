"""The demo's routes: a visitor's gestures, which virtual hands then make in front of the virtual camera."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from companion.sim.show import Show
from companion.web.context import Context
from companion.web.json import Body, Face, Json, Point, Side
from companion.web.refusal import not_found

routes = APIRouter(prefix="/api/demo")


class ScriptBody(Body):
    playing: bool


class MoveBody(Body):
    source: Point
    target: Point
    quarters: Annotated[int, Field(ge=-3, le=3)] = 0


class PlaceBody(Body):
    place: Point


class PutBody(PlaceBody):
    label: str


class SlideBody(Body):
    side: Side
    file: str


class ThrowBody(Body):
    face: Face | None = None


def _hands(context: Context) -> Show:
    if context.hands is None:
        raise not_found("route outside `island demo`")
    return context.hands


Hands = Annotated[Show, Depends(_hands)]


@routes.post("/script")
def script(hands: Hands, body: ScriptBody) -> None:
    (hands.play_on if body.playing else hands.take_over)()


@routes.post("/move")
def move(hands: Hands, body: MoveBody) -> None:
    hands.move(body.source, body.target, body.quarters)


@routes.post("/flip")
def flip(hands: Hands, body: PlaceBody) -> None:
    hands.flip(body.place)


@routes.post("/remove")
def remove(hands: Hands, body: PlaceBody) -> None:
    hands.remove(body.place)


@routes.post("/put")
def put(hands: Hands, body: PutBody) -> None:
    hands.put(body.label, body.place)


@routes.post("/slide")
def slide(hands: Hands, body: SlideBody) -> None:
    hands.slide(body.side, body.file)


@routes.post("/throw")
def throw(hands: Hands, body: ThrowBody) -> None:
    hands.throw(body.face)


def demo_json(hands: Show) -> Json:
    """What the visitor can pick up. What lies under a block stays secret."""
    if hands.playing:
        return {"playing": True}
    scene = hands.scene
    return {
        "playing": False,
        "busy": bool(scene.hands),
        "pieces": [{"tile": piece.tile, "place": (round(piece.x, 1), round(piece.y, 1))} for piece in scene.pieces],
        "pads": {pad.side: round(pad.x, 1) for pad in scene.pads},
        "spares": hands.spares,
    }
