"""The `island` command. `main` runs it, and turns a BadInput into one line and exit status 2.

`app` lists the commands. Each is a function in a file named after it, and imports heavy libraries only when run.
They share flags from `options` and the `*_options` files, `display` for what they print and `outputs` for their files.
"""

import io
import os
import sys


def main() -> None:
    # Idle worker threads spin, which nearly doubles the CPU time; this must be set before NumPy and OpenCV load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show must not end the command
        sys.stdout.reconfigure(errors="backslashreplace")
    from calibration.errors import BadInput
    from companion.cli.app import app

    try:
        app()
    except BadInput as error:
        print(f"island: {error}", file=sys.stderr)
        sys.exit(2)
