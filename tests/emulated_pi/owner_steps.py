"""What docs/pi.md tells an owner to do, on one emulated Pi. Each step needs those before it.

`make emulated-pi` runs this. Its name keeps pytest from collecting it otherwise.
"""

import json
import re
import shlex
from contextlib import closing
from dataclasses import dataclass, replace

import pytest

from companion.devices.waiting import HOTSPOT
from companion.rules import parse_game
from companion.rules.action import DieRoll
from tests.devices.support import eventually
from tests.emulated_pi.camera import Camera, profile
from tests.emulated_pi.card import HERE, lacking, write_card
from tests.emulated_pi.listener import Listener
from tests.emulated_pi.machine import PATIENCE_SECONDS, POLL_SECONDS, Machine
from tests.emulated_pi.phone import Browser, Phone

INSTALL = "sudo island/hardware/pi/install.sh"
INSTALL_SECONDS = 2400  # three times what it takes, emulated
HOME = "/var/lib/island"
PROFILE = f"{HOME}/.config/island-referee/table.profile"
SETTINGS = f"{HOME}/.config/island-referee/settings.toml"
# The service of a bad version ruins the log, as a faulty conversion would, and then does this.
BAD_VERSION = """
import os, pathlib, sys, time
if "--lan" in sys.argv:
    pathlib.Path(".local/share/island-referee/matches.sqlite").write_text("ruined")
    pathlib.Path("converted").touch()
    os.sync()
    {}
"""
GAME = parse_game((HERE / "game.txt").read_text())
SEEN = replace(GAME, actions=GAME.actions[:-2])  # the last turn is ended by a roll that is entered on the phone
SHOWN = 1, 10, 20, 22, 23, 24  # actions so far at each picture: a block, all blocks, armies, pads, a roll, a move
LIKE_SPEECH = 0.85  # the sentence that was spoken gives 0.96, and another 0.35


@dataclass
class Kept:
    """What the owner keeps from step to step."""

    printed: str = ""  # by install.sh


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    if need := lacking():
        pytest.exit(need, returncode=2)
    write_card(folder := tmp_path_factory.mktemp("pi"))
    machine = Machine(folder)
    try:
        machine.switch_on(at_home=True)
        yield machine
    finally:
        machine.pull_plug()


@pytest.fixture(scope="module")
def kept():
    return Kept()


@pytest.fixture
def phone(pi, kept):
    return Phone(pi, re.search(r"Players: +(\S+)", kept.printed)[1], re.search(r"password (\w+)", kept.printed)[1])


def test_a_mistake_stops_the_install_before_anything_is_changed(pi):
    pi.run("sudo apt-get update && sudo apt-get install --yes git && git clone /srv/island.git island")
    assert "needs root" in refused(pi, INSTALL.removeprefix("sudo "))
    assert "is not a setting" in refused(pi, f"{INSTALL} -x")
    assert "not installed yet" in refused(pi, f"{INSTALL} --settings-only sound.volume=1")
    elsewhere = f"mount -t tmpfs tmpfs /sys/firmware && {INSTALL.removeprefix('sudo ')}"
    assert "not a Raspberry Pi" in refused(pi, f"sudo unshare --mount sh -c '{elsewhere}'")
    pi.run("sudo useradd island")
    assert "another name" in refused(pi, INSTALL)
    pi.run("sudo userdel island && test ! -e /opt/island")


def test_the_install_starts_the_table_and_promises_no_hotspot_while_the_radio_is_off(pi, kept):
    kept.printed = pi.run(f"{INSTALL} camera.source=0 camera.fps=2", seconds=INSTALL_SECONDS)
    assert "http://island.local:8012/?token=" in kept.printed and "sudo reboot" in kept.printed
    assert "radio is off" in kept.printed and "makes one called Island" not in kept.printed
    assert "[all]\ndtparam=spi=on\n" in pi.run("cat /boot/firmware/config.txt")
    assert set(pi.run("id --groups --name island").split()) == {"island", "audio", "dialout", "gpio", "spi", "video"}
    assert service(pi, "CapabilityBoundingSet") == ""


def test_away_from_home_it_boots_into_the_service_and_says_to_join_its_hotspot(pi):
    pi.run("sudo nmcli radio wifi on")  # as raspi-config does, when it is given a country
    pi.run(f"sudo -u island tee {PROFILE} >/dev/null", profile())
    pi.attempt("sudo reboot")
    assert "Restarting system" in pi.wait_until_off()
    pi.switch_on(at_home=False)
    with closing(Listener(pi)) as listener:
        pi.wait_until(f"ip address show wlan0 | grep {HOTSPOT}")
        words = "Join the table's own Wi-Fi, which is called Island."
        eventually(lambda: listener.likeness(words) > LIKE_SPEECH, PATIENCE_SECONDS, pause=POLL_SECONDS)
        assert listener.likeness("South has lost a tank, and north must roll the die again.") < LIKE_SPEECH
    assert (service(pi, "ActiveState"), service(pi, "NRestarts")) == ("active", "0")


