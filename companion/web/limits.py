"""How much one visitor may ask for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 32_000  # many times the largest request that the page makes
    body_seconds: float = 10  # for a request to arrive, even over poor Wi-Fi
    sockets_per_role: int = 24  # a roomful of phones
    socket_message_bytes: int = 1_000  # the page only listens on its socket
    stall_seconds: float = 40  # a browser that takes nothing for so long is dropped
    unsent_bytes: int = 64_000  # a few states; a browser further behind needs only the newest
    connections: int = 200  # a roomful of browsers with six each
    reads: tuple[int, float] = (300, 40)  # at once, and then a second
    changes: tuple[int, float] = (40, 10)  # likewise; faster than anyone taps


LIMITS = Limits()
