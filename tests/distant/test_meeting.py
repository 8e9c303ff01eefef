import threading

import pytest

from companion.cli.typed import obey
from companion.distant.letters import PROTOCOL
from companion.distant.meeting import plain_code
from companion.game.events import Invited, NotMet
from companion.game.inputs import Answer, Invite, Join, Leave, NewMatch, SetUpForMe
from companion.game.record import Refusal
from companion.game.seats import SPECTATOR, seat_of
from companion.rules import Options
from companion.words import say
from tests.distant.tables import SKIRMISH, Two
from tests.distant.wire import CODE


@pytest.fixture
def two(tmp_path):
    with Two(tmp_path) as two:
        yield two


def is_local(home):
    return home.table.snapshot.far is None and home.table.snapshot.state.phase == "playing"


@pytest.mark.parametrize("typed", ["7-guitar-tank", " 7 Guitar  TANK\n", "7\u2013guitar\u2014tank.", "7guitar_tank"])
def test_a_code_may_be_typed_as_it_was_heard(typed):
    assert plain_code(typed) == CODE


@pytest.mark.parametrize("typed", ["", "guitar-tank", "7-guitar", "7-gitâr-tanc", "7-a-b-c", "7-a-" + "b" * 1000])
def test_what_is_no_code_is_refused(typed):
    with pytest.raises(Refusal):
        plain_code(typed)


def test_nothing_is_opened_until_somebody_invites_or_joins(two):
    two.ann.tell(SetUpForMe())
    assert two.bo.tell(Join("guitar")) == "distant.no-code"
    assert not two.wire.ends and not list(two.ann.folder.glob("distant/*"))


def test_the_host_plays_south_and_only_its_own_screen_has_the_code(two):
    two.ann.tell(Invite(SKIRMISH, "Ann"))
    assert [it.code for it in two.ann.heard(Invited)] == [CODE] and CODE in two.ann.prompt
    snapshot = two.ann.table.snapshot
    for seat in (SPECTATOR, seat_of("south")):
        assert CODE not in repr((snapshot.views[seat], snapshot.said[seat], snapshot.lines[seat]))
    assert two.ann.tell("block c5") == "distant.meeting-first"
    two.bo.tell(Join(CODE, "Bo", {}))
    two.settle()
    for home, far in ((two.ann, "north"), (two.bo, "south")):
        snapshot = home.table.snapshot
        assert (snapshot.far.side, snapshot.far.is_there, snapshot.info.options) == (far, True, SKIRMISH)
        assert snapshot.info.names == {"south": "Ann", "north": "Bo"}
    assert "you play north. Variant: Skirmish" in two.bo.said


@pytest.mark.parametrize("choice", [0, 1])
def test_a_guest_on_the_page_is_asked_about_the_terms(two, choice):
    two.ann.tell(Invite(Options(variant="all-out", crossfire="off"), "Ann"))
    two.bo.tell(Join(CODE))
    two.settle()
    assert "Ann invites you" in two.bo.prompt and "Crossfire" in two.bo.prompt and not two.ann.table.snapshot.far
    two.bo.tell(Answer(choice))
    two.settle()
    assert is_local(two.ann) == is_local(two.bo) == (choice == 1) == ("declined" in two.ann.said)


def test_terms_that_contradict_the_guests_own_are_refused(two):
    two.ann.tell(Invite(SKIRMISH))
    two.bo.tell(Join(CODE, rules={"variant": "all-out", "chain": "one-step"}))
    two.settle()
    assert "not the ones you gave. Variant: Skirmish." in two.bo.said and is_local(two.ann) and is_local(two.bo)


def test_another_protocol_is_refused_with_both_numbers(two):
    two.wire.protocol = PROTOCOL + 1
    two.ann.tell(Invite(SKIRMISH))
    two.bo.tell(Join(CODE))
    two.settle()
    assert f"speaks protocol {PROTOCOL + 1}, and this one protocol {PROTOCOL}" in two.bo.said and is_local(two.bo)


def test_a_mistyped_code_leaves_the_guests_own_match_and_the_invitation_as_they_were(two):
    two.bo.tell("block c5")
    two.ann.tell(Invite(SKIRMISH))
    for code, said in (("8-guitar-tank", "Nobody is waiting"), ("7-guitar-tanks", "words of that code are wrong")):
        two.bo.tell(Join(code, rules={}))
        two.settle()
        assert said in say(two.bo.heard(NotMet)[-1].message)
        assert is_local(two.bo) and two.bo.record == ["block c5"]
        assert [it.state for it in two.bo.log.matches()] == ["open"] and not list(two.bo.folder.glob("distant/*"))
    two.bo.tell(Join(CODE, rules={}))
    two.settle()
    assert two.bo.table.snapshot.far and [it.state for it in two.bo.log.matches()] == ["left"]


def test_a_stranger_has_three_guesses(two):
    two.ann.tell(Invite(SKIRMISH))
    for word in "abc":
        assert not is_local(two.ann)
        two.bo.tell(Join(f"7-guitar-{word}"))
        two.settle()
    assert is_local(two.ann) and not two.wire.ends


@pytest.mark.parametrize("told", [Leave(), NewMatch()])
def test_an_invitation_can_be_called_off(two, told):
    two.ann.tell(Invite(SKIRMISH))
    assert two.ann.tell(told) is None and is_local(two.ann) and not two.wire.ends


@pytest.mark.parametrize(
    ("names", "here"),
    [
        (("Ann", "ann"), "ann (2)"),
        (("Ann", "Island (master)"), "Island (master) (2)"),
        (("Ann", "{side} <b>\x1b[2J'); --"), "{side} <b>\x1b[2J'); --"),
    ],
)
def test_the_other_players_name_is_only_a_name(two, names, here):
    two.meet(names=names).play("block c5")
    assert two.ann.table.snapshot.info.computer == {}
    assert [(it.south, it.north) for it in two.ann.log.matches()] == [("Ann", here)]


def test_typing_takes_a_name_or_else_that_of_the_one_player_here(two):
    def type_in(home, line):
        typist = threading.Thread(target=obey, args=(line, home.table))
        typist.start()
        while typist.is_alive():
            home.step()
        two.settle()

    for host, guest, names, expected in (
        (two.ann, two.bo, ("Ann Lee", "Bo"), ["Ann Lee", "Bo"]),
        (two.bo, two.ann, ("", ""), ["Bo", "Ann Lee"]),
    ):
        type_in(host, f"invite {names[0]}")
        type_in(guest, f"Join 7 guitar-tank {names[1]}")
        type_in(guest, "yes")
        assert list(host.table.snapshot.info.names.values()) == expected
