"""One line of game text."""

from typing import NamedTuple


class Action(NamedTuple):
    """A verb and its words, such as `Action("move", ("c2", "c4", "E"))`."""

    verb: str
    words: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((self.verb, *self.words))


def act(verb: str, *words: str | int) -> Action:
    return Action(verb, tuple(map(str, words)))


END, PAD, STUCK = Action("end"), Action("pad"), Action("stuck")
ROLLS = tuple(act("roll", face) for face in range(6))
