import re
from pathlib import Path
from typing import get_args

import pytest
from typer.testing import CliRunner

from companion.cli.app import app
from companion.cli.device_options import chosen_settings
from companion.errors import BadInput
from companion.settings import Settings, load_settings, save_changes, settings_text

FIXTURE = Path(__file__).parent / "format-1.toml"
PLAIN = '[leds]\ndriver = "spi"\ncolour-order = "rgb"\nbrightness = 0.25\n\n[sound]\ntones = true\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "settings.toml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "settings.toml")

    return load


def test_a_file_of_format_1_opens():
    settings = load_settings(FIXTURE)
    assert (settings.game.language, settings.camera.source, settings.leds.driver) == ("cy", "pi", "spi")
    assert (settings.buttons.pins["undo"], settings.pico.die_reader, settings.page.port) == (6, True, 8012)
    assert Path(settings.leds.map) == FIXTURE.parent / "leds.json"


def test_the_written_file_holds_every_default_and_its_format(load):
    assert "\nformat = 1\n" in settings_text(Settings())
    assert load(settings_text(Settings())) == load("")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN, "utf-8-sig"),
        (PLAIN.replace("\n", "\r\n"), "utf-16"),
        ("# Siân\r" + PLAIN.replace("\n", "\r"), "cp1252"),
        (PLAIN.upper(), "utf-8"),
        (PLAIN.replace(" ", "\t\u00a0 "), "utf-8"),
        (PLAIN.replace('"', "").replace(" =", ":").replace("-", "_"), "utf-8"),
        (PLAIN.replace('"spi"', "“spi”").replace("0.25", "0,25").replace("true", "yes"), "utf-8"),
        ("Our kitchen table\u2028" + PLAIN, "utf-8"),
        ("Island settings, 2026\n" + PLAIN, "utf-8"),
        (PLAIN.replace("colour", "color"), "utf-8"),
        (PLAIN.replace("\n", "  # see [pico]\n").replace("tones", "\ttones"), "utf-8"),
        (f"```toml\n{PLAIN}```\n", "utf-8"),
        ('leds = {driver = "spi", colour-order = "rgb", brightness = 25e-2}\nsound."tones" = true', "utf-8"),
    ],
)
def test_files_as_people_save_them(load, text, encoding):
    assert load(text, encoding) == load(PLAIN) != load("")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format = 2", "settings format 2.*Update Island"),
        ("format = " + "9" * 5000, "settings"),
        ("[leds]\n\nbrightnes = 1", "line 3.*Did you mean leds.brightness"),
        ("[sound]\nbrightness = 1", "Did you mean leds.brightness"),
        ("[leds]\ndriver = ws2812", "line 2.*Did you mean ws281x"),
        ("[leds]\nbrightness = 40", "number from 0 to 1"),
        ("[leds]\nbrightness = nan", "number from 0 to 1"),
        ("[leds]\ncount = true", "whole number"),
        ("[leds]\ncount = 1\ncount = 2", "line 3"),
        ("[leds]\ncount = 1\n\n# again\nCount = 2", "line 5"),
        ("[leds]\ncount\n", "line 2"),
        ("leds.max-milliamps 500\n[camera]\nfps = 5", "line 1.*`name = value`"),
        ("\nmax milliamps - 500\n[camera]\nfps = 5", "line 2.*`name = value`"),
        ("brightnes 0.2\n[camera]\nfps = 5", "line 1.*Start a title or a remark with #"),
        ("[camera]\n[leds] max-milliamps = 500", "line 2.*a line of its own"),
        ("```toml leds.max-milliamps = 500\n```", "line 1.*a line of its own"),
        ("leds = {max-milliamps = 500}\n[leds]\nmax-milliamps = 5000", "line 3.*once"),
        ("[leds]\n= 1\n", "line 2"),
        ("[leds\ncount = 1\n", "line 1"),
        ('[camera]\nsource = "pi\n', "line 2"),
        ("[leds]\ndriver = wled", "needs leds.wled-host"),
        ('[leds]\nmap = "a\\u0000b"', "leds.map cannot be"),
        ("[leds]\ndriver = spi\n[buttons]\ndriver = gpio\nyes = 9", "pin 9 belongs to SPI"),
        ("[buttons]\ndriver = gpio\nyes = 5", "pin 5 belongs to buttons.new-game"),
        ("[[leds]]\ncount = 1", "line 2.*Did you mean leds.count"),
        ("#" * 200_000, "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_cure(load, text, said):
    with pytest.raises(BadInput, match=said):
        load(text)


def test_saving_keeps_comments_and_other_values(load, tmp_path):
    load("# mine\n[leds]\ncount = 144  # no rails\n")
    save_changes(path := tmp_path / "settings.toml", {"leds.count": "150", "Sound.Tones": "on"})
    assert "# mine" in path.read_text() and "count = 150  # no rails" in path.read_text()
    assert load_settings(path).sound.tones


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"C:\new\table.mp4"  # mine', r"C:\new\table.mp4"),
        (r'"C:\\new\\table.mp4"', r"C:\new\table.mp4"),
        ("rtsp://cam.local/a#b # mine", "rtsp://cam.local/a#b"),
        ("“film #2.mp4” # mine", "film #2.mp4"),
        ("Siân's film.mp4", "Siân's film.mp4"),
    ],
)
def test_a_value_is_read_as_it_was_meant(load, written, meant):
    assert load(f"[camera]\nsource = {written}\n").camera.source == meant