def test_a_phone_joins_with_the_printed_password_and_opens_the_printed_link(phone):
    phone.join()
    assert phone.ask_round("island.local") == HOTSPOT
    assert phone.state()["role"] == "player"
    assert "<title>" in phone.run(f"curl --silent --fail {shlex.quote(phone.link)}")
    assert json.loads(phone.run(f"curl --silent {phone.api}/state"))["error"] == "token"


def test_the_camera_follows_a_game_until_the_power_is_cut(pi, phone):
    positions = list(SEEN.positions())
    with closing(Camera(pi, positions[0])) as camera:
        for count in SHOWN:
            action = SEEN.actions[count - 1]
            camera.show(positions[count - 1], die=action.face if isinstance(action, DieRoll) else None)
            eventually(
                lambda n=count: actions_at(phone) >= n, PATIENCE_SECONDS, pause=POLL_SECONDS, explain=phone.state
            )
        assert logged(phone) == outline(SEEN)
        phone.post("roll", face=GAME.actions[-1].face)
        pi.pull_plug()


def test_it_resumes_with_no_action_lost(pi, phone):
    pi.switch_on(at_home=False)  # the camera now sees nothing, so all that is known comes from the card
    phone.join()
    assert eventually(lambda: actions_at(phone), PATIENCE_SECONDS, pause=POLL_SECONDS) == len(GAME.actions)
    assert logged(phone) == outline(GAME)


def test_the_commands_for_looking_after_it(pi, phone):
    assert phone.link in pi.run(documented("See the QR code again"))
    assert pi.run(documented("See the hotspot's password")) == phone.password
    findings = pi.run(documented("Check the parts"))
    assert re.search(r"(?im)^ok +camera", findings) and re.search(r"(?im)^FAIL +leds", findings)
    assert "Started island.service" in pi.run(documented("Read the calls"))
    assert "leds" in pi.run(documented("Read the [faults]")).lower()


def test_a_change_of_settings_keeps_a_hotspot_whose_file_has_moved(pi, phone):
    # Pi OS's NetworkManager hands an edited profile to netplan. Debian's does not, so the file is moved by hand.
    file = "NetworkManager/system-connections/island-hotspot.nmconnection"
    pi.run(f"sudo install -D -m 600 /etc/{file} /usr/lib/{file} && sudo rm /etc/{file} && sudo nmcli connection reload")
    # With no camera to watch, the service leaves the core to the steps that follow.
    printed = pi.run(
        f"{documented('Change settings')} leds.driver=ws281x leds.pin=18 camera.source=9", seconds=INSTALL_SECONDS
    )
    assert f"makes one called Island, with the password {phone.password}" in printed
    assert pi.run("nmcli --get-values NAME connection").split().count("island-hotspot") == 1
    assert "volume = 0.9" in pi.run(f"sudo cat {SETTINGS}")
    assert service(pi, "AmbientCapabilities") == "cap_dac_override cap_sys_rawio"


def test_a_mistyped_setting_changes_nothing(pi):
    before = table(pi)
    assert "Did you mean spi" in refused(pi, f"{INSTALL} --settings-only leds.driver=spy")
    assert table(pi) == before


@pytest.mark.parametrize("signal", ["HUP", "KILL"])
def test_a_change_is_undone_if_the_script_is_ended(pi, signal):
    before = table(pi)
    with pi.start(f"{INSTALL} --settings-only leds.driver=spi & echo $!; wait") as install:
        sudo = int(install.stdout.readline())
        pi.wait_until("test ! -e /etc/systemd/system/island.service.d/raw-memory.conf")
        pi.run(f"sudo pkill -{signal} --parent {sudo}")
        install.communicate(timeout=PATIENCE_SECONDS)
    pi.wait_until("test ! -e /opt/island/restore-point.tar && systemctl is-active island")
    assert table(pi) == before


def test_an_update_replaces_the_program_and_keeps_the_rest(pi, phone):
    old, settings = pi.run("readlink /opt/island/current"), pi.run(f"sudo cat {SETTINGS}")
    publish(pi, "NEWS = 'the second version'")
    assert phone.link in pi.run(documented("Update"), seconds=INSTALL_SECONDS)
    assert pi.run("/opt/island/current/bin/python -c 'import companion; print(companion.NEWS)'") == "the second version"
    assert pi.run("ls -d /opt/island/version-*") == pi.run("readlink /opt/island/current") != old
    assert pi.run(f"sudo cat {SETTINGS}") == settings and logged(phone) == outline(GAME)


