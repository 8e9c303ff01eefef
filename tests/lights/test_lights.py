import random
from itertools import combinations, pairwise

import pytest

from companion.game.view import PAUSED, Cues, Question, Rail, Tiles, View
from companion.lights import (
    CELLS,
    CUES,
    DARK,
    EXAMPLE_SECONDS,
    KEY,
    LIGHTS,
    WIRING_CHECK_SECONDS,
    Display,
    FlashLimiter,
    colours,
    display_of,
    example_at,
    lit,
    wiring_check,
)
from companion.message import Message
from companion.rules import start
from companion.rules.board import PLACE, SQUARES, neighbours
from companion.words import LANGUAGES, say
from tests.lights.eyes import EYES, colour_distance

TIMES = [step / 50 + 0.001 for step in range(360)]
MIDDLE = {"f6", "g6", "f7", "g7"}
EVERY_STYLE = {cue: (Display({cue: ["e5"]}), "e5") for cue in CUES} | {
    "turn": (Display(turn="south"), "a1"),
    "winner": (Display(result="north"), "a5"),
    "paused": (Display(paused=True), "e6"),
    "blind": (Display(blind=True), "f6"),
}


def view_of(cues, question=None, paused=False):
    return View(start(), (), question or (PAUSED if paused else Tiles()), Message("prompt"), cues)


def greys(display, place):
    """What someone who sees no colour sees, scaled to its brightest."""
    levels = [max(colours(display, t).get(place, DARK)) for t in TIMES]
    return [level / max(levels) for level in levels]


def most_flashes_in_a_second(levels):
    """A flash is a rise after a fall."""
    moves = [(t, b > a) for t, (a, b) in zip(TIMES, pairwise(levels), strict=False) if a != b]
    flashes = [t for (_, rose), (t, rises) in pairwise(moves) if rises and not rose]
    return max((sum(t <= other < t + 1 for other in flashes) for t in flashes), default=0)


def test_no_two_lights_share_a_motion_whenever_one_starts_watching():
    patterns = {name: [max(light.at(t)) / max(light.colour) for t in TIMES[:120:10]] for name, light in LIGHTS.items()}
    for (name, a), (other, b) in combinations(patterns.items(), 2):
        nearest = min(max(abs(x - y) for x, y in zip(a, b[n:] + b[:n], strict=True)) for n in range(len(b)))
        assert nearest > 0.4, (name, other)


@pytest.mark.parametrize("eye", EYES)
def test_no_two_lights_share_a_colour_to_any_eye(eye):
    for (name, a), (other, b) in combinations(LIGHTS.items(), 2):
        assert colour_distance(a.colour, b.colour, eye) > 30, (name, other)


def test_the_simulated_eyes_do_confuse_what_they_should():
    for eye, a, b in (("protanopia", (255, 0, 0), (0, 110, 0)), ("deuteranopia", (255, 0, 0), (0, 175, 0))):
        assert colour_distance(a, b, eye) < 10 < 100 < colour_distance(a, b, "normal")


def test_the_key_plays_every_light_with_its_meaning_and_ends():
    played = [example_at(EXAMPLE_SECONDS * (number + 0.5)) for number in range(len(KEY) + 1)]
    assert played == [*KEY, None]
    assert all(LIGHTS[name] in dict(KEY)[name].lights.values() for name in LIGHTS)
    assert len({say(Message(f"light.{it.name}"), language) for it in KEY for language in LANGUAGES}) == 2 * len(KEY)


@pytest.mark.parametrize("side", ["south", "north"])
@pytest.mark.parametrize(("roll", "pips"), [(0, 8), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5)])
def test_the_roll_shows_whole_as_pips_that_cover_no_tile_or_move(side, roll, pips):
    for seed in range(20):
        crowd = random.Random(seed).sample(SQUARES, 40)
        tiles, moves = crowd[:28], crowd[28:]
        display = Display({"move": moves, "danger": SQUARES}, turn=side, roll=roll, tiles=tiles)
        blue = {square for square in PLACE if display.lights[square] == LIGHTS["turn"]}
        assert len(blue) == pips and blue.isdisjoint(crowd)
        assert all(max(axis) - min(axis) <= 2 for axis in zip(*map(PLACE.get, blue), strict=True))


def test_the_views_roll_reaches_the_lights():
    view = View(start()._replace(roll=3), (), Tiles(), Message("prompt"), Cues("north"))
    assert lit(display_of(view)) == {"a12", "l12", "e8", "f9", "g10"}


def test_a_blast_does_not_hide_the_next_block_or_a_victim():
    lights = Display({"blast": ["e5", *neighbours("e5")], "reveal": ["f6"], "lift": ["d4"]}).lights
    assert (lights["f6"], lights["e4"]) == (LIGHTS["ask"], LIGHTS["fix"].faint())
    assert lights["d4"].colour == LIGHTS["fix"].colour