def test_saving_edits_a_file_that_is_not_toml(tmp_path):
    (path := tmp_path / "settings.toml").write_text("Our table\n[LEDS]\nDriver: spi # mine\n")
    save_changes(path, {"leds.driver": "pico", "leds.count": "5"})
    assert path.read_text() == '# Our table\n[LEDS]\nDriver : "pico" # mine\ncount = 5\n'


def test_saving_can_mend_a_bad_value_and_never_writes_one(tmp_path):
    (path := tmp_path / "settings.toml").write_text("[leds]\ncount = 0\n")
    save_changes(path, {"leds.count": "5"})
    with pytest.raises(BadInput):
        save_changes(path, {"leds.count": "many"})
    assert load_settings(path).leds.count == 5


def test_flags_outrank_the_file():
    settings = chosen_settings(FIXTURE, ["leds.gamma=1", "leds.driver=pico"], camera="2", leds="wled:box.local:4049")
    assert (settings.camera.source, settings.leds.gamma, settings.game.language) == ("2", 1, "cy")
    assert (settings.leds.driver, settings.leds.wled_host, settings.leds.wled_port) == ("wled", "box.local", 4049)


def test_only_a_file_that_was_asked_for_must_exist(tmp_path):
    assert load_settings(tmp_path / "none.toml", required=False).leds.driver == "none"
    with pytest.raises(BadInput, match="no settings file"):
        chosen_settings(tmp_path / "none.toml")


@pytest.mark.parametrize(
    "awkward", ['C:\\films\\"a" # b\n[x]', "Recording at 7.30.00\u202fPM.mov", "\U0001f468\u200d\U0001f467.mp4"]
)
def test_text_stays_text(tmp_path, awkward):
    save_changes(path := tmp_path / "settings.toml", {"camera.source": awkward})
    assert load_settings(path).camera.source == awkward


def test_the_command_saves_and_shows(tmp_path):
    where = ["--settings", str(tmp_path / "new" / "settings.toml")]
    assert CliRunner().invoke(app, ["settings", "leds.driver=pico", *where]).exit_code == 0
    assert 'driver = "pico"' in CliRunner().invoke(app, ["settings", *where]).stdout


def test_the_manual_lists_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    entries = re.findall(r"^([\w-]+) = (\S+)", settings_text(Settings()).partition("\n[")[2], re.MULTILINE)
    assert (
        len(entries) > 30 and [name for name, default in entries if f"| `{name}` | `{default}` |" not in manual] == []
    )


def test_the_manual_gives_every_setting_its_meaning_and_choices():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    for section, model in Settings.model_fields.items():
        rows = manual.partition(f"### [{section}]")[2].partition("###")[0].splitlines()
        for name, field in model.annotation.model_fields.items():
            (row,) = (row for row in rows if row.startswith(f"| `{name.replace('_', '-')}` |"))
            assert all(str(text) in row for text in (field.description, *get_args(field.annotation))), row
