"""`island players`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from companion.cli.display import columns, confirm, shown
from companion.cli.log_options import DataDirOption, JsonOption, YesOption, data_folder, group_folder

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A player, as `island players` lists them.")]

players = typer.Typer()


@players.callback(invoke_without_command=True)
def list_players(context: typer.Context, as_json: JsonOption = False, data_dir: DataDirOption = None) -> None:
    """List the players with their ratings; rename one, merge two, or part them again."""
    if context.invoked_subcommand:
        return
    from companion.matches import MatchLog

    found = MatchLog(data_folder(data_dir)).players()
    if as_json:
        print(json.dumps([asdict(player) for player in found]))
    elif found:
        rows = ((player.name, player.rating, player.doubt, player.played) for player in found)
        print(columns(("Player", "Rating", "Give or take", "Rated matches"), rows))
    else:
        print("No players yet. Name them with `island play --south NAME --north NAME`, or on the page.")


@players.command()
def rename(
    context: typer.Context,
    name: NameArgument,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME", help="What to call them from now on.")],
    data_dir: DataDirOption = None,
) -> None:
    """Change a player's name in every match and war."""
    from companion.matches import MatchLog

    MatchLog(group_folder(context, data_dir)).rename_player(name, new_name)
    print(shown(f"{name} is now {new_name}."))


@players.command()
def merge(
    context: typer.Context,
    name: NameArgument,
    into: Annotated[str, typer.Argument(metavar="INTO", help="The same person, under the name to keep.")],
    yes: YesOption = False,
    data_dir: DataDirOption = None,
) -> None:
    """Make two players one, with all their matches and wars."""
    from companion.matches import MatchLog

    log = MatchLog(group_folder(context, data_dir))
    confirm(shown(f"Count all that {name} played as {into}'s?"), yes)
    log.merge_players(name, into)
    print(shown(f"{name} is now {into}."))


@players.command()
def part(context: typer.Context, name: NameArgument, data_dir: DataDirOption = None) -> None:
    """Undo the merges that made a player. Each gets back their own matches and wars."""
    from companion.matches import MatchLog

    labels = MatchLog(group_folder(context, data_dir)).part_player(name)
    print(shown(f"{name} is now {' and '.join(labels)}."))
