"""Everything that players read or hear: one catalogue for each language, and `say`, which words a Message from it.

A catalogue is a folder of TOML files, one for each part of the program. The code "rule.jump" is the key `jump`
in the table `[rule]`. In a sentence, `{square}` is a value as it stands, `{kind:kind}` is the value looked up in the
table `[kind]`, and `{side:Side}` is the same with a capital letter.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any, Literal, get_args

from companion.message import Message

__all__ = ["LANGUAGES", "Language", "catalogue", "say", "screen_words"]

Language = Literal["en", "cy"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
_LONGEST_NAME = 40  # characters of a name in a call, which must fit a phone's banner
# The article in the sides' names contracts after a vowel: "mae y de" is written "mae'r de".
_WELSH_ARTICLE = re.compile(r"(?<=[aeiouwyâ]) y (?=(?:de|gogledd)\b)")


def say(message: Message, language: str = "en", names: Mapping[str, str] | None = None) -> str:
    """`names` are the players', by side. A side that has one is called by it."""
    sentences = catalogue(language)
    parts = []
    for literal, name, table, _ in Formatter().parse(sentences[message.code]):
        value = message.values[name] if name else ""
        word = ", ".join(say(part, language, names) for part in value) if isinstance(value, tuple) else str(value)
        if table in ("side", "Side") and names and (player := " ".join(names.get(word, "").split())):
            word = player if len(player) <= _LONGEST_NAME else f"{player[: _LONGEST_NAME - 1]}…"
        elif table:
            word = sentences.get(f"{table.lower()}.{word}", word)
            word = word[:1].upper() + word[1:] if table[0].isupper() else word
        parts += [literal, word]
    sentence = "".join(parts)
    return _WELSH_ARTICLE.sub("'r ", sentence) if language == "cy" else sentence


@cache
def catalogue(language: str) -> Mapping[str, str]:
    """Every sentence of a language, by its code."""
    sentences: dict[str, str] = {}
    for file in (files(__name__) / language).iterdir():
        if file.name.endswith(".toml") and not file.name.startswith("."):  # a copy from a Mac has `._rules.toml` too
            sentences.update(_flattened(tomllib.loads(file.read_text(encoding="utf-8"))))
    return sentences


def screen_words(language: str) -> dict[str, str]:
    """The page's own words, by the keys that its scripts use."""
    sentences = catalogue(language)
    return {code.removeprefix("screen."): sentences[code] for code in sentences if code.startswith("screen.")}


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        else:
            yield from _flattened(value, f"{prefix}{key}.")
