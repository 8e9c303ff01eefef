"""Inviting or joining another table, by flags or by typing."""

import re
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from companion.errors import BadInput
from companion.game.events import Event, NotMet, Paired
from companion.game.inputs import Invite, Join

if TYPE_CHECKING:
    from companion.matches import MatchInfo
    from companion.table import Snapshot, Table

_CODE = re.compile(r"[0-9]+\W*\w+\W+\w+")  # at the start of a line that may go on with a name


def typed_meeting(line: str, snapshot: "Snapshot") -> Invite | Join:
    """`invite NAME` or `join CODE NAME`. A table that has only one player knows the name."""
    verb, text = [*line.strip().split(maxsplit=1), ""][:2]
    here = [name for side, name in snapshot.info.names.items() if side not in snapshot.absent]
    known = here[0] if len(here) == 1 else ""
    if verb.lower() == "invite":
        return Invite(snapshot.view.position.options, text or known)
    code = found[0] if (found := _CODE.match(text)) else text
    return Join(code, text.removeprefix(code).strip() or known)


def meeting_of_flags(
    invite: bool, code: str | None, asked: "MatchInfo", rules: dict[str, Any], who: dict[str, Any], **others: object
) -> Invite | Join | None:
    """`others` are the flags that cannot go with a meeting."""
    if not invite and code is None:
        return None
    if invite and code is not None:
        raise BadInput("One table gives --invite, and the other --join. Give only one of them.")
    if extra := [*(name for name, value in others.items() if value is not None), *(who.keys() & {"title", "war"})]:
        raise BadInput(f"--{extra[0]} does not go with --invite or --join. Leave it out.")
    if code is None:
        return Invite(asked.options, asked.south, asked.north)
    if asked.south and not asked.north:
        raise BadInput("The table that joins plays north. Give your name with --north.")
    return Join(code, asked.north, {name.replace("_", "-"): value for name, value in rules.items()})


def meet(table: "Table", meeting: Invite | Join) -> threading.Event:
    """Begin the meeting. If it comes to nothing, the table stops and the event is set."""
    failed, is_over = threading.Event(), False

    def listen(snapshot: "Snapshot", events: Sequence[Event]) -> None:
        nonlocal is_over
        if not is_over and any(isinstance(event, NotMet) and not event.by_choice for event in events):
            failed.set()
            table.stop()
        is_over |= any(isinstance(event, Paired | NotMet) for event in events)

    table.listen(listen)
    answer = table.tell(meeting)
    table.step()
    if answer.result():  # the reason has been said
        failed.set()
        table.stop()
    return failed
