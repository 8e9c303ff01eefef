"""Visits a running demo as a browser would, given the file that holds its standard error. Used by check-wheel."""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

PATIENCE_SECONDS = 180


def fetch(address: str) -> bytes:
    with build_opener(ProxyHandler({})).open(address, timeout=30) as response:
        return response.read()


def wait_for(what: str, look: Callable[[], object]) -> object:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            sys.exit(f"The demo never showed {what}.")
        time.sleep(0.5)
    return found


def fetch_with_imports(address: str, seen: set[str]) -> None:
    """A file that the wheel left out raises an HTTPError."""
    seen.add(address)
    for link in re.findall(r'"((?:/static|\.\.?)/[\w./-]+\.\w+)"', fetch(address).decode()):
        if (linked := urljoin(address, link)) not in seen:
            fetch_with_imports(linked, seen)


def main(log: Path) -> None:
    page = wait_for("its address", lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))[0]
    files: set[str] = set()
    fetch_with_imports(page, files)
    if not any(name.endswith(".js") for name in files):
        sys.exit("The page loads no script.")
    wait_for("three refereed actions", lambda: json.loads(fetch(f"{page}api/state"))["game"]["actions"] >= 3)
    wait_for("a camera picture", lambda: fetch(f"{page}api/picture").startswith(b"\xff\xd8"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
