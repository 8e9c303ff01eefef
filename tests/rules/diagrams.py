"""Positions from small pictures of the island's south-west corner."""

from companion.rules import Character, Options, Pad, Step, apply, legal_actions, parse_action, refusal, start
from companion.rules.board import FILES
from companion.rules.diagram import ARROWS
from companion.rules.frozen import FrozenMap

_FACINGS = {arrow: facing for facing, arrow in ARROWS.items()}


def board(picture, south_pad="c.....", north_pad="j.....", **options):
    """South to roll. The bottom left is a1; `T^` is south's tank facing north, `t^` north's, and `##` a block.

    A pad is its centre, then its slots. Nobody has been lost.
    """
    characters, blocks = {}, set()
    for rank, row in enumerate(reversed(picture.strip().splitlines()), 1):
        for file, cell in zip(FILES, row.split(), strict=False):
            if cell == "##":
                blocks.add(f"{file}{rank}")
            elif cell != ".":
                side = "south" if cell[0].isupper() else "north"
                characters[f"{file}{rank}"] = Character(side, cell[0].upper(), _FACINGS[cell[1]])
    empty = start(Options(**options))
    pads = {side: Pad(side, pad[0], pad[1:]) for side, pad in (("south", south_pad), ("north", north_pad))}
    return empty._replace(
        step=Step.ROLL,
        characters=FrozenMap(characters),
        blocks=frozenset(blocks),
        pads=FrozenMap(pads if empty.pads else {}),
    )


def play(position, actions):
    for action in filter(None, actions.split(", ")):
        position = apply(position, parse_action(action))
    return position


def legal(position, verb=""):
    return sorted(str(action) for action in legal_actions(position) if action.verb.startswith(verb))


def refused(position, action):
    """The name of the rule that the action breaks."""
    message = refusal(position, parse_action(action))
    return message and message.code.removeprefix("rule.")


def with_losses(position, south, north):
    return position._replace(lost=FrozenMap(south=south, north=north))
