"""The play and Rules screens at 360 x 640, by touch. Nothing that needs an answer may need a scroll."""

import time

import pytest
from playwright.sync_api import expect

from companion.game.inputs import Accept, ChangeMode, Enter
from companion.rules import parse_action
from companion.words import screen_words
from tests.web.browser.gestures import Finger
from tests.web.browser.steps import from_more, go_to, piece, press, ready

pytestmark = pytest.mark.slow

# Nothing else lies over the element's middle, top or bottom, and all of it is on the screen.
UNCOVERED = """it => {
  const { left, right, top, bottom } = it.getBoundingClientRect();
  const shows = (y) => it.contains(document.elementFromPoint((left + right) / 2, y));
  return left >= 0 && right <= innerWidth && [top + 2, (top + bottom) / 2, bottom - 2].every(shows);
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def in_view_with_the_board(page, *things, least_board=280):
    for thing in (*things, button(page, "Undo"), page.locator(".board")):
        expect(thing).to_be_visible()
        assert thing.evaluate(UNCOVERED), thing
    assert page.locator(".squares").bounding_box()["width"] >= least_board


def tap(page, name, times=1):
    """The taps are stamped a quarter of a second apart, however long a busy computer takes over them."""
    ready(button(page, name))
    box, browser, began = button(page, name).bounding_box(), page.context.new_cdp_session(page), time.time()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    began -= (times - 1) / 4  # so that none is stamped later than the next tap of the test
    for number in range(times):
        page.evaluate("window.clicked = false; addEventListener('click', () => (clicked = true), { once: true })")
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            browser.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": began + number / 4}
            )
        page.wait_for_function("() => clicked")
        expect(page.locator("[aria-busy]")).to_have_count(0)


def enlarge_text(page):
    page.evaluate("document.documentElement.style.fontSize = '200%'")


def test_a_foul_and_a_question_are_answered_with_the_board_in_view(room, visit, inspect):
    page = visit("small phone")
    expect(piece(page, "c1")).to_be_visible()
    in_view_with_the_board(page, page.get_by_text("Ann to roll."), least_board=355)
    inspect(page, "turn")
    page.evaluate("scrollTo(0, 400)")
    room.move("c1", "e3")
    expect(page.locator(".cure")).to_contain_text("Put the soldier back on c1")
    in_view_with_the_board(page, page.locator(".cure"), button(page, "Let it stand"))
    inspect(page, "small-foul")
    tap(page, "Let it stand")
    expect(piece(page, "e3")).to_be_visible()

    room.table.tell(Accept())
    in_view_with_the_board(page, *(button(page, name) for name in ("Ann to roll", "We will put the tiles back")))
    inspect(page, "small-question")
    tap(page, "Ann to roll")
    expect(page.locator(".choice")).to_have_count(0)

    room.problem = "The camera has gone quiet."
    in_view_with_the_board(page, page.locator(".warning"), button(page, "Play with no camera"))
    inspect(page, "camera-lost")


def test_large_text_keeps_the_header_the_cure_and_the_board_on_the_screen(room, visit, inspect):
    page = visit("small phone")
    expect(piece(page, "c1")).to_be_visible()
    enlarge_text(page)
    room.move("c1", "e3")
    in_view_with_the_board(page, page.locator(".cure"), button(page, "Let it stand"))
    inspect(page, "large-text")
    go_to(page, "Rules")
    for control in page.locator("body > header :is(a, button)").all():
        assert control.evaluate(UNCOVERED), control.text_content()
    inspect(page, "large-rules")


def test_a_double_tap_undoes_once_and_each_last_word_takes_one_tap(room, visit):
    page = visit("small phone")
    expect(piece(page, "c1")).to_be_visible()
    for line in ("move c1 c3", "move l12 l10"):
        room.table.tell(Enter(parse_action(line)))
    expect(piece(page, "l10")).to_be_visible()
    tap(page, "Undo", times=2)
    expect(page.locator(".calls")).to_contain_text("Taken back: Bo's soldier goes from l12 to l10.")
    assert "c3" in room.table.snapshot.view.position.tiles
    tap(page, "Redo")
    expect(piece(page, "l10")).to_be_visible()
    press(page, "Back to Ann's last turn")
    expect(piece(page, "c1")).to_be_visible()
    for name in ("We are not using the tray", "No crossfire", "Only keep the log"):
        press(page, name)
        expect(button(page, name)).to_have_attribute("aria-pressed", "true")
    view = room.table.snapshot.view
    assert (view.uses_tray, view.position.rules.crossfire, set(view.help.values())) == (False, "off", {"log"})


def test_the_key_plays_and_a_packed_game_is_laid_out(room, visit, inspect):
    page = visit("small phone")
    expect(piece(page, "c1")).to_be_visible()
    from_more(page, "Lights and marks")
    press(page, "Play them on the table")
    expect(page.locator(".lights-key [aria-current]")).to_contain_text("Pips show the roll")
    expect(page.locator(".calls")).to_contain_text("Pips show the roll")
    inspect(page, "key")
    press(page, "Close")
    press(page, "Pause")
    expect(button(page, "Resume")).to_be_visible()
    room.tiles = {square: tile for square, tile in room.tiles.items() if tile == "block"}
    press(page, "More")
    press(page, "Lay the game out again")
    in_view_with_the_board(page, page.locator(".prompt", has_text="Lay Ann's soldiers: c1 facing north"))
    expect(page.locator(".cue.belongs")).to_have_count(5)
    inspect(page, "laying-out")


def test_each_dialog_of_a_camera_table_fits_in_welsh(room, visit, inspect):
    page, words = visit("small phone", locale="cy"), screen_words("cy")
    more = [("tool.more", key) for key in ("tool.new", "resign", "correct", "accept", "key.title")]
    for keys in [("menu",), ("tool.die",), ("tool.move",), ("tool.more",), *more]:
        for key in keys:
            press(page, words[key])
        expect(page.get_by_text(words["loading"])).to_have_count(0)
        page.locator("dialog details").evaluate_all("all => all.forEach((it) => (it.open = true))")
        inspect(page, f"welsh-{keys[-1]}")
        press(page, words["close"])


def test_the_rules_show_how_to_start(room, visit, inspect):
    page = visit("small phone")
    go_to(page, "Rules")
    start = page.get_by_role("figure", name="The pads at their starting places")
    expect(start.locator(".piece[data-tile^=pad]")).to_have_count(2)
    expect(page.get_by_role("figure", name="Ready to play").locator(".piece")).to_have_count(32)
    expect(page.locator(".legend img[src*=die-]")).to_have_count(6)
    inspect(page, "small-rules")


def test_undo_is_in_view_with_no_camera(room, visit, inspect):
    room.table.tell(ChangeMode("direct")).result()
    page = visit("small phone")
    in_view_with_the_board(page, button(page, "Roll"), least_board=355)
    inspect(page, "small-no-camera")


def test_the_demo_is_taken_over_and_a_finger_drags_a_tile(island, visit, inspect):
    island.start("demo")
    page = visit("small phone")
    expect(page.locator(".board .picture[href]")).to_be_visible()
    expect(page.locator(".letters text", has_text="12").first).to_be_visible()
    expect(page.locator(".piece[data-tile=block]").first).to_be_attached()
    in_view_with_the_board(page, button(page, "Take over"))
    tap(page, "Take over")
    in_view_with_the_board(page, button(page, "Throw the die"), button(page, "Let it play on"))
    block = page.locator(".piece[data-tile=block]").first.get_attribute("data-place")
    with page.expect_request("**/api/demo/move"):
        Finger(page, drags=True).carry(block, f"{block[0]}{10 if int(block[1:]) < 7 else 3}")
    assert page.evaluate("scrollY") == 0
    inspect(page, "small-demo")
