"""The turn that lost the game, and the review's words."""

import re

import pytest

from companion.review.judging import review
from companion.review.report import review_json
from companion.rules import Game, legal_actions, opponent, parse_game
from companion.words import LANGUAGES
from tests.matches.games import random_game
from tests.review.test_review import BLUNDER

NAMES = {"south": "Ann", "north": "Bob"}
# A 2 lets either side take a character, so the engine never agrees with a quiet move.
AIMED = "table turn south blocks south Sc3N Sh3N Sl8W north Sc7E Sh7E Sa12S Sf12S Sl12S\n"


def reviewed(actions, chance=lambda position: 0.5):
    """Review a skirmish. `chance` gives south's while the game is open."""

    def judge(position, side):
        return {"south": 1, "north": 0, "draw": 0.5}[position.result] if position.result else chance(position)

    return review_json(review(parse_game(f"variant: skirmish\n{actions}"), judge=judge), NAMES)


def by_square(**chances):
    """South's chance is that of the last of these squares that has a character on it."""
    return lambda position: [0.5, *(chances[square] for square in chances if square in position.characters)][-1]


@pytest.mark.parametrize(("seed", "variant"), [*((seed, "skirmish") for seed in range(6)), (1, "first-five")])
def test_a_whole_game_names_a_turn_of_the_losers_in_plain_figures(seed, variant):
    game = random_game(seed, variant)
    found, loser = review_json(review(game), NAMES), opponent(game.final().result)
    point, mistakes = found["turning_point"], found["mistakes"]
    resumed = Game(game.options, game.actions[: point["step"]]).final()
    assert point["side"] == resumed.turn == resumed.to_act == loser and point["tiles"] == resumed.tiles
    assert not resumed.waiting and len(legal_actions(resumed)) > 1
    assert (point in mistakes) == (point["better"] is not None)
    assert loser in [it["side"] for it in mistakes] and len(mistakes) <= 3
    assert [it["step"] for it in mistakes] == sorted({it["step"] for it in mistakes})
    for language in LANGUAGES:
        for text in (found["verdict"][language], point["text"][language]):
            assert NAMES[loser] in text and re.search(rf"(urn|ro) {point['turn']}\b", text)
        texts = [found["verdict"], *found["summary"], *(it["text"] for it in [point, *mistakes])]
        said = re.sub(r"(urn|ro) \d+", "", " ".join(text[language] for text in texts))
        assert max(map(int, re.findall(r"\d+", said))) <= 100 and not re.search(r"[-+]\d|\b1?0 g[aê]m", said)


def test_a_missed_win_lost_the_game():
    found = review_json(review(parse_game(BLUNDER)), NAMES)
    assert found["verdict"]["en"] == "Bob won. Turn 1 lost the game for Ann."
    assert found["mistakes"] == [found["turning_point"]]
    assert "Ann could have won right then!" in found["turning_point"]["text"]["en"]


def turns(*moves):
    return "".join(f"roll 2\nmove {move}\nend\n" for move in moves)


TWO_SLIPS = f"{AIMED}{turns('c3 c4 W', 'a12 a11 E', 'h3 h4 E')}resign south"


@pytest.mark.parametrize(
    ("chances", "verdict"),
    [
        ({"c4": 0.1, "h4": 0.02}, "Turn 1 lost the game for Ann."),
        ({"c4": 0.1, "a11": 0.6, "h4": 0.4}, "Turn 3 lost the game for Ann."),  # recovered from the bigger one
        ({"c3": 0.99, "c4": 0.7}, "Ann still had a real chance in turn 3. Then Ann gave up."),  # still ahead
        ({"c3": 0.2, "c4": 0.1}, "Ann was already far behind in turn 1."),
    ],
)
def test_a_mistake_is_blamed_only_if_it_left_the_loser_behind_for_good(chances, verdict):
    assert verdict in reviewed(TWO_SLIPS, by_square(**chances))["verdict"]["en"]


def test_the_winners_bigger_mistakes_do_not_crowd_out_the_losers():
    moves = turns("c3 c4 W", "a12 a11 E", "h3 h4 E", "f12 f11 E", "c4 b4 N", "h7 i7 N")
    found = reviewed(f"{AIMED}{moves}resign south", by_square(c4=0.45, a11=0.6, f11=0.75, i7=0.9))
    assert [it["side"] for it in found["mistakes"]] == ["south", "north", "north"]


@pytest.mark.parametrize(
    ("actions", "chance", "told"),
    [
        (
            "table turn south blocks c4 south Sc3N north Sl12S\nroll 1\nmove c3 c4\nreveal c4 live",
            by_square(),
            "Then the blocks helped Bob, most of all the one on c4 in turn 1.",
        ),
        (
            "table turn south blocks south Sc11N north Sl12S\nroll 5\nstuck\ntake c11",
            lambda position: 0.5 if position.step == "roll" else 0,
            "when Ann rolled a 5 in turn 1. That roll left Ann stuck.",
        ),
        (f"{AIMED}roll 2\nresign south", by_square(), "Then Ann gave up"),
        (f"{AIMED}roll 2\ntable turn south blocks south north Sl12S", by_square(), "changed the board"),
    ],
)
def test_no_choice_is_blamed_for_what_else_decided_the_game(actions, chance, told):
    found = reviewed(actions, chance)
    point = found["turning_point"]
    assert (point["side"], point["better"], found["mistakes"]) == ("south", None, []) and told in point["text"]["en"]


@pytest.mark.parametrize(
    ("actions", "verdict"),
    [
        (f"{AIMED}roll 2", "not finished"),
        (f"{AIMED}roll 2\ndraw", "a draw"),
        (f"{AIMED}{turns('c3 c5')}resign north", "Ann won before Bob had a turn."),
        ("block a1\nresign south", "Bob won before Ann had a turn."),
    ],
)
def test_some_games_have_no_turning_point(actions, verdict):
    found = reviewed(actions)
    assert found["turning_point"] is None and verdict in found["verdict"]["en"]


def test_an_open_game_is_never_called_certain():
    found = reviewed(AIMED + turns("c3 c4 W"), by_square(c3=0.999, c4=0.001))
    assert re.search("nearly every game.*hardly any games", found["mistakes"][0]["text"]["en"])
