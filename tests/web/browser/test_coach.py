"""The review and the lessons, on a small phone."""

import pytest
from playwright.sync_api import expect

from companion.game.lessons import LESSONS
from tests.matches.games import add
from tests.review.test_review import BLUNDER
from tests.web.browser.steps import piece, press

pytestmark = pytest.mark.slow


def tap(page, *squares):
    for square in squares:
        page.locator(f"[data-key='square {square}']").tap()


def test_a_review_draws_the_better_move(island, room, visit, inspect):
    number = add(island.folder, BLUNDER, south="<b>Ann")
    page = visit("small phone", f"{island.address}#/match/{number}")
    page.get_by_role("link", name="Review").tap()
    expect(page.get_by_text("<b>Ann's soldier goes from f3 to f5.")).to_be_visible()
    expect(page.locator(".placed")).to_have_attribute("data-place", "f5")
    inspect(page, "review")
    page.get_by_role("button", name="Played").tap()
    expect(page.locator(".placed")).to_have_attribute("data-place", "f4")


def test_lessons_on_the_page_leave_the_match_alone_and_one_moves_to_the_real_board(island, room, visit, inspect):
    page = visit("small phone", f"{island.address}#/rules")
    page.get_by_role("link", name="Five short lessons").tap()
    page.get_by_role("link", name="On the page").first.tap()
    task, record = page.locator(".task"), room.table.snapshot.view.record
    tap(page, "c6", "c2")
    expect(page.locator("#toast")).to_contain_text("cannot go south")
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
