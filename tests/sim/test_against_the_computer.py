"""A whole game against the computer, in which its tiles are moved by someone who sees only the LEDs."""

import threading
from random import Random

import pytest

from companion.game.computer import computer_name
from companion.game.cues import hits
from companion.game.events import FoulCalled
from companion.lights import CENTRES
from companion.lights.cues import CUES
from companion.matches import MatchInfo
from companion.rules import Options, apply, legal_actions, start
from companion.rules.action import END, ROLLS, STUCK, Block, Deploy, Move, Shoot, Take, Turn
from companion.rules.board import PLACE, ahead
from companion.rules.pieces import RANGE
from companion.sim import Viewpoint
from companion.sim.players import Manner, Players
from companion.sim.virtual_table import calibrated, open_virtual_table
from tests.table.scripted import new_match

VIEWPOINT = Viewpoint(size=(960, 720))
OPTIONS = Options(variant="skirmish")
SEED = 1


def squares_in(glow, cue):
    """Those that show a cue's colour, at any beat of its pattern."""
    light = CUES[cue].shown
    colours = {light.at(beat / 10) for beat in range(24)}
    return {square for square in PLACE if glow.get(CENTRES[square]) in colours}


def shown_by(glow, position):
    """The legal actions that the lights could mean."""
    green, yellow, white, faint_red = (squares_in(glow, cue) for cue in ("belongs", "lift", "reveal", "danger"))

    def aims(action, square):
        who = apply(position, action).characters[square]
        return set(ahead(square, who.facing)[: RANGE[who.kind]]) == faint_red

    def fits(action):
        match action:
            case Block(square):
                return green == {square}
            case Deploy(_, square, _) | Turn(square, _):
                return green == {square} and aims(action, square)
            case Move(source, end, _):
                return (yellow, green) == ({source}, {end}) and aims(action, end)
            case Shoot(square, target):
                line = ahead(square, position.characters[square].facing)[: RANGE[position.characters[square].kind]]
                return not green and target in yellow | white and set(line) - yellow - white == faint_red
            case Take(square):
                return yellow == {square}
        return False

    return list(filter(fits, legal_actions(position)))


@pytest.mark.slow
def test_a_whole_game_through_the_camera_and_the_lights():
    with open_virtual_table(VIEWPOINT, calibrated(VIEWPOINT), OPTIONS, chance=Random(SEED)) as virtual:
        table, tabletop, dice, events = virtual.table, virtual.tabletop, Random(SEED), []
        players = Players(tabletop, start(OPTIONS), SEED, Manner(pause=0.6, habits=0, fouls=0))
        table.listen(lambda _, new: events.extend(new))
        table.tell(new_match(MatchInfo(OPTIONS, "Ann", computer_name("master"))))

        def for_the_computer():
            """Wait for the lights to ask for something; the voice asks for the die."""
            for _ in range(150):
                for thread in threading.enumerate():  # the camera's clock must not outrun it
                    if thread.name == "thinking":
                        thread.join()
                yield from tabletop.rest(0.1)
                position, view = players.position, table.snapshot.view
                if legal_actions(position) == [STUCK]:
                    return STUCK
                if END in legal_actions(position) and not hits(position):
                    return END
                for step in {END, STUCK}.intersection(legal_actions(position)):
                    if view.record[-1][:2] == (step, "entered"):
                        return step
                wants_die = view.prompt.code == "computer.roll" or (view.prompt.code, view.turn) == (
                    "prompt.moved",
                    "south",
                )
                if wants_die and ROLLS[0] in legal_actions(position):
                    return dice.choice(ROLLS)
                shown = shown_by(virtual.devices.glow(), position)
                if shown and view.prompt.code == "computer.please":
                    return shown[0]
            raise AssertionError(f"The lights asked for nothing: {table.snapshot.view.prompt}")

        def scenes():
            yield from tabletop.rest(1)
            while not (position := players.position).result:
                its_turn = position.to_act == "north" and not position.waiting
                yield from players.act((yield from for_the_computer()) if its_turn else None)
            yield from tabletop.rest(1)

        virtual.camera.scenes = scenes()
        table.run()
    assert table.game.final().result == players.position.result is not None
    assert table.game.final().tiles == players.position.tiles
    assert not any(isinstance(event, FoulCalled) for event in events)
    assert "computer.not-mine" not in {event.message.code for event in events if hasattr(event, "message")}
