from dataclasses import replace
from itertools import groupby
from random import Random

import numpy as np

from companion.devices.tones import tones_for
from companion.game.direct import DirectController
from companion.game.inputs import Enter, Entry, Rewrite
from companion.lights import DARK, LIGHTS, LINK_SECONDS, Display, FlashLimiter, Waves, colours, lit
from companion.rules import Options, parse_action
from companion.rules.board import neighbours

TIMES = np.arange(0, 5, 0.02).tolist()


def chain():
    """The jeep on g6 is about to shoot g9, across g7 and g8. That sets off h10, and that i11."""
    table = parse_action("table moved south blocks g9 h10 i11 south Jg6N north Sf9S Sg8S Sl12S")
    options = Options(variant="skirmish", blocks="all-live", chain="full")
    controller, waves = DirectController(options, Random(0), [Entry(table, "entered", 0)]), Waves()
    waves.follow(controller.view, 0)
    assert tones_for(controller.tell(Enter(parse_action("shoot g6 g9")), 0)) == ["blast"] * 3
    waves.follow(controller.view, 0)
    return controller, waves


def first_lit(display):
    first = {}
    for t in reversed(TIMES):
        first |= dict.fromkeys(colours(display, t), t)
    return first


def test_a_wave_runs_outwards_over_exactly_the_squares_that_are_cleared():
    display = Display(waves=chain()[1].under_way(0)[:1])
    first = first_lit(display)
    assert first.keys() == lit(display) == {"g9", *neighbours("g9"), "g7", "g8"}
    assert first["g9"] < first["f9"] == first["g8"] < first["f10"] == first["g7"]
    assert not colours(display, display.waves[0].ends + 0.01)


def test_the_links_of_a_chain_go_in_turn_within_three_flashes_a_second():
    waves = chain()[1].under_way(0)
    assert [(wave.blast.square, wave.began / LINK_SECONDS) for wave in waves] == [("g9", 0), ("h10", 1), ("i11", 2)]
    display, limiter = Display({"blast": ["f9"], "lift": ["f9", "g8"], "reveal": ["j11"]}, waves=waves), FlashLimiter()
    film = [limiter.limit(colours(display, t), t) for t in TIMES]
    for square in lit(display):
        levels = [(sum(frame.get(square, DARK)), t) for frame, t in zip(film, TIMES, strict=True)]
        steps = [next(same) for _, same in groupby(levels, lambda it: it[0])]
        peaks = [it[1] for before, it, then in zip(steps, steps[1:], steps[2:], strict=False) if before < it > then]
        assert all(fourth - one > 1 for one, fourth in zip(peaks, peaks[3:], strict=False)), square


def test_a_blast_plays_once_and_not_after_an_undo_or_a_restart():
    controller, waves = chain()
    length = len(controller.view.record)
    for told in (Enter(parse_action("roll 1")), Enter(parse_action("move l12 l11")), Rewrite(length, ())):
        controller.tell(told, 9)
        waves.follow(controller.view, 9)
    (restarted := Waves()).follow(controller.view, 0)
    controller, undone = chain()
    controller.tell(Rewrite(1, ()), 0.1)
    undone.follow(controller.view, 0.1)
    assert waves.under_way(9) == restarted.under_way(0) == undone.under_way(0.1) == ()


def test_a_fuse_runs_round_a_waiting_block_and_hides_no_other_light():
    display = Display({"reveal": ["g9"]})
    sparks = [
        [it for it, colour in colours(display, t).items() if colour == LIGHTS["fix"].colour] for t in TIMES[5:80:10]
    ]
    assert sparks == [[square] for square in ("g10", "h10", "h9", "h8", "g8", "f8", "f9", "f10")]
    assert replace(display, cues={"reveal": ["a1"], "hit": ["a2"]}).lights["a2"] == LIGHTS["target"]


def test_victims_smoulder_out_of_step_in_the_colour_that_means_take_this_off():
    lights = Display({"blast": ["f9", "g9", "f8"], "lift": ["f9", "f8"]}).lights
    assert lights["f9"].colour == lights["f8"].colour == LIGHTS["fix"].colour
    assert lights["f9"].pattern != lights["f8"].pattern and "0" not in lights["f9"].pattern
