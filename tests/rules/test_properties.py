"""What holds in every position of random games."""

import pickle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.rules import (
    CHOICES,
    SET_UP,
    SIDES,
    Action,
    Game,
    Options,
    act,
    apply,
    game_text,
    legal_actions,
    parse_action,
    parse_game,
    refusal,
    start,
    table_action,
)
from companion.rules.board import FACINGS, FILES, SQUARES
from companion.rules.effects import after
from companion.words import say

seeded = settings(derandomize=True, max_examples=12, deadline=None, database=None)


def random_game(seed):
    random = Random(seed)
    position = start(Options.from_headers({key: random.choice(values) for key, values in CHOICES.items()}))
    positions, actions = [position], []
    while not position.result and len(actions) < 400:
        actions.append(random.choice(legal_actions(position)))
        positions.append(position := after(position, actions[-1]))
    return Game(position.options, tuple(actions)), positions


def any_action(random, position):
    def square():
        return random.choice(sorted(position.tiles) if position.tiles and random.random() < 0.7 else SQUARES)

    facing = random.choice(FACINGS)
    return random.choice(
        [
            *(act(verb, square()) for verb in ("block", "launch", "take")),
            *(act(verb, square(), square()) for verb in ("move", "shoot")),
            *(act(verb) for verb in ("pad", "stuck", "end")),
            act("move", square(), square(), facing),
            act("deploy", random.choice("SJT"), square(), facing),
            act("load", "".join(random.choices("SJT", k=5))),
            act("roll", random.randrange(6)),
            act("turn", square(), facing),
            act("slide", random.choice(FILES)),
            act("reveal", square(), random.choice(("live", "safe"))),
            act("take", "slot", random.randint(1, 5)),
        ]
    )


@seeded
@given(st.integers())
def test_tiles_are_conserved_and_an_unfinished_game_can_go_on(seed):
    game, positions = random_game(seed)
    army = 5 if game.options.variant == "skirmish" else 10
    for position in positions:
        assert bool(legal_actions(position)) == (position.result is None)
        if position.step not in SET_UP:
            for side in SIDES:
                on_pad = len(position.pads[side].kinds) if position.pads else 0
                assert len(position.squares_of(side)) + on_pad + position.lost[side] == army
            assert len(position.blocks) == position.live_left + position.safe_left


@seeded
@given(st.integers())
def test_an_action_is_accepted_exactly_when_listed_and_every_refusal_can_be_said(seed):
    random = Random(seed)
    for position in random_game(seed)[1][::7]:
        listed = legal_actions(position)
        assert len(set(listed)) == len(listed)
        for action in (*listed[:3], *(any_action(random, position) for _ in range(6))):
            message = refusal(position, action)
            assert (message is None) == (action in listed)
            if message:
                assert message.code != "rule.not-allowed"
                assert say(message) != say(message, "cy")


@seeded
@given(st.integers(), st.dictionaries(st.sampled_from(["south", "north", "event", "title"]), st.text()))
def test_game_text_round_trips(seed, notes):
    played, positions = random_game(seed)
    game = Game(played.options, played.actions, notes)
    assert parse_game(game_text(game)) == game
    assert game.final() == positions[-1]


@seeded
@given(st.integers())
def test_any_table_of_a_battle_can_be_accepted_as_it_lies(seed):
    game, positions = random_game(seed)
    for position in positions[40::20]:
        if not position.waiting:
            action = table_action(position.turn, position.characters, position.blocks, position.pads)
            laid = apply(start(game.options), parse_action(str(action).upper()))
            assert (laid.tiles, laid.pads, laid.lost) == (position.tiles, position.pads, position.lost)


def test_positions_are_immutable_values():
    position, again = random_game(1)[1][50], random_game(1)[1][50]
    assert position is not again
    assert len({position, again, pickle.loads(pickle.dumps(position))}) == 1
    with pytest.raises(TypeError):
        position.characters.clear()


@pytest.mark.parametrize("action", [Action("fly"), Action("move", ("z9",)), Action("table", ("x",)), Action("reveal")])
def test_a_malformed_action_is_refused(action):
    assert refusal(start(), action).code == "rule.not-allowed"
