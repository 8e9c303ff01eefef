"""That the figures are measured and judged rightly. How fast this computer is does not matter here."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from companion.bench import Figure
from companion.bench.leds import led_figure
from companion.cli.bench import _print


@pytest.mark.parametrize(
    ("value", "most", "most_ratio", "holds"),
    [(8, None, 2, True), (9, None, 2, False), (9, 9, None, True), (9, 8, 3, False), (9, 10, 2, False)],
)
def test_a_figure_holds_only_within_both_its_limits(value, most, most_ratio, holds):
    assert Figure("key", "Title", value, "ms", 4, "decoding", most, most_ratio).to_json()["holds"] is holds


def test_the_table_marks_what_is_over_and_gives_the_frame_rate(capsys):
    _print([Figure("frame_play_640x480", "CPU a frame", 50, "ms", 20, "decoding alone", most_ratio=2)])
    said = " ".join(capsys.readouterr().out.split())
    assert "CPU a frame 50 ms 20: decoding alone 2.50x 2x OVER" in said
    assert "At 640x480 one core can follow about 20 frames a second" in said


def test_a_verdict_reaches_the_strip():
    assert led_figure().value > 0


@pytest.mark.slow
def test_the_command_gives_every_figure_and_memory_is_flat():
    command = [Path(sys.executable).with_name("island"), "bench", "--quick", "--json"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    figures = {figure["key"]: figure for figure in report["figures"]}
    frames = {f"frame_{state}_{size}" for state in ("idle", "play") for size in ("1280x960", "1920x1080")}
    others = {"verdict_median", "verdict_p90", "led_write", "photo", "explain_median", "explain_worst", "frame_late"}
    others |= {"projector_cpu", "projector_memory", "projector_delay", "frame_worst_room"}
    assert figures.keys() == frames | others | {"memory", "log_list", "log_search", "log_statistics", "log_save"}
    assert all(figures[key]["ratio"] > 0 for key in frames)
    assert all(figures[key]["holds"] for key in ("memory", "verdict_median", "verdict_p90"))
