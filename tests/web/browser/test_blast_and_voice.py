import pytest
from playwright.sync_api import expect

from companion.game.inputs import Enter
from companion.lights import BEAT_SECONDS, LINK_SECONDS
from companion.rules import parse_action

pytestmark = pytest.mark.slow

DELAYS = """squares => Object.fromEntries(
    squares.map((it) => [it.dataset.place, parseFloat(it.style.getPropertyValue("--delay"))]))"""
# A voice that says each sentence for ever, until the test lets it end or the page breaks it off.
VOICE = """() => {
    window.spoken = [];
    speechSynthesis.speak = (said) => spoken.push((window.saying = said).text);
    speechSynthesis.cancel = () => (spoken.push("cut"), saying.onerror?.());
}"""


def enter(table, *actions):
    for action in actions:
        assert table.tell(Enter(parse_action(action))).result(20) is None


def test_a_block_has_a_fuse_then_a_wave_for_each_link_over_what_it_clears_then_embers(room, visit):
    room.tiles = {"g9": "block", "h10": "block", "g6": "south-jeep N", "a1": "south-tank N"}
    room.tiles |= {"f9": "north-soldier S", "i11": "north-soldier S", "l12": "north-soldier S"}
    page = visit("small phone", reduced_motion="no-preference")
    enter(room.table, "table moved south blocks g9 h10 south Jg6N Ta1N north Sf9S Si11S Sl12S", "shoot g6 g9")
    expect(page.locator(".fuse")).to_have_attribute("data-place", "g9")
    room.tiles |= {"g9": "block-live", "h10": "block-live"}
    expect(page.locator(".burst")).to_have_count(2)
    first, second = (burst.locator(".fire").evaluate_all(DELAYS) for burst in page.locator(".burst").all())
    assert first.keys() == {"g7", *(f"{file}{rank}" for file in "fgh" for rank in (8, 9, 10))}
    assert [first[square] / BEAT_SECONDS for square in ("g9", "f9", "f8", "g7")] == pytest.approx([0, 1, 2, 2])
    assert (len(second), second["h10"]) == (9, LINK_SECONDS)
    expect(page.locator(".embers[data-place=f9]")).to_be_attached()
    del room.tiles["f9"]
    expect(page.locator(".embers[data-place=f9]")).to_have_count(0)


def test_the_voice_breaks_off_when_play_moves_on_and_keeps_to_its_level(room, visit, inspect):
    def says(*sentences):
        page.wait_for_function("count => spoken.length >= count", arg=len(sentences))
        assert page.evaluate("spoken.splice(0)") == list(sentences)

    page = visit("small phone")
    expect(page.get_by_text("Ann to roll").or_(page.get_by_text("Bo to roll")).first).to_be_visible()
    page.evaluate(VOICE)
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="Speak the calls aloud").click()
    says("Speech is on.")
    inspect(page, "voice-menu")
    room.throw(2)
    says("Ann: move 2.")
    room.move("c1", "c3")
    says("cut", "Bo to roll.")
    page.evaluate("saying.onend()")
    page.get_by_label("The voice says").select_option("fouls")
    room.throw(2)
    expect(page.get_by_text("Bo: move 2.").first).to_be_attached()
    room.move("e12", "f10")
    page.wait_for_function("() => spoken.length")
    (foul,) = page.evaluate("spoken")
    assert "E12" in foul and "F10" in foul
