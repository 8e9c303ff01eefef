"""What a table does with letters that an honest one would never write."""

import zlib
from collections import Counter
from dataclasses import replace

import pytest

from companion.distant.agreement import Agreement
from companion.distant.correspondence import Correspondence
from companion.distant.draws import digest, drawn
from companion.distant.journal import Journal, Pair
from companion.distant.letters import (
    Commit,
    Consent,
    Enact,
    GiveUp,
    Half,
    Letter,
    Play,
    Propose,
    Receipt,
    Respond,
    encoded,
)
from companion.errors import BadInput, NewerFormat
from companion.game.events import Ignored, Notice
from companion.game.inputs import Enter, NewMatch, Pause, Undo
from companion.game.record import Refusal
from companion.rules import Options, parse_action
from companion.rules.position import Activated
from companion.words import LANGUAGES, say
from tests.distant.tables import SKIRMISH
from tests.distant.wire import Wire
from tests.table.scripted import SET_UP

HALF, OTHER_HALF = digest("one"), digest("other")


def play(line):
    return Play(parse_action(line), "entered")


def wish(line):
    return Enter(parse_action(line))


def take(agreement, *letters):
    for role, says in letters:
        agreement.take(role, agreement.version, says)


def set_up(options=SKIRMISH):
    agreement = Agreement(options)
    for action in SET_UP.actions:
        take(agreement, (agreement.pen, Play(action, "entered")))
    return agreement


def roll(agreement, seed="seed"):
    take(agreement, (agreement.pen, agreement.commitment(seed + agreement.pen)))
    while duty := next(((it, says) for it in ("host", "guest") if (says := agreement.duty(it, seed + it))), None):
        take(agreement, duty)
    return agreement.record[-1].action


@pytest.mark.parametrize(
    ("before", "role", "says", "code"),
    [
        ((), "guest", play("move l12 l10"), "distant.out-of-turn"),
        ((), "guest", Commit(digest(HALF)), "distant.out-of-turn"),
        ((), "host", play("move c1 c3"), "rule.step-roll"),
        ((), "host", play("roll 5"), "distant.not-allowed"),
        ((), "host", play("resign north"), "distant.not-allowed"),
        ((), "host", play("draw"), "distant.not-allowed"),
        ((), "host", play("table turn south blocks south Tc2N north Jc9W"), "distant.not-allowed"),
        ((), "guest", Half(HALF), "distant.not-allowed"),
        ((), "host", Enact(wish("resign north")), "distant.not-allowed"),
        ((), "host", Enact(wish("draw")), "distant.not-allowed"),
        ((), "guest", Respond(wish("draw"), True), "seat.no-offer"),
        ((), "guest", Propose(wish("move c1 c3")), "distant.not-allowed"),
        ((), "guest", Propose(Pause()), "distant.not-allowed"),
        ((), "guest", Propose(Undo(-1)), "distant.not-allowed"),
        ((), "guest", Propose(Undo(20)), "distant.not-allowed"),
        ((), "guest", Propose(NewMatch(options=Options())), "seat.not-over"),
        ((), "guest", Propose(NewMatch({"south": "x"}, Options())), "distant.not-allowed"),
        ((("host", Propose(wish("draw"))),), "host", Enact(wish("draw")), "distant.not-allowed"),
        ((("host", Commit(digest(HALF))),), "host", Commit(digest(OTHER_HALF)), "distant.not-allowed"),
        ((("host", Commit(digest(HALF))),), "host", Half(HALF), "distant.out-of-turn"),
        ((("host", Commit(digest(HALF))), ("guest", Half(HALF))), "guest", Half(OTHER_HALF), "distant.out-of-turn"),
        ((("host", Commit(digest(HALF))), ("guest", Half(HALF))), "host", Half(OTHER_HALF), "distant.false-half"),
        (
            (("guest", Propose(Undo(19))), ("host", Commit(digest(HALF))), ("guest", Half(HALF))),
            "host",
            Enact(Undo(19)),  # having seen the roll
            "distant.not-allowed",
        ),
    ],
)
def test_a_letter_that_is_not_allowed_changes_nothing(before, role, says, code):
    agreement = set_up()
    take(agreement, *before)
    state = repr(vars(agreement))
    with pytest.raises(Refusal) as raised:
        take(agreement, (role, says))
    assert (raised.value.message.code, repr(vars(agreement))) == (code, state)


def test_an_offer_that_crosses_a_move_lapses_but_a_resignation_holds():
    agreement = set_up()
    roll(agreement)
    agreement.take("guest", 20, Propose(wish("draw")))
    assert agreement.open_offer("guest") is None
    agreement.take("guest", 20, GiveUp())
    assert agreement.duty("host", "") == Enact(wish("resign north"))


def test_a_roll_depends_on_both_halves_and_is_fair():
    position = SET_UP.final()
    for halves in (lambda it: (HALF, digest(it)), lambda it: (digest(it), HALF)):
        faces = Counter(drawn(position, *halves(number)).face for number in range(6000))
        assert faces.keys() == {*range(6)} and min(faces.values()) > 900


