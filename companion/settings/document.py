"""A settings file as people type it, read and edited in place.

We write TOML, but a person's edits are often nearer to INI: `Driver: spi`, with no quotes. So an INI parser finds the
sections and entries, and a value that is not TOML is taken as the text that it is.
"""

import configparser
import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from configupdater import ConfigUpdater, Option

from companion.errors import BadInput
from companion.settings.model import FIELDS, plain_name

_TOP = "[.]\n"  # the parser wants a heading before the first entry
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\x1a]")  # they come with pasted text, or from old editors
_QUOTES = "\"“”„'\u2018\u2019"
_VALUE_AND_COMMENT = re.compile(
    rf"""("(?:[^"\\]|\\.)*"|[{_QUOTES}].*?[{_QUOTES}]|.*?)((?:(?<=[{_QUOTES}])|(?<!\s)\s+|^)#.*)?"""
)
_UNCLOSED = re.compile(rf"""["'][^{_QUOTES}]*""")
_WINDOWS_PATH = re.compile(r'"(?:[A-Za-z]:|\.{1,2})\\(?!\\)')  # in "C:\new", the \n is no line end
# The parser would drop what follows a heading, or a Markdown fence, on the same line.
_PARTLY_READ = re.compile(r"\[[^]]*]+\s*[^]#;\s]|```+\w*[^`\w]")
_NAMES = {name.partition(".")[2] for name in FIELDS}
_ALIKE = 0.8  # of 1, by difflib's measure: one wrong letter in a name of five
_LONGEST_LINE = 7000  # characters: the longest value with each one escaped; a longer line would slow the parser


class Setting(NamedTuple):
    name: str  # `section.key`
    value: object
    line: int


class Document:
    def __init__(self, text: str, path: Path) -> None:
        self._path = path
        # Indentation goes, or the parser would join a line to the one above.
        lines = [line.strip() for line in _INVISIBLE.sub("", text).rstrip().split("\n")]
        for number, line in enumerate(lines, 1):
            if (len(line) > _LONGEST_LINE and not line.startswith("#")) or _PARTLY_READ.match(line):
                raise self._unreadable(number)
        self._ini = ConfigUpdater(allow_no_value=True, comment_prefixes=("#", ";", "```"), empty_lines_in_values=False)
        try:
            self._ini.read_string(_TOP + "\n".join(_title_as_comment(lines)) + "\n")
        except (configparser.DuplicateOptionError, configparser.DuplicateSectionError) as error:
            raise self._unreadable((error.lineno or 1) - 1) from None
        except configparser.ParsingError as error:
            raise self._unreadable(error.errors[0][0] - 1) from None

    def __str__(self) -> str:
        return str(self._ini).removeprefix(_TOP)

    def settings(self) -> Iterator[Setting]:
        seen = set()
        for name, option, line in self._options():
            if option.value is None or _UNCLOSED.fullmatch(option.value):
                raise self._unreadable(line)
            value = _value(option.value)
            entries = value if isinstance(value, dict) else {"": value}  # leds = {driver = "spi"}
            for key, inner in entries.items():
                if (full_name := plain_name(f"{name}.{key}") if key else name) in seen:
                    raise self._unreadable(line)
                seen.add(full_name)
                yield Setting(full_name, inner, line)

    def set(self, name: str, value: object) -> None:
        """Change one setting and keep the comment beside it."""
        for found, option, _ in self._options():
            if found == name:
                option.value = as_toml(value) + _split(option.value or "")[1]
                return
        section, key = name.split(".")
        heading = next((each for each in self._ini.sections() if _section_name(each) == section), section)
        if heading not in self._ini:
            self._ini.add_section(heading)
        self._ini[heading][key] = as_toml(value)

    def _options(self) -> Iterator[tuple[str, Option, int]]:
        line = 0
        for section in self._ini.iter_sections():
            line += 1
            for block in section.iter_blocks():
                if isinstance(block, Option):
                    yield plain_name(f"{_section_name(section.name)}.{block.raw_key}").lstrip("."), block, line
                line += len(block.lines)

    def _unreadable(self, line: int) -> BadInput:
        return BadInput(
            f"{self._path}, line {line}, cannot be read as settings. "
            "Write each setting once, on a line of its own, as `name = value` under a heading such as [leds]. "
            "Start a title or a remark with #."
        )


def as_toml(value: object) -> str:
    """A value as TOML, by way of JSON, which spells text, numbers, true and false alike."""
    return json.dumps(value, ensure_ascii=False)


def _section_name(heading: str) -> str:
    return plain_name(heading.partition("]")[0])  # the parser reads on to a bracket in the heading's comment


def _title_as_comment(lines: list[str]) -> list[str]:
    """A first line of plain words is a title, unless some of them are like a setting's name: then it is a slip."""
    first = next((number for number, line in enumerate(lines[:-1]) if line), None)
    if first is None or re.search(r"[=#\[\]]|^[\w.-]+ *:|^```", lines[first]):
        return lines
    words = re.findall(r"[^\W\d_]+", lines[first][:200].lower())
    phrases = ("-".join(words[start : start + length]) for start in range(len(words)) for length in (1, 2, 3))
    if any(get_close_matches(plain_name(phrase), _NAMES, 1, _ALIKE) for phrase in phrases):
        return lines
    return [*lines[:first], f"# {lines[first]}", *lines[first + 1 :]]


def _split(written: str) -> tuple[str, str]:
    parts = _VALUE_AND_COMMENT.fullmatch(written)
    return (parts[1], parts[2] or "") if parts else (written, "")


def _value(written: str) -> object:
    if not _WINDOWS_PATH.match(written):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {written}")["value"]
    text = _split(written)[0]
    return text[1:-1] if len(text) > 1 and text[0] in _QUOTES and text[-1] in _QUOTES else text
