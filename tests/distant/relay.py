"""magic-wormhole's real mailbox server, on loopback."""

import re
import subprocess
import sys
import threading
from pathlib import Path


class Relay:
    def __init__(self):
        self.port, self._process = 0, None

    @property
    def address(self):
        return f"ws://127.0.0.1:{self.port}/v1"

    def start(self):
        """It forgets everything when it stops, and comes back on the same port."""
        flags = f"--port=tcp:{self.port}:interface=127.0.0.1", "--channel-db=:memory:"
        command = [Path(sys.executable).with_name("twist"), "--log-format=text", "wormhole-mailbox", *flags]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        ports = (re.search(r"starting on (\d+)", line) for line in self._process.stdout)
        self.port = int(next(filter(None, ports))[1])
        threading.Thread(target=self._process.stdout.read, daemon=True).start()
        return self

    def close(self):
        self._process.kill()
        self._process.wait()
