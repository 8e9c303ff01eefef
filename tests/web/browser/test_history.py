"""Keeping the history in order, on a phone."""

import threading
from contextlib import closing

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.matches import MatchLog
from companion.message import Message
from companion.settings import Settings
from companion.table import Start, open_table
from companion.web import serve_page
from companion.words import screen_words
from tests.matches.games import NOON, add, play_on, random_game, record
from tests.web.browser.steps import from_more, go_to, press, tap_twice

GAME = random_game(1)
WELSH = screen_words("cy")
MARKUP = "</script><b>Cai"


def foul(writer, number, square):
    """With a photo that can be told by its width."""
    jpeg = cv2.imencode(".jpg", np.full((960, 1280 + number, 3), 60 * number, np.uint8))[1].tobytes()
    photo = writer.keep_photo(NOON + number, jpeg, 10**7)
    writer.note(NOON, "foul", Message("rule.occupied", {"square": square}), side="south", squares=[square], photo=photo)


@pytest.fixture
def log(island):
    """Match 1 has two fouls at one moment, the second overruled. 2 and 3 are a war's; 5 is unfinished."""
    folder, log = island.folder, MatchLog(island.folder)
    with closing(record(folder, GAME, 30, south="Ann", north=MARKUP)) as writer:
        foul(writer, 1, "c2")
        writer.note(NOON, "fixed")
        foul(writer, 2, "d4")
        writer.note(NOON, "correction", what="accept the table")
        play_on(writer, GAME)
    log.start_war(("Ann", "Bo"), "best-of", 5)
    for month, (south, north) in enumerate([("Ann", "Bo"), ("Bo", "Ann"), ("Annie", "Bo")], 1):
        add(folder, "resign north", south=south, north=north, date=f"2026-0{month}-01")
    log.add_to_war(1, 2, 3)
    add(folder, "block a1\nblock c3", south="Bo", north="Dai", date="2026-04-01")
    with (
        open_table(Settings(), folder, Start(mode="direct")) as table,
        serve_page(table, data_dir=folder, port=0, lan=True) as link,
    ):
        island.address, island.port = link, int(link.split("/")[2].partition(":")[2])
        loop = threading.Thread(target=table.run)
        loop.start()
        yield log
        table.stop()
        loop.join()


def follow(page, *links):
    for link in links:
        page.get_by_role("link", name=link).first.tap()


def test_search_rename_delete_undo_and_resume(log, visit, inspect):
    page = visit("small phone", expected="400")
    go_to(page, "History")
    listed = page.locator(".entries li")
    expect(listed).to_have_count(5)
    page.get_by_label("Player").select_option("Bo")
    page.get_by_label("From").fill("2026-02-01")
    page.get_by_label("Until").fill("2026-03-31")
    expect(listed.locator("b")).to_have_text(["Annie v Bo", "Bo v Ann"])
    inspect(page, "search")
    with page.expect_download() as download:
        follow(page, "Export as CSV")
    assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 1 + 2

    follow(page, "Annie v Bo")
    press(page, "Rename")
    page.get_by_label("Title").fill("Final")
    page.get_by_label("South's name: choose").select_option("Bo")
    press(page, "Save")
    expect(page.locator("dialog .problem")).to_contain_text("cannot play both sides")
    inspect(page, "rename")
    page.get_by_label("South's name: choose").select_option("Ann")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Ann v Bo")).to_be_visible()

    press(page, "Delete")
    expect(page.get_by_text("The match is deleted")).to_be_in_viewport()
    go_to(page, "History")
    expect(listed).to_have_count(1)
    page.get_by_label("Show").select_option("Deleted")
    follow(page, "Final")
    press(page, "Undo")
    expect(page.get_by_role("button", name="Delete")).to_be_visible()
    assert not log.match(4).summary.deleted

    page.evaluate("location.hash = '#/match/5'")
    press(page, "Resume")
    expect(page.locator(".piece[data-tile=block]")).to_have_count(2)
    expect(page.locator(".banner")).to_contain_text("Bo")


