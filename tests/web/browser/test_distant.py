"""Inviting and joining on the page."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.distant.programs import Program
from tests.distant.relay import Relay
from tests.web.browser.steps import press

pytestmark = pytest.mark.slow


def test_joining_playing_and_inviting(island, visit, inspect, tmp_path):
    with closing(Relay().start()) as relay, closing(Program(tmp_path / "far", relay)) as far:
        code = far.start("--no-camera", "--invite", "--south=<b>Nain</b>", "--variant=skirmish").code()
        island.start("play", "--no-camera", f"--set=distant.relay={relay.address}")
        page = visit("small phone")
        banner = page.locator(".banner")
        for name in ("More", "Play another table"):
            press(page, name)
        page.get_by_label("Your name").fill("Bo")
        page.get_by_label("The code that you were given").fill(code.replace("-", " ").upper())
        inspect(page, "distant-meet")
        press(page, "Join")
        expect(banner).to_contain_text("<b>Nain</b> invites you to a battle. Variant: Skirmish")
        inspect(page, "distant-terms")
        press(page, "Accept")
        expect(banner).to_contain_text("<b>Nain</b>'s table is there.")
        far.meets()
        held = []
        page.route(re.compile("/quick-set-up"), lambda route: held.append(route))
        press(page, "Set up for me")
        far.post("/quick-set-up")
        expect(banner).to_contain_text("place a block")  # so the other's block has overtaken the tap
        held[0].continue_()
        far.until(lambda game: game["step"] == "roll")
        face = far.post("/roll")["face"]
        expect(banner).to_contain_text(f"rolled {face}, and is thinking.")
        inspect(page, "distant-thinking")
        far.close()
        expect(banner).to_contain_text("table is not there")
        inspect(page, "distant-away")
        for name in ("More", "Leave the other table", "Leave the other table", "More", "Play another table", "Invite"):
            press(page, name)
        expect(banner).to_contain_text("Read this code")
        inspect(page, "distant-code")
        press(page, "Call it off")
        expect(banner).to_contain_text("place a block")