@pytest.mark.parametrize("choice", range(3))
def test_a_question_leaves_the_squares_that_it_is_about_in_view(choice):
    about = ("c1", "f6", "g7", "k4")
    choices = Message("turn", {"side": "south"}), Message("nothing"), Message("action.reveal-live")
    question = Question(1, "lost", Message("ask"), choices, about, ((), (), ("k3",)), ((), (), tuple(neighbours("k3"))))
    lights = display_of(view_of(Cues(reveal=("a9",)), question=question), choice=choice).lights
    assert {lights[square] for square in (*about, "a9")} == {LIGHTS["fix"]}
    assert list(lights.values()).count(LIGHTS["ask"]) >= 4


@pytest.mark.parametrize("name", EVERY_STYLE)
def test_no_look_flashes_more_than_three_times_a_second(name):
    assert most_flashes_in_a_second(greys(*EVERY_STYLE[name])) <= 3


def test_nor_do_cues_that_change_on_every_frame():
    chance, limiter = random.Random(3), FlashLimiter()
    wanted = [colours(Display({chance.choice([*CUES, "none"]): ["e5"]}), t) for t in TIMES]
    shown = [limiter.limit(frame, t) for frame, t in zip(wanted, TIMES, strict=True)]
    before, after = ([sum(frame.get("e5", DARK)) for frame in frames] for frames in (wanted, shown))
    assert most_flashes_in_a_second(before) > 3 >= most_flashes_in_a_second(after)


def test_a_new_cue_shows_at_once():
    limiter = FlashLimiter()
    limiter.limit({}, 0)
    assert limiter.limit({"e5": (1, 2, 3)}, 0.01) == {"e5": (1, 2, 3)}


@pytest.mark.parametrize(("side", "corners"), [("south", {"a1", "l1"}), ("north", {"a12", "l12"})])
def test_the_turn_shows_at_every_moment_on_the_rail_and_the_corners(side, corners):
    rail = {place for place in CELLS if place.startswith(side)}
    assert all(colours(Display(turn=side), t).keys() == corners | rail for t in TIMES)


def test_the_turn_makes_way_for_cues_and_still_shows():
    home = [square for square in SQUARES if square[1:] in ("1", "2")]
    assert lit(Display({"place": home}, turn="south")) == {*home, "a3", "l3"}


def test_a_foul_outranks_a_move():
    both, wrong = Display({"move": ["e5"], "wrong": ["e5"]}), Display({"wrong": ["e5"]})
    assert greys(both, "e5") == greys(wrong, "e5")


def test_lit_holds_every_square_that_ever_glows():
    for display, _ in EVERY_STYLE.values():
        assert lit(display) == {place for t in TIMES[::10] for place in colours(display, t)} & set(SQUARES)


def test_every_cue_of_the_referee_has_a_look():
    for cue in Cues().to_json().keys() - {"turn"}:
        where = Rail("south", "e") if cue == "slide" or cue.startswith("pad") else "e5"
        assert colours(display_of(view_of(Cues(**{cue: (where,)}))), 0), cue


def test_a_pads_cue_covers_its_five_slots_or_with_no_rails_the_square_before_it():
    view = view_of(Cues(slide=(Rail("north", "a"),)))
    assert display_of(view).cues == {"move": tuple(f"north-rail-{n}" for n in range(1, 6))}
    assert display_of(view, rails=False).cues == {"move": ("a12",)}


def test_each_choice_of_a_question_looks_different():
    choices, blast = (Message("choice"),) * 3, tuple(neighbours("a1"))
    which = Question(1, "which", Message("ask"), choices, ("a1",), (("a1",), ("a1",), ()), ((), blast, ()))
    turn = Question(2, "turn", Message("ask"), choices)
    asked = (which, 0), (which, 1), (turn, 1), (which, 2)
    shown = [set(display_of(view_of(Cues(), question), choice=n).cues["question"]) for question, n in asked]
    assert shown == [{"a1"}, {"a1", "a2", "b1", "b2"}, {f"{file}12" for file in "bcdefghijk"}, MIDDLE]


def test_the_wiring_check_sweeps_every_place_twice_and_ends():
    whites = [place for n in range(12, int(WIRING_CHECK_SECONDS * 5)) for place in wiring_check(n / 5 + 0.1)]
    assert sorted(whites) == sorted([*CELLS] * 2)
    assert wiring_check(WIRING_CHECK_SECONDS + 0.1) == {}


def test_blindness_puts_out_every_cue_but_a_question():
    cross = lit(Display(blind=True))
    for cue in CUES:
        assert lit(Display({cue: ["a5"]}, blind=True)) - cross == ({"a5"} if cue == "question" else set())
