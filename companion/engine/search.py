"""Expectimax over the die and the blocks, a whole level of the tree at a time so that NumPy gets large batches.

Every value is south's chance of winning. Depth is counted in rolls. At each fork the network picks the choice, and
only that choice is searched further, so each roll of depth costs six times the last.
"""

from collections.abc import Callable

from companion.engine.board import TO_ROLL, TURN_STEP, Board
from companion.engine.fire import Prospect
from companion.engine.forks import Fork, forks
from companion.engine.network import Network

Stop = Callable[[], bool]

BATCH = 12  # boards opened at once: about a thousand positions, which fit the cache and take a few milliseconds


class Stopped(Exception):
    """The search was abandoned because `stop` said so."""


def never() -> bool:
    return False


class Search:
    def __init__(self, network: Network, stop: Stop = never) -> None:
        self._network, self._stop = network, stop
        self.positions = 0  # judged so far

    def values(self, prospects: list[Prospect], depth: int) -> list[float]:
        """What each prospect is worth, looking so many rolls past it."""
        boards = [board for prospect in prospects for _, board in prospect]
        ready = list(dict.fromkeys(board for board in boards if board[TURN_STEP] == TO_ROLL))
        worth = dict(zip(ready, self._ahead(ready, depth), strict=True))
        if midway := [board for board in boards if board[TURN_STEP] != TO_ROLL]:
            worth.update(zip(midway, self._ahead(midway, depth + 1), strict=True))
        return [sum(odds * worth[board] for odds, board in prospect) for prospect in prospects]

    def best_replies(self, boards: list[Board]) -> list[list[tuple[float, float, Prospect]]]:
        """For each board and each of its forks: the odds, and the value and prospect of the network's choice."""
        opened = [forks(board) for board in boards]
        leaves = [then for each in opened for fork in each for prospect in fork.prospects for _, then in prospect]
        judged = iter(self._judge(leaves))

        def choice(fork: Fork) -> tuple[float, float, Prospect]:
            values = [
                next(judged) if len(prospect) == 1 else sum(odds * next(judged) for odds, _ in prospect)
                for prospect in fork.prospects
            ]
            best = min(values) if fork.chooser else max(values)
            return fork.odds, best, fork.prospects[values.index(best)]

        return [[choice(fork) for fork in each] for each in opened]

    def _ahead(self, boards: list[Board], depth: int) -> list[float]:
        if not depth:
            return self._judge(boards)
        values = []
        for start in range(0, len(boards), BATCH):
            replies = self.best_replies(boards[start : start + BATCH])
            if depth == 1:
                values += [sum(odds * value for odds, value, _ in each) for each in replies]
            else:
                mixed = [[(odds * more, then) for odds, _, best in each for more, then in best] for each in replies]
                values += self.values(mixed, depth - 1)
        return values

    def _judge(self, boards: list[Board]) -> list[float]:
        if self._stop():
            raise Stopped
        self.positions += len(boards)
        return self._network.judge(boards) if boards else []
