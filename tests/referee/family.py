"""Seeded games between fidgety players who sometimes cheat, seen by a camera that sometimes errs."""

from dataclasses import dataclass
from random import Random

from companion.game.events import Fixed, FoulCalled
from companion.reading import EMPTY, UNKNOWN, Sight
from companion.rules import CHOICES, SET_UP, Game, Options, Step, act, legal_actions, start
from companion.rules.board import FACINGS, SQUARES, ahead, distance
from companion.rules.effects import after
from companion.rules.legal import block_faces, moves, shots
from tests.referee.cheats import cheats
from tests.referee.tabletop import Tabletop


@dataclass(frozen=True)
class Manners:
    """The chance of each kind of thing, at each opportunity."""

    habits: float = 0.25
    fouls: float = 0.15
    misreads: float = 0.1
    covers: float = 0.0


class Family:
    def __init__(self, seed, manners=None, die=None, options=None):
        self.random = random = Random(seed)
        self.manners = manners or Manners()
        headers = {
            key: random.choice(values) if key in ("first", "variant") or random.random() < 0.3 else values[0]
            for key, values in CHOICES.items()
        }
        self.position = start(options or Options.from_headers(headers))
        self.table = Tabletop(
            self.position.options, die=seed % 2 == 0 if die is None else die, swapped=random.random() < 0.3
        )
        self.actions = []
        self.made = []  # the habits and fouls, by name
        self.missed = []  # fouls that were not called, named and cleared
        self.calls = 0  # of fouls that were made
        self._covered = False
        self._hurried = False
        self._shot_their_own = False  # which looks like a tile in the hand until the turn is over

    @property
    def game(self):
        return Game(self.position.options, tuple(self.actions))

    def play(self, turns):
        self._set_up(watched=self.random.random() < 0.1)
        while turns > 0 and not self.position.result:
            if self.random.random() < self.manners.covers:
                turns -= self._play_under_cover()
            self._play_turn()
            turns -= 1
        self.table.unsure.clear()
        self.table.look()
        self.table.finish()
        return self

    def _does(self, habit, chance=None):
        happens = not self._covered and self.random.random() < (self.manners.habits if chance is None else chance)
        self.made += [habit] * happens
        return happens

    def _look(self, seconds=2.5):
        if self._covered:
            return
        self._hurried = False
        if self._does("misread", self.manners.misreads):
            self._misread()
        self.table.look(seconds)

    def _misread(self):
        table, random = self.table, self.random
        square = random.choice(sorted(table.tiles) if random.random() < 0.7 else SQUARES)
        if square in table.unsure:
            return
        truth = table.tiles.get(square, EMPTY)
        other = truth[:-1] + random.choice(FACINGS) if " " in truth else "block" if not truth else EMPTY
        wrong = random.choice((other, EMPTY, truth.replace("jeep", "tank").replace("soldier", "jeep")))
        sights = [Sight((wrong,)), UNKNOWN, Sight((truth, wrong), "ambiguous"), Sight((wrong, truth), "ambiguous")]
        table.unsure[square] = sight = random.choice(sights)
        table.look(2.0 if sight.doubt else 0.5)
        del table.unsure[square]

    def _record(self, action):
        self.actions.append(action)
        self.position = after(self.position, action)

    def _set_up(self, watched):
        random = self.random
        while self.position.step in SET_UP:
            action = random.choice(legal_actions(self.position))
            if action.verb == "deploy" and random.random() < 0.7:
                action = act("deploy", *action.words[:2], "N" if self.position.turn == "south" else "S")
            side = self.position.turn
            self._record(action)
            if watched and action.verb == "load":
                self.table.do(f"{side} {action.words[0][:3]}..")
            self.table.lay(self.position)
            if watched:
                self.table.look()
        self.table.look()

    def _play_under_cover(self):
        self.table.look()
        self.table.cover()
        self.made.append("cover")
        self._covered = True
        turns = self.random.randint(1, 2)
        for _ in range(turns):
            self._play_turn()
        self._covered = False
        self.table.look()
        return turns

    def _play_turn(self):
        side, self._shot_their_own = self.position.turn, False
        if self._does("stray object", self.manners.habits / 4):
            self.table.unsure[self.random.choice([square for square in SQUARES if square not in self.table.tiles])] = (
                UNKNOWN
            )
        while self.position.turn == side and not self.position.result:
            action = self._choose()
            if (
                self.position.step is Step.MOVE
                and action.verb == "move"
                and not self._covered
                and not self._hurried
                and self.random.random() < self.manners.fouls
            ):
                self._cheat()
            if (
                action.verb == "slide"
                and not self._covered
                and not self._hurried
                and self.random.random() < self.manners.fouls
            ):
                self._cheat()
            for word in action.words:
                self.table.unsure.pop(word, None)
            getattr(self, f"_{action.verb}", self._plain)(action)
            while self.position.waiting:
                self._reveal()
        if self.random.random() < 0.5:
            self.table.unsure.clear()

    def _choose(self):
        position, random = self.position, self.random
        own = position.squares_of(position.turn)
        hits = [shot for shot in shots(position) if shot.words[1] not in own or random.random() < 0.03]
        if hits and random.random() < 0.7:
            return random.choice(hits)
        duties = [action for action in legal_actions(position) if action.verb != "shoot"]
        if duties[0].verb == "move":
            lively = [move for move in duties if move.words[1] in position.blocks or shots(after(position, move))]
            return random.choice(lively if lively and random.random() < 0.7 else duties)
        verb = random.choice(sorted({action.verb for action in duties}))
        return random.choice([action for action in duties if action.verb == verb])

    def _plain(self, action):
        self._record(action)
        if action.verb not in ("end", "pad", "stuck"):
            self.table.lay(self.position)
            self._look()

    def _roll(self, action):
        table, face = self.table, int(action.words[0])
        self._record(action)
        if table.die is None:
            return
        missed = face == table.die.face and face and self._does("uncounted throw")
        table.throw(face, counted=not missed)
        self._look()
        if missed and not moves(self.position):
            table.throw(face)
            self._look()
        self._hurried = bool(missed)  # a foul against a roll that was never seen is another foul
        if face and not missed and self._does("nudge", self.manners.habits / 4):
            table.throw(face)
            self._look()

    def _move(self, action):
        table, random = self.table, self.random
        start, end, *turn = action.words
        path = ahead(start, self.position.characters[start].facing)[: distance(start, end)]
        if not self._hurried:
            self._fidget(start, path)
        if self._does("count with the tile", self.manners.habits / 2):
            for square in path[:-1]:
                table.shift(start, square)
                table.look(1.0)
                table.shift(square, start)
        elif self._does("lift, then play", self.manners.habits / 2):
            tile = table.tiles.pop(start)
            self._look()
            table.tiles[start] = tile
        elif turn and self._does("two gestures"):
            table.shift(start, end)
            self._look()
            table.shift(end, start)
        elif turn and self._does("turn first"):
            table.shift(start, start, turn[0])
            self._look()
        self._record(action)
        table.lay(self.position)
        calm = not (self.position.waiting or shots(self.position))
        if calm and not self._hurried and self._does("quick succession", self.manners.habits / 2):
            self._hurried = True
            return
        if self._does("flip", self.manners.habits / 4):
            table.unsure[end] = UNKNOWN
            table.look()
            del table.unsure[end]
        self._look(random.choice((1.5, 2.5, 4.0)))

    def _fidget(self, start, path):
        table, random, position = self.table, self.random, self.position
        if self._does("count with a finger", self.manners.habits / 2):
            table.look(hidden=(start, *path))
            self._look()
        if self._does("lift and put back", self.manners.habits / 2):
            del table.tiles[random.choice(position.squares_of(position.turn))]
            self._look()
            table.lay(position)
            self._look()
        if self._does("swap", self.manners.habits / 2):
            table.lay(after(position, random.choice(moves(position))))
            self._look()
            table.lay(position)

    def _shoot(self, action):
        if self._hurried:
            self._look()  # or else nothing could tell whether the shot or the move before it came first
        self._shot_their_own |= action.words[1] in self.position.squares_of(self.position.turn)
        self._record(action)
        self._lift_victims()

    def _lift_victims(self, keep=()):
        gone = [square for square in sorted(self.table.tiles) if self.position.is_empty(square) and square not in keep]
        self.random.shuffle(gone)
        for square in gone:
            del self.table.tiles[square]
            self.table.unsure.pop(square, None)
            if square == gone[-1] or self.random.random() < 0.8:
                self._look()

    def _choose_reveal(self):
        square = self.random.choice(self.position.waiting).square
        return act("reveal", square, self.random.choice(block_faces(self.position)))

    def _reveal(self):
        table, position = self.table, self.position
        square, face = self._choose_reveal().words
        if square in position.characters:
            table.tiles[square] = "block"
            self._look()
        shown = not self._does("unshown block")
        if shown:
            table.tiles[square] = f"block-{face}"
            self._look()
        self._record(act("reveal", square, face))
        if square in self.position.characters or not shown:
            del table.tiles[square]
            self._look()
        self._lift_victims()
        if square in self.position.characters:
            table.lay(self.position)
            self._look()

    def _cheat(self):
        table = self.table
        if table.unsure or self._shot_their_own:
            return
        table.look()
        found = list(cheats(self.position, self.actions, has_die=table.die is not None))
        if not found:
            return
        rule = self.random.choice(sorted({cheat.rules for cheat in found}))
        cheat = self.random.choice([cheat for cheat in found if cheat.rules == rule])
        self.made.append(rule[0])
        since = len(table.events)
        table.do(cheat.gesture, seconds=3.5)
        table.lay(self.position)
        table.look()
        calls = [event for event in table.events[since:] if isinstance(event, FoulCalled | Fixed)]
        self.calls += len(calls[::2])
        if (
            [type(call) for call in calls] != [FoulCalled, Fixed]
            or calls[0].foul.rule not in cheat.rules
            or not set(cheat.squares) <= set(calls[0].foul.squares)
        ):
            self.missed.append((table.t, cheat, calls))
