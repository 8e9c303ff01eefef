"""The proof of a new profile: the owner lays some tiles elsewhere and throws the die, and each must be read."""

from collections.abc import Collection, Iterator

from companion.message import Message
from companion.reading import Reading
from companion.rules.board import FACINGS
from companion.vision.profile import split_tile
from companion.wizard.progress import LAYOUT, NUMERALS, Proof, Task

# One of each army, on either side, and a block. They go far apart, so that the whole picture is tried.
_ALWAYS = ("g2", "d8", "k4")
_TARGETS = ("b12", "l1", "f6", "i12", "c6", "i1", "e12", "i6", "c1", "l12", "f1", "i9", "i3", "e9", "b9", "e3", "b3")


def tasks_for(doubted: Collection[str], taken: Collection[str]) -> tuple[Task, ...]:
    """The tiles to lay: the usual few and each `doubted` one of the layout, turned, on squares not `taken`."""
    free = (square for square in _TARGETS if square not in taken)
    sources = dict.fromkeys((*_ALWAYS, *(square for square in LAYOUT if square in doubted)))
    return tuple(
        Task(square, _turned(LAYOUT[source]), source in NUMERALS) for source, square in zip(sources, free, strict=False)
    )


def advanced(proof: Proof, reading: Reading) -> Proof:
    """The proof with each task that this reading shows marked as done, for good."""
    tasks = tuple(task._replace(done=task.done or reading.tiles.get(task.square) == task.tile) for task in proof.tasks)
    if proof.thrown is False and reading.die and reading.die.throws and reading.die.face is not None:
        return proof._replace(tasks=tasks, thrown=True)
    return proof._replace(tasks=tasks)


def failures(proof: Proof, reading: Reading) -> Iterator[tuple[str, Message]]:
    """Each square that holds something other than the tile asked for, with what to do."""
    for square, tile, _, done in proof.tasks:
        if done or square not in reading.squares:
            continue
        label, facing = split_tile(reading.tiles.get(square, ""))
        if not label:
            yield square, Message("setup.proof-unread", {"square": square})
        elif facing and label == split_tile(tile)[0]:
            yield square, Message("setup.proof-turned", {"square": square, "facing": facing})
        else:
            yield square, Message("setup.proof-other", {"square": square, "label": label})


def _turned(tile: str) -> str:
    label, facing = split_tile(tile)
    return f"{label} {FACINGS[(FACINGS.index(facing) + 1) % len(FACINGS)]}" if facing else label
