"""One action from its text, however it was typed."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from companion.message import Message
from companion.rules.action import Action
from companion.rules.amendment import GRAMMAR
from companion.rules.board import FACINGS, FILES, SQUARES
from companion.rules.pieces import KIND_NAMES, SIDES

LONGEST_ACTION = 400  # characters; a full `table` takes about 220

_Spellings = dict[str, str]


def _as_written(words: Iterable[str]) -> _Spellings:
    return {word.lower(): word for word in words}


_SQUARE = _as_written(SQUARES)
_FACING = _as_written(FACINGS) | {"north": "N", "east": "E", "south": "S", "west": "W"}
_KIND = _as_written(KIND_NAMES) | {name: kind for kind, name in KIND_NAMES.items()}
# For each verb: an example, then the forms that its words may take. `load` and `table` are matched by pattern.
_FORMS: dict[str, tuple[str, list[tuple[_Spellings, ...]]]] = {
    "block": ("block e5", [(_SQUARE,)]),
    "deploy": ("deploy T c2 N", [(_KIND, _SQUARE, _FACING)]),
    "load": ("load SSJJT", []),
    "roll": ("roll 3", [(_as_written("012345"),)]),
    "move": ("move c2 c4 E", [(_SQUARE, _SQUARE), (_SQUARE, _SQUARE, _FACING)]),
    "launch": ("launch c1", [(_SQUARE,)]),
    "turn": ("turn c2 E", [(_SQUARE, _FACING)]),
    "pad": ("pad", [()]),
    "slide": ("slide f", [(_as_written(FILES),)]),
    "shoot": ("shoot c2 c6", [(_SQUARE, _SQUARE)]),
    "reveal": ("reveal e5 live", [(_SQUARE, _as_written(("live", "safe", "unseen")))]),
    "stuck": ("stuck", [()]),
    "take": ("take c4", [(_SQUARE,), (_as_written(["slot"]), _as_written("12345"))]),
    "end": ("end", [()]),
    "resign": ("resign south", [(_as_written(SIDES),)]),
    "draw": ("draw", [()]),
    "table": ("table turn south blocks e5 south Tc2N pad c SS.JT north Jc9W pad j SSSJJ", []),
}
VERBS = tuple(_FORMS)


class BadText(ValueError):
    """Text that is no action or header. `line` counts from 1, and is 0 for text that stands alone."""

    def __init__(self, message: Message, line: int = 0) -> None:
        super().__init__(f"line {line}: {message.code}")
        self.message, self.line = message, line


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(get_close_matches(word[:40], list(choices), 1, cutoff)), None)


def parse_action(text: str) -> Action:
    """Any letter case and spacing will do, and facings and kinds may be spelt out. Raises BadText."""
    verb, *words = text[:LONGEST_ACTION].lower().split() or [""]
    if verb not in _FORMS:
        if guess := nearest(verb, VERBS, 0.5):
            raise BadText(Message("text.misspelt-action", {"word": verb[:40], "guess": guess}))
        raise BadText(Message("text.unknown-action", {"word": verb[:40], "choices": ", ".join(VERBS)}))
    example, forms = _FORMS[verb]
    if len(text) <= LONGEST_ACTION and (found := _words(verb, words)) is not None:
        return Action(verb, found)
    for form in (form for form in forms if len(form) == len(words)):
        for word, spellings in zip(words, form, strict=True):
            if word not in spellings and (guess := nearest(word, (name for name in spellings if len(name) > 3))):
                raise BadText(Message("text.misspelt-word", {"word": word, "guess": guess}))
    raise BadText(Message("text.bad-action", {"text": " ".join(text[:60].split()), "example": example}))


def _words(verb: str, words: list[str]) -> tuple[str, ...] | None:
    if verb == "load":
        slots = "".join(words).upper()
        return (slots,) if re.fullmatch("[SJT]{5}", slots) else None
    if verb == "table":
        tidy = tuple(map(_table_word, words))
        return tidy if GRAMMAR.fullmatch(" ".join(tidy)) else None
    for form in _FORMS[verb][1]:
        if len(form) == len(words) and all(word in spellings for word, spellings in zip(words, form, strict=True)):
            return tuple(spellings[word] for word, spellings in zip(words, form, strict=True))
    return None


def _table_word(word: str) -> str:
    if re.fullmatch(r"[sjt][a-l]\d+[nesw]", word):
        return word[0].upper() + word[1:-1] + word[-1].upper()
    return word.upper() if re.fullmatch("[sjt.]{5}", word) else word


def is_well_formed(action: Action) -> bool:
    return action.verb in _FORMS and _words(action.verb, [word.lower() for word in action.words]) == action.words
