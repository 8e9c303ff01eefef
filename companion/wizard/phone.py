"""The link that makes a phone the camera, for the page to show."""

from companion.devices.cameras import is_phone
from companion.devices.cameras.phone.link import phone_link
from companion.table.table import Table
from companion.wizard import Wizard


def camera_link(running: Table | Wizard) -> str | None:
    """The link for the phone to open. None unless the camera is a phone."""
    settings = running.settings.camera
    source = running.progress.source if isinstance(running, Wizard) else settings.source
    return phone_link(settings) if is_phone(source) else None
