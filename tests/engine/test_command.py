import json
import subprocess
import sys
from pathlib import Path

import pytest

from companion import rules
from companion.cli.engine import GameTextReader
from companion.errors import BadInput

ISLAND = Path(sys.executable).with_name("island")
TABLE = "variant: skirmish\ntable turn south blocks c5 south Jc2N Sh1N north Td6N Sl12S\n"


def request(text):
    return json.dumps({"game": text}).encode() + b"\n"


def run(requests, *flags):
    done = subprocess.run([ISLAND, "engine", *flags], input=b"".join(requests), capture_output=True, timeout=120)
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


def test_answers_each_line_before_it_reads_the_next():
    with subprocess.Popen([ISLAND, "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        text = ""
        while (position := rules.parse_game(text).final()).step in rules.SET_UP:
            process.stdin.write(request(text))
            answer = json.loads(process.stdout.readline())
            assert answer.keys() == {"action", "win"} and 0.2 < answer["win"] < 0.8
            text += answer["action"] + "\n"
    assert process.returncode == 0
    assert len(position.characters) == 10


def test_a_bad_request_gets_its_line_and_spoils_no_other():
    good = [request(TABLE), request(TABLE + "shoot c2 c5\n")]
    bad = [
        b"roll\n",
        b"\xff\n",
        b'{"game": 3}\n',
        b"[" * 100_000 + b"\n",
        request("blok e5"),
        request(TABLE + "end\n"),
        request("draw\n"),
    ]
    status, answers, errors = run([good[0], *bad, good[1]])
    assert [answer["action"] for answer in answers] == ["roll", *[None] * len(bad), "reveal c5"]
    assert answers[-3]["error"].startswith("Line 3: `end` is illegal.")
    assert "over" in answers[-2]["error"]
    assert status == 2 and errors.startswith("island: Request 2: This is no request.")


def test_an_answer_depends_on_the_seed_and_the_game_alone():
    texts = [f"block {square}\n" for square in ("a1", "b2", "c3", "a1")]
    _, first, _ = run(map(request, texts), "--seed", "1")
    assert first[0] == first[3]
    assert run(map(request, texts[::-1]), "--seed", "1")[1] == first[::-1]
    assert run(map(request, texts), "--seed", "2")[1] != first


def test_an_unknown_level_is_refused_with_the_known_ones():
    assert run([], "--level", "hard") == (
        2,
        [],
        "island: --level cannot be 'hard'. Choose from beginner, casual, strong, master.\n",
    )


def test_following_a_game_is_the_same_as_replaying_it():
    reader = GameTextReader()
    for more in (
        "",
        "roll 1\n",
        "roll 1\n# thinking\nmove h1 h2\n",
        "roll 2\n",
        "roll 2\nmove h1 h3",
        "roll 2\nmove h1 h3\nend\n",
    ):
        assert reader.position(TABLE + more) == rules.parse_game(TABLE + more).final()
    with pytest.raises(BadInput, match="Line 6"):
        reader.position(TABLE + more + "first: north\n")
