import json
import subprocess
import sys

import cv2

from tests.vision.die.drawn import Die, table


def read_die(*arguments):
    command = [sys.executable, "-c", "from companion.cli import main; main()", "read-die", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_prints_a_line_for_each_photo(tmp_path):
    six, empty = tmp_path / "dîs chwech.png", tmp_path / "empty.jpg"
    six.write_bytes(cv2.imencode(".png", cv2.cvtColor(table(Die(6)), cv2.COLOR_BGR2GRAY))[1].tobytes())
    cv2.imwrite(str(empty), table())
    result = read_die(six, empty)
    assert result.returncode == 0
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert lines == [{"photo": str(six), "face": 6}, {"photo": str(empty), "face": None}]


def test_names_a_file_that_is_no_photo(tmp_path):
    (tmp_path / "notes.jpg").write_text("not a picture")
    result = read_die(tmp_path / "notes.jpg")
    assert result.returncode == 2
    assert "notes.jpg" in result.stderr
    assert "Traceback" not in result.stderr
