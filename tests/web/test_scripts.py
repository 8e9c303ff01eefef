"""The page's scripts that draw nothing are tested in Node."""

import subprocess
from pathlib import Path

import pytest

from tests.web.browser.steps import installed

TESTS = sorted(Path(__file__).with_name("scripts").glob("*.test.js"))


@pytest.mark.parametrize("file", TESTS, ids=lambda file: file.name)
def test_script(file):
    done = subprocess.run([installed("Node.js", "node"), "--test", file], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
