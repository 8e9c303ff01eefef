"""Routes that put the history in order: matches, players and wars."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fastapi import APIRouter

from companion.errors import BadInput
from companion.matches import MatchLog, WarKind
from companion.web.context import Context, PageContext
from companion.web.json import Body
from companion.web.play import PATIENCE_SECONDS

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


@contextmanager
def _editing(context: PageContext) -> Iterator[MatchLog]:
    """The log, for an edit. The table shows names and a war's standings, so it looks again before the route answers."""
    yield context.log
    if table := context.table:
        with suppress(TimeoutError, BadInput):  # the edit is made, even if the table is busy or has stopped
            table.follow_log().result(PATIENCE_SECONDS)


@routes.patch("/matches/{number}")
def rename_match(context: Context, number: int, body: MatchNames) -> None:
    with _editing(context) as log:
        log.rename(number, title=body.title, south=body.south, north=body.north)


@routes.delete("/matches/{number}")
def discard_match(context: Context, number: int) -> None:
    with _editing(context) as log:
        log.discard(number)


@routes.post("/matches/{number}/recover")
def recover_match(context: Context, number: int) -> None:
    with _editing(context) as log:
        log.recover(number)


@routes.post("/players/rename")
def rename_player(context: Context, body: NewName) -> None:
    with _editing(context) as log:
        log.rename_player(body.name, body.new_name)


@routes.post("/players/merge")
def merge_players(context: Context, body: SamePlayer) -> None:
    with _editing(context) as log:
        log.merge_players(body.name, body.into)


@routes.patch("/wars/{number}")
def change_war(context: Context, number: int, body: WarChange) -> None:
    terms = (body.terms.kind, body.terms.target) if body.terms else None
    with _editing(context) as log:
        log.change_war(number, name=body.name, players=body.players, terms=terms)


@routes.delete("/wars/{number}")
def delete_war(context: Context, number: int) -> None:
    with _editing(context) as log:
        log.delete_war(number)


@routes.put("/wars/{number}/battles/{match}")
def add_battle(context: Context, number: int, match: int) -> None:
    with _editing(context) as log:
        log.add_to_war(number, match)


@routes.delete("/wars/{number}/battles/{match}")
def remove_battle(context: Context, number: int, match: int) -> None:
    with _editing(context) as log:
        log.remove_from_war(number, match)
