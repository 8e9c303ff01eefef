"""Whether the match log slows down as it grows, or as a match does."""

import random
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from companion.bench.figure import Figure
from companion.matches import Filter, LoggedAction, MatchInfo, MatchLog, MatchWriter, rows, settling, store
from companion.matches.match import opening_entry
from companion.matches.record import RunningRecord
from companion.rules import Action, Options, Position, apply, legal_actions, start
from companion.rules.action import STUCK, Shoot

_SIZES = (1_000, 10_000)  # matches: a year of a club's evenings, and ten
_PLAYERS = 20  # a club
_LONG_GAME = 3_000  # actions; ten times a usual standard game
_SAMPLES = 15  # of each figure, whose median is taken
_FIRST_DAY = 1.6e9  # September 2020, in seconds since 1970
_APART_SECONDS = 3600  # between matches

QUESTIONS: dict[str, tuple[str, Callable[[MatchLog], object]]] = {
    "log_list": ("A screenful of matches", lambda log: log.matches(limit=30)),
    "log_search": (
        "A search by player and date",
        lambda log: log.matches(Filter("Player 7", since=date(2020, 1, 1), until=date(2020, 10, 20)), limit=30),
    ),
    "log_statistics": ("The statistics", MatchLog.statistics),
}


def log_figures(folder: Path) -> Iterator[Figure]:
    small, large = (filled(folder / f"log-{count}", count) for count in _SIZES)
    for key, (title, ask) in QUESTIONS.items():
        few, many = _in_turn(partial(ask, small), partial(ask, large))
        yield Figure(key, f"{title}, of {_SIZES[1]:,}", many, "ms", few, f"of {_SIZES[0]:,}", most_ratio=3)
    with closing(playing(folder / "short", 1)) as short, closing(playing(folder / "long", _LONG_GAME)) as long:
        first, last = _in_turn(partial(next, short), partial(next, long))
    yield Figure("log_save", f"Saving action {_LONG_GAME:,}", last, "ms", first, "the first ones", most_ratio=1.25)


def filled(folder: Path, count: int) -> MatchLog:
    """Make a log of `count` copies of one game's summary. Each has one entry, as no figure here reads them."""
    chance, info = random.Random(0), MatchInfo(Options(variant="skirmish"))
    steps = list(_random_play(info.options, shooting=True))
    record = RunningRecord(LoggedAction(action, "seen", _FIRST_DAY) for action, _ in steps)
    columns = rows.outcome(info, record, [], steps[-1][1])
    with store.writing(folder) as database:
        for number in range(count):
            south, north = (f"Player {player}" for player in chance.sample(range(_PLAYERS), 2))
            uid, at = uuid.uuid4().hex, _FIRST_DAY + number * _APART_SECONDS
            named = replace(info, south=south, north=north)
            rows.add(database, columns | {"uid": uid, "origin": uid}, [opening_entry(uid, at, named)])
            settling.describe(database, uid, named, at)
    return MatchLog(folder)


def playing(folder: Path, actions: int) -> Generator[None, None, None]:
    """A generator that first logs so many actions of a game with no shots, and then saves one more at each step."""
    info = MatchInfo(Options(variant="all-out"))
    steps = list(islice(_random_play(info.options, shooting=False), actions + _SAMPLES))
    with closing(MatchWriter(folder, info, _FIRST_DAY)) as writer:
        for number, (action, position) in enumerate(steps, 1):
            writer.played(_FIRST_DAY + number, 0, [(action, "seen")], position)
            if number >= actions:
                writer.save()
                yield


def _random_play(options: Options, *, shooting: bool) -> Iterator[tuple[Action, Position]]:
    chance, position = random.Random(0), start(options)
    while legal := sorted(legal_actions(position)):
        chance.shuffle(legal)
        action = next((action for action in legal if shooting or _costs_nobody(position, action)), legal[0])
        yield action, (position := apply(position, action))


def _costs_nobody(position: Position, action: Action) -> bool:
    return not isinstance(action, Shoot) and STUCK not in legal_actions(apply(position, action))


def _in_turn(*calls: Callable[[], object]) -> list[float]:
    """The median milliseconds of CPU that each takes, after one call to warm it. They alternate, to share any noise."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(_SAMPLES + 1):
        for call, taken in zip(calls, times, strict=True):
            began = time.process_time()
            call()
            taken.append(1000 * (time.process_time() - began))
    return [median(taken[1:]) for taken in times]
