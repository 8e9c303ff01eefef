"""The real link, through the real mailbox server."""

import threading
from contextlib import ExitStack, closing

import pytest

from companion.distant.letters import LONGEST_MESSAGE, PROTOCOL
from companion.distant.link import Lost, Met, Waiting
from companion.distant.mailbox import Mailbox, Patience

BRISK = Patience(answer=2, beat=0.3, silence=2, alone=3, retry=0.2, closing=1)


@pytest.fixture
def link(relay):
    def open_link(**more):
        link = Mailbox(relay.address, (news := threading.Semaphore(0)).release, BRISK, **more)
        link.has_news = news
        return stack.enter_context(closing(link))

    with ExitStack() as stack:
        yield open_link


def next_of(link, kind):
    for _ in range(100):
        assert link.has_news.acquire(timeout=60)
        if isinstance(news := link.hear(), kind):
            return news
    raise AssertionError(f"No {kind} came.")


def test_a_code_gives_both_one_secret_and_each_the_others_protocol(link):
    host, guest = link(), link(protocol=PROTOCOL + 1)
    host.invite(None)
    guest.join(next_of(host, Waiting).code)
    at_host, at_guest = next_of(host, Met), next_of(guest, Met)
    assert (at_host.protocol, at_guest.protocol) == (PROTOCOL + 1, PROTOCOL) and at_host.secret == at_guest.secret
    guest.send(b"x" * 100_000)
    guest.close()
    assert len(next_of(host, bytes)) == LONGEST_MESSAGE + 1 and next_of(host, Lost) == Lost("gone")


@pytest.mark.slow
def test_a_pair_meets_again_after_the_server_has_been_down_and_forgotten_all(link, relay):
    pair = link(), link()
    for one in pair:
        one.keep_meeting("secret")
    assert all(next_of(one, Met) for one in pair)
    relay.close()
    for one in pair:
        assert [next_of(one, Lost).cause for _ in range(2)] == ["gone", "unreachable"]
    relay.start()
    assert all(next_of(one, Met) for one in pair)
    pair[0].send(b"again")
    assert next_of(pair[1], bytes) == b"again"
