"""The page's visitors: a program on the Pi itself, and a phone, which is the second radio in a namespace of its own."""

import json
import shlex
from typing import Any
from urllib.parse import parse_qs, urlsplit

from tests.emulated_pi.machine import PATIENCE_SECONDS, Machine


class Browser:
    _place = ""  # what a command begins with

    def __init__(self, pi: Machine, link: str) -> None:
        self._pi, self.link = pi, link
        parts = urlsplit(link)
        self.api, (key,) = f"http://{parts.netloc}/api", parse_qs(parts.query)["token"]
        self._curl = f"curl --silent --show-error --fail-with-body --header 'Authorization: Bearer {key}' {self.api}"

    def run(self, command: str) -> str:
        return self._pi.run(self._place + command)

    def get(self, path: str) -> str:
        return self.run(f"{self._curl}/{path}")

    def post(self, path: str, **body: object) -> None:
        self.run(f"{self._curl}/{path} --json {shlex.quote(json.dumps(body))}")

    def state(self) -> Any:
        """The table's state, as soon as its page answers."""
        return json.loads(self._pi.wait_until(f"{self._place}{self._curl}/state"))


class Phone(Browser):
    _place = "sudo ip netns exec phone "

    def __init__(self, pi: Machine, link: str, password: str) -> None:
        super().__init__(pi, link)
        self.password = password

    def join(self) -> None:
        """Join the table's Wi-Fi, and take an address and a name server from it."""
        self._pi.wait_until("/usr/sbin/iw dev wlan0 info | grep 'type AP'")
        self._pi.run(f"/usr/bin/wpa_passphrase Island {self.password} >/tmp/phone.conf")
        self.run("wpa_supplicant -B -i wlan1 -c /tmp/phone.conf")
        self.run(f"dhcpcd --oneshot --ipv4only --noarp --noipv4ll --nohook hostname --timeout {PATIENCE_SECONDS} wlan1")

    def ask_round(self, name: str) -> str:
        """The address of a name by mDNS, through an Avahi of the phone's own."""
        script = f"""mount -t tmpfs tmpfs /run && mkdir /run/avahi-daemon
            avahi-daemon --daemonize --no-chroot --file /etc/avahi/phone.conf
            trap 'avahi-daemon --kill' EXIT
            getent -s mdns4_minimal ahostsv4 {name}"""
        return self.run(f"sh -ec {shlex.quote(script)}").split()[0]
