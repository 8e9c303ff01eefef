"""The review and the lessons, on a small phone."""

import pytest
from playwright.sync_api import expect

from companion.game.inputs import SetUpForMe
from companion.game.lessons import LESSONS
from tests.matches.games import add
from tests.review.test_review import BLUNDER
from tests.web.browser.gestures import Finger
from tests.web.browser.steps import DOUBLE_TAP_MS, piece, press

pytestmark = pytest.mark.slow


def tap(page, *squares):
    for square in squares:
        page.locator(f"[data-square={square}]").tap()


def test_a_review_names_the_losing_turn_which_is_watched_and_tried_again(island, serve, visit, inspect):
    serve(1)[0].tell(SetUpForMe()).result()
    number = add(island.folder, BLUNDER, south="<b>Ann", north="Bo")
    page = visit("small phone", f"{island.address}#/match/{number}")
    page.get_by_role("link", name="Review").tap()
    expect(page.locator(".verdict")).to_contain_text("Bo won.")
    assert page.evaluate("scrollY") == 0
    turn = page.locator(".card", has=page.get_by_role("heading", name="Turn 1: <b>Ann"))
    expect(turn).to_contain_text("<b>Ann's soldier goes from f3 to f5.")
    expect(turn.locator(".placed")).to_have_attribute("data-place", "f5")
    inspect(page, "review")
    turn.get_by_role("button", name="Played").tap()
    expect(turn.locator(".placed")).to_have_attribute("data-place", "f4")

    turn.get_by_role("link", name="See it in the replay").tap()
    expect(page.locator(".prompt")).to_contain_text("<b>Ann rolls 2.")
    page.go_back()
    turn.get_by_role("button", name="Try it again from here").tap()
    page.locator("dialog").get_by_role("button", name="Try it again from here").tap()  # a battle is under way
    expect(page.locator(".army.north")).to_contain_text("Island (casual)")
    tap(page, "f3", "f5")
    expect(piece(page, "f5")).to_be_visible()
    Finger(page, drags=True).carry("f5", "f7")
    expect(page.locator(".banner.over")).to_contain_text("South wins")


def test_lessons_on_the_page_leave_the_match_alone_and_one_moves_to_the_real_board(island, room, visit, inspect):
    page = visit("small phone", f"{island.address}#/rules")
    page.get_by_role("link", name="Five short lessons").tap()
    page.get_by_role("link", name="On the page").first.tap()
    task, record = page.locator(".prompt"), room.table.snapshot.view.record
    tap(page, "c6", "c2")
    expect(page.locator(".notice")).to_contain_text("cannot go south")
    tap(page, "j6", "f6")
    expect(task).to_contain_text("Not quite")
    press(page, "Show me")
    expect(page.locator(".placed")).to_have_attribute("data-place", "f6")
    inspect(page, "lesson")
    tap(page, "f3", "f6")
    press(page, "Turn right")
    page.get_by_role("link", name="Next lesson").tap()
    expect(task).to_contain_text("Take the tank")
    tap(page, "b7", "d7")
    expect(piece(page, "d7")).to_be_visible()
    page.wait_for_timeout(DOUBLE_TAP_MS)  # a person's pause, without which the next tap would make a double one
    tap(page, "d7", "f7")
    expect(task).to_contain_text("Well done")
    assert room.table.snapshot.view.record == record

    page.get_by_role("link", name="All lessons").tap()
    expect(page.get_by_text("Solved")).to_have_count(2)
    page.get_by_role("button", name="On the real board").first.tap()
    expect(task).to_contain_text("Lift ")
    room.tiles = LESSONS["moving"].position.tiles
    expect(task).to_contain_text("You rolled 4")
    del room.tiles["f3"]
    room.tiles["f6"] = "south-jeep E"
    expect(task).to_contain_text("Well done")
    inspect(page, "table-lesson")
    press(page, "End the lesson")
    expect(page.get_by_text("Lift ").first).to_be_visible()
    assert room.table.snapshot.lesson is None
