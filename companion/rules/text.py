"""Writes and reads game text."""

import json
import re
from contextlib import suppress

from companion.message import Message
from companion.rules.action import Action
from companion.rules.board import PLACE
from companion.rules.game import Game
from companion.rules.notation import VERBS, BadText, nearest, parse_action
from companion.rules.options import CHOICES, Options
from companion.rules.pieces import SIDES

MOST_CHARACTERS = 5_000_000  # room for the most actions, with a comment on each
MOST_ACTIONS = 100_000  # a hundred times a long game, and still judged in seconds
MOST_HEADERS = 200  # lines; a file with more is not a game
_AMENDED = "amended"  # follows from the actions, so it is written but never kept as a note
_KNOWN_KEYS = (*CHOICES, *SIDES)
_KEY_WORDS = {*_KNOWN_KEYS} - {"first"}  # which is too common a word to be a sign of a header
_HEADER = re.compile(r"([^:#]{1,60}):(.*)")
_CURLY_QUOTED = re.compile(r'[“„]([^“”"]*)[“”"]\s*(?:#.*)?')  # TextEdit and phones curl quotes as they are typed
_OTHER_MARK = re.compile(r"([\w -]+?)(?: ?[=;\uff1a\u2013\u2014]| -+>? |- )")  # a name, then what was typed for a colon


def game_text(game: Game) -> str:
    """Write a game: the headers that differ from their defaults, then one action a line."""
    headers = {key: value for key, value in game.options.headers().items() if value != CHOICES[key][0]}
    headers = {"first": game.options.first, "variant": game.options.variant} | headers
    headers |= {key: _quoted(value) for key, value in game.notes.items()}
    if game.amended:
        headers[_AMENDED] = "yes"
    return "".join(f"{line}\n" for line in (*(f"{key}: {value}" for key, value in headers.items()), *game.actions))


def _quoted(value: str) -> str:
    if value and value.isprintable() and value == " ".join(value.split()) and not re.search("[#\"'“„]", value):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in text)


def parse_game(text: str) -> Game:
    """Read game text without judging its actions. Raises BadText, which names the line."""
    if len(text) > MOST_CHARACTERS:
        raise BadText(Message("text.too-long", {"actions": MOST_ACTIONS}))
    reader = _Reader()
    for number, line in enumerate(re.split(r"\r*\n|\r", text.removeprefix("\ufeff")), 1):
        try:
            reader.read(line.strip(), number)
        except BadText as error:
            raise BadText(error.message, number) from None
    return reader.game()


class _Reader:
    def __init__(self) -> None:
        self._titles: list[str] = []
        self._headers: dict[str, str] = {}
        self._header_lines = 0
        self._actions: list[Action] = []
        self._lines: list[int] = []

    def read(self, line: str, number: int) -> None:
        if not line or line.startswith("#"):
            return
        if len(self._actions) >= MOST_ACTIONS or self._header_lines + len(self._titles) > MOST_HEADERS:
            raise BadText(Message("text.too-long", {"actions": MOST_ACTIONS}))
        plain = " ".join(line.partition("#")[0].split())
        if header := _HEADER.match(line):
            self._header(" ".join(header[1].lower().split()), _value(header[2].strip()))
        elif not self._actions and not self._headers and _is_title(plain):
            self._titles.append(plain)
        else:
            self._actions.append(parse_action(plain) if self._actions else _first_action(plain))
            self._lines.append(number)

    def _header(self, key: str, value: str) -> None:
        if self._actions:
            raise BadText(Message("text.late-header", {"key": key}))
        self._header_lines += 1
        if key in CHOICES:
            value = _choice(key, value.lower())
        elif key not in _KNOWN_KEYS and (guess := nearest(key, _KNOWN_KEYS, 0.8) or _option_in(f"{key} {value}")):
            raise BadText(Message("text.misspelt-header", {"word": key, "guess": guess}))
        if self._headers.setdefault(key, value) != value:
            if key in _KNOWN_KEYS:
                raise BadText(Message("text.header-twice", {"key": key}))
            self._headers[key] += f"\n{value}"

    def game(self) -> Game:
        if self._titles and not self._headers and not self._actions:
            raise BadText(Message("text.no-game"))
        notes = {key: value for key, value in self._headers.items() if key not in (*CHOICES, _AMENDED)}
        if self._titles:
            notes["title"] = " ".join([*self._titles, notes.get("title", "")]).strip()
        options = Options.from_headers({key: value for key, value in self._headers.items() if key in CHOICES})
        return Game(options, tuple(self._actions), notes, tuple(self._lines))


def _first_action(line: str) -> Action:
    """Read the first action. If it is none, it may have been meant as a header or a title, which the error says."""
    try:
        return parse_action(line)
    except BadText as error:
        if key := _meant_header(line):
            raise BadText(Message("text.no-colon", {"text": line[:60], "key": key})) from None
        raise BadText(Message("text.bad-start", {"problem": (error.message,)})) from None


def _meant_header(line: str) -> str | None:
    """The header that a line with no colon may have been meant to be."""
    if (marked := _OTHER_MARK.match(line[:80].lower())) and (key := nearest(marked[1], _KNOWN_KEYS, 0.8)):
        return key
    return _option_in(line)


def _option_in(line: str) -> str | None:
    """The option that a line's words set, wherever its colon is."""
    words = re.findall(r"[^\W_]+", line[:80].lower())
    splits = (("-".join(words[:cut]), "-".join(words[cut:])) for cut in (1, 2))
    return next(filter(None, (_option_like(*split) for split in splits)), None)


def _option_like(key: str, value: str) -> str | None:
    """The option that a badly misspelt key may mean, among those that take its value; or None."""
    return nearest(key, (option for option, choices in CHOICES.items() if nearest(value, choices, 0.8)), 0.6)


def _is_title(line: str) -> bool:
    """Whether a line cannot be an action or a header, even a mistyped one. As a title, that would be lost unseen."""
    with suppress(BadText):
        parse_action(line)
        return False
    verb, *rest = words = line[:80].lower().split()
    glued = re.match(r"([a-z]+?)[a-l][0-9]", "".join(words))  # a word and a square, however they are spaced
    if _meant_header(line) or (glued and nearest(glued[1], VERBS, 0.75)):
        return False
    if len(rest) > 3:
        return verb != "table" or "blocks" not in rest
    if len(rest) < 2 and (nearest(verb, VERBS, 0.75) or _KEY_WORDS & {*words}):
        return False
    return PLACE.keys().isdisjoint(rest) and not any(line.lower() in choices for choices in CHOICES.values())


def _choice(key: str, value: str) -> str:
    if value in CHOICES[key]:
        return value
    values = {"key": key, "word": value[:40], "choices": ", ".join(CHOICES[key])}
    if guess := nearest(value, CHOICES[key]):
        raise BadText(Message("text.misspelt-value", values | {"guess": guess}))
    raise BadText(Message("text.bad-value", values))


def _value(text: str) -> str:
    if curly := _CURLY_QUOTED.fullmatch(text):
        return curly[1]
    if not text.startswith('"'):
        return " ".join(text.partition("#")[0].split())
    with suppress(ValueError):
        value, end = json.JSONDecoder(strict=False).raw_decode(text)
        value.encode()  # refuses half a surrogate pair
        if not text[end:].partition("#")[0].strip():
            return str(value)
    raise BadText(Message("text.bad-quotes"))
