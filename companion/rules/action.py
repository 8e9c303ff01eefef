"""The kinds of action, each a type with named fields: `case Move(start, end, facing)`, `case DieRoll(0)`.

Every action is also the pair of a verb and its words, and compares, hashes and prints as that pair.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from inspect import get_annotations
from itertools import product
from typing import Any, ClassVar, NamedTuple, NoReturn, Self, dataclass_transform

from companion.rules.board import FACINGS, FILES, PLACE
from companion.rules.options import CHOICES, HOUSE_RULES
from companion.rules.pieces import KIND_NAMES, SIDES, SLOTS

Vocabulary = Mapping[str, str | int]  # the words that may stand in one place, and the value of each


class _Text(NamedTuple):
    verb: str
    words: tuple[str, ...] = ()


class Action(_Text):
    """A verb and its words: `Action("move", ("c2", "c4"))` gives a `Move`.

    Malformed text gives a plain Action, which the rules refuse.
    """

    __slots__ = ()

    def __new__(cls, verb: str, words: tuple[str, ...] = ()) -> "Action":
        return (cls is Action and _typed(verb, words)) or tuple.__new__(cls, (verb, words))

    @classmethod
    def _make(cls, iterable: Iterable[Any]) -> "Action":  # type: ignore[override]
        return Action(*_Text._make(iterable))

    def __reduce__(self) -> tuple[Any, ...]:
        return Action, tuple(self)

    def __repr__(self) -> str:
        return f"Action(verb={self.verb!r}, words={self.words!r})"

    def __str__(self) -> str:
        return " ".join((self.verb, *self.words))

    @property
    def squares(self) -> tuple[str, ...]:
        """The squares that it names. For an `Amend`, those of its blocks."""
        return tuple(word for word in self.words if word in PLACE)


@dataclass_transform(eq_default=False)
class Typed(Action):
    """A kind of action. Its annotations are its fields, as in a dataclass."""

    opening: ClassVar[tuple[str, ...]]  # the verb, and any word that always follows it
    field_names: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, opening: str) -> None:
        cls.opening, cls.field_names = tuple(opening.split()), tuple(get_annotations(cls))
        cls.__match_args__ = cls.field_names  # type: ignore[assignment, misc]

    def __new__(cls, *values: Any, **named: Any) -> Self:
        fields = dict(zip(cls.field_names[: len(values)], values, strict=True), **named)
        given = (fields[name] if name in fields else getattr(cls, name) for name in cls.field_names)
        words = " ".join(str(value) for value in given if value is not None).split()
        return cls._of((*cls.opening[1:], *words), fields)

    @classmethod
    def _of(cls, words: tuple[str, ...], fields: Mapping[str, Any]) -> Self:
        action = tuple.__new__(cls, (cls.opening[0], words))
        vars(action).update(fields)
        return action

    def _refuse(self, *_: object) -> NoReturn:
        raise AttributeError("an action cannot be changed")

    __setattr__ = __delattr__ = _refuse


class Block(Typed, opening="block"):
    square: str


class Deploy(Typed, opening="deploy"):
    kind: str
    square: str
    facing: str


class Load(Typed, opening="load"):
    slots: str


class DieRoll(Typed, opening="roll"):
    face: int


class Move(Typed, opening="move"):
    start: str
    end: str
    facing: str | None = None  # after the quarter turn, if the move ends in one


class Launch(Typed, opening="launch"):
    square: str


class Turn(Typed, opening="turn"):
    square: str
    facing: str


class Nominate(Typed, opening="pad"):
    """The next roll slides the pad."""


class Slide(Typed, opening="slide"):
    centre: str


class Shoot(Typed, opening="shoot"):
    square: str
    target: str


class Reveal(Typed, opening="reveal"):
    square: str
    shows: str  # live, safe or unseen


class Stuck(Typed, opening="stuck"):
    pass


class Take(Typed, opening="take"):
    square: str


class TakeSlot(Typed, opening="take slot"):
    number: int  # 1 to 5, from the west


class End(Typed, opening="end"):
    pass


class Resign(Typed, opening="resign"):
    side: str


class Draw(Typed, opening="draw"):
    pass


class HouseRule(Typed, opening="house-rule"):
    """The players change a house rule from here on."""

    name: str
    value: str


class Amend(Typed, opening="table"):
    """The players accept the table as it lies. `amendment` writes and reads the layout."""

    layout: str


def _words(values: Iterable[str | int]) -> Vocabulary:
    return {str(value): value for value in values}


SQUARE, FACING, KIND = _words(PLACE), _words(FACINGS), _words(KIND_NAMES)
FORMS: tuple[tuple[type[Typed], tuple[Vocabulary, ...]], ...] = (
    (Block, (SQUARE,)),
    (Deploy, (KIND, SQUARE, FACING)),
    (Load, (_words(map("".join, product(KIND_NAMES, repeat=SLOTS))),)),
    (DieRoll, (_words(range(6)),)),
    (Move, (SQUARE, SQUARE)),
    (Move, (SQUARE, SQUARE, FACING)),
    (Launch, (SQUARE,)),
    (Turn, (SQUARE, FACING)),
    (Nominate, ()),
    (Slide, (_words(FILES),)),
    (Shoot, (SQUARE, SQUARE)),
    (Reveal, (SQUARE, _words(("live", "safe", "unseen")))),
    (Stuck, ()),
    (Take, (SQUARE,)),
    (TakeSlot, (_words(range(1, SLOTS + 1)),)),
    (End, ()),
    (Resign, (_words(SIDES),)),
    (Draw, ()),
    *((HouseRule, (_words([name]), _words(CHOICES[name]))) for name in HOUSE_RULES),
)
SQUARE_PATTERN = "[a-l](?:1[0-2]|[1-9])"
_ARMY = rf"((?: [SJT]{SQUARE_PATTERN}[NESW])*)(?: pad ([a-l]) ([SJT.]{{5}}))?"
LAYOUT = re.compile(rf"(?:(turn|moved) (south|north)|set-up) blocks((?: {SQUARE_PATTERN})*) south{_ARMY} north{_ARMY}")


def forms_of(verb: str, length: int) -> Iterator[tuple[type[Typed], tuple[Vocabulary, ...]]]:
    """Each kind that is written as this verb and so many words, with the vocabulary of each word."""
    for kind, fields in FORMS:
        if kind.opening[0] == verb and len(kind.opening) - 1 + len(fields) == length:
            yield kind, (*(_words([word]) for word in kind.opening[1:]), *fields)


def _typed(verb: str, words: tuple[str, ...]) -> Action | None:
    try:
        if verb == "table":
            return Amend._of(words, {"layout": layout}) if LAYOUT.fullmatch(layout := " ".join(words)) else None
        return _listed(verb, words) if isinstance(words, tuple) else None
    except TypeError:  # the words are not even text
        return None


@lru_cache(maxsize=8192)  # actions: more than the rules can ever list
def _listed(verb: str, words: tuple[str, ...]) -> Action | None:
    for kind, form in forms_of(verb, len(words)):
        if all(word in vocabulary for word, vocabulary in zip(words, form, strict=True)):
            values = [vocabulary[word] for word, vocabulary in zip(words, form, strict=True)]
            return kind(*values[len(kind.opening) - 1 :])
    return None


def act(verb: str, *words: str | int) -> Action:
    return Action(verb, tuple(map(str, words)))


END, PAD, STUCK = End(), Nominate(), Stuck()
ROLLS = tuple(map(DieRoll, range(6)))
