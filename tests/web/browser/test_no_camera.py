"""Whole games on the page alone. Before every gesture, all that belongs with the board is in view and fits."""

import itertools

import pytest
from playwright.sync_api import expect

from companion.game.direct import DirectController
from companion.game.narration import narrate
from companion.game.record import SILENT, history
from companion.matches import MatchLog
from companion.network.addresses import home_address, local_name
from companion.rules import SIDES, Options
from companion.rules.action import DieRoll
from companion.web import load_keys
from companion.words import LANGUAGES, say, screen_words
from tests.web.browser.gestures import SHORT_GAME, Finger, Keyboard, Mouse, play_out
from tests.web.browser.steps import from_more, piece, press

pytestmark = pytest.mark.slow

EVERY_VERB = {"block", "deploy", "load", "roll", "move", "shoot", "reveal", "end"}
EVERY_VERB |= {"launch", "turn", "pad", "slide", "stuck", "take"}
REFUSALS = "status of 409"
QUICK_LOSSES = {"south": 143, "north": 79}  # by the person's side: seeds with which the computer soon wins
TOLD = """() => ({
  turn: document.querySelector(".army.active").classList[1],
  lost: [...document.querySelectorAll(".army")].map((it) => it.querySelectorAll(".lost").length),
  die: document.querySelector(".die img")?.src.at(-5),
  last: document.querySelector(".banner .last").textContent,
  roll: JSON.stringify(document.querySelector(".fixed").getBoundingClientRect()),
  square: document.querySelector(".squares").getBoundingClientRect().width / 12,
  marks: [...document.querySelectorAll(".cue")].map((it) => it.classList[1]),
})"""


class Watcher:
    """Checks at each step that the page tells the truth, and that Roll stays where it is."""

    def __init__(self, table, language):
        self.names, self.language, self.rolls, self.marks = table.snapshot.info.names, language, set(), set()

    def __call__(self, page, view):
        told, past = page.evaluate(TOLD), history(view)
        assert (told["turn"], told["lost"]) == (view.position.to_act, [view.position.lost[side] for side in SIDES])
        assert told.get("die") == next(
            (str(it.action.face) for it in past[::-1] if isinstance(it.action, DieRoll)), None
        )
        if last := next((it for it in past[::-1] if not isinstance(it.action, SILENT)), None):
            assert told["last"].endswith(say(narrate(last.before, last.action), self.language, self.names))
        assert told["square"] > 27
        self.rolls.add(told["roll"])
        self.marks.update(told["marks"])
        assert len(self.rolls) == 1, self.rolls


def is_at_the_bottom(page, side):
    near, far = (page.locator(f"[data-square={square}]").bounding_box() for square in ("a1", "a12"))
    return (near["y"] > far["y"]) == (side == "south")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_whole_game_on_one_phone(serve, island, visit, inspect, language):
    seed = 62  # a short game that holds every kind of action
    table, events = serve(seed)
    page, watch, seen = visit("small phone", locale=language), Watcher(table, language), set()
    fingers = itertools.cycle([Finger(page, drags, language) for drags in (False, True, False)])

    def look(page, view):
        watch(page, view)
        if view.position.step in {"blocks", "deploy", "zero", "slide", "moved"} - seen:
            inspect(page, f"direct-{view.position.step}-{language}")
            seen.add(view.position.step)

    assert page.locator(".squares").bounding_box()["width"] > 355
    view = play_out(table, events, seed, lambda _: next(fingers), look)
    assert {entry.action.verb for entry in view.record} == EVERY_VERB
    expect(page.locator(".banner.over")).to_contain_text(watch.names[view.position.result])
    inspect(page, f"direct-over-{language}")
    assert MatchLog(island.folder).match(1).game.actions == table.game.actions

    words = screen_words(language)
    press(page, words["tool.more"])
    inspect(page, f"more-{language}")
    press(page, words["key.title"])
    assert watch.marks <= set(page.locator("[data-kind]").evaluate_all("all => all.map((it) => it.dataset.kind)"))
    press(page, words["close"])
    next(fingers).press("over.swap")
    expect(page.locator(".army bdi")).to_have_text(["Bo", "Ann"])
    next(fingers).press("direct.choose-game")
    page.locator("summary").tap()
    inspect(page, f"who-plays-{language}")


