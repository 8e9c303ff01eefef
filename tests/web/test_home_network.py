"""Opening a running page to the home network, and closing it."""

import socket

import httpx2
import pytest

from companion.matches import MatchLog
from companion.network.addresses import home_address, local_name
from companion.web import load_keys
from companion.web.context import PageContext
from companion.web.page import serving

pytestmark = pytest.mark.skipif(home_address() == local_name(), reason="This computer is on no network.")


@pytest.fixture
def client():
    with httpx2.Client(trust_env=False) as client:
        yield client


def test_the_page_is_opened_with_the_same_tokens_and_closed_again(tmp_path, client):
    keys = load_keys(tmp_path)
    with serving(PageContext(MatchLog(tmp_path)), port=0, lan=False, browser=False) as here:
        there = here.replace("127.0.0.1", home_address())

        def change(lan, at=here, **query):
            return client.post(f"{at}api/links", json={"lan": lan}, params=query).status_code

        for _ in range(2):
            with pytest.raises(httpx2.ConnectError):
                client.get(there)
            assert client.get(f"{here}api/links").json() == {"lan": False, "can_change": True}
            assert change(True) == change(True) == 200
            assert client.get(f"{here}api/links").json()["south"]["link"] == f"{there}?seat={keys.seat('south')}"
            assert client.get(f"{here}api/state").json()["role"] == "player"
            assert client.get(f"{there}api/state").status_code == 401
            assert client.get(f"{there}api/state", params={"token": keys.seat("north")}).json()["seat"] == "north"
            assert (change(False, there, token=keys.player), change(False, there, token=keys.seat("south"))) == (
                409,
                403,
            )
            assert change(False) == change(False) == 200
        change(True)
    with pytest.raises(httpx2.ConnectError):
        client.get(there)


def test_a_port_that_is_taken_on_the_network_is_refused_and_leaves_the_page_closed(tmp_path, client):
    with (
        serving(PageContext(MatchLog(tmp_path)), port=0, lan=False, browser=False) as here,
        socket.create_server((home_address(), httpx2.URL(here).port)),
    ):
        assert "it is in use" in client.post(f"{here}api/links", json={"lan": True}).json()["detail"]
        assert not client.get(f"{here}api/links").json()["lan"]
