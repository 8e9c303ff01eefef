"""Readings and inputs in, events out. Pure: no clock, thread or I/O, and time is an argument.

The work runs one way, and no stage changes one before it. The players' inputs reach the tracker through `overrule`.

    observer    a reading becomes an `observation`: the table and the throws, in the game's terms
    tracker     keeps every `hypothesis`. `search` extends each by `candidates`, or by `set_up` before the battle;
                `loose` names the tiles that are left over, by the turn's `prospects`; `prices` charges the `costs`
    judge       the verdict: what is believed, and whatever from `fouls` or `questions` has stood long enough
    announcer   events and the view, with `cues` and `unsure`
"""

from companion.referee.referee import Referee, RefereeMemory

__all__ = ["Referee", "RefereeMemory"]