def test_players_are_merged_and_renamed_and_a_war_is_mended(log, visit, inspect):
    page = visit("small phone")
    go_to(page, "History")
    follow(page, "Players")
    expect(page.locator(".ratings > .chart [class^=series]")).to_have_count(4)
    inspect(page, "players")
    press(page, "Change Annie")
    page.get_by_label("The same person as").select_option("Ann")
    inspect(page, "player")
    press(page, "Merge")
    expect(page.locator(".key label")).to_have_count(3)
    press(page, "Change Ann")
    page.get_by_label("Name", exact=True).tap()
    page.keyboard.type("Nia")  # it takes the old name's place
    press(page, "Rename")
    expect(page.get_by_role("button", name="Change Nia", exact=True)).to_be_visible()

    follow(page, "Wars")
    expect(page.get_by_text("Nia 1 \u2013 1 Bo")).to_be_visible()
    press(page, "Change")
    inspect(page, "war")
    press(page, "Count it")
    expect(page.get_by_text("Nia 2 \u2013 1 Bo")).to_be_visible()
    inspect(page, "wars")
    page.get_by_role("button", name="Leave out").nth(1).tap()
    expect(page.get_by_text("Nia 2 \u2013 0 Bo")).to_be_visible()
    press(page, "Change")
    page.get_by_label("How many").fill("3")
    press(page, "Save")
    expect(page.get_by_text("Nia won the war")).to_be_visible()

    page.evaluate("location.hash = '#/play'")
    from_more(page, "New game")
    page.get_by_label("North's name: choose").select_option("Nia")
    inspect(page, "pick-list")
    press(page, "Start the battle")
    expect(page.locator(".army.north")).to_contain_text("Nia")


def test_a_double_tap_leaves_out_one_battle_and_deletes_one_match(log, island, visit):
    page = visit("small phone", f"{island.address}#/wars", hurried=False)
    tap_twice(page, page.get_by_role("button", name="Leave out").first)
    assert len(log.wars()[0].battles) == 1
    page.evaluate("location.hash = '#/match/4'")
    tap_twice(page, page.get_by_role("button", name="Delete"))
    assert {summary.id for summary in log.matches()} == {1, 2, 3, 5}


def check_the_fouls(page):
    press(page, "Next foul")
    expect(page.locator(".banner .note")).to_contain_text(["c2", "Overruled:"])
    photos = page.locator(".photo img")
    for number in (0, 1):
        expect(photos.nth(number)).to_have_js_property("naturalWidth", 1281 + number)
    photos.first.click()
    expect(page.locator("dialog img")).to_have_js_property("clientWidth", 1281)
    press(page, "Close")


def test_each_foul_has_its_own_photo_here_and_in_a_page_that_needs_no_server(log, island, visit, inspect, chromium):
    page = visit("small phone", f"{island.address}#/match/1")
    check_the_fouls(page)
    inspect(page, "fouls")
    with page.expect_download() as download:
        follow(page, "Save as a page")
    download.value.save_as(file := island.folder / "sent.html")

    with closing(chromium.new_page(offline=True)) as alone:
        faults = []
        alone.on("pageerror", faults.append)
        alone.on("console", lambda said: said.type == "error" and faults.append(said.text))
        alone.goto(file.as_uri())
        expect(alone.get_by_role("heading")).to_have_text(f"Ann v {MARKUP}")
        check_the_fouls(alone)
        inspect(alone, "alone")
        alone.get_by_role("slider").press("End")
        expect(alone.locator(".piece[data-place]")).to_have_count(len(GAME.final().tiles))
        assert faults == []


@pytest.mark.slow
def test_every_screen_fits_in_welsh(log, visit, inspect):
    page = visit("small phone", locale="cy")
    for screen in ("matches", "players", "wars", "statistics", "match/5", "rules", "lessons", "lesson/pad", "table"):
        page.evaluate(f"location.hash = '#/{screen}'")
        expect(page).to_have_title(f"{WELSH['title.' + screen.partition('/')[0]]} · Island")
        expect(page.get_by_text(WELSH["loading"])).to_have_count(0)
        inspect(page, f"welsh-{screen.replace('/', '-')}")


def test_a_bad_link_breaks_nothing(log, island, visit):
    page = visit("small phone", expected="40[14]")
    for link in ("match/99", "match/", "match/..", "match/1e9", "match"):
        page.evaluate(f"location.hash = '#/{link}'")
        expect(page.get_by_text("That is not in the match log.")).to_be_visible()
        follow(page, "All matches")
    page.goto(f"http://127.0.0.1:{island.port}/?token=stale#/wars")
    page.reload()
    expect(page.get_by_text("Best of 5")).to_be_visible()
