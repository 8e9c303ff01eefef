"""The `island` command. `main` runs it, and turns a BadInput into one line and exit status 2.

`app` lists the commands. Each is a function in a file named after it, and imports heavy libraries only when run.
They share flags from `options` and the `*_options` files, `display` for what they print and `outputs` for their files.
"""

import errno
import io
import logging
import os
import sys
from contextlib import suppress
from typing import NoReturn


def main() -> None:
    # Idle worker threads spin, which nearly doubles the CPU time; this must be set before NumPy and OpenCV load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show must not end the command
        sys.stdout.reconfigure(errors="backslashreplace")
    from typer.main import get_command

    from companion.cli.app import app
    from companion.cli.command_tree import hide_type_names
    from companion.cli.diagnostics import offer_verbose, start_logging
    from companion.errors import BadInput

    start_logging()
    offer_verbose(command := get_command(app))
    hide_type_names(command)
    try:
        try:
            command()
        finally:
            if sys.stdout:
                sys.stdout.flush()  # now, while a failure can still be explained
    except BadInput as error:
        _refuse(str(error))
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        _drop_output()
        sys.exit(1)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            _drop_output()
            _refuse(f"Cannot write {error.filename or 'the output'}: {error.strerror}. Free some space.")
        if error.filename:
            _refuse(f"Cannot use {error.filename}: {error.strerror}. Check the name, and that you may open it.")
        raise


def _refuse(cause_and_cure: str) -> NoReturn:
    from companion.cli.display import shown_lines

    logging.getLogger(__name__).error("%s", cause_and_cure)
    print("island:", shown_lines(cause_and_cure), file=sys.stderr)
    sys.exit(2)


def _drop_output() -> None:
    """Close standard output, or Python would try to flush it again on leaving, and complain."""
    with suppress(OSError):
        sys.stdout.close()
