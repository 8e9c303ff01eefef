"""`island stats`"""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from companion.cli import log_options as flags
from companion.cli.display import columns, counted

if TYPE_CHECKING:
    from companion.matches import Statistics


def stats(
    player: flags.PlayerFilter = None,
    against: flags.AgainstFilter = None,
    variant: flags.VariantFilter = None,
    war: flags.WarFilter = None,
    since: flags.SinceFilter = None,
    until: flags.UntilFilter = None,
    as_json: flags.JsonOption = False,
    data_dir: flags.DataDirOption = None,
) -> None:
    """Sum up the finished matches: wins, points, hits, losses, fouls, pace, and whether the die looks fair."""
    from companion.matches import Filter, MatchLog

    found = MatchLog(flags.data_folder(data_dir)).statistics(Filter(player, against, variant, None, war, since, until))
    if as_json:
        print(json.dumps(asdict(found)))
    elif found.matches:
        parts = (counted(found.matches, "finished match", "finished matches"), _players(found), _losses(found))
        print(*filter(None, (*parts, _head_to_head(found), _die(found))), sep="\n\n")
    else:
        print("There are no finished matches to sum up. `island matches` lists what the log holds.")


def _players(found: "Statistics") -> str:
    header = ("Player", "Played", "Won", "Drawn", "Lost", "Points", "Hits", "Missed", "Fouls", "Time a turn")
    rows = []
    for it in found.players:
        pace = it.seconds_per_turn and f"{it.seconds_per_turn:.1f} s"
        rows.append((it.name, it.played, it.won, it.drawn, it.lost, it.points, it.hits, it.missed, it.fouls, pace))
    return columns(header, rows)


def _losses(found: "Statistics") -> str:
    header = ("Characters lost", *map(str.title, found.players[0].losses))
    return columns(header, ((player.name, *player.losses.values()) for player in found.players))


def _head_to_head(found: "Statistics") -> str:
    rows = (
        (" against ".join(pair.players), "{}-{}".format(*pair.wins), pair.draws, "{}-{}".format(*pair.points))
        for pair in found.head_to_head
    )
    return columns(("Head to head", "Wins", "Draws", "Points"), rows)


def _die(found: "Statistics") -> str:
    die = found.die
    table = columns(("Die", *"012345"), [("Rolled", *die.rolls)])
    if die.chance is None:
        return f"{table}\nToo few rolls were seen to say whether the die is fair."
    share = f"{die.chance:.0%}" if die.chance >= 0.01 else "under 1%"
    return f"{table}\nThe die {die.verdict}: a fair one is this uneven {share} of the time."
