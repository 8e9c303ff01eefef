"""The real `island play` with no camera, in a process of its own, and somebody who plays on its page."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import httpx2
from websockets.sync.client import connect

from companion.matches import MatchLog
from companion.matches.match import play_of
from companion.rules import Game, Options
from companion.sim.players.strategy import choose

PATIENCE = 90  # seconds


class Program:
    def __init__(self, folder, relay):
        self.folder, self.relay, self.process = folder, relay, None
        folder.mkdir()
        (folder / "settings.toml").write_text(f'[distant]\nrelay = "{relay.address}"\n')

    def command(self, *flags):
        files = [f"--data-dir={self.folder}", f"--settings={self.folder / 'settings.toml'}"]
        return [Path(sys.executable).with_name("island"), "play", *files, *flags]

    def run(self, *flags):
        command = self.command("--no-camera", "--headless", *flags)
        return subprocess.run(command, input="setup\n", capture_output=True, text=True, timeout=PATIENCE, env=self._env)

    def start(self, *flags):
        command = self.command("--no-browser", "--port=0", f"--events={self.folder / 'events'}", *flags)
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=self._env
        )
        found = (re.search(r"page is at http://(\S+)/", line) for line in self.process.stderr)
        self.address, self.said = next(filter(None, found))[1], []
        self._reader = threading.Thread(target=self.said.extend, args=(self.process.stderr,))
        self._reader.start()
        self._stack = ExitStack()
        self._socket = self._stack.enter_context(connect(f"ws://{self.address}/api/live", proxy=None, max_queue=None))
        self._client = httpx2.Client(base_url=f"http://{self.address}/api", trust_env=False)
        self.state = json.loads(self._socket.recv(PATIENCE))
        return self

    def close(self, *, kill=False):
        if process := self.process:
            self.process = None
            process.kill() if kill else process.terminate()
            process.wait(PATIENCE)
            self._reader.join()
            self._stack.close()
            assert kill or process.returncode == 0, self.said
            assert "Traceback" not in "".join(self.said), self.said

    def post(self, path, **body):
        answer = self._client.post(path, json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def until(self, wanted):
        """The game, once it is as wanted."""
        deadline = time.monotonic() + PATIENCE
        while not wanted(self.state["game"]):
            heard = json.loads(self._socket.recv(deadline - time.monotonic()))
            self.state = heard if "game" in heard else self.state
        return self.state["game"]

    def code(self):
        self.until(lambda _: self.state["invite_code"])
        return self.state["invite_code"]

    def meets(self):
        return self.until(lambda game: game["distant"] and game["distant"]["there"])

    def act(self, chance):
        """Wait for a turn, and ask for one action. Gives it with the time of asking, or None at the result."""
        if (game := self.until(lambda game: game["choosing"] or game["result"]))["result"]:
            return None
        record = [it.action for it in only_match(self.folder).record] if game["actions"] else []
        action = choose(Game(Options.from_headers(game["options"]), tuple(record)).final(), chance)
        asked = time.monotonic()
        self.post("/roll") if action.verb == "roll" else self.post("/action", action=str(action))
        self.until(lambda now: now["actions"] > game["actions"])
        return action, asked

    @property
    def _env(self):
        return os.environ | {"XDG_DATA_HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder)}


def play(one, other, chance):
    """Yields each action with the seconds from asking for it until each table showed it, its own first."""
    while not (game := one.state["game"])["result"]:
        home, far = (one, other) if game["choosing"] else (other, one)
        action, asked = home.act(chance)
        here = time.monotonic() - asked
        far.until(lambda now, game=game: now["actions"] > game["actions"])
        yield action, here, time.monotonic() - asked
        actions = home.until(lambda now: not now["cues"]["reveal"])["actions"]
        far.until(lambda now, actions=actions: now["actions"] == actions)


def only_match(folder):
    (match,) = MatchLog(folder).each_match()
    return match


def assert_one_match(*folders):
    one, other = map(only_match, folders)
    assert one.summary.uid == other.summary.uid and play_of(one.entries) == play_of(other.entries)
    assert one.summary.result and one.info.names == other.info.names
