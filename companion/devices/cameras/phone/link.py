"""The link that makes a phone the camera. Its token is kept, so the phone carries on after Island restarts."""

import re
import secrets
from pathlib import Path

from companion.errors import BadInput
from companion.files import read_bytes, write_whole
from companion.network.addresses import home_address
from companion.settings import CameraSettings

_RANDOM_BYTES = 16  # 128 bits cannot be guessed, and still make a small QR code


def phone_link(settings: CameraSettings) -> str:
    return f"https://{phone_host(settings)}:{settings.phone_port}/?token={load_token(settings)}"


def phone_host(settings: CameraSettings) -> str:
    """Where the phone finds this computer."""
    return settings.phone_address or home_address()


def load_token(settings: CameraSettings) -> str:
    """The phone's token, which is made on first use."""
    path = _token_file(settings)
    if not path.exists():
        renew_token(settings)
    token = read_bytes(path, "token file", limit=1_000).strip()
    if not re.fullmatch(rb"[\w-]{%d,}" % _RANDOM_BYTES, token):
        raise BadInput(f"The phone's token in {path} is damaged. Delete that file, and scan the new QR code.")
    return token.decode()


def renew_token(settings: CameraSettings) -> None:
    write_whole(_token_file(settings), secrets.token_urlsafe(_RANDOM_BYTES).encode(), "token file", private=True)


def _token_file(settings: CameraSettings) -> Path:
    return Path(settings.phone_keys) / "token"
