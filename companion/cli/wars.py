"""`island wars`"""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.cli.display import columns, confirm, counted, shown
from companion.cli.log_options import DataDirOption, JsonOption, YesOption, data_folder, group_folder
from companion.cli.matches import match_table, say_what_remains
from companion.errors import BadInput

if TYPE_CHECKING:
    from companion.matches import War, WarKind

WarArgument = Annotated[int, typer.Argument(metavar="WAR", help="A war's number, as `island wars` lists it.")]
BestOfOption = Annotated[int | None, typer.Option(metavar="COUNT", help="Most wins in 3 or 5 battles.")]
BattlesOption = Annotated[int | None, typer.Option(metavar="COUNT", help="Most points after so many battles.")]
PointsOption = Annotated[int | None, typer.Option(metavar="TOTAL", help="First to this many points.")]

wars = typer.Typer()


@wars.callback(invoke_without_command=True)
def list_wars(context: typer.Context, as_json: JsonOption = False, data_dir: DataDirOption = None) -> None:
    """List wars with their standings; start one, or mend it."""
    if context.invoked_subcommand:
        return
    from companion.matches import MatchLog

    found = MatchLog(data_folder(data_dir)).wars()
    if as_json:
        print(json.dumps([_json(war) for war in found]))
    else:
        print(_table(found) if found else "No wars yet. Start one with `island wars new NAME NAME --best-of 3`.")


@wars.command()
def new(
    context: typer.Context,
    players: Annotated[tuple[str, str], typer.Argument(metavar="NAME NAME", help="The two players.")],
    best_of: BestOfOption = None,
    battles: BattlesOption = None,
    points: PointsOption = None,
    name: Annotated[str, typer.Option(metavar="NAME", help="What to call the war.")] = "",
    data_dir: DataDirOption = None,
) -> None:
    """Start a war. By default it is the best of 3."""
    from companion.matches import MatchLog

    war = MatchLog(group_folder(context, data_dir)).start_war(
        players, *_chosen(best_of, battles, points) or ("best-of", 3), name
    )
    print(_table([war]), f"Play its battles with `island play --war {war.id}`.", sep="\n")


@wars.command()
def show(context: typer.Context, war_id: WarArgument, data_dir: DataDirOption = None) -> None:
    """Print a war's standings and its battles."""
    from companion.matches import Filter, MatchLog

    log = MatchLog(group_folder(context, data_dir))
    print(_table([war := log.war(war_id)]))
    if battles := log.matches(Filter(war=war_id)):
        print("", match_table(battles[::-1]), sep="\n")
    for late in war.finished[len(war.battles) :]:
        print(f"Match {late.match} does not count, since the war was decided without it.")


@wars.command()
def add(
    context: typer.Context,
    war_id: WarArgument,
    match_ids: Annotated[list[int], typer.Argument(metavar="MATCH", help="Matches between the war's players.")],
    data_dir: DataDirOption = None,
) -> None:
    """Count matches that are already in the log as battles of a war."""
    from companion.matches import MatchLog

    log = MatchLog(group_folder(context, data_dir))
    former = {match_id: log.match(match_id).summary.war for match_id in match_ids}
    log.add_to_war(war_id, *match_ids)
    for match_id, left in former.items():
        if left not in (None, war_id):
            print(f"Match {match_id} no longer counts in war {left}.", file=sys.stderr)
    print(_table([log.war(war_id)]))


@wars.command()
def remove(
    context: typer.Context,
    war_id: WarArgument,
    match_ids: Annotated[list[int], typer.Argument(metavar="MATCH", help="Battles of the war.")],
    data_dir: DataDirOption = None,
) -> None:
    """Stop counting matches as battles of a war. They stay in the log."""
    from companion.matches import MatchLog

    log = MatchLog(group_folder(context, data_dir))
    log.remove_from_war(war_id, *match_ids)
    print(_table([log.war(war_id)]))


@wars.command()
def change(
    context: typer.Context,
    war_id: WarArgument,
    name: Annotated[str | None, typer.Option(metavar="NAME", help="What to call the war.")] = None,
    players: Annotated[tuple[str, str] | None, typer.Option(metavar="NAME NAME", help="Its two players.")] = None,
    best_of: BestOfOption = None,
    battles: BattlesOption = None,
    points: PointsOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Change a war's name, players or terms. It keeps its battles."""
    from companion.matches import MatchLog

    log = MatchLog(group_folder(context, data_dir))
    log.change_war(war_id, name=name, players=players, terms=_chosen(best_of, battles, points))
    print(_table([log.war(war_id)]))


@wars.command()
def delete(context: typer.Context, war_id: WarArgument, yes: YesOption = False, data_dir: DataDirOption = None) -> None:
    """Remove a war. Its matches stay in the log."""
    from companion.matches import MatchLog

    log = MatchLog(group_folder(context, data_dir))
    confirm(f"Delete war {war_id}, {shown(' against '.join(log.war(war_id).players))}?", yes)
    remains = log.delete_war(war_id)
    print(f"Deleted war {war_id}.")
    say_what_remains(remains)


def _chosen(best_of: int | None, battles: int | None, points: int | None) -> "tuple[WarKind, int] | None":
    kinds: dict[WarKind, int | None] = {"best-of": best_of, "battles": battles, "points": points}
    chosen = [(kind, target) for kind, target in kinds.items() if target is not None]
    if len(chosen) > 1:
        raise BadInput("A war is of one kind. Give only one of --best-of, --battles and --points.")
    return chosen[0] if chosen else None


def _table(found: "list[War]") -> str:
    rows = (
        (war.id, " against ".join(war.players), _terms(war), len(war.battles), *_scores(war), _standing(war), war.name)
        for war in found
    )
    return columns(("ID", "Players", "Terms", "Played", "Wins", "Points", "Standing", "Name"), rows)


def _scores(war: "War") -> list[str]:
    return [f"{one}-{other}" for one, other in (war.wins, war.points)]


def _terms(war: "War") -> str:
    if war.kind == "battles":
        return f"most points in {counted(war.target, 'battle')}"
    return f"best of {war.target}" if war.kind == "best-of" else f"first to {counted(war.target, 'point')}"


def _standing(war: "War") -> str:
    if war.over:
        return f"{war.winner} won" if war.winner else "drawn"
    return f"{war.leader} leads" if war.leader else "level"


def _json(war: "War") -> dict[str, Any]:
    names = ("id", "name", "players", "kind", "target", "wins", "points", "over", "winner")
    return {name: getattr(war, name) for name in names} | {"battles": [battle.match for battle in war.battles]}
