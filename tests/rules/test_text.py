"""Game text as people write it."""

import pytest

from companion.rules import BadText, Options, game_text, legal_actions, parse_action, parse_game
from companion.rules.text import MOST_ACTIONS
from companion.words import say

TIDY = "first: north\nvariant: skirmish\nblock e5\ndeploy T c2 N\nload SSJJT\nmove c2 c4 E\n"


@pytest.mark.parametrize(
    "text",
    [
        TIDY.upper(),
        TIDY.lower(),
        "\ufeff" + TIDY.replace("\n", "\r\n"),
        TIDY.replace("\n", "\r"),
        TIDY.replace(" ", "\t"),
        TIDY.replace(" ", " \u00a0 ").replace(":", " :"),
        TIDY.replace("\n", "  # a note: here\n\n  "),
        TIDY.replace(" N\n", " north\n").replace(" E\n", " East\n").replace(" T ", " tank "),
    ],
)
def test_untidy_text_is_the_same_game(text):
    assert game_text(parse_game(text)) == TIDY


@pytest.mark.parametrize("line", ["blockd5", "blokd 5", "block d 5", "South Ann", "skirmish", "no crossfire"])
@pytest.mark.parametrize("rest", [TIDY, "block e5"])
def test_a_first_line_that_may_be_a_mistyped_header_or_action_is_no_title(line, rest):
    with pytest.raises(BadText) as error:
        parse_game(f"{line}\n{rest}")
    assert error.value.line == 1
    assert "start it with “title:”" in say(error.value.message)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("“Ann”", "Ann"),
        ("“Table #2” # ours", "Table #2"),
        ("„Ann“", "Ann"),
        ("“Big” Bo", "“Big” Bo"),
        ('"“Bo”"', "“Bo”"),
    ],
)
def test_curly_quotes_quote_a_value(written, meant):
    game = parse_game(f"south: {written}")
    assert game.notes == parse_game(game_text(game)).notes == {"south": meant}


@pytest.mark.parametrize(
    "title",
    [
        *("Club night", "End of term final", "Draw for the cup", "Ann v Bob", "Round 2"),
        *("First-round game", "First game", "South v North", "Big skirmish"),
    ],
)
@pytest.mark.parametrize("rest", [TIDY, "block e5"])
def test_a_title_is_kept_as_a_note(title, rest):
    assert parse_game(f"{title}\n{rest}").notes == {"title": title}


def test_other_headers_are_notes():
    game = parse_game('Event: Club night # weekly\ndate: 2026-12-25 19:30\nsouth: "Siân #1\\n=1+1"')
    assert game.notes == {"event": "Club night", "date": "2026-12-25 19:30", "south": "Siân #1\n=1+1"}
    assert game.options == Options()


@pytest.mark.parametrize(
    ("text", "line", "hint"),
    [
        ("\nvarient: skirmish", 2, "“variant”"),
        ("own_targets: off", 1, "“own-targets”"),
        ("variant: skirmsh", 1, "“skirmish”"),
        ("chain: 7", 1, "one-step, full"),
        ("variant skirmish\nblock e5", 1, "colon"),
        ("variant - skirmish\nblock e5", 1, "“variant:”"),
        ("Club night\nVarient skirmish\nblock e5", 2, "“variant:”"),
        ("variant; quick\nblock e5", 1, "“variant:”"),
        ("varient first five\nblock e5", 1, "“variant:”"),
        ("own targets off\nblock e5", 1, "“own-targets:”"),
        ("frist\uff1anorth\nblock e5", 1, "“first:”"),
        ("South = Ann\nblock e5", 1, "“south:”"),
        ("variation: skirmish\nblock e5", 1, "“variant”"),
        ("variant skirmish:\nblock e5", 1, "“variant”"),
        ("blok e5\nblock f6", 1, "“block”"),
        ("block e5\n\nmvoe c2 c3", 3, "“move”"),
        ("block e5\nreveal e5 lvie", 2, "“live”"),
        ("block m13", 1, "a1 to l12"),
        ("block e5\nroll 6", 2, "0 to 5"),
        ("block e5\nfirst: north", 2, "above the first action"),
        ("first: north\nfirst: south", 2, "twice"),
        ('south: "Ann', 1, "JSON string"),
        ('south: "\\ud800"', 1, "JSON string"),
        ("Dear diary", 0, "not game text"),
    ],
)
def test_a_mistake_names_its_line_and_the_cure(text, line, hint):
    with pytest.raises(BadText) as error:
        parse_game(text)
    assert error.value.line == line
    assert hint in say(error.value.message)


@pytest.mark.parametrize(
    "text",
    ["#" * 5_000_001, "".join(f"note {n}: x\n" for n in range(300)), "note: x\n" * 300],
    ids=["size", "headers", "repeats"],
)
def test_text_beyond_the_limits_is_refused(text):
    with pytest.raises(BadText) as error:
        parse_game(text)
    assert str(MOST_ACTIONS) in say(error.value.message)


def test_an_amended_game_says_so_and_round_trips():
    text = "first: south\nvariant: skirmish\namended: yes\ntable turn north blocks e5 south Tc2N north Jc9W\nroll 1\n"
    game = parse_game(text)
    assert (game.amended, game.notes, game_text(game)) == (True, {}, text)


def test_an_empty_action_is_refused():
    with pytest.raises(BadText):
        parse_action("  ")


def test_a_house_rule_holds_from_its_line_on_and_outlasts_a_table():
    table = "table turn south blocks south Jc2N north Sc4S Sc5S Sk11S"
    text = f"variant: skirmish\n{table}\nshoot c2 c5\nHouse-rule CROSSFIRE off\n{table}\nshoot c2 c5\n"
    game = parse_game(text)
    assert ["c4" in position.tiles for position in game.positions()] == [True, False, False, True, True]
    assert (game.final().options.crossfire, game.final().rules.crossfire) == ("line", "off")
    assert parse_game(game_text(game)).actions == game.actions


@pytest.mark.parametrize("line", ["house-rule variant skirmish", "house-rule crossfire full", "house-rule chain"])
def test_only_a_house_rule_can_change_and_only_to_its_own_values(line):
    with pytest.raises(BadText):
        parse_game(f"block a1\n{line}")


def test_a_side_that_has_moved_on_an_accepted_table_may_only_shoot_or_end():
    game = parse_game("variant: skirmish\ntable moved south blocks south Jc2N north Sc5S Sk11S")
    assert sorted(map(str, legal_actions(game.final()))) == ["end", "shoot c2 c5"]
