"""Players' names and titles: any text, within a length."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from companion.errors import BadInput
from companion.matches.refusal import LogRefusal

LONGEST_NAME = 200  # characters; room for a title that is a sentence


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


def best_spellings(names: Iterable[str]) -> dict[str, str]:
    """One spelling for each player, by folded name: in mixed case if there is such a one."""
    ranked = sorted(set(names), key=lambda name: (name.isupper() or name.islower(), len(name), name), reverse=True)
    return {folded(name): name for name in ranked}


@lru_cache(maxsize=4096)  # a large log repeats the same few names
def folded(name: str) -> str:
    """The name's key for comparing, which ignores case, spacing and how an accent was typed."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())
