import signal
import subprocess
import sys

import pytest

from companion.errors import BadInput
from companion.files import read_text, scratch, write_whole

WESTERN = ["Siân", "Siôn", "Jürgen Weiß", "Zoë", "O\u2019Neil", "Ann"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_name_survives_in_a_short_file_and_at_the_end_of_a_long_one(tmp_path, encoding, line_end):
    for name in WESTERN if encoding == "cp1252" else [*WESTERN, "Llŷr", "Gŵyr", "李雷"]:
        for text in (f"south: {name}\n", "roll 1\n" * 40_000 + f"# {name}\n"):
            (file := tmp_path / "game.txt").write_bytes(text.replace("\n", line_end).encode(encoding))
            assert read_text(file, "game file") == text


@pytest.mark.parametrize("line_break", ["\v", "\u2028", "\u2029"])
def test_a_word_processors_line_break_ends_a_comment(tmp_path, line_break):
    (file := tmp_path / "game.txt").write_bytes(f"# our game{line_break}variant: skirmish\n".encode())
    assert read_text(file, "game file") == "# our game\nvariant: skirmish\n"


def test_rich_text_is_refused_with_the_cure(tmp_path):
    (file := tmp_path / "game.txt").write_text("{\\rtf1\\ansi\\ansicpg1252\\cocoartf2761\n\\f0\\fs24 block e5\\\n}")
    with pytest.raises(BadInput, match=r"rich text.*Make Plain Text"):
        read_text(file, "game file")


def test_a_file_that_is_not_text_is_refused(tmp_path):
    (file := tmp_path / "game.txt").write_bytes(bytes(range(256)))
    with pytest.raises(BadInput, match="not text"):
        read_text(file, "game file")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_ends_inside_a_letter_is_refused(tmp_path, encoding):
    (file := tmp_path / "game.txt").write_bytes("south: Siân\nnorth: Zoë".encode(encoding)[:-1])
    with pytest.raises(BadInput, match=r"game\.txt.*UTF-8"):
        read_text(file, "game file")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_a_file_keeps_its_mode(tmp_path, mode):
    write_whole(file := tmp_path / "settings.toml", b"old", "file", private=True)
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(mode)
    write_whole(file, b"new", "file")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", mode)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_a_write_clears_away_the_drafts_of_killed_programs_and_no_others(tmp_path):
    def program(body):
        head = f"import os, pathlib; from companion.files import *; file = pathlib.Path({str(tmp_path / 'a')!r})\n"
        return subprocess.run([sys.executable, "-c", head + body]).returncode

    with scratch(tmp_path) as in_use:
        (tmp_path / ".writing-notes.txt").touch()
        ours = set(tmp_path.iterdir())
        assert program("with replacing(file) as draft: draft.touch(), os.kill(os.getpid(), 9)") == -signal.SIGKILL
        assert set(tmp_path.iterdir()) > ours
        assert program("write_whole(file, b'', 'file')") == 0
        assert set(tmp_path.iterdir()) == ours | {tmp_path / "a"}
        assert in_use.is_dir()
