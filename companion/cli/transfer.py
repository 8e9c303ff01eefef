"""`island export`, `import`, `backup` and `restore`"""

import codecs
import os
import sys
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import typer

from companion.cli import log_options as flags
from companion.cli.device_options import SettingsOption, chosen_settings
from companion.cli.display import counted, shown, shown_lines
from companion.cli.log_options import DataDirOption, data_folder, one_of
from companion.cli.merge_report import repair_text, restore_lines
from companion.cli.outputs import check_is_not_the_log
from companion.errors import BadInput
from companion.files import MEGABYTE, is_clutter, write_whole
from companion.rules import game_text

_SLASHES = ("/", os.sep)
_FORMS = ("text", "json", "csv", "xlsx", "html")


def export(
    match_ids: Annotated[list[int] | None, typer.Argument(metavar="ID", help="Default: every match.")] = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            callback=one_of(*_FORMS),
            help=f"{', '.join(_FORMS)}. Default: by --out's ending.",
        ),
    ] = None,
    typed_out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="PATH", help="A file, or a folder for game text.")
    ] = None,
    player: flags.PlayerFilter = None,
    against: flags.AgainstFilter = None,
    variant: flags.VariantFilter = None,
    result: flags.ResultFilter = None,
    war: flags.WarFilter = None,
    since: flags.SinceFilter = None,
    until: flags.UntilFilter = None,
    data_dir: DataDirOption = None,
) -> None:
    """Write matches as game text, JSON, CSV or a workbook; or one match as a web page that replays it."""
    from companion.matches import Filter, MatchLog, csv_text, json_text, workbook

    log, wanted = MatchLog(data_folder(data_dir)), Filter(player, against, variant, result, war, since, until)
    if match_ids and wanted != Filter():
        raise BadInput("Choose matches by their numbers or by filters, not by both.")
    named = [log.match(match_id) for match_id in match_ids or ()]
    summaries = [match.summary for match in named] or log.matches(wanted)[::-1]
    matches = named or log.each_match(wanted)
    out = Path(typed_out) if typed_out else None  # a Path forgets the slash that marks a folder
    form = form or next((it for it in _FORMS if out and out.suffix.lower() == f".{it}"), "text")
    if out:
        check_is_not_the_log(out, log.folder)
    if form == "csv":
        # Excel reads accents wrongly from a file with no byte-order mark.
        _write([codecs.BOM_UTF8.decode() if out else "", csv_text(summaries)], out)
    elif form == "json":
        _write(json_text(matches), out)
    elif form == "xlsx":
        if out is None:
            raise BadInput("A workbook is not text, so it needs a file. Add --out matches.xlsx.")
        write_whole(out, workbook(summaries), "export")
    elif form == "html":
        from companion.web import single_page

        if len(summaries) != 1:
            raise BadInput("A page holds one match. Give its ID, as `island matches` lists it.")
        _write((single_page(log, match) for match in matches), out)
    elif not summaries:
        raise BadInput("There is no match to export. `island matches` lists what the log holds.")
    elif typed_out and _means_a_folder(typed_out, one_id=len(named) == 1):
        for match in matches:
            _write([game_text(match.game)], Path(typed_out, f"match-{match.summary.id:05}.txt"))
    elif len(summaries) == 1:
        _write((game_text(match.game) for match in matches), out)
    else:
        raise BadInput("Game text holds one match a file. Give one ID, or --out FOLDER, or --format json or csv.")
    if out:
        print(f"Wrote {counted(len(summaries), 'match', 'matches')} to {out}", file=sys.stderr)


def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Game text, or folders of .txt files.")],
    data_dir: DataDirOption = None,
) -> None:
    """Add written games to the log. One that is there already is passed over.

    The players' names are printed as they were read. Put a wrong one right with `island players rename`.
    """
    from companion.matches import import_games

    status = 0
    for done in import_games(data_folder(data_dir), list(_game_files(files))):
        if done.problem:
            print(f"island: {shown(done.problem)}", file=sys.stderr)
            status = max(status, 1 if done.illegal else 2)
        else:
            outcome = "imported as" if done.new else "already in the log as"
            south, north = (name or "no name" for name in done.players)  # shown, as the encoding is only a guess
            print(shown(f"{done.file}: {outcome} match {done.match} (south: {south}, north: {north})"))
        if done.undated:
            advice = "so the match is listed under today. Write dates as 2026-12-25."
            print(shown(f"{done.file}: the date `{done.undated[:40]}` is unclear, {advice}"), file=sys.stderr)
    raise typer.Exit(status)


def backup(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Or a folder, to hold island-backup-DATE.zip.")] = ".",
    data_dir: DataDirOption = None,
) -> None:
    """Copy the match log and its photos into one zip file. Safe during a game."""
    from companion.matches import back_up

    folder, target = data_folder(data_dir), Path(file)
    if target.is_dir() or file.endswith(_SLASHES):
        target = _unused_backup_name(target)
    check_is_not_the_log(target, folder)
    print(f"Backed up {counted(back_up(folder, target), 'match', 'matches')} to {target}")


def restore(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Backups, data folders, or logs' own files.")],
    data_dir: DataDirOption = None,
    settings: SettingsOption = None,
) -> None:
    """Merge backups, from this table or others, into the log. A match that either has deleted goes to the bin."""
    from companion import matches

    cap = chosen_settings(settings).log.photo_megabytes * MEGABYTE
    for file in files:
        restored = matches.restore(data_folder(data_dir), file, cap)
        if restored.repair:
            print(f"The log was damaged, so it was repaired first. {repair_text(restored.repair)}", file=sys.stderr)
        for line in restore_lines(restored):
            print(shown(f"{file}: " * (len(files) > 1) + line))


def _unused_backup_name(folder: Path) -> Path:
    """A name with today's date that no file has. An earlier backup may hold a match since deleted by mistake."""
    endings = chain([""], (f"-{number}" for number in count(2)))
    names = (folder / f"island-backup-{date.today()}{ending}.zip" for ending in endings)
    return next(name for name in names if not name.exists())


def _game_files(given: list[Path]) -> Iterator[Path]:
    """Each file that is named, and the game files in each folder."""
    endings = (".txt", ".rtf")  # TextEdit saves .rtf unless told otherwise, and such a game must not go unmentioned
    for path in [path for path in given if path.name != "__MACOSX"] or given:  # `unzipped/*` brings it along
        if not path.is_dir():
            yield path
            continue
        files = (file for file in path.iterdir() if not is_clutter(file.name) and not file.is_dir())
        if not (found := sorted(file for file in files if file.suffix.lower() in endings)):
            raise BadInput(
                f"The folder {path} holds no .txt files. Name the game files, or the folder that they are in."
            )
        yield from found


def _means_a_folder(typed: str, *, one_id: bool) -> bool:
    """Whether --out names a folder. That depends on what was typed, never on how many matches a filter keeps."""
    path = Path(typed)
    if path.exists():
        return path.is_dir()
    return typed.endswith(_SLASHES) or not (one_id or path.suffix[1:].isalpha())


def _write(pieces: Iterable[str], out: Path | None) -> None:
    encoded = (piece.encode() for piece in pieces)
    if out:
        write_whole(out, b"".join(encoded), "export")
    elif sys.stdout.isatty():
        sys.stdout.writelines(map(shown_lines, pieces))
    else:
        sys.stdout.buffer.writelines(encoded)  # UTF-8 and our own line ends, whatever the terminal's habits
