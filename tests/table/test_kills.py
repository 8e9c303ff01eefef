import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from companion.matches import store

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the proof forks its tables")


@needs_fork
@pytest.mark.parametrize(
    ("kills", "tables"),
    [pytest.param(200, 1, marks=pytest.mark.slow), pytest.param(60, 3, marks=pytest.mark.slow), (12, 2)],
    ids=["alone", "three", "two"],
)
def test_no_accepted_action_is_lost_when_tables_on_one_folder_are_killed(tmp_path, kills, tables):
    command = [sys.executable, "-m", "tests.table.kills", tmp_path, str(kills), str(tables)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"(\d+) actions accepted", done.stdout)[1]) >= kills / 2


@needs_fork
@pytest.mark.parametrize("kills", [pytest.param(20, marks=pytest.mark.slow), 2])
def test_nothing_is_lost_when_a_restore_a_merge_a_repair_or_a_migration_is_killed(tmp_path, kills):
    command = [sys.executable, "-m", "tests.matches.kills", tmp_path, str(kills)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=900)
    assert (done.returncode, done.stdout.count(f"{kills} kills, nothing lost")) == (0, 4), done.stderr


def test_commits_wait_for_the_disk(tmp_path):
    """A kill cannot show this: only a power cut loses what the system has not written out."""
    with store.writing(tmp_path) as database:
        assert database.execute("PRAGMA synchronous").fetchone() == (3,)  # EXTRA
