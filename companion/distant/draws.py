"""Joint draws, by commit and reveal. Each table gives half, and neither knows the other's before its own is fixed."""

from hashlib import sha256

from companion.rules import Action, Position
from companion.rules.action import ROLLS, Reveal


def digest(*parts: str | int) -> str:
    return sha256(" ".join(map(str, parts)).encode()).hexdigest()


def drawn(position: Position, one_half: str, other_half: str) -> Action:
    """The face of the first waiting block, at the odds of those that are left; or with none waiting, a roll."""
    number = int(digest(one_half, other_half), 16)
    if not position.waiting:
        return ROLLS[number % len(ROLLS)]
    is_live = number % (position.live_left + position.safe_left) < position.live_left
    return Reveal(position.waiting[0].square, "live" if is_live else "safe")
