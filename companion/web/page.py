"""Opening the page: the port, the keys, the server and the address shown to the user."""

import os
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from companion.game.inputs import Mode
from companion.matches import MatchLog
from companion.network.addresses import LOOPBACK, home_address
from companion.sim.show import Show
from companion.table import Table
from companion.web.access import Access
from companion.web.app import page_app
from companion.web.context import PageContext
from companion.web.home_network import HomeNetwork
from companion.web.keys import Keys, load_keys
from companion.web.limits import LIMITS, Limits
from companion.web.links import links_to, print_links
from companion.web.server import address_for, listen, running
from companion.wizard.host import Host


def serve_page(
    table: Table, *, data_dir: Path, port: int, lan: bool = False, browser: bool = False, hands: Show | None = None
) -> AbstractContextManager[str]:
    """Serve the page from another thread until the block ends, and give its address. `hands` are the demo's."""
    return serving(PageContext(MatchLog(data_dir), table, hands=hands), port=port, lan=lan, browser=browser)


def serve_host(host: Host, mode: Mode | None, *, data_dir: Path, port: int, lan: bool, browser: bool) -> None:
    """Run the host, with a page that shows its wizard or its table, until the program is asked to end."""
    context = PageContext(MatchLog(data_dir), set_up_again=host.set_up_again)
    with (
        serving(context, port=port, lan=lan, browser=browser) as address,
        host.call_address(urlsplit(address).port or port) if lan else nullcontext(),
    ):
        host.run(context.show, mode)


@contextmanager
def serving(context: PageContext, *, port: int, lan: bool, browser: bool, limits: Limits = LIMITS) -> Iterator[str]:
    access = Access(load_keys(context.log.folder) if lan else Keys.fresh(), lan, limits)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(address_for(lan), port, limits))
        port = listener.getsockname()[1]
        home = HomeNetwork(partial(page_app, context), context.log.folder, port, limits)
        stack.callback(home.close)
        stack.enter_context(running(page_app(context, access, None if lan else home), listener, limits))
        address = links_to(LOOPBACK, port, access.keys).player if lan else f"http://{LOOPBACK}:{port}/"
        print(f"The table page is at {address}", file=sys.stderr, flush=True)
        if lan:
            print_links(links_to(home_address(), port, access.keys), sys.stderr)
        else:
            print(
                "To use a phone or a television too, see the page's Table screen, or give --lan.",
                file=sys.stderr,
                flush=True,
            )
        if browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        yield address


def _has_desktop() -> bool:
    """Without one, Python would start a text browser over our own output."""
    return sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
