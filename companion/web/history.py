"""Routes for looking back: matches, replays, photos, players, wars, statistics and export."""

from dataclasses import asdict
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import JSONResponse

from companion.matches import LONGEST_NAME, Filter, csv_text, json_text, workbook
from companion.rules import game_text
from companion.web.context import Context
from companion.web.json import Json, war_json
from companion.web.refusal import not_found
from companion.web.replay import replay_json, summary_json
from companion.web.single_page import single_page

routes = APIRouter(prefix="/api")

Name = Annotated[str | None, Query(max_length=LONGEST_NAME)]
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _search(
    player: Name = None,
    against: Name = None,
    since: date | None = None,
    until: date | None = None,
    deleted: bool = False,
) -> Filter:
    return Filter(player, against, since=since, until=until, deleted=deleted)


Search = Annotated[Filter, Depends(_search)]


@routes.get("/matches")
def matches(
    context: Context,
    wanted: Search,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> list[Json]:
    return [summary_json(summary) for summary in context.log.matches(wanted, limit, skip)]


@routes.get("/matches/{number}")
def replay(context: Context, number: int) -> Response:
    return JSONResponse(replay_json(context.log.match(number)))


@routes.get("/matches/{number}/text")
def text(context: Context, number: int) -> Response:
    return _download(game_text(context.log.match(number).game), f"island-{number}.txt", "text/plain")


@routes.get("/matches/{number}/page")
def page(context: Context, number: int) -> Response:
    return _download(single_page(context.log, context.log.match(number)), f"island-{number}.html", "text/html")


@routes.get("/photos/{name}")
def photo(context: Context, name: str) -> Response:
    if (jpeg := context.log.photo(name)) is None:
        raise not_found("photo")
    return Response(jpeg, media_type="image/jpeg")


@routes.get("/players")
def players(context: Context) -> list[str]:
    return context.log.player_names()


@routes.get("/ratings")
def ratings(context: Context) -> Response:
    return JSONResponse([vars(player) for player in context.log.players()])


@routes.get("/wars")
def wars(context: Context) -> list[Json]:
    return [war_json(war) for war in context.log.wars()]


@routes.get("/statistics")
def statistics(context: Context) -> Json:
    return asdict(context.log.statistics())


@routes.get("/export")
def export(context: Context, wanted: Search, format: Literal["csv", "json", "xlsx"]) -> Response:
    name = f"island-matches.{format}"
    if format == "json":
        return _download("".join(json_text(context.log.each_match(wanted))), name, "application/json")
    summaries = reversed(context.log.matches(wanted))
    if format == "xlsx":
        return _download(workbook(summaries), name, _WORKBOOK)
    # Without the byte order mark, a spreadsheet garbles names such as Siân.
    return _download(f"\ufeff{csv_text(summaries)}", name, "text/csv")


def _download(content: str | bytes, name: str, kind: str) -> Response:
    return Response(content, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})
