"""The socket, on a real server."""

import json
import socket
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from companion.errors import BadInput
from companion.game.inputs import Enter, Pause
from companion.rules import parse_action
from companion.web.limits import Limits
from companion.web.page import serving
from tests.web.stalling import stalled_socket


@contextmanager
def served(context, **limits):
    with serving(context, port=0, lan=False, browser=False, limits=Limits(**limits)) as address:
        yield urlsplit(address).port


@pytest.fixture
def port(context, player):
    with served(context, unsent_bytes=4000, sockets_per_role=2) as port:
        yield port


def listen(port):
    return connect(f"ws://127.0.0.1:{port}/api/live", proxy=None)


@pytest.mark.slow
def test_a_stalled_browser_holds_nobody_up_and_then_skips_to_the_truth(context, port):
    changes = 100
    with stalled_socket(port) as stalled, listen(port) as watching:
        for number in range(changes):
            assert context.table.tell(Pause(number % 2 == 0)).result(30) is None
            while json.loads(watching.recv(30)).get("game", {}).get("paused") != (number % 2 == 0):
                pass
        context.table.tell(Enter(parse_action("resign north"))).result(30)
        backlog = b""
        while b'"result":"south"' not in backlog:
            backlog += stalled.recv(1 << 16)
    assert backlog.count(b'"role"') < changes / 2


@pytest.mark.slow
def test_a_phone_that_falls_asleep_is_dropped_quietly(context, caplog):
    def has_room(port):
        with suppress(InvalidStatus), listen(port):
            return True

    with (
        served(context, stall_seconds=1, sockets_per_role=1, unsent_bytes=4000, reads=(10**6, 0)) as port,
        stalled_socket(port) as asleep,
    ):
        assert b"101" in asleep.recv(12)
        changes = (context.table.tell(Pause(number % 2 == 0)).result(30) for number in range(3000))
        assert any(has_room(port) for _ in changes)
    assert not caplog.records


def test_sockets_are_limited_in_number(port):
    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(listen(port))
        with pytest.raises(InvalidStatus):
            stack.enter_context(listen(port))


def test_silent_connections_make_way_for_browsers_and_cost_no_socket(context, player):
    def asks(browser):
        browser.request("GET", "/api/state")
        response = browser.getresponse()
        return response.status == 200 and response.read()

    with served(context, connections=5) as port, listen(port) as watching, ExitStack() as stack:
        early, late, *silent = (
            stack.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=30))) for _ in range(12)
        )
        for connection in silent:
            assert asks(early)
            connection.connect()
        assert asks(late)
        assert [connection.sock.recv(1) for connection in silent[:-3]] == [b""] * 7
        assert watching.ping().wait(30)


@pytest.mark.parametrize(("message", "code"), [("undo", 1008), ("x" * 2000, 1009)], ids=["small", "large"])
def test_the_socket_takes_no_input(port, message, code):
    with listen(port) as client, pytest.raises(ConnectionClosed) as closed:
        client.send(message)
        while True:
            client.recv(30)
    assert closed.value.rcvd.code == code


def test_a_port_in_use_is_bad_input(context):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BadInput, match=r"in use.*--port"):
        serving(context, port=taken.getsockname()[1], lan=False, browser=False).__enter__()