@pytest.mark.parametrize(("live", "safe"), [(6, 4), (1, 3)])
def test_a_face_has_the_odds_of_the_blocks_that_are_left(live, safe):
    position = SET_UP.final()._replace(waiting=(Activated("a3", True),), live_left=live, safe_left=safe)
    lives = sum(drawn(position, HALF, digest(number)).shows == "live" for number in range(5000))
    assert lives / 5000 == pytest.approx(live / (live + safe), abs=0.02)


def test_a_roll_that_is_taken_back_comes_again():
    for seed in "abcdef":
        agreement = set_up()
        first = roll(agreement, seed)
        take(agreement, ("guest", Propose(Undo(20))), ("host", Respond(Undo(20), True)), ("host", Enact(Undo(20))))
        assert len(agreement.record) == 20 and roll(agreement, "another") == first


def test_a_real_die_cannot_replace_a_drawn_roll_that_was_taken_back():
    agreement = set_up()
    first = roll(agreement)
    for it in (Undo(20), wish(f"roll {(first.face + 1) % 6}")):
        take(agreement, ("host", Propose(it)), ("guest", Respond(it, True)), ("host", Enact(it)))
    assert agreement.trusts_dice and agreement.record[20][:2] == (first, "drawn")


@pytest.fixture
def guest(tmp_path):
    """The guest's end, and a link that the test writes on in the host's place."""
    wire, pair = Wire(), Pair("guest", SKIRMISH, "secret", "seed", "")
    host, post = wire.link(), Correspondence(Journal.begin(tmp_path, pair), wire.link())
    host.keep_meeting("secret")
    post.receive(0)
    yield post, host
    post.close()


FIRST = Letter(0, 0, play("block c5"))


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (encoded(FIRST), "distant.repeated"),
        (encoded(Letter(1, 1, play("block e7"))), "distant.out-of-turn"),
        (encoded(Letter(1, 9, GiveUp())), "distant.out-of-turn"),
        (encoded(FIRST) + b" " * 4000, "distant.oversized"),
        (encoded(Consent(True)), "distant.not-allowed"),
        (encoded(FIRST).replace(b"block c5", b"<b>"), "distant.garbled"),
        (encoded(FIRST).replace(b"entered", b"drawn"), "distant.garbled"),
        (encoded(Letter(1, 1, Propose(Undo(0)))).replace(b'"Undo"', b'"Frob"'), "distant.garbled"),
        (b"[" * 3000, "distant.garbled"),
        (b"\xff\x00", "distant.garbled"),
    ],
)
def test_a_bad_message_is_reported_once_and_play_goes_on(guest, data, code):
    post, host = guest
    for message in (encoded(FIRST), data, data):
        host.send(message)
    (report,) = post.receive(0)
    assert isinstance(report, Ignored) and report.message.values["why"][0].code == code
    assert all(say(report.message, language) for language in LANGUAGES)
    assert [str(it.action) for it in post.agreement.record] == ["block c5"]
    host.send(encoded(Letter(1, 1, GiveUp())))
    assert post.receive(0) == [] and post.agreement.position.result == "north"


def test_a_letter_that_was_only_sent_again_is_no_news(guest):
    post, host = guest
    for letter in (FIRST, replace(FIRST, again=True)):
        host.send(encoded(letter))
    assert post.receive(0) == []


def test_nothing_is_sent_or_acknowledged_until_it_is_saved(guest, tmp_path):
    post, host = guest
    (file,) = tmp_path.glob("distant/*.journal")
    file.rename(aside := tmp_path / "aside")
    for sent in (Receipt(0, 0), FIRST):
        host.send(encoded(sent))
    post.receive(0)
    post.write(play("block e7"))
    host.news.clear()
    assert [type(it) for it in post.send(0) + post.send(0)] == [Notice] and not host.news
    aside.rename(file)
    assert post.send(0) == [] and list(host.news) == [
        encoded(Receipt(1, zlib.crc32(encoded(FIRST)))),
        encoded(Letter(0, 1, play("block e7"))),
    ]


def test_a_journal_is_private_and_for_one_program(guest, tmp_path):
    (file,) = tmp_path.glob("distant/*.journal")
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(BadInput, match="Another Island"):
        Journal.open(tmp_path, file.stem)


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda data: data.replace(b'"format":1', b'"format":2'), NewerFormat),
        (lambda data: data + b"Hnonsense\n", BadInput),
        (lambda data: b"", BadInput),
    ],
)
def test_a_journal_that_cannot_be_read_is_refused(tmp_path, spoil, error):
    Journal.begin(tmp_path, pair := Pair("host", SKIRMISH, "secret", "seed", "")).close()
    (file,) = tmp_path.glob("distant/*.journal")
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(error, match=str(file.name)):
        Journal.open(tmp_path, pair.id)
