"""Nothing here depends on the engine's weights: a judge is passed in, or the position is one move from the end."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from companion.cli.app import app
from companion.errors import BadInput
from companion.review.judging import review
from companion.review.report import review_json
from companion.review.reviewer import MOST_ACTIONS, Reviewer
from companion.rules import Game, parse_game
from tests.devices.support import eventually
from tests.matches.games import add, random_game

# South's 2 would win at once. It walks into the line of north's tank instead.
BLUNDER = """variant: skirmish
table turn south blocks south Sf3N north Tf7E
roll 2
move f3 f4 E
end
table turn north blocks south Sf4E north Tf8S
shoot f8 f4
"""


def material(position, side):
    assert side == "south"
    return 0.5 + (position.lost["north"] - position.lost["south"]) / 20


def test_each_change_is_put_down_to_its_cause():
    game = parse_game(
        "variant: skirmish\n"
        "table turn south blocks c5 south Sc3N Tf1N Sa1N Sb1N north Sc6S Sf5S Sd6S Sl12S Sk12S\n"
        "shoot f1 f5\nshoot c3 c5\nreveal c5 live\nroll 1\nmove a1 a2\nend\n"
        "table turn south blocks south Sc3N north Sl12S Sk12S\n"
    )
    found = review(game, judge=material)
    wanted = {"set-up": -0.05, "south": 0.05, "blocks": 0.1, "agreed": -0.15, "dice": 0, "north": 0}
    assert found.swings == pytest.approx(wanted)
    assert found.chances == pytest.approx([0.45, 0.6, 0.45])
    assert review_json(found, {})["luck_share"] == 0.67


def test_a_missed_win_is_shown_with_the_winning_play():
    found = review_json(review(parse_game(BLUNDER)), {"south": "Siân"})
    (mistake,) = found["mistakes"]
    assert (mistake["turn"], mistake["step"], mistake["played"]["actions"]) == (1, 2, ["move f3 f4 E", "end"])
    assert (mistake["better"]["actions"], mistake["better"]["win"]) == (["move f3 f5", "shoot f5 f7"], 1)
    assert mistake["better"]["sketch"]["placed"] == {"f5": "south-soldier N"}
    assert "Siân" in mistake["text"]["cy"] and found["chances"][-1] == 0


@pytest.mark.parametrize("variant", ["skirmish", "first-five"])
def test_the_causes_add_up_and_later_play_changes_no_earlier_chance(variant):
    whole = random_game(3, variant)
    part, longer = (review(Game(whole.options, whole.actions[:length])) for length in (70, 100))
    assert sum(longer.swings.values()) == pytest.approx(longer.chances[-1] - 0.5)
    assert len(part.chances) > 5 and part.chances[:-1] == longer.chances[: len(part.chances) - 1]
    assert len({mistake.turn for mistake in longer.mistakes}) == len(longer.mistakes) <= 3


@pytest.mark.parametrize("text", ["block a1", "block a1\nresign south"])
def test_a_battle_that_never_began_has_nothing_to_review(text):
    found = review_json(review(parse_game(text)), {})
    assert (found["chances"], found["luck_share"]) == ([], None) and "nothing to review" in found["summary"][0]["en"]


def test_the_command_draws_the_chart_and_the_better_move(tmp_path):
    number = add(tmp_path, BLUNDER, south="[bold]Ann\x1b")
    command = ["review", str(number), "--data-dir", str(tmp_path)]
    said = CliRunner().invoke(app, command).stdout
    assert " 50% |---" in said and "[t>]" in said and "Better: [bold]Ann\\x1b's soldier goes from f3 to f5." in said
    assert "North won. Turn 1 lost the game for [bold]Ann" in said and said.count("Better:") == 1
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["chances"][-1] == 0


def test_the_command_shows_a_turning_point_that_has_no_better_move(tmp_path):
    number = add(tmp_path, BLUNDER.partition("move")[0] + "resign south")
    said = CliRunner().invoke(app, ["review", str(number), "--data-dir", str(tmp_path)]).stdout
    assert "Then south gave up." in said and "Played: South resigns." in said and "Better:" not in said


def waited_for(reviewer, game):
    return eventually(lambda: reviewer.ask(game)["review"], 120)


def test_another_process_gives_the_same_review_and_nobody_waits_for_it():
    game, reviewer = parse_game(f"south: Siân\n{BLUNDER}"), Reviewer()
    assert reviewer.ask(game) == {"progress": 0, "review": None}
    assert waited_for(reviewer, game) == json.loads(json.dumps(review_json(review(game), game.notes)))


def test_a_process_that_dies_is_reported_and_tried_again():
    game, reviewer = parse_game(BLUNDER), Reviewer((sys.executable, "-c", "input()"))
    with pytest.raises(BadInput, match="stopped early"):
        waited_for(reviewer, game)
    assert reviewer.ask(game)["review"] is None


def test_too_long_a_match_is_refused():
    game = parse_game(BLUNDER)
    with pytest.raises(BadInput, match="5,000 actions"):
        Reviewer().ask(Game(game.options, game.actions * MOST_ACTIONS))


def test_the_page_loads_the_engine_only_when_it_is_wanted():
    script = "import sys, companion.cli.app, companion.web; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "companion.review.reviewer" in loaded and "companion.engine" not in loaded
