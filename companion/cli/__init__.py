"""The `island` command. Each command is a function in a file of its own, which imports heavy libraries when run."""

import os
import sys


def main() -> None:
    # Idle BLAS threads spin, which nearly doubles the CPU time; this must be set before NumPy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from calibration.errors import BadInput
    from companion.cli.app import app

    try:
        app()
    except BadInput as error:
        print(f"island: {error}", file=sys.stderr)
        sys.exit(2)
