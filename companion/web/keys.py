"""The two secrets in the page's links. They are kept on disk, so a QR code taped to the table outlives a restart."""

import hmac
import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from companion.errors import BadInput, NewerFormat
from companion.files import read_bytes, write_whole

FORMAT = 1
FILE_NAME = "page-keys.json"
_RANDOM_BYTES = 16  # 128 bits cannot be guessed, and still make a small QR code
_CURE = "Run `island link --renew` to make new ones."


@dataclass(frozen=True)
class Keys:
    player: str
    spectator: str

    @classmethod
    def fresh(cls) -> "Keys":
        return cls(secrets.token_urlsafe(_RANDOM_BYTES), secrets.token_urlsafe(_RANDOM_BYTES))

    def seat(self, side: str) -> str:
        """The token of one side's seat. It follows from the players' token, and gives away no other."""
        return hmac.digest(self.player.encode(), side.encode(), "sha256")[:_RANDOM_BYTES].hex()


def load_keys(data_dir: Path) -> Keys:
    """The saved keys; they are made on first use."""
    path = data_dir / FILE_NAME
    if not path.exists():
        return renew_keys(data_dir)
    try:
        data = json.loads(read_bytes(path, "key file", limit=10_000))
        if data["format"] > FORMAT:
            raise NewerFormat(f"{path} is in format {data['format']}; this Island reads {FORMAT}. Update Island.")
        keys = Keys(data["player"], data["spectator"])
        if not all(key.isascii() and len(key) >= _RANDOM_BYTES for key in (keys.player, keys.spectator)):
            raise ValueError
    except (ValueError, KeyError, TypeError, AttributeError):
        raise BadInput(f"The page's keys in {path} are damaged. {_CURE}") from None
    return keys


def renew_keys(data_dir: Path) -> Keys:
    keys, path = Keys.fresh(), data_dir / FILE_NAME
    write_whole(path, json.dumps({"format": FORMAT, **asdict(keys)}).encode(), "key file", private=True)
    return keys
