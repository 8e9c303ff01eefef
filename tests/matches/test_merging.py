"""What a merge makes of each way in which two logs can differ."""

import shutil
from contextlib import closing

import pytest

from companion.matches import Filter, MatchLog, MatchWriter, back_up
from companion.rules import act, apply
from tests.matches.games import NOON, add, contents, labels, merge, play_on, random_game, record, won

GAME = random_game(1)


def resumed(folder, upto=None, then=None):
    with closing(MatchWriter.reopen(folder, 1)) as writer:
        writer.note(NOON + 100, "resumed")
        play_on(writer, GAME, upto)
        if then:
            writer.played(NOON + 500, 0, [(then, "entered")], apply(writer.game.final(), then))


@pytest.fixture
def twins(tmp_path):
    """Two tables that have the start of one match."""
    record(tmp_path / "one", GAME, 30, south="Ann", north="Bo").close()
    return tmp_path / "one", shutil.copytree(tmp_path / "one", tmp_path / "other")


@pytest.mark.parametrize("since", ["left", "resumed", "foul", "pause"])
def test_the_longer_record_is_kept_whatever_else_the_shorter_has_noted(twins, since):
    ours, theirs = twins
    with closing(MatchWriter.reopen(ours, 1)) as writer:
        writer.note(NOON + 50, since)
    resumed(theirs)
    assert merge(theirs, ours)[0].verdicts == {1: "present"}
    assert merge(ours, theirs)[0].verdicts == {1: "longer"}
    assert [(match.id, match.result) for match in MatchLog(ours).matches()] == [(1, GAME.final().result)]


def test_records_that_disagree_are_both_kept_once(twins):
    ours, theirs = twins
    resumed(ours, 35, then=act("resign", "south"))
    resumed(theirs)
    assert [report.verdicts for report in merge(ours, theirs, theirs)] == [{2: "diverged"}, {2: "present"}]
    assert sorted(match.actions for match in MatchLog(ours).matches()) == [36, len(GAME.actions)]


def test_a_longer_record_of_a_match_that_is_being_played_is_kept_beside_it(twins):
    ours, theirs = twins
    resumed(theirs)
    with closing(MatchWriter.reopen(ours, 1)) as writer:
        merge(ours, theirs)
        play_on(writer, GAME, 32)
    assert sorted(match.actions for match in MatchLog(ours).matches()) == [32, len(GAME.actions)]


def test_edits_at_both_tables_stand_and_a_rename_reaches_matches_that_it_never_saw(twins):
    ours, theirs = twins
    MatchLog(ours).rename_player("Ann", "Anne")
    MatchLog(theirs).rename(1, title="Final")
    add(theirs, "draw", south="Cai", north="Ann")
    merge(ours, theirs)
    assert [(it.title, it.south, it.north) for it in MatchLog(ours).matches()] == [
        ("", "Cai", "Anne"),
        ("Final", "Anne", "Bo"),
    ]


@pytest.fixture
def tables(tmp_path):
    return tmp_path / "ours", tmp_path / "theirs"


def test_strangers_of_one_name_stay_two_until_somebody_joins_them(tables):
    ours, theirs = tables
    won(ours, "Ann", "Bo"), won(theirs, "Bo", "Ann", NOON + 1)
    assert merge(ours, theirs)[0].namesakes == [("Bo (2)", "Bo"), ("Ann (2)", "Ann")]
    won(ours, "Ann", "Cai")  # the name still means the player that it meant
    assert labels(ours) == [("Ann", "Bo"), ("Bo (2)", "Ann (2)"), ("Ann", "Cai")]
    MatchLog(ours).merge_players("Ann (2)", "Ann")
    (report,) = merge(theirs, ours)
    assert (report.joined, report.namesakes) == (["Ann"], [("Bo (2)", "Bo")])
    assert {player.name: player.played for player in MatchLog(theirs).players()}["Ann"] == 3
    assert MatchLog(theirs).part_player("Ann") == ["Ann", "Ann (2)"]
    merge(ours, theirs)
    assert labels(ours) == [("Ann", "Bo"), ("Bo (2)", "Ann (2)"), ("Ann", "Cai")]


