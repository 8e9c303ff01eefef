"""Undo against the computer, with no camera."""

from collections import Counter
from itertools import count
from random import Random

import pytest

from companion.game.chance import turned_over
from companion.game.direct import DirectController
from companion.game.inputs import BackToTurn, Entry, Redo, Roll, RollForMe, SetUpForMe, Undo
from companion.game.match import Match
from companion.game.narrator import Narrator
from companion.game.seats import BOTH
from companion.players.guide import Guide
from companion.players.seats import Seats, seat_players
from companion.rules import SET_UP as SET_UP_STEPS
from companion.rules import Options, Step, parse_action
from companion.rules.action import ROLLS
from companion.rules.effects import after
from companion.settings import Settings
from companion.words import say
from tests.game.players import fighting_choice
from tests.players.test_computer import let_it_think
from tests.players.test_no_camera import AIMED, SOUTH, controller, since_set_up, tell
from tests.table.scripted import SET_UP


class Solo:
    """A person as south, and the computer, which acts only when it is given time."""

    def __init__(self, options=SET_UP.options, lines=(), seed=0):
        chance, record = Random(seed), [Entry(parse_action(str(line)), "entered") for line in lines]
        self.match, self._narrator, guide = (
            Match(DirectController(options, chance, record), chance),
            Narrator(),
            Guide(),
        )
        players = seat_players(self.match, guide, {"north": "beginner"}, Settings().game, seed, lambda: False)
        self.seats, self._clock = Seats(self.match, guide, players, {}, self._carry_out, list), count()

    def _carry_out(self, told):
        before = self.view
        self._narrator.narrate(self.match.tell(told, 0), before)

    @property
    def view(self):
        return self.match.view

    @property
    def said(self):
        return say(self._narrator.calls[BOTH][-1].message)

    def let_it_act(self):
        before = self.view.record
        while self.view.record == before:
            self.seats.follow(next(self._clock))
            let_it_think()


@pytest.mark.parametrize(("seat", "seed"), [(BOTH, 1), (SOUTH, 2)])
def test_at_every_moment_of_a_battle_undo_goes_back_to_the_last_choice_and_redo_returns(seat, seed):
    game, chance, choices = Solo(Options(variant="first-five"), seed=seed), Random(seed), [()]
    tell(game, SetUpForMe(), seat)
    while not (view := game.view).position.result:
        if view.position.to_act == "north":
            game.let_it_act()
        elif ROLLS[0] in view.legal:
            tell(game, RollForMe(), seat)
        else:
            choices.append(view.record)
            tell(game, fighting_choice(view.position, chance), seat)
        if game.view.position.step in SET_UP_STEPS:
            continue
        now = game.view.record
        for before in choices[:-3:-1]:
            assert (tell(game, Undo(), seat), game.view.record) == (None, before)
            assert game.said.startswith("Taken back") and "South" in game.said
        while game.view.can_redo:
            assert tell(game, Redo(), seat) is None
        assert game.view.record == now
    while tell(game, Undo(), seat) is None:
        assert game.view.record == choices.pop()
    assert (choices, tell(game, Undo(), seat)) == ([], "refused.nothing-to-undo")


@pytest.mark.parametrize("seed", range(8))
def test_rolls_and_faces_come_again(seed):
    game, seen = Solo(lines=(*SET_UP.actions, *AIMED), seed=seed), set()
    for back in (Undo(), Undo(), Undo(), BackToTurn("south")):
        tell(game, "shoot h7 h9")
        while game.view.position.to_act == "north":
            game.let_it_act()
        tell(game, RollForMe())
        seen.add(tuple(since_set_up(game)))
        assert tell(game, back) is None
        assert (game.view.position.live_left, game.view.position.safe_left) == (6, 4)
    assert len(seen) == 1


def test_a_face_that_was_shown_is_not_left_for_another_block():
    waiting, chance = after(controller(*AIMED).view.position, parse_action("shoot h7 h9")), Random(0)
    safe = dict.fromkeys(("a3", "b4", "d5", "e6"), "safe")

    def live_share(position, shown):
        return Counter(turned_over(position, chance, shown).shows for _ in range(1000))["live"] / 1000

    assert live_share(waiting, safe) == 1
    assert live_share(waiting, dict.fromkeys(safe, "live")) == pytest.approx(2 / 6, abs=0.05)
    assert live_share(waiting, {"a1": "safe", "a2": "safe"}) == pytest.approx(0.6, abs=0.05)  # no blocks lie there
    assert live_share(waiting._replace(live_left=0), {"h9": "live"}) == 0


def test_ending_a_turn_with_a_shot_left_is_the_choice_that_is_named():
    game = Solo(lines=(*SET_UP.actions, *AIMED))
    tell(game, "end")
    while game.view.position.to_act == "north":
        game.let_it_act()
    tell(game, Roll(3))
    tell(game, Undo())
    assert game.said == "Taken back: South rolls 3."  # a real die's number may have been mistyped
    tell(game, Undo())
    assert (game.view.position.step, game.said) == (
        Step.MOVED,
        "Taken back, with all that followed: South's turn ends.",
    )
