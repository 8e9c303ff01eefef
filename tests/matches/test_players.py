from contextlib import closing
from datetime import date

import pytest

from companion.errors import BadInput
from companion.matches import Filter, MatchInfo, MatchLog, MatchWriter
from tests.matches.games import NOON, add, labels, play_on, random_game, record, won

GAME = random_game(1)


@pytest.fixture
def log(tmp_path):
    """A war that stands at 1-1, and a match under another spelling."""
    log = MatchLog(tmp_path)
    war = log.start_war(("Ann", "Bo"), "best-of", 3)
    log.add_to_war(
        war.id, *(add(tmp_path, "resign north", south=a, north=b) for a, b in (("Ann", "Bo"), ("bo", "ANN")))
    )
    add(tmp_path, "resign north", south="Annie", north="Cai")
    return log


def test_a_rename_reaches_every_match_and_war(log):
    before = log.match(1).game
    log.rename_player("ann", "Anwen")
    assert (log.war(1).players, log.war(1).wins) == (("Anwen", "Bo"), (1, 1))
    assert [match.id for match in log.matches(Filter(player="Anwen", against="Bo"))] == [2, 1]
    assert log.player_names() == ["Annie", "Anwen", "Bo", "Cai"]
    between = log.match(1).game
    log.rename_player("Anwen", "Nia")
    assert [add(log.folder, game) for game in (before, between)] == [1, 1]


def test_a_name_that_was_given_up_is_somebody_new(log):
    log.rename_player("Ann", "Big Ann")
    add(log.folder, "draw", south="Ann", north="Big Ann")
    assert {player.name: player.played for player in log.players()} == {
        "Big Ann": 3,
        "Bo": 2,
        "Ann": 1,
        "Annie": 1,
        "Cai": 1,
    }


def test_merged_players_are_one_from_then_on(log):
    log.merge_players("Annie", "Ann")
    log.rename_player("Ann", "Nia")
    assert [(it.name, it.won) for it in log.statistics().players] == [("Nia", 2), ("Bo", 1), ("Cai", 0)]


@pytest.mark.parametrize("names", [{"south": "Bob", "north": "Anne"}, {"south": "Cai"}, {"north": ""}])
def test_other_names_in_one_battle_leave_the_war_as_it_stood(log, names):
    log.rename(2, **names)
    assert log.war(1).wins == (1, 1)


def test_the_players_of_a_battle_can_be_swapped(log):
    log.rename(2, south="Ann", north="Bo")
    assert log.war(1).wins == (2, 0)


def test_a_war_can_be_mended(log):
    log.change_war(1, name="Cup", players=("Annie", "Cai"), terms=("battles", 3))
    log.add_to_war(1, 3)
    assert (log.war(1).name, log.war(1).wins, log.war(1).over) == ("Cup", (2, 1), True)
    log.remove_from_war(1, 2)
    assert (log.war(1).wins, log.war(1).over) == ((2, 0), False)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda log: log.rename(1, north=" ann"), "both sides"),
        (lambda log: MatchWriter(log.folder, MatchInfo(south="Bo", north="BO"), NOON), "both sides"),
        (lambda log: log.rename_player("Annie", "ann"), "merge the two"),
        (lambda log: log.rename_player("Annie", " "), "needs a name"),
        (lambda log: log.rename_player("Dai", "Dafydd"), "no player called 'Dai'"),
        (lambda log: log.merge_players("Annie", "Cai"), "met in match 3"),
        (lambda log: log.merge_players("Bo", "bo"), "one player already"),
        (lambda log: log.rename_player("Bo", "island (Master)"), "merge the two"),
        (lambda log: log.part_player("Bo"), "nothing to part"),
        (lambda log: log.change_war(1, players=("Bo", "bo")), "two different names"),
        (lambda log: log.remove_from_war(1, 1, 3), "not in war 1"),
    ],
)
def test_what_cannot_be_is_refused_and_changes_nothing(log, edit, cause):
    before = log.matches(), log.wars()
    with pytest.raises(BadInput, match=cause):
        edit(log)
    assert (log.matches(), log.wars()) == before


@pytest.mark.parametrize("played", [0, 5])
def test_a_table_follows_a_rename_even_before_its_first_action(log, played):
    with closing(record(log.folder, GAME, played, south="Ann", north="Bo")) as writer:
        writer.check()
        log.rename_player("Ann", "Nia")
        play_on(writer, GAME)
    assert (log.match(4).summary.south, "Ann" in log.player_names()) == ("Nia", False)


