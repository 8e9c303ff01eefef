"""What a new match takes over from the one before it."""

from collections.abc import Mapping
from dataclasses import replace

from companion.game.inputs import Help, NewMatch
from companion.game.seats import BOTH, Seat, swapped
from companion.matches import MatchInfo, is_one_player
from companion.table.state import TableState


def seated(asked: NewMatch, seat: Seat, last: MatchInfo) -> NewMatch:
    """The request with its players filled in. A label stands for one person in a log, and a level for the computer."""
    levels, wanted = last.computer, asked.computer or {}
    crosses = bool(levels and wanted and levels.keys().isdisjoint(wanted))  # the computer changes sides
    if asked.names:
        people = {side: name for side, name in asked.names.items() if side not in wanted}
        crosses |= any(is_one_player(name, last.names[side]) for side, name in swapped(people).items())
        # The table's own screen gives help for the new sides, and a seat for the side that it has now.
        return replace(asked, crosses=crosses, help=swapped(asked.help) if crosses and seat == BOTH else asked.help)
    names = {"south": last.south, "north": "" if is_one_player(last.south, last.north) else last.north}
    names |= dict.fromkeys(levels, "")
    if crosses := crosses or asked.crosses:
        names, levels = swapped(names), swapped(levels)
    return replace(asked, names=names, computer=levels if asked.computer is None else wanted, crosses=crosses)


def first_state(asked: NewMatch, last: TableState, names: Mapping[str, str], help: Mapping[str, Help]) -> TableState:
    """The state of a match whose request has been completed. The `names` and `help` are the last match's."""
    assert asked.names and asked.mode
    help, stays = {**help, **asked.help}, asked.names.items() & names.items()  # somebody keeps their side
    help, crossed = (swapped(help), not last.crossed) if asked.crosses else (help, last.crossed and bool(stays))
    return last.afresh(asked.mode, help, crossed=crossed)
