"""The phone as a live camera, with its server running for as long as it is open."""

import errno
import socket
from contextlib import ExitStack
from pathlib import Path

from companion.devices.cameras.live import LiveCamera
from companion.devices.cameras.phone.inbox import Inbox
from companion.devices.cameras.phone.link import load_token, phone_host
from companion.devices.cameras.phone.routes import phone_app
from companion.errors import BadInput
from companion.network.addresses import own_addresses
from companion.network.certificate import tls_context
from companion.network.server import serve
from companion.settings import CameraSettings

SCAN_SECONDS = 120  # for the owner to scan the code and pass the warning, where a command needs a picture to begin
_CONNECTIONS = 30  # a few phones with six each


class PhoneCamera(LiveCamera):
    def __init__(self, settings: CameraSettings, wait: bool) -> None:
        self._inbox, certificate = Inbox(), Path(settings.phone_keys) / "certificate.pem"
        self._settings, self._host = settings, ""
        with ExitStack() as stack:
            listener = stack.enter_context(_listen(settings))
            app = phone_app(self._inbox, load_token(settings), settings.fps)
            tls = tls_context(certificate, self._certified_host)
            stack.enter_context(serve(app, listener, "phone", _CONNECTIONS, tls, ws="none"))
            self._server = stack.pop_all()
        super().__init__(lambda: self._inbox, wait, patience=SCAN_SECONDS, retry_seconds=0)

    def close(self) -> None:
        self._closed.set()
        self._server.close()
        self._inbox.interrupt()
        super().close()

    def _certified_host(self) -> str:
        """The link's address, unless a phone can still use the last one: a new certificate would stop it filming."""
        if self._inbox.sender is None or self._host not in own_addresses():
            self._host = phone_host(self._settings)
        return self._host


def _listen(settings: CameraSettings) -> socket.socket:
    try:
        return socket.create_server((settings.phone_address, settings.phone_port))
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise BadInput(
                f"Cannot wait for the phone on port {settings.phone_port}: it is in use or not allowed. "
                "Stop any other Island, or change the camera.phone-port setting."
            ) from None
        raise BadInput(
            f"Cannot wait for the phone at {settings.phone_address}, which is not this computer's address. "
            "Correct the camera.phone-address setting, or leave it empty."
        ) from None
