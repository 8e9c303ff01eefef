import re
import tomllib
from collections import Counter
from importlib.resources import files
from string import Formatter

import pytest

from companion.message import Message
from companion.words import LANGUAGES, _flattened, catalogue, say


def placeholders(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_sentence_is_translated_with_the_same_values(language):
    english, other = catalogue("en"), catalogue(language)
    assert english.keys() == other.keys()
    assert [code for code in english if placeholders(english[code]) != placeholders(other[code])] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_table_that_a_sentence_looks_in_exists(language):
    sentences = catalogue(language)
    wanted = {table.lower() for sentence in sentences.values() for table in re.findall(r":([\w.-]+)}", sentence)}
    assert wanted <= {code.rpartition(".")[0] for code in sentences}


def test_no_code_is_in_two_catalogues():
    texts = [file.read_text(encoding="utf-8") for file in (files("companion.words") / "en").iterdir()]
    codes = Counter(code for text in texts for code, _ in _flattened(tomllib.loads(text)))
    assert [code for code, count in codes.items() if count > 1] == []


def test_values_are_translated_too():
    message = Message("rule.sideways", {"kind": "jeep", "square": "c2", "facing": "N", "way": "E"})
    assert say(message) == "The jeep on c2 faces north, so it cannot go east."
    assert say(message, "cy") == "Mae'r jîp ar c2 yn wynebu i'r gogledd, felly ni all fynd i'r dwyrain."


def test_the_welsh_article_contracts_after_a_vowel():
    assert say(Message("action.roll", {"side": "south", "face": 5}), "cy") == "Mae'r de yn rholio 5."
    assert say(Message("prompt.roll", {"side": "north"}), "cy") == "Tro'r gogledd i rolio."


def test_a_value_stays_text():
    assert say(Message("rule.occupied", {"square": "{side}"})) == "There is already a tile on {side}."
