"""A player who fights, so that a whole game is short."""

from companion.game.inputs import Enter, RollForMe
from companion.rules import legal_actions, opponent
from companion.rules.action import DieRoll
from companion.rules.effects import after


def fighting_choice(position, chance):
    """The input of whoever is to act: any action that takes an enemy, or else any action."""
    legal, enemy = sorted(legal_actions(position), key=str), opponent(position.turn)
    deadly = [action for action in legal if after(position, action).lost[enemy] > position.lost[enemy]]
    action = chance.choice(deadly or legal)
    return RollForMe() if isinstance(action, DieRoll) else Enter(action)
