"""The gate alone, in front of an application that would answer anything."""

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from companion.network.limits import RateLimit
from companion.web.access import Access
from companion.web.guard import Guard
from companion.web.keys import Keys
from companion.web.limits import LIMITS, Limits

KEYS = Keys.fresh()
HOME = "http://127.0.0.1:8012"
SOCKET = "ws://127.0.0.1:8012/api/live"


async def answer(request):
    return JSONResponse({"role": request.scope["role"].name, "bytes": len(await request.body())})


async def greet(socket):
    await socket.accept()
    await socket.send_text(socket.scope["role"].name)
    await socket.close()


def visitor(lan=False, limits=LIMITS, **headers):
    app = Starlette(routes=[Route("/{path:path}", answer, methods=["GET", "POST"]), WebSocketRoute("/api/live", greet)])
    return TestClient(Guard(app, Access(KEYS, lan, limits)), base_url=HOME, headers=headers)


def test_this_computer_plays_without_a_token():
    assert visitor(origin=HOME).post("/api/undo").json()["role"] == "PLAYER"
    assert visitor().post("/api/undo?token=from-another-day").json()["role"] == "PLAYER"


@pytest.mark.parametrize("lan", [False, True])
@pytest.mark.parametrize("host", ["evil.example", "127.0.0.1.evil.example:8012", "localhost@evil.example", ""])
def test_a_foreign_host_is_refused_even_with_the_token(lan, host):
    response = visitor(lan, host=host).get("/", params={"token": KEYS.player})
    assert (response.status_code, response.json()["error"]) == (403, "host")


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:8013"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_can_neither_ask_nor_listen(headers):
    browser = visitor(**headers)
    assert browser.post("/api/undo").json()["error"] == "origin"
    assert browser.get("/api/picture").json()["error"] == "origin"
    with pytest.raises(WebSocketDisconnect), browser.websocket_connect(SOCKET):
        pass


def test_a_link_from_another_site_opens_the_page_only():
    browser = visitor(**{"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"})
    assert browser.get("/").status_code == 200
    assert browser.get("/api/matches").status_code == 403


@pytest.mark.parametrize("token", [None, "", "wrong", "ŵ", KEYS.player[:-1]], ids=range(5))
def test_on_the_network_a_stranger_gets_only_the_pages_files(token):
    browser, query = visitor(lan=True), {} if token is None else {"token": token}
    assert browser.get("/static/js/main.js", params=query).status_code == 200
    assert browser.get("/api/state", params=query).status_code == 401
    assert browser.post("/", params=query).status_code == 401
    with pytest.raises(WebSocketDisconnect), browser.websocket_connect(SOCKET, params=query):
        pass


def test_a_token_comes_in_the_address_or_a_header():
    assert visitor(lan=True).post("/api/undo", params={"token": KEYS.player}).status_code == 200
    assert visitor(lan=True, authorization=f"Bearer {KEYS.player}").post("/api/undo").status_code == 200


def test_a_spectator_may_listen_but_not_act():
    browser = visitor(lan=True, authorization=f"Bearer {KEYS.spectator}")
    with browser.websocket_connect(SOCKET) as socket:
        assert socket.receive_text() == "SPECTATOR"
    assert browser.post("/api/state").json()["error"] == "spectator"


def test_a_large_request_is_refused_whether_or_not_it_declares_its_length():
    browser, most = visitor(), b"x" * LIMITS.body_bytes
    assert browser.post("/api/undo", content=most).json()["bytes"] == len(most)
    assert browser.post("/api/undo", content=most + b"x").status_code == 413
    assert browser.post("/api/undo", content=iter([most, b"x"])).status_code == 413


def test_a_strangers_flood_is_refused_and_costs_the_players_nothing():
    browser = visitor(lan=True, limits=Limits(changes=(3, 0)))
    assert [browser.post("/api/undo").status_code for _ in range(4)] == [401, 401, 401, 429]
    assert browser.post("/api/undo", params={"token": KEYS.player}).status_code == 200


def test_an_allowance_comes_back_with_time():
    limit = RateLimit(burst=2, per_second=1)
    assert [limit.allows("phone", now) for now in (0, 0, 0, 0.5, 1, 1)] == [True, True, False, False, True, False]


def test_the_page_may_load_nothing_from_elsewhere_and_answers_are_not_kept():
    headers = visitor().get("/api/state").headers
    assert headers["content-security-policy"].startswith("default-src 'self'")
    assert headers["cache-control"] == "no-store"
