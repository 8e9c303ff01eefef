"""A running table with no camera, and its links."""

import threading
from contextlib import contextmanager

from companion.matches import MatchLog
from companion.rules import SIDES
from companion.settings import Settings
from companion.table import Start, open_table
from companion.web.access import Access
from companion.web.app import page_app
from companion.web.context import PageContext
from companion.web.keys import Keys
from companion.web.limits import Limits
from tests.table.scripted import SET_UP
from tests.web.conftest import Visitor

KEYS = Keys.fresh()


@contextmanager
def links_to(table, folder, hands=None):
    """Runs the table, and gives the players' link, south's and north's."""
    access = Access(KEYS, lan=True, limits=Limits(reads=(10**6, 0), changes=(10**6, 0)))
    app, loop = page_app(PageContext(MatchLog(folder), table, hands=hands), access), threading.Thread(target=table.run)
    loop.start()
    try:
        yield [Visitor(app, token) for token in (KEYS.player, *map(KEYS.seat, SIDES))]
    finally:
        table.stop()
        loop.join()


@contextmanager
def served(folder):
    with open_table(Settings(), folder, Start(mode="direct")) as table, links_to(table, folder) as links:
        yield links


def refusal(response):
    assert response.status_code == 409
    return response.json()["detail"]


def game_of(visitor):
    return visitor.get("/state").json()["game"]


def enter(visitor, *lines):
    for line in lines:
        visitor.do("/action", action=str(line))


def short_match(both, *lines, **game):
    """Ann against Bo unless others are named, from the scripted set-up through these lines to Bo's resignation."""
    both.do("/games", **{"south": "Ann", "north": "Bo", "options": {"variant": "skirmish"}} | game)
    enter(both, *SET_UP.actions, *lines, "resign north")
