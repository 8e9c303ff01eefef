"""Games for the log's tests."""

import random
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from companion.matches import Filter, MatchInfo, MatchLog, MatchWriter, import_games, restore, safeguard
from companion.rules import Game, Options, apply, game_text, legal_actions, parse_game, start

LOG_1 = Path(__file__).with_name("log-format-1.sqlite")  # written by the first release; never open it in place
NOON = 1_798_200_000.0  # 25 December 2026, UTC
AWKWARD_NAMES = ["=1+1", "Siân", 'O\'Neil "Tank"', "#1: best", "two\nlines", "[bold]x[/]", "'); DROP TABLE matches;--"]


@cache
def random_game(seed: int, variant: str = "skirmish") -> Game:
    chance, position, actions = random.Random(seed), start(Options(variant=variant)), []
    while legal := sorted(legal_actions(position)):
        actions.append(chance.choice(legal))
        position = apply(position, actions[-1])
    return Game(position.options, tuple(actions))


def record(folder: Path, game: Game, upto: int | None = None, started: float = NOON, **names) -> MatchWriter:
    """Play the game's first actions into the log, a second apart. The caller closes the writer."""
    writer = MatchWriter(folder, MatchInfo(game.options, **names), started)
    play_on(writer, game, upto, started)
    return writer


def play_on(writer: MatchWriter, game: Game, upto: int | None = None, started: float = NOON) -> None:
    steps = list(enumerate(zip(game.actions, game.positions(), strict=True), 1))
    for number, (action, position) in steps[len(writer.record) : upto]:
        writer.played(started + number, 0, [(action, "seen")], position)
    writer.save(insist=True)


def won(folder: Path, winner: str, loser: str, started: float = NOON, **more) -> int:
    """Play a whole match, as a table does, and give its id."""
    with closing(
        record(folder, parse_game("resign north"), None, started, south=winner, north=loser, **more)
    ) as writer:
        pass
    safeguard(folder)
    return writer.id


def add(folder: Path, game: Game | str, **notes: str) -> int:
    """Import a game, and give its id."""
    game = parse_game(game) if isinstance(game, str) else game
    folder.mkdir(exist_ok=True)
    file = folder / "game.txt"
    file.write_text(game_text(Game(game.options, game.actions, {**game.notes, **notes})), encoding="utf-8")
    (done,) = import_games(folder, [file])
    assert done.match, done.problem
    return done.match


def merge(folder: Path, *others: Path) -> list:
    return [restore(folder, other, 0).merged for other in others]


def labels(folder: Path) -> list[tuple[str, str]]:
    """The players of each match that counts, oldest first."""
    return [(match.south, match.north) for match in MatchLog(folder).matches()[::-1]]


def contents(folder: Path) -> list:
    """All that a person can see of a log, but for what is each log's own: numbers, labels and which match is open."""
    log = MatchLog(folder)
    wars = {war.id: war for war in log.wars()}
    with closing(sqlite3.connect(folder / "matches.sqlite")) as database:
        people = database.execute("SELECT label, person FROM players WHERE label NOT NULL").fetchall()
    who = {label: (re.sub(r"( \(\d+\))+$", "", label), person) for label, person in people}
    matches = [
        (it.title, who[it.south], who[it.north], it.war and wars[it.war].uid, it.result, it.deleted, match.entries)
        for deleted in (False, True)
        for match in log.each_match(Filter(deleted=deleted))
        for it in [match.summary]
    ]
    standings = [(it.uid, it.name, [*map(who.get, it.players)], it.target, it.wins, it.points) for it in wars.values()]
    totals = {who.get(it.name, it.name): replace(it, name="") for it in log.statistics().players}
    return [matches, standings, totals, {who[it.name]: replace(it, name="") for it in log.players()}]
