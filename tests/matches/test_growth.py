"""Work is counted in SQLite's steps and Python's calls, which unlike time are the same on every machine."""

import sqlite3
import sys

import pytest

from companion.matches import MatchLog
from tests.matches.large_log import fill

SIZES = (200, 2000)


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folders = [tmp_path_factory.mktemp(f"log{count}") for count in SIZES]
    for folder, count in zip(folders, SIZES, strict=True):
        fill(folder, count, entries=False)
    return [MatchLog(folder) for folder in folders]


def work(monkeypatch, call, log):
    steps, connect = [0], sqlite3.connect

    def count(*_):
        steps[0] += 1

    def counted(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.set_progress_handler(count, 1)
        return connection

    call(log)  # fills the caches
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", counted)
        sys.setprofile(count)
        try:
            call(log)
        finally:
            sys.setprofile(None)
    return steps[0]


@pytest.mark.parametrize(
    ("call", "growth"),
    [
        (MatchLog.matches, 10.1),
        (MatchLog.statistics, 10.1),
        (lambda log: log.matches(limit=30), 1.05),
        (lambda log: log.match(2), 1.05),
    ],
    ids=["list all", "statistics", "list a screenful", "one match"],
)
def test_ten_times_the_log_is_at_most_ten_times_the_work(monkeypatch, logs, call, growth):
    small, large = (work(monkeypatch, call, log) for log in logs)
    assert small > 1000
    assert large <= growth * small