def test_an_update_that_cannot_be_fetched_or_built_changes_nothing(pi):
    before = table(pi)
    assert "Nothing was fetched" in refused(pi, "GIT_ALLOW_PROTOCOL=none island-update")
    publish(pi, "This is not TOML.", "pyproject.toml")
    assert "could not be installed" in refused(pi, "island-update")
    assert table(pi) == before


def test_a_bad_update_falls_back_to_the_old_version_and_its_data(pi, phone):
    before = table(pi)
    publish(pi, BAD_VERSION.format("sys.exit(1)"))
    assert "The earlier version is back" in refused(pi, "island-update")
    assert table(pi) == before and logged(phone) == outline(GAME)


def test_after_a_power_cut_in_an_update_the_old_version_comes_up_by_itself(pi, phone):
    before = table(pi)
    publish(pi, BAD_VERSION.format("time.sleep(3600)"))
    with pi.start("island-update >/dev/null 2>&1"):
        pi.wait_until(f"sudo test -e {HOME}/converted && sync", INSTALL_SECONDS)
        pi.pull_plug()
    pi.switch_on(at_home=True)
    pi.wait_until("systemctl is-active island")
    assert table(pi) == before and logged(Browser(pi, phone.link)) == outline(GAME)


def test_at_home_it_makes_no_hotspot(pi):
    pi.wait_until("systemctl show island-hotspot | grep -x ExecMainCode=1")  # it has exited
    assert "island-hotspot" not in pi.run("nmcli --get-values NAME connection show --active")


def test_it_can_be_kept_from_starting_at_boot(pi):
    pi.run(documented("Stop starting at boot"))
    assert (service(pi, "UnitFileState"), service(pi, "ActiveState")) == ("disabled", "inactive")


def test_the_service_may_shut_the_pi_down_but_not_restart_it(pi):
    assert "authentication required" in refused(pi, "sudo -u island systemctl --no-ask-password reboot", status=1)
    # No button can be pressed, so its code is run as the unit's reload, which has the service's user and limits.
    press = "from companion.devices.game_devices import _power_off; _power_off()"
    unit = f"[Service]\nExecReload=/opt/island/current/bin/python -c '{press}'\n"
    pi.run("sudo install -D -m 644 /dev/stdin /run/systemd/system/island.service.d/press.conf", unit.encode())
    pi.attempt("sudo systemctl daemon-reload && sudo systemctl start island && sudo systemctl reload island")
    assert "Power down" in pi.wait_until_off()


def documented(purpose):
    """The command that docs/pi.md gives for this, under "Looking after it"."""
    manual = (HERE.parents[1] / "docs/pi.md").read_text()
    return re.search(rf"(?m)^\| {re.escape(purpose)}.* \| `(.*)` \|$", manual)[1]


def refused(pi, command, status=2):
    ended, said = pi.attempt(command, seconds=INSTALL_SECONDS)
    assert ended == status, said
    return said


def service(pi, name):
    return pi.run(f"systemctl show island --value --property {name}")


def table(pi):
    """What an install that fails must leave as it was."""
    files = f"{SETTINGS} /etc/systemd/system/island.service.d/* /etc/polkit-1/rules.d/*"
    files += " /opt/island/current/lib/*/site-packages/companion/*.py"
    look = f"readlink /opt/island/current; ls /opt/island {HOME}; cksum {files}; systemctl is-active island"
    return pi.run(f"sudo sh -c '{look}'")


def actions_at(phone):
    game = phone.state()["game"]
    return game["actions"] if game else 0


def logged(phone):
    match = eventually(lambda: phone.state()["game"], PATIENCE_SECONDS, pause=POLL_SECONDS)["match"]
    return outline(parse_game(phone.get(f"matches/{match}/text")))


def outline(game):
    """A game's actions in no order, since tiles that appear in one picture have none."""
    return sorted(map(str, game.actions))


def publish(pi, text, file="companion/__init__.py"):
    """Put a version in the repository that the owner cloned: the first one, with this text added to a file."""
    pi.run(
        f"""set -e
        test -d maker || git clone --quiet /srv/island.git maker
        cd maker
        git checkout --quiet "$(git rev-list --max-parents=0 HEAD)" .
        cat >>{file}
        git -c user.name=Maker -c user.email=maker@localhost commit --quiet --all --message 'A new version'
        git push --quiet""",
        f"\n{text}\n".encode(),
    )
