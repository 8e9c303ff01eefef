"""Where `logging` goes: to the terminal with --verbose, and to a small file while a table runs."""

import logging
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.main import get_command

from companion.cli.command_tree import all_commands
from companion.cli.display import shown_lines
from companion.files import DIAGNOSTICS_FILE
from companion.privacy import without_secrets

_FILE_BYTES = 500_000  # some thousands of lines, which is weeks of play; one older file is kept too
_ours = logging.getLogger("companion")


class _Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return shown_lines(without_secrets(super().format(record)))


def start_logging() -> None:
    """Send libraries' warnings to the terminal. Our own go there only with --verbose."""
    logging.raiseExceptions = False  # a full disk must not bury the game in complaints about this log
    terminal = logging.StreamHandler()
    terminal.addFilter(lambda record: _ours.level == logging.DEBUG or not record.name.startswith(_ours.name))
    _send_to(terminal)
    _ours.setLevel(logging.INFO)
    sys.excepthook = lambda *fault: logging.critical("Island has stopped.", exc_info=fault)
    threading.excepthook = lambda fault: logging.critical("A thread has stopped.", exc_info=fault.exc_value)


def log_to_file(folder: Path) -> None:
    from logging.handlers import RotatingFileHandler

    with suppress(OSError):  # the match log meets the same trouble, and reports it
        folder.mkdir(parents=True, exist_ok=True)
        _send_to(RotatingFileHandler(folder / DIAGNOSTICS_FILE, maxBytes=_FILE_BYTES, backupCount=1, encoding="utf-8"))
    _ours.info("Started, with Python %s on %s.", sys.version.split()[0], sys.platform)


def offer_verbose(command: Any) -> None:
    """Give a command, and every command under it, the --verbose flag. Typer has no flag that commands share."""
    lender = typer.Typer(add_completion=False)
    lender.command()(_takes_verbose)
    (flag,) = get_command(lender).params
    flag.expose_value = False
    for each in all_commands(command):
        each.params.append(flag)


def _be_verbose(wanted: bool) -> None:
    if wanted:
        _ours.setLevel(logging.DEBUG)


def _takes_verbose(
    _: Annotated[bool, typer.Option("--verbose", callback=_be_verbose, help="Say what Island is doing.")] = False,
) -> None: ...


def _send_to(handler: logging.Handler) -> None:
    handler.setFormatter(_Formatter())
    logging.getLogger().addHandler(handler)
