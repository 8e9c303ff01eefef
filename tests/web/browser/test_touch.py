"""How the board and its buttons answer a finger, and what moves and sounds."""

import pytest
from playwright.sync_api import expect

from companion.game.inputs import Enter, Resume
from companion.matches import MatchLog
from companion.rules import parse_action
from tests.matches.games import add
from tests.web.browser.gestures import Finger
from tests.web.browser.steps import go_to, piece, press, tap_twice

pytestmark = pytest.mark.slow

LIVE = 1  # a seed with which the first block is live
# Keeps the name of each animation and transition that runs, and counts the sounds.
RECORDER = """
window.seen = new Set();
addEventListener("animationstart", (it) => seen.add(it.animationName));
addEventListener("transitionrun", (it) => seen.add(it.propertyName));
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () { seen.add("sound"); start.call(this) };
null
"""


def play(table, *lines):
    for line in lines:
        assert table.tell(Enter(parse_action(line))).result() is None


def laid_out(serve, island, layout, seed=1, then="roll 2", variant="skirmish"):
    """A table on which south has rolled."""
    number = add(island.folder, f"table turn south {layout}\n{then}", south="Ann", variant=variant)
    table, _ = serve(seed)
    assert table.tell(Resume(number)).result() is None
    return table


def test_a_double_tap_never_reaches_the_button_that_takes_the_first_ones_place(serve, visit):
    table, _ = serve(1)
    page = visit("small phone", hurried=False)
    tap_twice(page, page.get_by_role("button", name="Set up for me"))
    assert table.snapshot.view.record[-1].action.verb == "load"
    press(page, "Roll")
    expect(page.locator(".die img")).to_be_visible()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_taps_that_miss_make_a_move_a_shot_and_a_blast(serve, island, visit, inspect, motion):
    laid_out(serve, island, "blocks g7 south Jg2N Sb2N north Sb10S Tf8S Jh8W", LIVE)
    page = visit("small phone", reduced_motion=motion, hurried=False)
    finger = Finger(page)
    expect(piece(page, "g2")).to_be_visible()
    page.evaluate(RECORDER)
    for square, east, north in (("g2", -0.95, 0), ("g4", 0, 0.95), ("g4", 0.95, 0), ("g7", 0.6, -0.6)):
        (x, y), width = finger.point(square), page.locator(".squares").bounding_box()["width"] / 12
        finger.hit(x + east * width, y - north * width)
        expect(page.locator(".cue.chosen")).to_have_count(int(abs(east) > 0.9))
        expect(piece(page, "g2" if east < 0 else "g4")).to_be_attached()
    expect(page.locator(".banner .last")).to_have_text("Ann's jeep on g4 hits g7. The block on g7 is live.")
    expect(page.locator(".cue.shot")).to_be_attached()
    expect(page.locator(".cue.blast")).to_have_count(10)  # round the block, and the rest of the line of crossfire
    inspect(page, f"blast-{motion}")
    lively = {"transform", "fly", "fire", "opacity", "sound"}
    if motion == "reduce":
        assert not lively & set(page.evaluate("[...seen]"))
    else:
        page.wait_for_function("wanted => wanted.every((it) => seen.has(it))", arg=list(lively))


def test_a_double_tap_on_the_board_places_one_block(serve, visit):
    table, _ = serve(1)
    page = visit("small phone")
    finger = Finger(page)
    finger.shows_actions(0)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))  # however long a busy computer takes
    x, y = finger.point("e5")
    for count in (1, 1):
        finger.hit(x + 13, y - 13)  # near enough to f6, where north could go next
        finger.shows_actions(count)
    finger.tap("a1")
    finger.shows_actions(2)
    assert table.snapshot.view.position.blocks == {"e5", "a1"}


def test_a_character_is_taken_from_a_slot_that_overhangs(serve, island, visit, inspect):
    laid_out(serve, island, "blocks south pad a SJT.. north Sa1N pad j SSSJJ", then="stuck", variant="standard")
    page = visit("small phone")
    expect(page.locator(".cue.lift")).to_have_count(3)
    assert page.locator(".squares").bounding_box()["width"] > 12 * 27
    inspect(page, "overhang")
    jeep = page.locator(".piece[data-place='south 2']").bounding_box()
    Finger(page).hit(jeep["x"] + jeep["width"] / 2, jeep["y"] + jeep["height"] / 2)
    expect(page.locator(".banner .last")).to_have_text("North takes the character in slot 2.")


@pytest.mark.parametrize("text", ["100%", "200%"])
def test_a_phone_on_its_side_has_all_in_view(serve, visit, inspect, text):
    serve(1)
    page = visit("phone on its side", locale="cy")
    page.evaluate("size => void (document.documentElement.style.fontSize = size)", text)
    for key in ("direct.set-up", "direct.roll"):
        Finger(page, language="cy").press(key)
    expect(page.locator(".die img")).to_be_visible()
    press(page, "Awgrym")
    expect(page.locator(".prompt")).to_contain_text("Awgrym")
    inspect(page, f"sideways-{text[:3]}")


def test_a_warning_is_answered_with_the_board_in_view(serve, island, visit, inspect):
    table = laid_out(serve, island, "blocks south Sf3N north Tf7E")
    page = visit("small phone")
    press(page, "More")
    press(page, "Warn me of a bad move")
    expect(page.locator("dialog")).to_be_hidden()
    play(table, "move f3 f4 E")
    expect(page.locator(".prompt")).to_contain_text("Are you sure?")
    inspect(page, "warning")
    Finger(page).press("computer.take-back")
    expect(page.locator(".news")).to_contain_text("Taken back: Ann's soldier goes from f3 to f4")


def test_a_match_that_has_just_ended_is_deleted_and_each_screen_opens_at_its_top(serve, island, visit, inspect):
    table, _ = serve(1)
    play(table, "block a1", "resign south")
    page = visit("small phone")
    page.get_by_role("link", name="Watch the replay").tap()  # which lies below the board
    expect(page.get_by_role("slider")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    press(page, "One action on")
    expect(page.locator(".prompt")).to_have_text("1 / 2 · Ann places a block on a1.")
    inspect(page, "small-replay")
    press(page, "Delete")
    expect(page.get_by_text("The match is deleted")).to_be_visible()
    assert MatchLog(island.folder).matches() == []
    go_to(page, "Rules")
    page.get_by_role("heading", name="Our rulings").scroll_into_view_if_needed()
    page.go_back()
    expect(page.get_by_role("slider")).to_be_visible()
    assert page.evaluate("scrollY") == 0
