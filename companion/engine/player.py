"""Choosing an action, and the chance of winning."""

from math import log
from random import Random
from typing import NamedTuple

from companion.engine import set_up
from companion.engine.fire import Prospect
from companion.engine.levels import LEVELS, Level
from companion.engine.lines import lines, prospect_of
from companion.engine.network import trained
from companion.engine.search import Search, Stop, never
from companion.rules import SET_UP, SIDES, Action, Position
from companion.rules.action import Shoot

FEWEST_NOTICED = 3  # moves; with fewer, an oversight would force blunders that no person makes
FIRST_ROLL_COST = 80  # positions, roughly, in looking one roll past a line; each further roll costs six times more
MARGIN = 0.3  # log-odds behind the best at which a line is dropped; it is a third of that for each further roll
SURE = 1e-6  # how near to 0 or 1 a chance may come before its log-odds are taken


class Choice(NamedTuple):
    action: Action
    win: float  # the chance of the side that acts, between equal players, with a draw as half


class RatedLine(NamedTuple):
    """A run of actions, the boards that it can lead to, and the side's chance of winning after it."""

    actions: tuple[Action, ...]
    prospect: Prospect
    win: float


def choose(position: Position, level: str, rng: Random, stop: Stop = never) -> Choice:
    """The next action of the side to act. Raises Stopped as soon as `stop` returns true."""
    search, side = Search(trained(), stop), side_to_act(position)
    if position.waiting:
        ask = Action("reveal", (position.waiting[0].square,))
        return Choice(ask, chance_of_winning(position, side, stop))
    options = weighed(search, candidates(position, rng), side, 0)
    options = _as_noticed(options, LEVELS[level], rng)
    if position.step not in SET_UP:
        options = _deepened(search, options, side, LEVELS[level].effort)
    return Choice(options[0].actions[0], options[0].win)


def chance_of_winning(position: Position, side: str, stop: Stop = never) -> float:
    """A side's chance at any moment of a game, between equal players, with a draw as half."""
    search = Search(trained(), stop)
    if position.step in SET_UP:
        return weighed(search, [((), set_up.sample_battles(position, Random(0)))], side, 0)[0].win
    if position.waiting or position.to_act is None:
        return weighed(search, [((), prospect_of(position))], side, 1)[0].win
    best = weighed(search, candidates(position, Random(0)), position.to_act, 1)[0].win
    return best if side == position.to_act else 1 - best


def side_to_act(position: Position) -> str:
    if position.to_act is None:
        raise ValueError("the game is over")
    return position.to_act


def candidates(position: Position, rng: Random) -> list[tuple[tuple[Action, ...], Prospect]]:
    if position.step in SET_UP:
        return [((action,), prospect) for action, prospect in set_up.choices(position, rng).items()]
    return [(line.actions, prospect_of(line.end)) for line in lines(position)]


def weighed(search: Search, found: list[tuple[tuple[Action, ...], Prospect]], side: str, depth: int) -> list[RatedLine]:
    """The candidates with the side's chance after each, best first."""
    values = [min(max(value, 0.0), 1.0) for value in search.values([prospect for _, prospect in found], depth)]
    wins = values if side == SIDES[0] else [1 - value for value in values]
    options = [RatedLine(*candidate, win) for candidate, win in zip(found, wins, strict=True)]
    return sorted(options, key=lambda option: -option.win)


def _as_noticed(options: list[RatedLine], level: Level, rng: Random) -> list[RatedLine]:
    """The options as a fallible player ranks them. It errs in choosing a move, never in the shots that go with it."""
    if not (level.oversight or level.blur):
        return options
    by_move: dict[Action | None, RatedLine] = {}
    for option in options:
        by_move.setdefault(next((action for action in option.actions if not isinstance(action, Shoot)), None), option)
    moves = list(by_move.values())
    count = max(sum(rng.random() >= level.oversight for _ in moves), min(FEWEST_NOTICED, len(moves)))
    return sorted(rng.sample(moves, count), key=lambda option: rng.gauss(-_log_odds(option.win), level.blur))


def _deepened(search: Search, options: list[RatedLine], side: str, effort: int) -> list[RatedLine]:
    """Look one roll further at the best few, again and again, while they are close and the effort lasts."""
    depth, cost, margin = 1, FIRST_ROLL_COST, MARGIN
    while True:
        close = [option for option in options if _log_odds(options[0].win) - _log_odds(option.win) <= margin]
        close = close[: max(effort - search.positions, 0) // cost]
        if len(close) < 2:
            return options
        before = search.positions
        options = weighed(search, [(option.actions, option.prospect) for option in close], side, depth)
        depth, cost, margin = depth + 1, 6 * max((search.positions - before) // len(close), cost // 2), margin / 3


def _log_odds(chance: float) -> float:
    return log((chance + SURE) / (1 - chance + SURE))
