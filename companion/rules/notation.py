"""One action from its text, however it was typed."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from companion.message import Message
from companion.rules.action import FACING, KIND, Action, Typed, Vocabulary, forms_of
from companion.rules.pieces import KIND_NAMES

LONGEST_ACTION = 400  # characters; a full `table` takes about 220

_EXAMPLES = {
    example.split()[0]: example
    for example in (
        *("block e5", "deploy T c2 N", "load SSJJT", "roll 3", "move c2 c4 E", "launch c1", "turn c2 E", "pad"),
        *("slide f", "shoot c2 c6", "reveal e5 live", "stuck", "take c4", "end", "resign south", "draw"),
        "house-rule crossfire off",
        "table turn south blocks e5 south Tc2N pad c SS.JT north Jc9W pad j SSSJJ",
    )
}
VERBS = tuple(_EXAMPLES)
_SPELT_OUT = (
    (FACING, {"north": "N", "east": "E", "south": "S", "west": "W"}),
    (KIND, {name: kind for kind, name in KIND_NAMES.items()}),
)


class BadText(ValueError):
    """Text that is no action or header. `line` counts from 1, and is 0 for text that stands alone."""

    def __init__(self, message: Message, line: int = 0) -> None:
        super().__init__(f"line {line}: {message.code}")
        self.message, self.line = message, line


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(get_close_matches(word[:40], list(choices), 1, cutoff)), None)


def parse_action(text: str) -> Action:
    """Parse one action, or raise BadText. Any case and spacing will do, and facings and kinds may be spelt out."""
    verb, *words = text[:LONGEST_ACTION].lower().split() or [""]
    if verb not in VERBS:
        if guess := nearest(verb, VERBS, 0.5):
            raise BadText(Message("text.misspelt-action", {"word": verb[:40], "guess": guess}))
        raise BadText(Message("text.unknown-action", {"word": verb[:40], "choices": ", ".join(VERBS)}))
    if len(text) <= LONGEST_ACTION:
        for action in _readings(verb, words):
            if isinstance(action, Typed):
                return action
    for _, form in forms_of(verb, len(words)) if verb not in ("load", "house-rule") else ():
        for word, spellings in zip(words, map(_spellings, form), strict=True):
            if word not in spellings and (guess := nearest(word, (name for name in spellings if len(name) > 3))):
                raise BadText(Message("text.misspelt-word", {"word": word, "guess": guess}))
    raise BadText(Message("text.bad-action", {"text": " ".join(text[:60].split()), "example": _EXAMPLES[verb]}))


def _readings(verb: str, words: list[str]) -> Iterator[Action]:
    """The words as they would be written in each form that the verb has."""
    if verb == "load":
        yield Action(verb, ("".join(words).upper(),))
    elif verb == "table":
        yield Action(verb, tuple(map(_table_word, words)))
    else:
        for _, form in forms_of(verb, len(words)):
            yield Action(verb, tuple(map(_as_written, words, form)))


def _as_written(word: str, vocabulary: Vocabulary) -> str:
    return word if word in vocabulary else _spellings(vocabulary).get(word, word)


def _spellings(vocabulary: Vocabulary) -> dict[str, str]:
    spelt_out = next((names for known, names in _SPELT_OUT if known is vocabulary), {})
    return {word.lower(): word for word in vocabulary} | spelt_out


def _table_word(word: str) -> str:
    if re.fullmatch(r"[sjt][a-l]\d+[nesw]", word):
        return word[0].upper() + word[1:-1] + word[-1].upper()
    return word.upper() if re.fullmatch("[sjt.]{5}", word) else word
