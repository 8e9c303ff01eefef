"""A seeded game, and the gestures that act it out, in the order of its actions."""

from collections.abc import Iterator
from itertools import takewhile

from companion import engine
from companion.rules import SET_UP, SIDES, Action, Options, Position, Step, legal_actions, opponent, start, table_action
from companion.rules.action import (
    PAD,
    ROLLS,
    Block,
    Deploy,
    DieRoll,
    End,
    Launch,
    Load,
    Move,
    Reveal,
    Shoot,
    Slide,
    Take,
    TakeSlot,
    Turn,
)
from companion.rules.board import FILES
from companion.rules.effects import after
from companion.rules.legal import block_faces, deploy_places, shots
from companion.rules.pieces import FORWARD
from companion.sim.family.fouls import fouls_in
from companion.sim.family.gesture import Gesture, Place, Whim, shift, sliding, throw, together
from companion.sim.family.habits import Habits, slot_point
from companion.sim.players.strategy import choose
from companion.sim.scene import character

_WEIGHTS = {"too far": 7, "throwing again": 3, "peeping": 0.3}  # against 1 for other fouls: people mostly miscount
_FOUL_RESTS = 3.0, 6.0  # seconds for which a foul is left lying


class Script:
    def __init__(self, options: Options, whim: Whim, has_tray: bool, most_turns: int) -> None:
        self.position = start(options)
        self.actions: list[Action] = []
        self._whim, self._has_tray, self._most_turns = whim, has_tray, most_turns
        self._habits = Habits(whim, has_tray)
        self._levels = {side: whim.choice(("beginner", "casual", "casual")) for side in SIDES}
        self._calm = 0  # turns for which nobody fouls, so that each foul can be judged by itself

    def gestures(self) -> Iterator[Gesture]:
        yield from self._set_up()
        forgotten: Gesture | None = None
        for _ in range(self._most_turns):
            side, self._calm = self.position.turn, self._calm - 1
            turn: list[Gesture] = []
            while self.position.turn == side and not self.position.result:
                turn += list(self._action(turn))
            turn, forgotten = self._with_forgetting(turn, forgotten)
            yield from turn[:-1]
            yield from (last._replace(done=len(self.actions)) for last in turn[-1:])
            if self.position.result or self._whim.to("give up"):
                return

    def _with_forgetting(self, turn: list[Gesture], owed: Gesture | None) -> tuple[list[Gesture], Gesture | None]:
        """A block, or one of its victims, may be left on the table until the next player has moved."""
        if owed and any(it.places & owed.places or it.deserves for it in turn):
            return [owed, *turn], None
        if owed:
            return [*(it._replace(deserves="call") for it in turn), owed._replace(kind="ordered")], None
        this_turn = takewhile(lambda it: not isinstance(it, End), reversed(self.actions[:-1]))
        removal = next((it for it in this_turn if isinstance(it, Shoot | Reveal)), None)
        last = max((n for n, it in enumerate(turn) if it.kind == "lift"), default=None)
        if last is None or self.position.result or any(it.places & turn[last].places for it in turn[last + 1 :]):
            return turn, None
        if isinstance(removal, Reveal) and len(turn) > 1 and self._whim.to("forget a victim or a block"):
            return turn[:last] + turn[last + 1 :], turn[last]
        return turn, None

    def _play(self, action: Action) -> Position:
        """Returns the position before it."""
        before, self.position = self.position, after(self.position, action)
        self.actions.append(action)
        return before

    def _set_up(self) -> Iterator[Gesture]:
        whim, steps, later = self._whim, list[Gesture](), list[Gesture]()
        anyhow = whim.to("set up anyhow")
        while self.position.step in SET_UP:
            steps += [] if anyhow else self._foul(may_stand=False)
            action = choose(self.position, whim)
            before = self._play(action)
            side = before.turn
            if isinstance(action, Load):
                tiles = (f"{character(side, kind)} {FORWARD[side]}" for kind in action.slots)
                steps += (
                    shift("ordered", side, None, slot_point(before, side, n), tile) for n, tile in enumerate(tiles)
                )
            elif isinstance(action, Block | Deploy):
                steps.append(shift("ordered", side, None, action.square, self.position.tiles[action.square]))
        for side in SIDES:
            free = deploy_places(self.position._replace(turn=side))
            for square in self.position.squares_of(side):
                if anyhow and free and whim.to("think again in the set-up"):
                    first, tile = free.pop(whim.randrange(len(free))), self.position.tiles[square]
                    steps = [shift("ordered", side, None, first, tile) if square in it.places else it for it in steps]
                    later.append(shift("ordered", side, first, square, tile))
        if anyhow:
            spread = whim.choice((3, 30))
            steps = [it for _, it in sorted(enumerate(steps), key=lambda step: whim.gauss(step[0], spread))]
        while steps:
            handful = whim.choice((1, 1, 3, 5, 30)) if anyhow else 1
            yield together(steps[:handful])
            del steps[:handful]
        yield from later

    def _choose(self) -> Action:
        position, whim = self.position, self._whim
        if position.waiting:
            faces = block_faces(position)
            odds = (position.live_left, position.safe_left) if len(faces) > 1 else None
            return Reveal(whim.choice(position.waiting).square, whim.choices(faces, odds)[0])
        action = engine.choose(position, self._levels[position.turn], whim).action
        action = whim.choice(ROLLS) if action.verb == "roll" else action
        if position.step is Step.ZERO and position.pads and whim.to("play with the pad"):
            return PAD
        wins = isinstance(action, Shoot) and after(position, action).result and whim.random() < 0.8
        if (
            isinstance(action, Shoot)
            and not wins
            and whim.to("pass up a shot" if position.step is Step.MOVED else "shoot after the move")
        ):
            return whim.choice([it for it in legal_actions(position) if not isinstance(it, Shoot)])
        blocks = [it for it in shots(position) if it.target in position.blocks]
        if blocks and whim.to("shoot a block as well" if isinstance(action, Shoot) else "shoot a block for fun"):
            return whim.choice(blocks)
        return whim.choice(shots(position)) if shots(position) and whim.to("take a poor shot") else action

    def _action(self, turn: list[Gesture]) -> Iterator[Gesture]:
        """The gestures of the next action. It may replace the last of those that the `turn` has so far."""
        action, whim, habits = self._choose(), self._whim, self._habits
        position, side = self.position, self.position.turn
        if isinstance(action, Move) and (merged := self._with_the_step_before(action, turn)):
            yield merged
            return
        if isinstance(action, Move | Slide | Turn | Launch | Take) and position.step is not Step.ROLL:
            yield from habits.toying(opponent(side))
        if isinstance(action, Move | DieRoll) and (isinstance(action, Move) or whim.random() < 0.5):
            yield from habits.fidgets(position)
        if isinstance(action, Move | Slide):
            yield from self._foul(may_stand=True)
            if self.position is not position:
                return
        self._play(action)
        match action:
            case DieRoll(face):
                yield from habits.roll(side, face)
            case Move():
                yield from self._move(position, action)
            case Launch(square):
                slot = slot_point(position, side, position.pads[side].slot_before(square) or 0)
                yield shift("move", side, slot, square, self.position.tiles[square])
            case Turn(square, _):
                yield shift("move", side, square, square, self.position.tiles[square])
            case Slide(centre):
                west, east = FILES.index(position.pads[side].centre), FILES.index(centre)
                way = range(west, east, 1 if east > west else -1)[1:] if whim.to("step the tile along") else ()
                yield from (sliding(side, file) for file in (*(FILES[n] for n in way), centre))
            case Shoot(_, target) if target in position.characters:
                if not (self.position.result == side and whim.to("leave the last victim")):
                    # Once the move is made, a throw is mostly meant as the next roll.
                    yield from (
                        habits.toying(opponent(side)) if position.step is Step.MOVED and whim.random() < 0.2 else ()
                    )
                    yield from habits.shot(position, action)
            case Reveal():
                yield from habits.reveal(position, action)
            case Take(square):
                yield shift("move", side, square, None)
            case TakeSlot(number):
                yield shift("move", side, slot_point(position, side, number - 1), None)

    def _with_the_step_before(self, move: Move, turn: list[Gesture]) -> Gesture | None:
        """After a 0, the die is thrown again at once, and the tile is then handled only once."""
        first = self.actions[-2]
        if not (
            isinstance(first, Launch | Turn) and turn[1:] and turn[-2].kind == "move" and first.square == move.start
        ):
            return None
        if not self._whim.to("launch straight on" if isinstance(first, Launch) else "turn and move at once"):
            return None
        origin: Place = next(iter(turn.pop(-2).places - {move.start}), move.start)
        return shift("fidget", self._play(move).turn, origin, move.end, self.position.tiles[move.end])

    def _move(self, position: Position, move: Move) -> Iterator[Gesture]:
        if self.position.waiting and self._whim.to("look under the block first"):
            reveal = self._choose()
            assert isinstance(reveal, Reveal)
            return self._habits.reveal(self._play(reveal), reveal, rider_from=move.start)
        return self._habits.move(position, move)

    def _foul(self, may_stand: bool) -> Iterator[Gesture]:
        position, whim = self.position, self._whim
        if self._calm > 0 or not whim.to("foul"):
            return
        if not (fouls := list(fouls_in(position, whim, self._habits.roll_was_seen))):
            return
        kinds = sorted({it.kind for it in fouls})
        kind = whim.choices(kinds, [_WEIGHTS.get(it, 1) for it in kinds])[0]
        foul = whim.choice([it for it in fouls if it.kind == kind])
        yield from foul.made[:-1]
        made = foul.made[-1]._replace(
            kind="ordered", rest=_FOUL_RESTS, deserves="call" if kind in ("no exact hit", "peeping") else "foul"
        )
        yield made
        table = foul.table and table_action(
            position.turn, foul.table.characters, position.blocks, position.pads, foul.is_the_move
        )
        if not (
            may_stand
            and table
            and after(position, table).squares_of(opponent(position.turn))
            and not after(position, table).result
            and whim.to("ignore the referee")
        ):
            if self._habits.roll_was_seen and whim.to("throw while a foul stands"):
                yield throw(opponent(position.turn), whim.randrange(6), "ordered")._replace(deserves=made.deserves)
            yield foul.cure._replace(kind="ordered")
            return
        self._play(table)
        self._calm = 4
        if not foul.is_the_move:
            self._play(ROLLS[position.roll or 0])
