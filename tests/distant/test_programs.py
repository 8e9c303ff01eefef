"""Two real programs, through the real mailbox server."""

import json
import subprocess
import sys
from contextlib import ExitStack, closing
from itertools import islice
from random import Random

import pytest

from tests.distant.programs import PATIENCE, Program, assert_one_match, play


@pytest.fixture
def ann(tmp_path, relay):
    with closing(Program(tmp_path / "ann", relay)) as program:
        yield program


@pytest.fixture
def bo(tmp_path, relay):
    with closing(Program(tmp_path / "bo", relay)) as program:
        yield program


@pytest.fixture
def sitter(relay):
    """Starts a program with a virtual table."""
    with ExitStack() as stack:

        def start(folder, variant_or_code, seed):
            command = [sys.executable, "-m", "tests.distant.sitter", folder, relay.address, variant_or_code, str(seed)]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            return process

        yield start


def assert_went_smoothly(sitter):
    counts = json.loads(sitter.communicate(timeout=3 * PATIENCE)[0])
    print(counts)
    assert counts["fouls"] == counts["questions"] == 0 and counts["copied"] > 10


@pytest.mark.slow
def test_page_against_page_with_a_kill_and_a_week_away(ann, bo):
    code = ann.start("--no-camera", "--invite", "--south=Ann", "--variant=skirmish").code()
    events = map(json.loads, (ann.folder / "events").read_text().splitlines())
    assert [event["code"] for event in events if event["event"] == "invite"] == [code]
    bo.start("--no-camera", f"--join={code}", "--north=Bo")
    assert [it.meets()["sides"] for it in (ann, bo)] == [["south"], ["north"]]
    assert len(list(islice(play(ann, bo, chance := Random(0)), 24))) == 24
    bo.close(kill=True)
    ann.until(lambda game: not game["distant"]["there"])
    ann.close(kill=True)  # while it waits, which leaves its place at the server taken
    ann.start(), bo.start()
    actions = max(it.meets()["actions"] for it in (ann, bo))
    for program in (ann, bo):
        program.until(lambda game: game["actions"] >= actions)
    assert list(play(ann, bo, chance))
    ann.close(), bo.close()
    assert_one_match(ann.folder, bo.folder)


@pytest.mark.slow
def test_a_mistyped_or_used_code_is_a_clear_error_and_leaves_no_match(ann, bo, tmp_path, relay):
    code, cy = ann.start("--no-camera", "--invite").code(), Program(tmp_path / "cy", relay)
    tries = [(bo.run(f"--join={code}s"), "words of that code are wrong"), (bo.run("--join=tank"), "number and two")]
    bo.start("--no-camera", f"--join={code}").meets()
    for done, said in (*tries, (cy.run(f"--join={code}"), "works only once")):
        assert done.returncode == 2 and said in done.stderr and "Traceback" not in done.stderr
    assert not [path.name for path in cy.folder.rglob("*") if path.suffix in (".journal", ".json", ".sqlite")]


def test_a_server_that_cannot_be_reached_is_named_as_the_cause(ann, relay):
    relay.close()
    done = ann.run("--invite")
    assert done.returncode == 2 and "mailbox server cannot be reached" in done.stderr


def test_the_libraries_are_not_loaded_until_somebody_is_invited(ann):
    command = [sys.executable, "-X", "importtime", *ann.command("--no-camera", "--headless")]
    imports = subprocess.run(command, input="setup\n", capture_output=True, text=True, check=True).stderr
    assert "companion.table.distance" in imports and "wormhole" not in imports and "twisted" not in imports


@pytest.mark.slow
def test_camera_against_page(sitter, bo, tmp_path):
    host, chance = sitter(tmp_path / "ann", "first-five", 1), Random(1)
    bo.start("--no-camera", f"--join={host.stdout.readline().strip()}", "--north=Bo").meets()
    while bo.act(chance):
        pass
    assert_went_smoothly(host)
    assert_one_match(tmp_path / "ann", bo.folder)


@pytest.mark.slow
def test_camera_against_camera(sitter, tmp_path):
    host = sitter(tmp_path / "ann", "skirmish", 2)
    guest = sitter(tmp_path / "bo", host.stdout.readline().strip(), 3)
    assert_went_smoothly(host)
    assert_went_smoothly(guest)
    assert_one_match(tmp_path / "ann", tmp_path / "bo")
