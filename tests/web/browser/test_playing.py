import json

import pytest
from playwright.sync_api import expect

from tests.web.browser.steps import from_menu, from_more, go_to, piece, press
from tests.web.webcam import PADS, TILES, moved

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>Siân"


@pytest.mark.parametrize("size", ["phone", "desktop"])
def test_a_battle_with_a_foul_an_undo_and_its_replay(island, webcam, taught, visit, inspect, size):
    island.start(*taught)
    page = visit(size)
    from_more(page, "New game")
    page.get_by_label("South's name").fill(MARKUP)
    page.get_by_label("North's name").fill("Huw")
    page.get_by_text("War, help and house rules").click()
    page.get_by_label("War").select_option(label="New: best of 3")
    inspect(page, "new-game")
    press(page, "Start the battle")
    expect(page.locator(".army.south bdi")).to_have_text(MARKUP)

    webcam.show(TILES, PADS)
    expect(piece(page, "c2")).to_be_visible()
    expect(page.get_by_text("The next block is 60% likely to be live")).to_be_visible()
    press(page, "Die")
    press(page, "I rolled 5")
    expect(page.locator(".cue.move[data-place=c7]")).to_be_visible()

    webcam.show(moved("c2", "f2"), PADS)
    expect(page.locator(".banner.foul")).to_contain_text("faces north, so it cannot go east")
    expect(page.locator(".cure")).to_contain_text("c2")
    expect(page.get_by_alt_text("The table at the foul")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".cue.wrong[data-place=f2]")).to_be_visible()
    inspect(page, "foul")
    from_menu(page, "Cymraeg")
    expect(page.locator(".banner.foul")).to_contain_text("Mae'r tanc ar c2 yn wynebu")
    expect(page.locator("html")).to_have_attribute("lang", "cy")
    inspect(page, "foul-welsh")
    from_menu(page, "English")

    webcam.show(moved("c2", "c7"), PADS)
    expect(page.locator(".banner.foul")).to_have_count(0)
    expect(page.locator(".cue.hit[data-place=c11]")).to_be_visible()
    expect(page.locator(".cue.aim")).to_have_count(1)
    inspect(page, "hit")
    press(page, "Other seat")
    from_more(page, "Show the camera's picture")
    expect(page.locator(".board .picture[href]")).to_be_visible()
    inspect(page, "camera-north")

    press(page, "Undo")
    expect(piece(page, "c2")).to_have_count(1)
    expect(page.locator(".cue.belongs[data-place=c2]")).to_be_visible()
    webcam.show(TILES, PADS)
    expect(page.locator(".cue.belongs")).to_have_count(0)
    webcam.show(moved("g2", "g7"), PADS)
    expect(piece(page, "g7")).to_have_count(1)

    press(page, "More")
    press(page, "Resign or agree a draw")
    press(page, "Huw resigns")
    expect(page.locator(".banner.over")).to_contain_text(f"{MARKUP} wins")
    inspect(page, "result")

    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator(".prompt")).to_contain_text("The empty island")
    press(page, "Next foul")
    expect(page.locator(".banner .note").first).to_contain_text("cannot go east")
    expect(page.locator(".photo img").first).not_to_have_js_property("naturalWidth", 0)
    inspect(page, "replay")
    page.get_by_role("slider").press("End")
    expect(piece(page, "g7")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export as game text").click()
    assert "move g2 g7" in download.value.path().read_text(encoding="utf-8")

    go_to(page, "History")
    for link, shows in [
        ("Matches", f"{MARKUP} v Huw"),
        ("Wars", f"{MARKUP} 1 – 0 Huw"),  # noqa: RUF001
        ("Statistics", "How characters were lost"),
        ("Rules", "Crossfire:"),
        ("Table", "Only this computer"),
    ]:
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.get_by_text(shows).first).to_be_visible()
        inspect(page, link.lower())


def test_a_page_that_reconnects_shows_the_truth(island, webcam, taught, visit):
    webcam.show(TILES, PADS)
    island.start("play", *taught)
    page = visit("phone", expected="WebSocket connection|ERR_CONNECTION_REFUSED")
    expect(piece(page, "c2")).to_be_visible()
    island.stop()
    expect(page.get_by_role("alert")).to_contain_text("The table does not answer")
    webcam.show(moved("c2", "c5"), PADS)
    island.start("play", *taught, port=island.port)
    expect(piece(page, "c5")).to_be_visible()
    expect(page.locator("#offline")).to_be_empty()


def test_a_turn_by_keyboard_alone_is_spoken(island, webcam, taught, visit):
    webcam.show(TILES, PADS)
    island.start(*taught)
    page = visit("desktop")
    expect(piece(page, "c2")).to_be_visible()
    page.evaluate("window.spoken = []; speechSynthesis.speak = (said) => spoken.push(said.text); null")

    def tab_to(role, name):
        target = page.get_by_role(role, name=name)
        expect(target).to_be_visible()
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter") if role == "button" else None
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    tab_to("button", "Menu")
    tab_to("button", "Speak the calls aloud")
    page.keyboard.press("Escape")
    tab_to("button", "Die")
    tab_to("button", "I rolled 3")
    expect(page.get_by_role("gridcell", name="c5, empty, A move can end here")).to_be_visible()
    expect(page.get_by_role("button", name="Die")).to_be_focused()
    tab_to("gridcell", "a1,")
    for key in ("ArrowRight", "ArrowRight", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    tab_to("button", "Move c2 to c4 and face east")
    expect(piece(page, "c4")).to_have_attribute("data-tile", "south-tank E")
    page.wait_for_function("() => spoken.length > 2")
    assert page.evaluate("spoken")[:2] == ["Speech is on.", "South: move 3."] and "C4" in page.evaluate("spoken")[2]


def test_on_the_network_each_link_opens_what_it_should(island, webcam, taught, visit, inspect):
    webcam.show(TILES, PADS)
    island.start("--lan", *taught)
    home = f"http://127.0.0.1:{island.port}/"
    keys = json.loads((island.folder / "data" / "page-keys.json").read_text())

    stranger = visit("phone", home, expected="WebSocket connection|401")
    expect(stranger.get_by_role("heading", name="This table needs its link")).to_be_visible()

    television = visit("television", f"{home}?watch={keys['spectator']}", locale="cy-GB")
    expect(piece(television, "c2")).to_be_visible()
    expect(television.get_by_role("link")).to_have_text(["Chwarae", "Rheolau"])
    expect(television.get_by_role("button", name="Dadwneud")).to_have_count(0)

    player = visit("phone")
    press(player, "Die")
    press(player, "I rolled 4")
    assert keys["player"] not in player.url
    expect(television.get_by_alt_text("Mae'r dis yn dangos 4")).to_be_visible()
    inspect(television, "spectator")
    go_to(player, "Table")
    expect(player.get_by_alt_text("QR code")).to_have_count(4)
    inspect(player, "links")

    press(player, "Start the wizard")
    expect(player.get_by_role("heading", name="Choose the camera")).to_be_visible()
    press(player, "Keep the old set-up")
    expect(player.get_by_alt_text("The die shows 4")).to_be_visible()
    expect(player.locator(".cue.move").first).to_be_visible()  # the camera has found the game laid out

    webcam.show(moved("c2", "f2"), PADS)
    expect(television.locator(".banner.foul")).to_be_visible()
    press(player, "More")
    press(player, "Accept the table as it lies")
    press(player, "Accept it")
    expect(television.locator(".banner")).to_contain_text("Tro pwy yw hi?")
    inspect(player, "question")
    player.locator(".bars").get_by_role("button", name="North").click()
    expect(piece(television, "f2")).to_be_visible()