def test_rivals_who_are_renamed_alike_at_two_tables_stay_two(twins):
    ours, theirs = twins
    MatchLog(ours).rename_player("Bo", "Dan"), MatchLog(theirs).rename_player("Ann", "Dan")
    (report,) = merge(ours, theirs)
    assert (labels(ours), report.renamed) == ([("Dan (2)", "Dan")], [("Ann", "Dan (2)")])


def test_players_who_were_joined_at_one_table_and_met_at_another_are_kept_apart(twins):
    ours, theirs = twins
    won(ours, "Annie", "Bo"), merge(theirs, ours)
    MatchLog(ours).merge_players("Annie", "Ann")
    won(theirs, "Annie", "Ann")
    assert [{*pair} for pair in merge(ours, theirs)[0].rivals] == [{"Ann", "Annie"}]
    assert labels(ours) == [("Ann", "Bo"), ("Annie", "Bo"), ("Annie", "Ann")]
    MatchLog(ours).delete(3)
    assert labels(ours) == [("Ann", "Bo"), ("Annie", "Bo")]


def test_a_merge_names_the_matches_and_wars_that_now_have_other_winners(tables):
    ours, theirs = tables
    won(ours, "Ann", "Bo", war=MatchLog(ours).start_war(("Ann", "Bo"), "best-of", 3).id), merge(theirs, ours)
    MatchLog(theirs).rename(1, south="Bo", north="Ann"), MatchLog(theirs).change_war(1, terms=("battles", 1))
    (report,) = merge(ours, theirs)
    assert (report.reseated, report.wars_changed, MatchLog(ours).war(1).winner) == ([1], [1], "Bo")


def test_two_versions_of_a_battle_are_one_battle(twins):
    ours, theirs = twins
    MatchLog(ours).add_to_war(MatchLog(ours).start_war(("Ann", "Bo"), "best-of", 3).id, 1)
    resumed(ours, 35, then=act("resign", "south")), resumed(theirs), merge(ours, theirs)
    assert len(MatchLog(ours).war(1).battles) == 1


def test_a_player_stays_one_through_a_rename_here_and_another_spelling_there(twins):
    ours, theirs = twins
    MatchLog(ours).rename_player("Ann", "Nia")
    won(theirs, "ANN", "Bo"), merge(ours, theirs)
    assert labels(ours) == [("Nia", "Bo")] * 2


@pytest.mark.parametrize("upto", [None, 30], ids=["finished", "unfinished"])
@pytest.mark.parametrize("renamed", ["before", "after", "never"])
def test_a_match_that_went_to_another_table_as_text_counts_once(tables, renamed, upto):
    ours, theirs = tables
    record(ours, GAME, upto, south="Ann", north="Bo").close()
    for when in ("before", "after"):
        if renamed == when:
            MatchLog(ours).rename_player("Ann", "Nia"), MatchLog(ours).rename(1, title="Final")
        if when == "before":
            add(theirs, MatchLog(ours).match(1).game)
    assert [[*merge(a, b)[0].verdicts.values()] for a, b in (tables, tables[::-1])] == [["present"]] * 2
    assert labels(ours) == [("Ann" if renamed == "never" else "Nia", "Bo")]
    assert (contents(ours), len(MatchLog(ours).players())) == (contents(theirs), 2)


def test_a_war_keeps_an_imported_battle_when_the_original_arrives(tables):
    ours, theirs = tables
    won(theirs, "Ann", "Bo")
    log = MatchLog(ours)
    log.add_to_war(log.start_war(("Bo", "Ann"), "best-of", 3).id, add(ours, MatchLog(theirs).match(1).game))
    merge(ours, theirs)
    assert (log.war(1).wins, log.statistics().matches) == ((0, 1), 1)


def test_matches_that_were_played_alike_or_made_alike_by_an_edit_stay_apart(tables):
    ours, theirs = tables
    won(ours, "Ann", "Bo"), won(ours, "Ann", "Bo")
    add(ours, "resign north", south="Annie", north="Bo", date=MatchLog(ours).match(1).info.notes["date"])
    MatchLog(ours).merge_players("Annie", "Ann")
    merge(ours, ours), merge(theirs, ours)
    assert labels(ours) == labels(theirs) == [("Ann", "Bo")] * 3


def test_text_under_a_name_that_this_log_has_yet_to_hear_of_is_known_once_the_logs_meet(twins):
    ours, theirs = twins
    MatchLog(theirs).rename_player("Ann", "Nia")
    add(ours, MatchLog(theirs).match(1).game), merge(ours, theirs)
    assert (labels(ours), MatchLog(ours).player_names()) == ([("Nia", "Bo")], ["Bo", "Nia"])


