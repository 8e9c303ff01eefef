"""Matches as JSON, CSV and a workbook. Game text is `game_text(match.game)`."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from companion.matches.match import Incident, LogEntry, LoggedMatch, Summary
from companion.words import say

EXPORT_FORMAT = 1
_CSV_COLUMNS = (
    *("id", "started", "title", "south", "north", "variant", "war"),
    *("result", "south_points", "north_points", "actions", "amended"),
)


def summary_json(summary: Summary) -> dict[str, Any]:
    columns = vars(summary) | {"started": summary.local_time.isoformat(timespec="seconds")}
    return {name: columns[name] for name in _CSV_COLUMNS}


def match_json(match: LoggedMatch) -> dict[str, Any]:
    return {
        **summary_json(match.summary),
        "options": match.info.options.headers(),
        "notes": dict(match.info.notes),
        "record": [{"action": str(action), "how": how, "at": _moment(at)} for action, how, at in match.record],
        "incidents": [_incident_json(incident) for incident in match.incidents()],
    }


def _incident_json(incident: Incident) -> dict[str, Any]:
    entry = incident.entry
    told = {"after": incident.after, "kind": entry.kind, "at": _moment(entry.at), **entry.data, "message": said(entry)}
    return told | ({"overruled": incident.overruled} if entry.kind == "foul" else {})


def said(entry: LogEntry, language: str = "en", names: Mapping[str, str] | None = None) -> str | None:
    """What the referee said. A sentence that this version no longer has is given by its code."""
    message = entry.message
    if message is None:
        return None
    try:
        return say(message, language, names)
    except KeyError:
        return message.code


def json_text(matches: Iterable[LoggedMatch]) -> Iterator[str]:
    """The JSON export, in pieces, with a match a line."""
    yield f'{{"format": {EXPORT_FORMAT}, "matches": ['
    for number, match in enumerate(matches):
        yield ("," if number else "") + "\n" + json.dumps(match_json(match), ensure_ascii=False)
    yield "\n]}\n"


def csv_text(summaries: Iterable[Summary]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_CSV_COLUMNS)
    writer.writerows([_cell(value) for value in summary_json(summary).values()] for summary in summaries)
    return text.getvalue()


def workbook(summaries: Iterable[Summary]) -> bytes:
    """The CSV's rows as an .xlsx file, in which a name is a text cell and needs no apostrophe."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        sheet = book.add_worksheet("Matches")
        sheet.add_write_handler(str, _write_text)
        sheet.write_row(0, 0, _CSV_COLUMNS, book.add_format({"bold": True}))
        for row, summary in enumerate(summaries, 1):
            cells = summary_json(summary) | {"started": summary.local_time.replace(tzinfo=None)}
            sheet.write_row(row, 0, cells.values())
        sheet.freeze_panes(1, 0)
        sheet.set_column(1, 5, 18)  # characters wide, for the date and the names
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> Any:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into its XML as it is
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text, style)


def _cell(value: object) -> object:
    """A value for CSV. Text that a spreadsheet could run as a formula gets an apostrophe before it."""
    if isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value.startswith(tuple("'\t\r\n"))):
        return f"'{value}"
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _moment(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")
