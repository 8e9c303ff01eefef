"""Opening the page: the port, the keys, the server and the address shown to the user."""

import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from starlette.staticfiles import StaticFiles

from companion.web._access import Access
from companion.web._guard import Guard
from companion.web._keys import Keys, load_keys
from companion.web._links import LOOPBACK, home_address, links_to, print_links
from companion.web._server import listen, running


@contextmanager
def serve_page(
    table: object, *, data_dir: Path, port: int, lan: bool = False, browser: bool = False, hands: object = None
) -> Iterator[str]:
    """Serve the page from another thread until the block ends, and give its address. `hands` are the demo's."""
    access = Access(load_keys(data_dir) if lan else Keys.fresh(), lan)
    app = StaticFiles(directory=Path(__file__).parent / "static", html=True)
    with listen(port, lan) as listener, running(Guard(app, access), listener):
        port = listener.getsockname()[1]
        address = links_to(LOOPBACK, port, access.keys).player if lan else f"http://{LOOPBACK}:{port}/"
        print(f"The table page is at {address}", file=sys.stderr, flush=True)
        if lan:
            print_links(links_to(home_address(), port, access.keys), sys.stderr)
        if browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        yield address
