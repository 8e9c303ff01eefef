"""Who may do what: the Host and Origin checks that keep other web sites out, and the roles that tokens give."""

import re
import secrets
from dataclasses import dataclass
from enum import IntEnum

from starlette.requests import HTTPConnection

from companion.game.seats import BOTH, SPECTATOR, Seat, seat_of
from companion.network.addresses import LOOPBACK, short_name
from companion.rules import SIDES
from companion.web.keys import Keys
from companion.web.limits import LIMITS, Limits

PAGES = ("/", "/projector")
# Nobody outside the home can own a name under these endings, so none can be pointed at the table by a stranger.
_HOME_ENDINGS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")


class Role(IntEnum):
    STRANGER = 0  # the page's own files
    SPECTATOR = 1  # the drawn board
    SEATED = 2  # one side of a game, and the history
    PLAYER = 3  # everything


@dataclass(frozen=True)
class Access:
    keys: Keys
    lan: bool
    limits: Limits = LIMITS

    def knows_host(self, request: HTTPConnection) -> bool:
        """False for a name that another site could have rebound to this computer."""
        hosts = request.headers.getlist("host")
        named = re.fullmatch(r"([a-z0-9._-]+|\[::1\])(:[0-9]{1,5})?", hosts[0].lower()) if len(hosts) == 1 else None
        names = {LOOPBACK, "localhost", "[::1]"}
        if self.lan:
            names |= {request.scope["server"][0], *(short_name() + ending for ending in _HOME_ENDINGS)}
        return named is not None and named[1] in names

    def role(self, request: HTTPConnection) -> tuple[Role, Seat]:
        """What the request's token allows, and the sides that it acts for."""
        if not self.lan:  # whatever token this browser remembers from a time with --lan
            return Role.PLAYER, BOTH
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
        seats = ((self.keys.seat(side), Role.SEATED, seat_of(side)) for side in SIDES)
        for key, role, seat in (
            (self.keys.player, Role.PLAYER, BOTH),
            (self.keys.spectator, Role.SPECTATOR, SPECTATOR),
            *seats,
        ):
            if secrets.compare_digest(token.encode(errors="replace"), key.encode()):
                return role, seat
        return Role.STRANGER, SPECTATOR


def from_our_page(request: HTTPConnection) -> bool:
    """False when a browser makes the request for another site. Scripts send neither header, and pass."""
    if any(
        origin.lower() != f"http://{request.headers['host']}".lower() for origin in request.headers.getlist("origin")
    ):
        return False
    # Pictures and scripts are fetched with no Origin. Only a link to the page itself may come from elsewhere.
    followed_link = request.scope["path"] in PAGES and request.headers.get("sec-fetch-dest") == "document"
    return followed_link or request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
