"""What every kind of player can do. The defaults do nothing."""

from collections.abc import Iterator, Mapping

from companion.game.events import Event
from companion.game.inputs import Input
from companion.game.match import Match
from companion.game.seats import Seat, seat_of
from companion.game.view import Offer, Overlay

# Something to say, or an input with the seat that it is given from. Each is carried out before the next is asked for.
Acts = Iterator[Event | tuple[Input, Seat]]


class Player:
    """Plays one side of one match. It looks at the match, and acts only by what `follow` yields."""

    is_here = False  # a person, whose inputs come from this table's screens and buttons
    allows_undo_past_chance = False  # whether its opponent may go back although they have seen what chance gave

    def __init__(self, side: str, match: Match) -> None:
        self.side, self._seat, self._match = side, seat_of(side), match
        self.overlay: Overlay | None = None  # what it shows just now

    @property
    def holds_turn(self) -> bool:
        """Whether it may yet take its move back, so that the other player should wait."""
        return False

    def follow(self, t: float, *, may_act: bool) -> Acts:
        """Look at the match, and act. The loop calls this after each frame and input, so it must not wait."""
        yield from ()

    def handle(self, told: Input, seat: Seat) -> bool:
        """Hear an input that was given for its side. True if it was for this player, and not for the match."""
        return False

    def intercept(self, told: Input, seat: Seat, names: Mapping[str, str]) -> bool:
        """Hear an input from this table before the match does. True if it has seen to it. It may raise Refusal."""
        return False

    def agrees_at_once(self, offer: Offer) -> bool:
        """Whether it accepts the other's offer unasked. If not, the offer stands in the view until a Reply."""
        return False

    def stop(self) -> None:
        """End any work in hand, since the match is being left."""