def test_a_match_in_the_bin_counts_for_nothing_until_it_is_recovered(log):
    before = log.statistics(), log.wars(), log.players()
    log.discard(2)
    assert (log.war(1).wins, log.statistics().matches, len(log.matches())) == ((1, 0), 2, 2)
    assert [match.id for match in log.matches(Filter(deleted=True))] == [2]
    log.recover(2)
    assert (log.statistics(), log.wars(), log.players()) == before
    assert log.statistics() == log.statistics(Filter(variant="standard"))


def test_ratings_rise_with_wins_and_most_with_an_upset(tmp_path):
    for number in range(5):
        add(tmp_path, "resign north", south="Ann", north="Bo", round=str(number))
    add(tmp_path, "resign north", south="Bo", north="Ann")
    add(tmp_path, "draw", south="Cai", north="Dai")
    add(tmp_path, "resign north", south="Eli")
    ann, cai, dai, bo, eli = MatchLog(tmp_path).players()
    *climb, fall = (rating for _, rating in ann.history)
    assert 1500 < climb[0] < climb[1] < climb[-1]
    assert climb[-1] - fall > climb[-1] - climb[-2]
    assert (ann.rating + bo.rating, cai.rating, dai.rating, eli.rating) == (3000, 1500, 1500, None)


@pytest.mark.parametrize(
    "spellings",
    [
        ("O'Neil", "O\u2019Neil", "o\u02bcneil"),
        ("Siân", "SIA\u0302N", "\ufeffSiân\u200b"),
        ("Mary-Jo B", "Mary\u2011Jo\u00a0B", "\u200eMary\u2013Jo  \uff22"),
        ("Bo \u2764", "Bo \u2764\ufe0f", "B\u00ado \u2764"),
    ],
)
def test_one_name_is_one_player_however_it_is_typed(tmp_path, spellings):
    for name in spellings:
        won(tmp_path, name, "Sian")
    assert labels(tmp_path) == [(spellings[0], "Sian")] * 3


def test_the_computer_is_the_computer_under_any_name(tmp_path):
    log = MatchLog(tmp_path)
    won(tmp_path, "Ann", "Island (casual)")
    log.rename_player("Island (casual)", "Robo")
    won(tmp_path, "Robo", "Ann"), won(tmp_path, "Ann", "Island (casual)"), won(tmp_path, "Ann", "Bo")
    assert [match.info.computer for match in log.each_match()] == [
        *({it: "casual"} for it in ("north", "south", "north")),
        {},
    ]
    assert {it.name: (it.played, it.computer) for it in log.players()} == {
        "Ann": (4, None),
        "Robo": (3, "casual"),
        "Bo": (1, None),
    }
    with pytest.raises(BadInput, match="The computer cannot be one player"):
        log.merge_players("Robo", "Bo")


def test_renaming_and_merging_reach_into_the_bin(log):
    log.discard(3)
    with pytest.raises(BadInput, match="merge the two"):
        log.rename_player("Bo", "Cai")
    with pytest.raises(BadInput, match="match 3, which is in the bin"):
        log.merge_players("Annie", "Cai")
    log.rename_player("Cai", "Caio")
    log.merge_players("Annie", "Ann")
    log.recover(3)
    assert labels(log.folder)[-1] == ("Ann", "Caio")


def test_parting_gives_each_their_own_name_and_matches_back(log):
    before = log.matches(), log.players()
    log.merge_players("Annie", "Ann")
    assert log.part_player("ann") == ["Ann", "Annie"]
    assert (log.matches(), log.players()) == before


def test_matches_keep_their_order_and_their_dates_whatever_the_clock_does(tmp_path):
    year = 365 * 86400
    for number, shift in enumerate((0, -40 * year, 30 * year, 60, 0)):
        won(tmp_path, f"Player {number}", "Bo", NOON + shift)
    log, day = MatchLog(tmp_path), date.fromtimestamp(NOON)
    assert [match.id for match in log.matches()] == [5, 4, 3, 2, 1]
    assert [match.id for match in log.matches(Filter(since=day, until=day))] == [5, 4, 1]


def test_parting_leaves_the_matches_played_since_with_the_name_that_they_were_played_under(tmp_path):
    won(tmp_path, "Annie", "Bo"), won(tmp_path, "Anne", "Bo")
    MatchLog(tmp_path).merge_players("Annie", "Anne")
    won(tmp_path, "Anne", "Bo")
    MatchLog(tmp_path).part_player("Anne")
    assert [south for south, _ in labels(tmp_path)] == ["Annie", "Anne", "Anne"]
