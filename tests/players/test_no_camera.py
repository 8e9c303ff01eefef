from collections import Counter
from random import Random

import pytest

from companion.game.chance import turned_over
from companion.game.direct import DirectController
from companion.game.events import Actions, Result
from companion.game.inputs import CorrectRoll, Enter, Entry, Redo, Roll, RollForMe, SetUpForMe, Undo
from companion.game.match import Match
from companion.game.record import Refusal
from companion.game.seats import BOTH, seat_of
from companion.players.guide import Guide
from companion.players.person import Person
from companion.players.seats import Seats
from companion.rules import CHOICES, SIDES, Options, Step, parse_action
from companion.rules.effects import after
from tests.game.players import fighting_choice
from tests.table.scripted import SET_UP

SOUTH, NORTH = seat_of("south"), seat_of("north")
# South's soldier on h1 walks up to where it can shoot the block on h9.
AIMED = ("roll 5", "move h1 h6", "end", "roll 1", "move b12 b11", "end", "roll 1", "move h6 h7")


class Page:
    """A match with no camera, between two people."""

    def __init__(self, options, chance, record=()):
        self.match, self.events = Match(DirectController(options, chance, record), chance), []
        people = [Person(side, self.match, lambda: False) for side in SIDES]
        self.seats = Seats(self.match, Guide(), people, {}, self.carry_out, self.events.extend)

    def carry_out(self, told):
        self.events += self.match.tell(told, 0)

    @property
    def view(self):
        return self.match.view


def controller(*lines, seed=0):
    actions = (*SET_UP.actions, *map(parse_action, lines))
    return Page(SET_UP.options, Random(seed), [Entry(action, "entered") for action in actions])


def tell(page, told, seat=BOTH):
    """The code of the refusal, or None."""
    try:
        page.seats.tell(Enter(parse_action(told)) if isinstance(told, str) else told, seat, 0)
    except Refusal as refusal:
        return refusal.message.code
    return None


def since_set_up(direct):
    return [str(entry.action) for entry in direct.view.record[len(SET_UP.actions) :]]


@pytest.mark.parametrize("blocks", CHOICES["blocks"])
@pytest.mark.parametrize("variant", CHOICES["variant"])
def test_every_variant_is_played_from_one_tap_to_a_result(variant, blocks):
    direct, chance = Page(Options(variant=variant, blocks=blocks), Random(1)), Random(1)
    events = direct.events
    tell(direct, SetUpForMe())
    assert direct.view.position.step is Step.ROLL
    while not (view := direct.view).position.result:
        assert not (view.position.waiting or view.cues.reveal)
        assert tell(direct, fighting_choice(view.position, chance), seat_of(view.position.to_act)) is None
    assert view.game().final() == view.position
    assert tuple(entry for event in events if isinstance(event, Actions) for entry in event.entries) == view.record
    assert [type(event) for event in events if isinstance(event, Result)] == [Result]


def test_chance_is_not_asked_about_a_block_until_it_is_activated():
    chance = Random(0)
    direct, untouched = Page(SET_UP.options, chance), chance.getstate()
    for line in (*map(str, SET_UP.actions), *(line for line in AIMED if line != "end")):
        assert tell(direct, line) is None
    assert tell(direct, "reveal h9 safe") == "direct.no-reveal"
    assert tell(direct, RollForMe()) == "rule.step-moved"
    assert chance.getstate() == untouched
    tell(direct, "shoot h7 h9")
    assert [block.square for block in direct.view.revealed] == ["h9"]
    assert chance.getstate() != untouched


def test_a_face_is_drawn_at_the_odds_of_the_blocks_that_are_left():
    waiting, chance = after(controller(*AIMED).view.position, parse_action("shoot h7 h9")), Random(0)
    for live, safe in ((6, 4), (1, 4), (0, 2)):
        position = waiting._replace(live_left=live, safe_left=safe)
        faces = Counter(turned_over(position, chance, {}).shows for _ in range(2000))
        assert faces["live"] / 2000 == pytest.approx(live / (live + safe), abs=0.03)


@pytest.mark.parametrize(
    ("before", "told", "code"), [((), RollForMe(), "direct.roll-stands"), (AIMED, "shoot h7 h9", "direct.block-stands")]
)
def test_what_chance_gave_stands_even_after_a_restart(before, told, code):
    direct = controller(*before)
    tell(direct, told)
    record = direct.view.record
    for it in (direct, Page(SET_UP.options, Random(9), record)):
        assert tell(it, Undo()) == code
        assert tell(it, CorrectRoll(5)) == "direct.undo-the-roll"
        assert it.view.record == record


def test_a_roll_cannot_be_replaced_by_another():
    direct = controller("roll 3")
    assert [tell(direct, told) for told in (RollForMe(), Roll(5), "roll 5")] == ["rule.step-move"] * 3


def test_a_move_is_taken_back_with_the_end_of_its_turn_and_only_by_its_player():
    direct = controller("roll 2")
    tell(direct, "move c1 c3")
    assert since_set_up(direct) == ["roll 2", "move c1 c3", "end"]
    tell(direct, Undo(), NORTH)
    assert since_set_up(direct) == ["roll 2", "move c1 c3", "end"]
    assert tell(direct, Undo(), SOUTH) is None
    assert since_set_up(direct) == ["roll 2"]


def test_a_seat_acts_only_for_its_side_and_a_draw_takes_both():
    direct = controller()
    assert tell(direct, RollForMe(), NORTH) == "seat.not-your-turn"
    assert tell(direct, "resign south", NORTH) == "seat.not-yours"
    for _ in range(2):
        tell(direct, "draw", NORTH)
        assert (direct.view.offer.side, direct.view.position.result) == ("north", None)
    tell(direct, RollForMe(), SOUTH)
    tell(direct, "draw", SOUTH)
    assert (direct.view.offer.side, direct.view.position.result) == ("south", None)
    tell(direct, "draw", NORTH)
    assert direct.view.position.result == "draw"


def test_one_seat_may_leave_its_set_up_to_the_program_while_the_other_chooses():
    direct = Page(Options(), Random(0))
    tell(direct, SetUpForMe(), SOUTH)
    assert len(direct.view.record) == 1
    tell(direct, Enter(direct.view.legal[0]), NORTH)
    assert (len(direct.view.record), direct.view.position.to_act) == (3, "north")


def test_a_redo_puts_back_a_players_own_choice_until_something_else_is_played():
    game = Page(Options(), Random(0))
    for line in ("block a1", "block b2"):
        tell(game, Enter(parse_action(line)))
    whole = game.view.record
    tell(game, Undo())
    tell(game, Undo())
    tell(game, Redo(), NORTH)
    assert (game.view.record, game.view.offer.kind) == ((), "redo")
    tell(game, Redo(), SOUTH)
    assert (game.view.record, game.view.can_redo) == (whole[:1], True)
    tell(game, Enter(parse_action("block c3")))
    assert tell(game, Redo()) == "refused.nothing-to-redo"
