"""Players' names and titles: any text, within a length."""

import unicodedata
from functools import lru_cache

from companion.errors import BadInput
from companion.matches.refusal import LogRefusal

LONGEST_NAME = 200  # characters; room for a title that is a sentence
# What phones and word processors put in place of ' and ".
_QUOTES = dict.fromkeys(map(ord, "\u2018\u2019\u02bc\u2032\u00b4`"), "'") | dict.fromkeys(map(ord, "\u201c\u201d"), '"')
_EMOJI_STYLES = "\ufe0e\ufe0f"  # they ask for the sign before them in black or in colour


def check_name(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise BadInput(f"A name or title has at most {LONGEST_NAME} characters, and this has {len(name)}. Shorten it.")
    if any(letter == "\0" or unicodedata.category(letter) == "Cs" for letter in name):
        raise BadInput(f"The name {name!a} holds bytes that are not text. Type it again, in UTF-8.")


def check_players(south: str, north: str) -> None:
    check_name(south)
    check_name(north)
    if is_one_player(south, north):
        raise LogRefusal("log.both-sides", name=south)


def is_one_player(south: str, north: str) -> bool:
    return folded(south) == folded(north) != ""


@lru_cache(maxsize=4096)  # a large log repeats the same few names
def folded(name: str) -> str:
    """The name's key for comparing. It ignores case, spacing, letters that do not show, and how a sign was typed."""
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", name.translate(_QUOTES)).casefold())
    shown = (letter for letter in plain if unicodedata.category(letter) != "Cf" and letter not in _EMOJI_STYLES)
    return " ".join("".join("-" if unicodedata.category(letter) == "Pd" else letter for letter in shown).split())
