"""Games on the page alone. The seeds give short games that hold every kind of action."""

import itertools
import queue
import threading
from contextlib import ExitStack
from random import Random

import pytest
from playwright.sync_api import expect

from companion.game.inputs import Enter, RollForMe
from companion.matches import MatchInfo, MatchLog
from companion.rules import Options
from companion.settings import Settings
from companion.table import Start, open_table
from companion.web import load_keys, serve_page
from tests.game.players import fighting_choice
from tests.web.browser.gestures import Finger, Keyboard, Mouse, shows_actions
from tests.web.browser.steps import piece, press

pytestmark = pytest.mark.slow

EVERY_VERB = {"block", "deploy", "load", "roll", "move", "shoot", "reveal", "end"}
EVERY_VERB |= {"launch", "turn", "pad", "slide", "stuck", "take"}
REFUSALS = "status of 409"
ALL_IN_VIEW = """() => {
  const floor = document.querySelector("nav").getBoundingClientRect().top;
  const parts = [...document.querySelectorAll(".banner, .board, .bar")];
  const [banner, prompt] = [".banner", ".prompt"].map((it) => document.querySelector(it).getBoundingClientRect());
  return prompt.right <= banner.right && prompt.bottom <= banner.bottom
    && parts.map((it) => it.getBoundingClientRect()).every((box) => box.top >= 0 && box.bottom <= floor);
}"""


@pytest.fixture
def serve(island):
    """Gives a running table with seeded chance, and a queue of the events of each input."""
    with ExitStack() as stack:

        def start(seed, lan=False):
            info, events = MatchInfo(Options(variant="first-five"), "Ann", "Bo"), queue.Queue()
            opening = open_table(Settings(), island.folder, Start(info, "direct"), chance=Random(seed))
            table = stack.enter_context(opening)
            table.step()
            table.listen(lambda _, new: new and events.put(new))
            island.address = stack.enter_context(serve_page(table, data_dir=island.folder, port=0, lan=lan))
            island.port = int(island.address.split("/")[2].partition(":")[2])
            loop = threading.Thread(target=table.run)
            loop.start()
            stack.callback(loop.join)
            stack.callback(table.stop)
            return table, events

        yield start


def play_out(table, events, seed, hand_of, before_each=lambda *_: None):
    """Every gesture must play exactly the action that was meant."""
    chance = Random(seed)
    while not (view := table.snapshot.view).position.result:
        told, hand = fighting_choice(view.position, chance), hand_of(view.position.to_act)
        shows_actions(hand.page, len(view.record))
        before_each(hand.page, view.position)
        hand.play(told, view.position, view.legal)
        played = events.get(timeout=20)[0].entries[0]
        assert played.how == "drawn" if told == RollForMe() else Enter(played.action) == told
    assert {entry.action.verb for entry in view.record} == EVERY_VERB
    return {"south": "Ann won", "north": "Bo won"}[view.position.result]


def test_a_whole_game_by_touch_on_a_small_phone(serve, island, visit, inspect):
    table, events = serve(62)
    page, seen = visit("small phone"), set()
    fingers = itertools.cycle([Finger(page), Finger(page, drags=True), Finger(page, drags=True)])

    def look(page, position):
        assert page.evaluate(ALL_IN_VIEW), position.step
        if position.step in {"deploy", "move"} - seen:
            inspect(page, f"direct-{position.step}")
            seen.add(position.step)

    result = play_out(table, events, 62, lambda _: next(fingers), look)
    expect(page.locator(".banner")).to_contain_text(result)
    assert page.evaluate(ALL_IN_VIEW)
    assert MatchLog(island.folder).match(1).game.actions == table.game.actions
    page.get_by_role("link", name="Watch the replay").tap()
    expect(page.locator(".caption")).to_contain_text("The empty island")


def test_a_whole_game_on_two_devices_by_keyboard_and_by_mouse(serve, island, visit):
    table, events = serve(120, lan=True)
    keys, home = load_keys(island.folder), f"http://127.0.0.1:{island.port}/"
    south = visit("desktop", f"{home}?seat={keys.seat('south')}")
    north = visit("phone", f"{home}?seat={keys.seat('north')}", expected=REFUSALS)
    hands = {"south": Keyboard(south), "north": Mouse(north, drags=True)}

    expect(north.locator(".bar")).to_have_text("Waiting for Ann.")
    hands["north"].tap("e5")
    expect(north.locator("#toast")).to_contain_text("You play Bo, and it is Ann's turn")
    for hand in hands.values():
        hand.press("Set up for me")
        events.get(timeout=20)
    press(north, "More")
    press(north, "Resign or agree a draw")
    press(north, "Offer a draw")
    events.get(timeout=20)
    expect(south.locator(".banner")).to_contain_text("Bo offers a draw.")
    expect(north.locator(".bar")).to_have_text("Withdraw the offer")
    hands["south"].press("Decline")
    events.get(timeout=20)
    result = play_out(table, events, 120, hands.get)
    for page in (south, north):
        expect(page.locator(".banner")).to_contain_text(result)


def test_from_a_new_install_through_a_refusal_and_a_restart(island, visit, inspect):
    flags = ("--profile", island.profile, "--camera", island.folder / "no-camera")
    island.start(*flags)
    page = visit("small phone", expected=f"{REFUSALS}|ERR_CONNECTION|WebSocket")
    finger = Finger(page)
    expect(page.get_by_role("button", name="Play with no camera")).to_be_in_viewport(ratio=1)
    inspect(page, "direct-first-screen")
    press(page, "Play with no camera")
    shows_actions(page, 0)
    finger.tap("e5")
    shows_actions(page, 1)
    finger.tap("e7")
    expect(page.locator("#toast")).to_contain_text("would share a rank or file with the one on e5")
    finger.press("Set up for me")
    finger.press("Use a real die")
    finger.press("I rolled 1")
    expect(page.locator(".banner")).to_contain_text("South: move 1.Entered from a real die.")

    island.stop()
    island.start(*flags, port=island.port)
    page.reload()
    expect(page.locator(".banner")).to_contain_text("South: move 1.")
    expect(piece(page, "e5")).to_have_attribute("data-tile", "block")
