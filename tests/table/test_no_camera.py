"""A table that plays with no camera, and one that changes over in mid-game."""

from random import Random

from companion.devices.game_devices import GameDevices
from companion.game.events import Ask, FoulCalled
from companion.game.inputs import Accept, ChangeMode, Enter, Roll, RollForMe, SetUpForMe, Undo
from companion.game.seats import seat_of
from companion.matches import MatchLog
from companion.rules import parse_action
from companion.settings import Settings, changed
from companion.table import CameraSource, Start, mode_as_left, open_table
from tests.game.players import fighting_choice
from tests.table.scripted import SKIRMISH, Room, ScriptedProfile, ScriptedWatcher, first_move, play, played


class Lights(GameDevices):
    def __init__(self):
        super().__init__(Settings())
        self.shown = []

    def show(self, view, *, blind=False):
        self.shown.append((view.cues, blind))


def direct_table(folder, seed=0, **options):
    return open_table(Settings(), folder, Start(SKIRMISH, "direct"), chance=Random(seed), **options)


def tell(table, told):
    answer = table.tell(Enter(parse_action(told)) if isinstance(told, str) else told)
    table.step()
    return answer.result(0) and answer.result(0).code


def test_the_lights_show_it_and_miss_no_camera(tmp_path):
    with direct_table(tmp_path, devices=(lights := Lights())) as table:
        tell(table, SetUpForMe())
        tell(table, Roll(1))
        ends = {action.end for action in table.snapshot.view.legal if action.verb == "move"}
        assert set(lights.shown[-1][0].move) == ends != set()
        assert not any(blind for _, blind in lights.shown)
        assert [device.name for device in table.snapshot.devices] == ["log"]


def test_a_restart_keeps_the_programs_roll_and_the_match_is_counted(tmp_path):
    with direct_table(tmp_path) as table:
        tell(table, SetUpForMe())
        tell(table, RollForMe())
        before = table.game
    assert mode_as_left(tmp_path, bookmarked=False) == "direct"
    with direct_table(tmp_path, seed=1) as table:
        assert table.game.actions == before.actions
        assert tell(table, Undo()) == "direct.roll-stands"
        tell(table, "resign north")
    assert mode_as_left(tmp_path, bookmarked=False) == "camera"
    statistics = MatchLog(tmp_path).statistics()
    assert {player.name: player.won for player in statistics.players} == {"Ann": 1, "Bo": 0}
    assert sum(statistics.die.rolls) == 0


def test_a_program_can_play_with_only_a_listener_and_a_seat():
    chance = Random(0)

    def player(snapshot, _):
        if side := snapshot.view.position.to_act:
            table.tell(fighting_choice(snapshot.view.position, chance), seat_of(side), snapshot.revision)
        else:
            table.stop()

    with direct_table(None) as table:
        table.listen(player)
        table.run()
    assert table.game.final().result


def test_the_players_may_accept_a_table_that_is_not_quite_laid_out(tmp_path):
    def script(room, table):
        table.tell(ChangeMode("direct"))
        table.tell(Roll(2))
        table.tell(Enter(parse_action("move c1 c3")))
        table.tell(ChangeMode("camera"))
        too_soon = table.tell(Roll(1))
        del room.tiles["h1"]
        yield 3
        assert too_soon.result(0).code == "mode.lay-out-first"
        table.tell(Accept("north"))
        yield 3

    room = Room()
    assert play(tmp_path, script, room).snapshot.view.position.tiles == room.tiles
    assert mode_as_left(tmp_path, bookmarked=False) == "camera"


def test_a_camera_that_cannot_be_opened_is_reported_and_the_page_takes_the_game_back(tmp_path):
    settings = changed(Settings(), {"camera.source": str(tmp_path / "gone.avi")})
    source = CameraSource(settings, ScriptedProfile(), new_watcher=ScriptedWatcher)
    with open_table(settings, tmp_path, Start(mode="direct"), source=source) as table:
        tell(table, "block e5")
        for mode in ("camera", "direct"):
            table.tell(ChangeMode(mode))
            table.step()
            table.step()
            assert any("gone.avi" in (it.problem or "") for it in table.snapshot.devices) == (mode == "camera")
        assert tell(table, "block f6") is None


def test_a_camera_match_is_finished_on_the_page(tmp_path):
    play(tmp_path, first_move)
    with direct_table(tmp_path) as table:
        assert [tell(table, line) for line in ("roll 1", "move l12 l11", "resign south")] == [None] * 3
    (match,) = MatchLog(tmp_path).each_match()
    assert played(match.game) == ["roll 2", "move c1 c3", "roll 1", "move l12 l11", "resign south"]


def test_a_match_on_the_page_is_finished_before_the_camera_once_it_is_laid_out(tmp_path):
    play(tmp_path, lambda *_: ())
    with direct_table(tmp_path) as table:
        tell(table, "roll 2")
        tell(table, "move c1 c3")
        tiles = table.snapshot.view.position.tiles

    def script(room, table):
        assert set(table.snapshot.view.cues.belongs) == table.snapshot.view.position.blocks
        for square, tile in tiles.items():
            room.tiles[square] = tile
            yield 3
        room.throw(1)
        yield 1
        room.move("l12", "l11")
        yield 3

    table = play(tmp_path, script, room := Room({}))
    assert played(table.game) == ["roll 2", "move c1 c3", "roll 1", "move l12 l11"]
    assert not [event for event in room.events if isinstance(event, FoulCalled | Ask)]
    assert [match.mode for match in MatchLog(tmp_path).each_match()] == ["camera"]


def test_a_running_table_changes_over_and_back(tmp_path):
    def script(room, table):
        yield from first_move(room, table)
        table.tell(ChangeMode("direct"))
        table.tell(Roll(1))
        table.tell(Enter(parse_action("move l12 l11")))
        table.tell(ChangeMode("camera"))
        yield 3
        assert table.snapshot.view.cues.lift == ("l12",)
        room.move("l12", "l11")
        yield 3
        room.throw(1)
        yield 1
        room.move("e1", "e2")
        yield 3

    table = play(tmp_path, script)
    assert played(table.game) == ["roll 2", "move c1 c3", "roll 1", "move l12 l11", "roll 1", "move e1 e2"]
