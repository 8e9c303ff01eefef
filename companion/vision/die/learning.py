"""Reads a die by its likeness to earlier throws, whose faces were worked out from the moves and may be wrong."""

from collections import Counter
from collections.abc import Sequence

from companion.vision.die.matching import shifted, turned, worst_difference
from companion.vision.die.network import Array
from companion.vision.die.window import Place, Window

EXAMPLE_SIDE = 48  # pixels across an example's picture
IN_EXAMPLE = Place(23.5, 23.5, 32)  # where the die lies in it, with room to be turned
MATCH = 0.45  # the worst difference that one face shows from throw to throw; two faces show 0.5 or more
NEARLY = 1.2  # times the difference of the matching examples, within which another matches about as well
ENOUGH, OVERRULING = 2, 3  # examples that read a face, and that overrule the network: one or two may be mislabelled


def example_of(window: Window, place: Place) -> Array:
    """The picture of a die that `LearntFaces` takes."""
    return window.cut(place, EXAMPLE_SIDE, IN_EXAMPLE.side)


class LearntFaces:
    def __init__(self) -> None:
        self._examples: dict[tuple[int, bytes], Array] = {}

    def replace(self, examples: Sequence[tuple[int, Array]]) -> None:
        """Keep just these faces and pictures. Only the new ones cost any work, and a repeated one counts once."""
        old, self._examples = self._examples, {}
        for face, picture in examples:
            key = face, picture.tobytes()
            self._examples[key] = old[key] if key in old else turned(Window(picture), IN_EXAMPLE)

    def read(self, window: Window, place: Place, guess: int | None) -> int | None:
        """The face of the die at that place. The network's `guess` stands unless the examples say otherwise."""
        if len(self._examples) < ENOUGH:
            return guess
        seen = shifted(Window(example_of(window, place)), IN_EXAMPLE)
        ranked = sorted((worst_difference(seen, known), face) for (face, _), known in self._examples.items())
        if (second := ranked[ENOUGH - 1][0]) > MATCH:
            return guess
        votes = Counter(face for difference, face in ranked if difference <= max(MATCH, second * NEARLY))
        face, count = votes.most_common(1)[0]
        if len(votes) == 1 and (guess is None or count >= OVERRULING):
            return face
        # Examples of an ordinary die's 6 are labelled 0.
        return None if guess is None or count >= max(ENOUGH, votes[guess % 6] + 1) else guess
