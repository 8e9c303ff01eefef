"""What a restore or a repair did, in sentences. Each choice that it made comes with the command that undoes it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from companion.cli.display import counted

if TYPE_CHECKING:
    from companion.matches import MergeReport, Restored

_LISTED = 10  # numbers in one sentence


def repair_text(report: "MergeReport") -> str:
    kept = f" The damaged file is kept as {report.kept}." if report.kept else ""
    return " ".join([f"Rebuilt the log, with {_matches(report.copied)}.{kept}", *_losses(report)])


def restore_lines(restored: "Restored") -> Iterator[str]:
    report = restored.merged
    there = f"; {count:,} already there" if (count := len(report.judged("present"))) else ""
    yield f"Copied {_matches(report.copied)} whole{there}."
    if longer := report.judged("longer"):
        yield f"Played further than in the log's own record: {_numbered(longer, 'match', 'matches')}."
    for match in report.judged("diverged"):
        yield (
            f"Match {match} was played on differently at each table, so both versions are kept and count. "
            "`island matches delete` removes the one that is wrong."
        )
    yield from _losses(report)
    yield from _changes(report)
    yield from _players(report)
    if not restored.photos:
        yield "No photos came with it."
    if restored.photos_unreadable:
        yield f"{counted(restored.photos_unreadable, 'photo')} could not be read, since the backup is damaged."
    if restored.photos_without_room:
        yield (
            f"There is no room for {counted(restored.photos_without_room, 'photo')}, of the backup's or the log's own. "
            "Raise the setting log.photo-megabytes, or free some space, and restore again."
        )


def _losses(report: "MergeReport") -> Iterator[str]:
    if report.lost:
        yield f"{_matches(report.lost)} could not be read."
    if report.uncounted:
        yield "Part of the file is unreadable, so other matches, wars or edits may be lost."


def _changes(report: "MergeReport") -> Iterator[str]:
    if report.binned:
        yield (
            f"In the bin, as deleted in one of the logs: {_numbered(report.binned, 'match', 'matches')}. "
            f"`island matches recover {report.binned[0]}` brings one back."
        )
    if report.waiting:
        yield (
            f"Unfinished, and not resumed unless you ask: {_numbered(report.waiting, 'match', 'matches')}. "
            f"`island play --resume {report.waiting[-1]}` takes one up."
        )
    if report.resumed:
        yield f"Match {report.resumed[-1]} is unfinished, so `island play` goes on with it, unless you give --new."
    if report.reseated:
        yield f"Given other players in the other log, and so here: {_numbered(report.reseated, 'match', 'matches')}."
    if report.wars_deleted:
        yield f"Deleted, as in the other log: {_numbered(report.wars_deleted, 'war', 'wars')}. The battles stay."
    for war in report.wars_changed:
        yield f"War {war} now has another outcome. `island wars show {war}` lists its battles."


def _players(report: "MergeReport") -> Iterator[str]:
    for old, new in report.renamed:
        yield f"{old} is now {new}."
    for label, name in report.namesakes:
        yield (
            f"There are two players called {name}, so one is shown as {label}. "
            f"If they are one person, run `island players merge {_typed(label)} {_typed(name)}`."
        )
    for label in report.joined:
        yield (
            f"{label} of each log is taken to be one person, by a match that both have or by an earlier merge. "
            f"If they are two, run `island players part {_typed(label)}`."
        )
    for one, other in report.rivals:
        yield f"{one} and {other} are one player in one of the logs. They have met, so they are kept apart."


def _matches(count: int) -> str:
    return counted(count, "match", "matches")


def _numbered(numbers: Sequence[int], one: str, many: str) -> str:
    more = f" and {len(numbers) - _LISTED:,} more" if len(numbers) > _LISTED else ""
    return f"{many if numbers[1:] else one} {', '.join(map(str, numbers[:_LISTED]))}{more}"


def _typed(name: str) -> str:
    """The name as one word of a command. Double quotes also work on Windows, but a shell expands some signs in them."""
    return f'"{name}"' if shlex.quote(name) != name and not re.search(r'["$`\\!]', name) else shlex.quote(name)
