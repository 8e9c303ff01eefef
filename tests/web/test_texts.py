"""The page and its server ask only for words that the catalogue has. tests/words compares the languages."""

import re
from importlib.resources import files
from pathlib import Path

from companion.art import BLOCKS, CHARACTERS
from companion.game.inputs import HELP_LEVELS
from companion.matches import MatchLog
from companion.rules import CHOICES
from companion.web.context import PageContext
from companion.wizard.progress import STEPS
from companion.words import catalogue, screen_words

WEB = Path(str(files("companion.web")))
WIZARD = Path(str(files("companion.wizard")))
SCRIPTS = "\n".join(file.read_text(encoding="utf-8") for file in WEB.rglob("*.js"))
SERVER = "\n".join(file.read_text(encoding="utf-8") for file in (*WEB.rglob("*.py"), *WIZARD.rglob("*.py")))


def test_every_text_that_the_page_asks_for_exists():
    devices = [code.partition(".")[2] for code in catalogue("en") if code.startswith("device-name.")]
    wanted = {
        *re.findall(r'\b(?:t|telling|sending|onward|opening|ending|toggle)\(\s*"([^"]+)"', SCRIPTS),
        *(f"error.{code}" for code in set(re.findall(r'ApiError\(\s*\d+,\s*"(\w+)"', SERVER)) - {"refused"}),
        *(f"option.{key}.{value}" for key, values in CHOICES.items() for value in values),
        *(f"help.{level}" for level in HELP_LEVELS),
        *(f"tile.{label}" for label in (*CHARACTERS, *BLOCKS)),
        *(f"device.{name}" for name in devices),
        *(f"setup.{step}{part}" for step in STEPS for part in ("", ".short", ".text")),
    }
    assert wanted - screen_words("en").keys() == set()


def test_every_message_of_the_server_has_words():
    assert set(re.findall(r'"((?:setup|page)\.[\w-]+)"', SERVER)) - catalogue("en").keys() == set()


def test_the_wizard_names_no_flag():
    tables = "setup.", "screen.setup.", "advice."
    assert [code for code, text in catalogue("en").items() if code.startswith(tables) and "--" in text] == []


def test_the_page_never_builds_markup_from_text():
    assert not re.search(r"[iI]nnerHTML|outerHTML|insertAdjacentHTML|document\.write", SCRIPTS)


def test_the_page_gets_its_words_from_the_catalogue(visitors, tmp_path):
    spectator = visitors(PageContext(MatchLog(tmp_path)))[1]

    def served(name):
        return spectator.get(f"http://127.0.0.1/static/text/{name}.json")

    assert served("languages").json() == {"en": "English", "cy": "Cymraeg"}
    assert served("en").json()["army.lost"] == "Lost {lost} of {most}"
    assert served("cy").json() == screen_words("cy")
    assert served("fr").status_code == 404
