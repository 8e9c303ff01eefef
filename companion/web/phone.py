"""The QR code that makes a phone the camera. The phone itself talks to the camera's own server."""

from fastapi import APIRouter

from companion.network.addresses import qr_svg
from companion.web.context import Context
from companion.web.json import Json
from companion.wizard.phone import camera_link

routes = APIRouter(prefix="/api")


@routes.get("/phone")
def phone(context: Context) -> Json | None:
    """Null unless the camera is a phone."""
    link = camera_link(running) if (running := context.wizard or context.table) else None
    return {"link": link, "qr": qr_svg(link)} if link else None
