"""The rules of Battle for the Island, free of cameras, clocks and files.

`start` gives a Position, `legal_actions` lists what it allows, and `apply` plays an Action or refuses it with the rule
that it breaks. `parse_game` and `game_text` read and write a whole Game. See also `board` and `pieces`.
"""

from companion.rules.action import Action, act
from companion.rules.amendment import table_action
from companion.rules.diagram import diagram
from companion.rules.game import Game, IllegalGame, describe, trace
from companion.rules.legal import legal_actions
from companion.rules.notation import BadText, parse_action
from companion.rules.options import CHOICES, Options
from companion.rules.pieces import SIDES, Character, Pad, opponent
from companion.rules.points import score
from companion.rules.position import SET_UP, Position, Step, start
from companion.rules.refusals import IllegalAction, apply, refusal
from companion.rules.text import game_text, parse_game

__all__ = [
    "CHOICES",
    "SET_UP",
    "SIDES",
    "Action",
    "BadText",
    "Character",
    "Game",
    "IllegalAction",
    "IllegalGame",
    "Options",
    "Pad",
    "Position",
    "Step",
    "act",
    "apply",
    "describe",
    "diagram",
    "game_text",
    "legal_actions",
    "opponent",
    "parse_action",
    "parse_game",
    "refusal",
    "score",
    "start",
    "table_action",
    "trace",
]
