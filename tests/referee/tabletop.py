"""A table of real tiles, as a perfect camera would report it to a referee."""

from random import Random

from companion.game.events import Actions, Ask, Fixed, FoulCalled, Gap, Refused, Retracted, Stood
from companion.game.inputs import Entry
from companion.game.match import Match
from companion.game.record import Refusal
from companion.game.seats import BOTH
from companion.players.guide import Guide
from companion.players.person import Person
from companion.players.seats import Seats, views_of
from companion.reading import HIDDEN, NOTHING, DieReading, PadReading, Reading, Sight
from companion.referee import Referee
from companion.rules import SIDES, Game, Options, Step, opponent, parse_action, start
from companion.rules.board import SQUARES
from companion.rules.pieces import KIND_NAMES, character_of


class Tabletop:
    """Change `tiles`, `pads` and `unsure`, then `look`."""

    def __init__(self, options=None, record=(), die=True, swapped=False, match_memory=None, **settings):
        options = options or Options()
        self.referee = Referee(options, record, **settings)
        self.match, self.guide = Match(self.referee, Random(1), match_memory), Guide()
        self.seat(Person(side, self.match, lambda: False) for side in SIDES)
        self.lay(Game(options, tuple(entry.action for entry in record)).final())
        self.die = DieReading(2, 0) if die else None
        self.swapped = swapped
        self.unsure = {}
        self.t = 0.0
        self.events = []

    @classmethod
    def with_table(cls, words, die=True, options=None, **settings):
        """A battle that has reached the table described by a `table` action's words."""
        options = options or Options(variant="standard" if " pad " in words else "skirmish")
        table = cls(options, [Entry(parse_action(f"table {words}"), "entered")], die, **settings)
        table.look()
        return table

    def seat(self, players):
        def carry_out(told):
            self.say(self.match.tell(told, self.t))

        self.seats = Seats(self.match, self.guide, players, {}, carry_out, self.say)

    def say(self, events):
        self.events += events

    def see(self, reading):
        self.say(self.match.see(reading))
        self.seats.follow(self.t)

    def finish(self):
        self.say(events := self.match.finish(self.t))
        return events

    def lay(self, position):
        self.tiles = position.tiles
        self.pads = dict(position.pads)

    def _sight(self, tile):
        who = character_of(tile)
        return Sight((str(who._replace(side=opponent(who.side))) if who and self.swapped else tile,))

    def reading(self, hidden=()):
        squares = {square: self._sight(tile) for square, tile in self.tiles.items()}
        for square, sight in self.unsure.items():
            squares[square] = Sight(tuple(self._sight(tile).sure for tile in sight.candidates), sight.doubt)
        pads = {
            side: PadReading(
                pad.centre,
                tuple(NOTHING if kind == "." else self._sight(f"{side}-{KIND_NAMES[kind]} N") for kind in pad.slots),
            )
            for side, pad in self.pads.items()
        }
        return Reading(self.t, squares | dict.fromkeys(hidden, HIDDEN), pads, self.die, clear=not hidden)

    def look(self, seconds=2.5, hidden=()):
        """Show the table, and leave it so for a while."""
        reading = self.reading(hidden)
        self.see(reading)
        while seconds > 0:
            self.t += min(seconds, 0.5)
            seconds -= 0.5
            self.see(Reading(self.t, reading.squares, reading.pads, reading.die, reading.clear))

    def cover(self, seconds=3.0):
        self.see(Reading(self.t, dict.fromkeys(SQUARES, HIDDEN), clear=False))
        self.t += seconds

    def tell(self, told, seat=BOTH):
        """The events that it causes."""
        before = len(self.events)
        try:
            self.seats.tell(told, seat, self.t)
        except Refusal as refusal:
            self.events.append(Refused(self.t, refusal.message))
        self.seats.follow(self.t)
        return self.events[before:]

    def throw(self, face, counted=True):
        if self.die:
            self.die = DieReading(face, self.die.throws + counted)

    def shift(self, start, end, facing=None):
        tile = self.tiles.pop(start)
        self.tiles[end] = tile[:-1] + facing if facing else tile

    def do(self, *gestures, seconds=2.5):
        """Gestures in shorthand, each seen by itself unless joined by `+`.

        "3" throws a 3, "c2 c5" and "c2 c4 E" move a tile, "c2 -" lifts one, "c2 = block-live" puts one down,
        "south f" slides a pad and "south SS.JT" changes what is on it.
        """
        for gesture in gestures:
            for first, *rest in (part.split() for part in gesture.split("+")):
                if first.isdigit():
                    self.throw(int(first))
                elif first in self.pads:
                    self.pads[first] = self.pads[first]._replace(**{"slots" if rest[0][1:] else "centre": rest[0]})
                elif rest == ["-"]:
                    del self.tiles[first]
                elif rest[0] == "=":
                    self.tiles[first] = " ".join(rest[1:])
                else:
                    self.shift(first, *rest)
            self.look(seconds)
        return self

    @property
    def view(self):
        return views_of(self.match.view, self.seats.overlays)[BOTH]

    @property
    def played(self):
        """The record since any table that the test began with, less the ends of turns."""
        actions = [str(entry.action) for entry in self.view.record]
        return [action for action in actions[actions[0].startswith("table") if actions else 0 :] if action != "end"]

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def fouls(self):
        return [event.foul.rule for event in self.all(FoulCalled)]

    @property
    def endings(self):
        """How each dispute ended."""
        return [type(event) for event in self.all((Fixed, Stood, Retracted, Gap))]

    @property
    def is_quiet(self):
        return not (self.all((FoulCalled, Ask)) or self.endings)

    def logged(self, record=()):
        """The record as someone who heard only the events would have it."""
        record = list(record)
        for event in self.all(Actions):
            record[len(record) - event.undo :] = event.entries
        return tuple(record)


def tables(game):
    """What lay on the table whenever no block waited, from the end of the set-up, without repeats."""
    seen = []
    for position in (start(game.options), *game.positions()):
        table = position.tiles, position.pads
        if position.step not in (Step.BLOCKS, Step.DEPLOY, Step.LOAD) and not position.waiting and seen[-1:] != [table]:
            seen.append(table)
    return seen
