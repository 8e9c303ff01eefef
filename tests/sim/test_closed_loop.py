"""Scripted hands, the camera, real calibration and vision, the referee, and its lights seen by that same camera."""

import subprocess
import sys
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

import pytest

from companion.game.events import FoulCalled
from companion.game.inputs import SetLesson
from companion.game.lessons import LESSONS
from companion.matches import MatchLog
from companion.rules import Options, apply, parse_action, parse_game
from companion.rules.action import END
from companion.sim import Viewpoint, centre
from companion.sim.players import Manner
from companion.sim.scene import pieces_of
from companion.sim.virtual_table import calibrated, open_virtual_table

VIEWPOINT = Viewpoint(size=(960, 720))
OPTIONS = Options(variant="first-five")


@pytest.fixture(scope="module")
def profile():
    return calibrated(VIEWPOINT)


def set_up_unseen(virtual, seed, manner):
    """The referee joins a table that is already set up, which spares filming that."""
    comparison = virtual.play_one_game(seed, manner)
    comparison.players.set_up_unseen()
    virtual.tabletop.frame = 0
    comparison.players.fouls.clear()
    return comparison


def test_the_camera_sees_the_lights_that_the_referee_sets_and_is_not_fooled(profile):
    with open_virtual_table(VIEWPOINT, profile, OPTIONS) as virtual:
        comparison = set_up_unseen(virtual, 13, Manner(fouls=0.5))
        players, table, greens = comparison.players, virtual.table, []

        def scenes():
            yield from virtual.tabletop.rest(1)
            while sum(action.verb == "move" for action in players.played) < 4:
                yield from players.act()
                for square in table.snapshot.view.cues.move:
                    if square not in virtual.tabletop.scene.tiles:
                        x, y = VIEWPOINT.to_picture([centre(square)])[0].astype(int)
                        _, green, red = table.source.picture[y, x].astype(int)
                        greens.append(green - red)

        virtual.camera.scenes = scenes()
        table.run()
    assert len(greens) > 8 and min(greens) > 80
    assert table.snapshot.view.position.tiles == players.position.tiles
    assert players.fouls and not comparison.missed_fouls and not comparison.false_fouls


def test_a_visitor_who_cheats_is_caught_and_the_players_put_it_right(profile):
    with open_virtual_table(VIEWPOINT, profile, OPTIONS) as virtual:
        position = set_up_unseen(virtual, 13, Manner()).players.position
        show, table, fouls = virtual.put_on_show(0, Manner(fouls=0)), virtual.table, []
        table.listen(lambda _, events: fouls.extend(event.foul for event in events if isinstance(event, FoulCalled)))
        square, scenes = position.squares_of("north")[0], virtual.camera.scenes

        def visit():
            show.take_over()
            yield from islice(scenes, 10)
            show.throw(2)
            show.move(centre(square), centre(f"{square[0]}{int(square[1:]) - 4}"))
            yield from islice(scenes, 50)
            assert table.snapshot.view.foul
            show.play_on()
            yield from islice(scenes, 60)

        virtual.camera.scenes = visit()
        table.run()
    assert [foul.belongs for foul in fouls] == [(square,)]
    assert not table.snapshot.view.foul
    assert "move" in [entry.action.verb for entry in table.snapshot.view.record]


def test_a_lesson_is_lit_laid_out_and_solved_before_the_camera(profile):
    lesson = LESSONS["pad"]
    launched = apply(lesson.position, parse_action("launch d1"))
    with open_virtual_table(VIEWPOINT, profile, OPTIONS) as virtual:
        table, tabletop, stages = virtual.table, virtual.tabletop, []

        def scenes():
            table.tell(SetLesson(lesson.name))
            yield from tabletop.rest(1)
            assert "j2" in virtual.devices.lit
            for position in (lesson.position, launched, apply(launched, parse_action("shoot d1 d5"))):
                tabletop.scene = replace(tabletop.scene, pieces=pieces_of(position))
                yield from tabletop.rest(4)  # with no hand to notice, a lit square waits for the next check
                stages.append(table.snapshot.lesson.step)

        virtual.camera.scenes = scenes()
        table.run()
    assert stages == ["solving", "solving", "solved"] and not table.snapshot.view.record


@pytest.mark.slow
def test_the_demo_referees_its_whole_game(tmp_path):
    command = [
        Path(sys.executable).with_name("island"),
        "demo",
        "--headless",
        "--export",
        "game.txt",
        "--data-dir",
        "log",
    ]
    said = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    assert "agrees with what was played. Fouls called: 7 of 7. False calls: 0" in said
    assert parse_game((tmp_path / "game.txt").read_text()).final().result == "north"
    assert len(MatchLog(tmp_path / "log").matches()) == 1


@pytest.mark.slow
def test_a_battle_with_no_die_under_a_steep_wide_camera():
    viewpoint = replace(VIEWPOINT, tilt=24, turn=183, barrel=0.06, noise=4)
    with open_virtual_table(viewpoint, calibrated(viewpoint, with_die=False), OPTIONS) as virtual:
        comparison = set_up_unseen(virtual, 19, Manner(fouls=0.3))
        players = comparison.players
        virtual.camera.scenes = takewhile(lambda _: players.played.count(END) < 7, players.play())
        virtual.table.run()
    assert comparison.agrees_with(virtual.table.snapshot.view)
    assert players.fouls and not comparison.missed_fouls and not comparison.false_fouls
