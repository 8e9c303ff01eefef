"""Seeded games with one slip in each: `python -m tests.referee.slips FIRST_SEED GAMES` lists those that go wrong.

Whatever the slip, the referee must have the right table two turns later, make at most one call, and give the right
result if it saw the last turn.
"""

import sys
from collections import Counter

from companion.game.events import Ask, FoulCalled, Gap
from companion.game.inputs import Entry
from companion.reading import EMPTY, Sight
from companion.rules import SET_UP, Game, Step, legal_actions, table_action
from companion.rules.action import ROLLS, DieRoll, Move, Slide
from companion.rules.board import FACINGS, SQUARES
from companion.rules.effects import after
from companion.rules.frozen import FrozenMap
from companion.rules.pieces import character_of
from tests.referee.cheats import cheats
from tests.referee.family import Family, Manners
from tests.referee.tabletop import Tabletop

OF_THE_DIE = ("missed throw", "unread throw", "misread throw", "false throw")
SLIPS = ("dropped reading", "false reading", "covered camera", "unrepaired foul", *OF_THE_DIE)
OTHER_SLIPS = ("uncounted throw", "nudge", "stray object", "flip")  # a family's habits that would be a second slip
LONGEST_GAME = 300  # turns


class Slipped(Family):
    """The referee takes up a game shortly before the slip. In half of the games, that is close to the end."""

    def __init__(self, seed):
        self.slip = SLIPS[seed % len(SLIPS)]
        die = self.slip in OF_THE_DIE or seed // len(SLIPS) % 2 == 0
        super().__init__(seed, Manners(fouls=0, misreads=0), die)
        self._script, self._armed, self._dropping = [], False, False
        turns = self._plan()
        at = len(turns) - self.random.randint(1, 5) if self.random.random() < 0.5 else self.random.randrange(len(turns))
        self._lead = min(max(at, 0), 2)
        begin = turns[max(at - 2, 0)]
        self.actions, self._script = self.actions[:begin], self.actions[begin:]
        self.position = Game(self.position.options, tuple(self.actions)).final()
        record = [Entry(action, "seen") for action in self.actions]
        self.table = Tabletop(self.position.options, record, die, self.table.swapped)
        self._taken_up = record

    def _plan(self):
        """Plays a game by the rules alone, and returns where each turn starts."""
        turns, side = [], None
        while self.position.step in SET_UP:
            self._record(self.random.choice(legal_actions(self.position)))
        while not self.position.result and len(turns) < LONGEST_GAME:
            if self.position.turn != side:
                side = self.position.turn
                turns.append(len(self.actions))
            self._record(self._choose_reveal() if self.position.waiting else self._choose())
        return turns

    def faults(self):
        """Plays, and returns the ways in which the referee went wrong."""
        table, found = self.table, []
        table.look()
        self._turns(self._lead)
        self.happened = not self.position.result
        saw_the_end = getattr(self, "_with_" + self.slip.split()[0], self._with_one_action)()
        for turns, name in ((2, "table after two turns"), (3, "table later")):
            self._turns(turns)
            table.look(45)  # a tile that its owner lost to being stuck, or shot, may be in the hand until then
            believed = table.view.position
            if not self.position.result and (believed.tiles, believed.pads) != (table.tiles, table.pads):
                found.append(name)
        table.finish()
        self.ended = bool(self.position.result and saw_the_end)
        if table.view.position.result != self.position.result and (self.ended or not self.position.result):
            found.append("result")
        if len(table.all(FoulCalled | Ask)) > 1:
            found.append("calls")
        if table.logged(self._taken_up) != table.view.record or table.view.game().final() != table.view.position:
            found.append("events")
        return found

    def _turns(self, count):
        for _ in range(count):
            if not self.position.result:
                self._play_turn()

    def _with_covered(self):
        self.table.look()
        self.table.cover()
        self._covered = True
        self._turns(self.random.randint(1, 6))
        self._covered = False
        self.table.look()
        return not self.position.result

    def _with_dropped(self):
        """Some or all of one turn's readings never come."""
        self._dropping = self.random.choice((0.5, 1))
        self._turns(1)
        self._dropping = False
        self.table.look()
        return not self.position.result

    def _with_false(self):
        if self.slip == "false throw":
            return self._with_one_action()
        table, random = self.table, self.random
        square = random.choice(sorted(table.tiles) if random.random() < 0.8 else SQUARES)
        truth = table.tiles.get(square, EMPTY)
        tiles = {EMPTY, "block", "north-jeep W", "south-soldier N"}
        tiles |= {truth[:-1] + facing for facing in FACINGS if " " in truth}
        table.look()
        table.unsure[square] = Sight((random.choice(sorted(tiles - {truth})),))
        table.look(random.choice((0.5, 2, 4, 12)))
        self._turns(random.choice((0, 0, 1)))
        table.unsure.clear()
        table.look()
        return not self.position.result

    def _with_one_action(self):
        """The slip comes with the next action that allows it."""
        self._armed = True
        while self._armed and not self.position.result:
            self._turns(1)
        self.happened = not self._armed
        return True

    def _does(self, habit, chance=None):
        return habit not in OTHER_SLIPS and not self._dropping and super()._does(habit, chance)

    def _look(self, seconds=2.5):
        if self.random.random() < self._dropping:
            self.table.t += seconds
        else:
            super()._look(seconds)

    def _choose_reveal(self):
        return self._script.pop(0) if self._script else super()._choose_reveal()

    def _choose(self):
        action = self._script.pop(0) if self._script else super()._choose()
        if self._armed and self.slip == "unrepaired foul" and isinstance(action, Move | Slide) and self._foul():
            return self._choose()
        return action

    def _roll(self, action):
        if not (self._armed and self.slip in OF_THE_DIE and isinstance(action, DieRoll)):
            return super()._roll(action)
        self._armed, table = False, self.table
        other = self.random.choice([face for face in range(6) if face != action.face])
        if self.slip != "missed throw":
            table.throw(None if self.slip == "unread throw" else other)
            self._look()
        return super()._roll(action) if self.slip == "false throw" else self._record(action)

    def _foul(self):
        """Makes a foul, and plays on from the table that it leaves. False if there is none to make."""
        position, table = self.position, self.table
        found = [
            cheat for cheat in cheats(position, self.actions, table.die is not None) if not self._has_no_truth(cheat)
        ]
        if not found:
            return False
        rule = self.random.choice(sorted({cheat.rules for cheat in found}))
        cheat = self.random.choice([cheat for cheat in found if cheat.rules == rule])
        table.look()
        table.do(cheat.gesture, seconds=3.5)
        self._armed, self._script = False, []
        self.made.append(rule[0])
        characters = FrozenMap({square: who for square, tile in table.tiles.items() if (who := character_of(tile))})
        moved = rule[0] not in ("not-exact", "launch-needs-zero")
        self.position = after(position, table_action(position.turn, characters, position.blocks, table.pads, moved))
        if self.position.step is Step.ROLL:
            self.position = after(self.position, ROLLS[position.roll])
        return True

    def _has_no_truth(self, cheat):
        """Lifting the last tile unfairly gives no right result, and a block under a tile no right table."""
        if self.position.blocks.intersection(cheat.gesture.split()):
            return True
        who = self.position.characters.get(cheat.gesture.removesuffix(" -"))
        return who and self.position.lost[who.side] + 1 == self.position.options.losses_to_lose


def main(first, games):
    count = Counter()
    for seed in range(first, first + games):
        game = Slipped(seed)
        if wrong := game.faults():
            print(f"seed {seed} ({game.slip}): {', '.join(wrong)}")
        seen = {"wrong": wrong, "with a slip": game.happened, "with an ending": game.ended}
        seen |= {"with a call": game.table.all(FoulCalled | Ask), "with a gap": game.table.all(Gap)}
        count.update({name: bool(value) for name, value in seen.items()})
    print(f"Of {games} games: {', '.join(f'{number} {name}' for name, number in count.items())}.")
    return bool(count["wrong"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