@pytest.mark.parametrize("how", [MatchLog.discard, MatchLog.delete])
def test_a_deletion_reaches_every_log_and_can_be_undone_from_any(twins, how):
    ours, theirs = twins
    how(MatchLog(ours), 1)
    (here,), (there,) = merge(ours, theirs), merge(theirs, ours)
    assert (labels(ours), labels(theirs), there.binned) == ([], [], [1])
    assert here.binned == ([2] if how is MatchLog.delete else [])
    MatchLog(theirs).recover(1)
    merge(ours, theirs)
    assert labels(ours) == [("Ann", "Bo")]


def test_a_deletion_holds_for_an_earlier_backup_and_for_text_but_not_for_later_play(twins, tmp_path):
    ours, theirs = twins
    back_up(ours, early := tmp_path / "early.zip")
    resumed(ours, 35)
    add(imported := tmp_path / "imported", MatchLog(ours).match(1).game)
    MatchLog(ours).delete(1)
    merge(ours, imported, early)
    assert labels(ours) == []
    resumed(theirs), merge(ours, theirs)
    assert [match.result for match in MatchLog(ours).matches()] == [GAME.final().result]


def test_to_import_a_deleted_match_again_is_to_want_it(twins):
    ours, theirs = twins
    game = MatchLog(ours).match(1).game
    MatchLog(ours).delete(1)
    add(ours, game), merge(ours, theirs), merge(theirs, ours)
    assert labels(ours) == labels(theirs) == [("Ann", "Bo")]


def test_of_two_versions_only_the_one_that_is_deleted_goes(twins):
    ours, theirs = twins
    resumed(ours, 35, then=act("resign", "south")), resumed(theirs), merge(ours, theirs)
    MatchLog(ours).delete(1)
    merge(theirs, ours)
    assert labels(ours) == labels(theirs) == [("Ann", "Bo")]
    assert MatchLog(ours).matches(Filter(deleted=True)) == []


def test_a_deleted_war_stays_deleted(twins):
    ours, theirs = twins
    MatchLog(ours).add_to_war(MatchLog(ours).start_war(("Ann", "Bo"), "battles", 1).id, 1)
    merge(theirs, ours)
    MatchLog(ours).delete_war(1)
    assert [merge(a, b)[0].wars_deleted for a, b in (twins, twins[::-1])] == [[], [1]]
    assert [(MatchLog(it).wars(), MatchLog(it).match(1).summary.war) for it in twins] == [([], None)] * 2


def test_only_our_own_match_is_resumed(twins, tmp_path):
    ours, theirs = twins
    resumed(theirs, 35)
    record(theirs, GAME, 10, south="Cai").close()
    assert merge(ours, theirs)[0].waiting == [2]
    with closing(MatchWriter.resume(ours, lambda _: True)) as writer:
        assert (writer.id, len(writer.record)) == (1, 35)
        assert MatchWriter.resume(ours, lambda _: True) is None


def test_a_battle_from_another_table_does_not_turn_a_war_that_was_decided(tables):
    ours, theirs = tables
    war = MatchLog(ours).start_war(("Ann", "Bo"), "battles", 2).id
    merge(theirs, ours)
    won(theirs, "Bo", "Ann", NOON - 9, war=war)
    won(ours, "Ann", "Bo", war=war), won(ours, "Ann", "Bo", war=war)
    merge(ours, theirs), merge(theirs, ours)
    assert [MatchLog(folder).war(war).wins for folder in tables] == [(2, 0)] * 2


def test_where_each_table_decided_a_war_its_own_way_the_one_that_gives_way_is_told(tables):
    ours, theirs = tables
    war = MatchLog(ours).start_war(("Ann", "Bo"), "battles", 1).id
    merge(theirs, ours)
    won(ours, "Ann", "Bo", war=war), won(theirs, "Bo", "Ann", war=war)
    before = shutil.copytree(ours, ours.with_name("before"))
    assert sorted(merge(a, b)[0].wars_changed for a, b in (tables, (theirs, before))) == [[], [war]]
    assert MatchLog(ours).war(war).winner == MatchLog(theirs).war(war).winner
