"""Routes that put the history in order: matches, players and wars."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Depends

from companion.matches import MatchLog, WarKind
from companion.web.context import Context
from companion.web.json import Body

routes = APIRouter(prefix="/api")


class MatchNames(Body):
    title: str | None = None
    south: str | None = None
    north: str | None = None


class NewName(Body):
    name: str
    new_name: str


class SamePlayer(Body):
    name: str
    into: str


class Terms(Body):
    kind: WarKind
    target: int


class WarChange(Body):
    name: str | None = None
    players: tuple[str, str] | None = None
    terms: Terms | None = None


def _log(context: Context) -> Iterator[MatchLog]:
    """Afterwards the table looks again, since it shows names and a war's standings."""
    yield context.log
    if table := context.table:
        table.follow_log()


Log = Annotated[MatchLog, Depends(_log)]


@routes.patch("/matches/{number}")
def rename_match(log: Log, number: int, body: MatchNames) -> None:
    log.rename(number, title=body.title, south=body.south, north=body.north)


@routes.delete("/matches/{number}")
def discard_match(log: Log, number: int) -> None:
    log.discard(number)


@routes.post("/matches/{number}/recover")
def recover_match(log: Log, number: int) -> None:
    log.recover(number)


@routes.post("/players/rename")
def rename_player(log: Log, body: NewName) -> None:
    log.rename_player(body.name, body.new_name)


@routes.post("/players/merge")
def merge_players(log: Log, body: SamePlayer) -> None:
    log.merge_players(body.name, body.into)


@routes.patch("/wars/{number}")
def change_war(log: Log, number: int, body: WarChange) -> None:
    terms = (body.terms.kind, body.terms.target) if body.terms else None
    log.change_war(number, name=body.name, players=body.players, terms=terms)


@routes.delete("/wars/{number}")
def delete_war(log: Log, number: int) -> None:
    log.delete_war(number)


@routes.put("/wars/{number}/battles/{match}")
def add_battle(log: Log, number: int, match: int) -> None:
    log.add_to_war(number, match)


@routes.delete("/wars/{number}/battles/{match}")
def remove_battle(log: Log, number: int, match: int) -> None:
    log.remove_from_war(number, match)