@pytest.mark.skipif(home_address() == local_name(), reason="This computer is on no network.")
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_whole_game_on_two_phones_that_one_tap_lets_in(serve, island, visit, inspect, language):
    table, events = serve(SHORT_GAME)
    words, computer = screen_words(language), visit("desktop", locale=language)
    press(computer, words["direct.phones"])
    links = {
        side: computer.get_by_role("link", name=words[f"table.links.{side}"]).get_attribute("href") for side in SIDES
    }
    inspect(computer, f"phones-{language}")
    pages = {
        side: visit("small phone", links[side], f"{REFUSALS}|ERR_CONN|WebSocket", locale=language) for side in SIDES
    }
    ann, bo = (Finger(pages[side], side == "north", language) for side in SIDES)
    assert all(is_at_the_bottom(page, side) for side, page in pages.items())

    bo.tap("e5")
    expect(bo.page.locator(".notice")).to_contain_text("Ann")
    for hand in (ann, bo):
        hand.press("direct.set-up")
        events.get(timeout=20)
    expect(bo.button(words["direct.roll"])).to_be_visible()
    for key in ("tool.more", "resign", "direct.offer-draw"):
        press(bo.page, words[key])
    expect(bo.page.locator(".bar")).to_have_text(words["offer.withdraw"])
    expect(ann.page.locator(".bar button")).to_have_text([words["offer.decline"], words["offer.accept"]])
    inspect(ann.page, f"offer-{language}")
    ann.press("offer.decline")
    expect(bo.page.locator(".news")).to_contain_text("Ann")
    play_out(table, events, SHORT_GAME, {"south": ann, "north": bo}.get, Watcher(table, language))

    ann.press("over.swap")
    expect(bo.button(words["offer.accept"])).to_be_visible()
    inspect(bo.page, f"offer-swap-{language}")
    bo.press("offer.accept")
    expect(ann.page.locator(".army bdi")).to_have_text(["Bo", "Ann"])
    assert is_at_the_bottom(ann.page, "north")
    expect(ann.page.locator(".calls li")).to_have_count(0)  # the last match's would now name the wrong players

    press(computer, words["table.close"])
    expect(ann.page.locator("#offline")).to_have_text(words["offline.seat"])
    press(computer, words["table.open"])
    expect(ann.page.locator("#offline")).to_be_empty()


@pytest.mark.parametrize(("language", "side"), [("en", "south"), ("cy", "north")])
def test_a_whole_game_against_the_computer_with_a_hint_and_an_undo(serve, island, visit, inspect, language, side):
    (other,) = set(SIDES) - {side}
    table, events = serve(QUICK_LOSSES[side], "skirmish", {other: "casual"})
    page, words = visit("small phone", locale=language), screen_words(language)
    finger = Finger(page, language=language)
    empty = DirectController(Options(variant="skirmish"), chance=None).view  # the computer may have begun
    view = play_out(table, events, QUICK_LOSSES[side], {side: finger}.get, Watcher(table, language), empty)
    assert view.position.result == other and is_at_the_bottom(page, side)
    expect(page.get_by_role("link", name=words["review.open"])).to_be_in_viewport()

    press(page, words["tool.undo"])
    *_, own = (it for it in history(view) if it.before.to_act == side and it.how == "entered")
    finger.shows_actions(own.number)
    press(page, words["tool.hint"])
    expect(page.locator(".cue:is(.arrow, .placed, .hit)").first).to_be_visible()
    expect(page.locator(".cue:is(.danger, .differ, .place)")).to_have_count(0)  # the LEDs borrow these for a hint
    inspect(page, f"hint-{language}")
    press(page, words["tool.redo"])
    page.get_by_role("link", name=words["review.open"]).tap()
    expect(page.locator(".abreast h2").first).to_contain_text(table.snapshot.info.names[side])
    inspect(page, f"review-{language}")


def test_a_whole_game_by_keyboard_and_by_mouse(serve, island, visit):
    table, events = serve(SHORT_GAME, lan=True)
    keys, home = load_keys(island.folder), f"http://127.0.0.1:{island.port}/"
    south, north = (visit("desktop", f"{home}?seat={keys.seat(side)}") for side in SIDES)
    hands = {"south": Keyboard(south), "north": Mouse(north, drags=True)}
    for hand in hands.values():
        expect(hand.button("Set up for me")).to_be_enabled()
        hand.press("direct.set-up")
        events.get(timeout=20)
    play_out(table, events, SHORT_GAME, hands.get)
    expect(south.locator(".banner.over")).to_be_visible()


def test_from_a_new_install_through_a_refusal_and_a_restart(island, visit, inspect):
    flags = ("--profile", island.profile, "--camera", island.folder / "no-camera")
    island.start(*flags)
    page = visit("small phone", expected=f"{REFUSALS}|ERR_CONNECTION|WebSocket")
    finger = Finger(page)
    expect(page.get_by_role("button", name="Play with no camera")).to_be_in_viewport(ratio=1)
    inspect(page, "direct-first-screen")
    press(page, "Play with no camera")
    finger.shows_actions(0)
    finger.tap("e5")
    finger.shows_actions(1)
    finger.tap("e7")
    expect(page.locator(".notice")).to_contain_text("would share a rank or file with the one on e5")
    finger.press("direct.set-up")
    finger.press("direct.real-die")
    finger.press("die.rolled", face=1)
    expect(page.locator(".banner")).to_contain_text("Entered from a real die.")

    island.stop()
    island.start(*flags, port=island.port)
    page.reload()
    expect(page.locator(".banner")).to_contain_text("South: move 1.")
    expect(piece(page, "e5")).to_have_attribute("data-tile", "block")
    from_more(page, "New game")
    page.get_by_label("North's name", exact=True).fill("Bo")
    page.get_by_label("The computer plays").select_option("north")
    press(page, "Start the battle")
    expect(page.locator(".army bdi")).to_have_text(["Bo", "Island (casual)"])  # no name is lost with the seat
