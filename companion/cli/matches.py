"""`island matches`"""

import json
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli import log_options as flags
from companion.cli.display import columns, confirm, shown
from companion.cli.log_options import DataDirOption, JsonOption, MatchArgument, data_folder, group_folder
from companion.cli.merge_report import repair_text
from companion.errors import BadInput
from companion.message import Message
from companion.rules import SIDES, diagram
from companion.words import say

if TYPE_CHECKING:
    from companion.matches import LoggedMatch, Summary

SCREENFUL = 30  # matches

matches = typer.Typer()


@matches.callback(invoke_without_command=True)
def list_matches(
    context: typer.Context,
    player: flags.PlayerFilter = None,
    against: flags.AgainstFilter = None,
    variant: flags.VariantFilter = None,
    result: flags.ResultFilter = None,
    war: flags.WarFilter = None,
    since: flags.SinceFilter = None,
    until: flags.UntilFilter = None,
    deleted: Annotated[bool, typer.Option("--deleted", help="Those in the bin, which can be recovered.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="COUNT",
            min=0,
            max=10**9,
            help=f"Only the newest so many; 0 is all. Default: {SCREENFUL} on a screen.",
        ),
    ] = None,
    as_json: JsonOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """List the matches played, newest first; show, rename or delete one."""
    if context.invoked_subcommand:
        return
    from companion.matches import Filter, MatchLog, summary_json

    if limit is None and sys.stdout.isatty() and not as_json:
        limit = SCREENFUL
    wanted = Filter(player, against, variant, result, war, since, until, deleted)
    log = MatchLog(data_folder(data_dir))
    found = log.matches(wanted, limit + 1 if limit else None)
    listed = found[: limit or None]
    if as_json:
        print(json.dumps([summary_json(summary) for summary in listed]))
    elif listed:
        print(match_table(listed))
    elif wanted == Filter():
        print(f"No matches yet in {log.folder}. `island play` records them, and `island import` adds written ones.")
    else:
        print("No match fits those filters.")
    if len(found) > len(listed):
        print("There are older matches. --limit 0 lists them all.", file=sys.stderr)


@matches.command()
def show(
    context: typer.Context, match_id: MatchArgument, as_json: JsonOption = False, data_dir: DataDirOption = None
) -> None:
    """Print a match: its actions, fouls, questions, corrections, photos and final board."""
    from companion.matches import MatchLog, match_json

    log = MatchLog(group_folder(context, data_dir))
    match = log.match(match_id)
    if as_json:
        print(json.dumps(match_json(match)))
        return
    summary, info = match.summary, match.info
    facts = info.options.headers() | dict(info.notes) | ({"war": str(summary.war)} if summary.war else {})
    print(headline(summary), *(shown(f"{key}: {value}") for key, value in facts.items()), sep="\n", end="\n\n")
    print(*_story(match), sep="\n", end="\n\n")
    print(diagram(match.game.final()), f"Result: {shown(outcome(summary))}", sep="\n\n")
    if any(entry.data.get("photo") for entry in match.entries):
        print(f"Photos are in {log.folder / 'photos'}; the oldest make way for new ones.")


@matches.command()
def rename(
    context: typer.Context,
    match_id: MatchArgument,
    title: Annotated[str | None, typer.Argument(metavar="TITLE", help="The match's new title.")] = None,
    south: Annotated[str | None, typer.Option(metavar="NAME", help="South's player.")] = None,
    north: Annotated[str | None, typer.Option(metavar="NAME", help="North's player.")] = None,
    data_dir: DataDirOption = None,
) -> None:
    """Give one match a title, or other players. `island players rename` changes a name everywhere."""
    from companion.matches import MatchLog

    if title is None and south is None and north is None:
        raise BadInput("Nothing to rename. Give a title, --south NAME or --north NAME.")
    log = MatchLog(group_folder(context, data_dir))
    log.rename(match_id, title=title, south=south, north=north)
    print(headline(log.match(match_id).summary))


@matches.command()
def delete(
    context: typer.Context, match_id: MatchArgument, yes: flags.YesOption = False, data_dir: DataDirOption = None
) -> None:
    """Remove a match and its photos for good."""
    from companion.distant.journal import forget_journal
    from companion.matches import MatchLog
    from companion.table.bookmark import forget_bookmark
    from companion.table.distance import idle_pairs

    log = MatchLog(group_folder(context, data_dir))
    confirm(f"{headline(log.match(match_id).summary)}. Delete it for good?", yes)
    idle, remains = idle_pairs(log.folder), log.delete(match_id)
    forget_bookmark(log.folder, match_id)
    for pair_id in idle_pairs(log.folder) - idle:
        forget_journal(log.folder, pair_id)
    print(f"Deleted match {match_id}.")
    say_what_remains(remains)


@matches.command()
def recover(context: typer.Context, match_id: MatchArgument, data_dir: DataDirOption = None) -> None:
    """Bring a match back from the bin."""
    from companion.matches import MatchLog

    log = MatchLog(group_folder(context, data_dir))
    log.recover(match_id)
    print(headline(log.match(match_id).summary))


@matches.command()
def repair(context: typer.Context, data_dir: DataDirOption = None) -> None:
    """Check the whole log. If it is damaged, rebuild it from its copies, and keep the old file."""
    from companion.matches import repair_if_damaged, take_in_spares

    repaired = repair_if_damaged(folder := group_folder(context, data_dir))
    print(repair_text(repaired) if repaired else "The match log is whole.")
    for match_id in take_in_spares(folder):
        print(say(Message("log.spare-taken", {"match": match_id})))


def say_what_remains(files: list[Path]) -> None:
    for file in files:
        print(shown(f"The older file {file} may still hold it. Remove that too if you wish."), file=sys.stderr)


def match_table(summaries: "list[Summary]") -> str:
    rows = (
        (it.id, _day(it), *map(it.player, SIDES), it.variant, outcome(it), it.actions, it.war, it.title)
        for it in summaries
    )
    return columns(("ID", "Started", "South", "North", "Variant", "Result", "Actions", "War", "Title"), rows)


def headline(summary: "Summary") -> str:
    title = f" ({summary.title})" if summary.title else ""
    players = f"{summary.player('south')} against {summary.player('north')}"
    return shown(f"Match {summary.id}{title}: {players}, {_day(summary)}{', deleted' * summary.deleted}")


def outcome(summary: "Summary") -> str:
    points = f"{summary.south_points}-{summary.north_points}"
    told = {None: "unfinished", "draw": f"draw {points}"}.get(summary.result, f"{summary.result} won {points}")
    return told + (", amended" if summary.amended else "")


def _story(match: "LoggedMatch") -> Iterator[str]:
    from companion.matches import said

    incidents: dict[int, list[str]] = {}
    for entry, _, step, overruled in match.incidents():
        details = said(entry) or " ".join(str(value) for key, value in entry.data.items() if key != "photo")
        photo = f"(photo {entry.data['photo']})" if entry.data.get("photo") else ""
        line = " ".join(
            filter(None, (f"[{'overruled ' * overruled}{entry.kind}]" if entry.kind != "photo" else "", details, photo))
        )
        incidents.setdefault(step, []).append(f"      {_clock(entry.at)}  {shown(line)}")
    yield from incidents.get(0, ())
    sides = [match.info.options.first, *(position.to_act for position in match.game.positions())]
    for number, (action, how, at) in enumerate(match.record, 1):
        clock = "" if how == "imported" else _clock(at)
        yield f"{number:>4}  {clock:8}  {sides[number - 1] or '':5}  {action!s:16}  {how}"
        yield from incidents.get(number, ())


def _clock(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%H:%M:%S}"


def _day(summary: "Summary") -> str:
    return f"{summary.local_time:%Y-%m-%d %H:%M}"
