"""Firefox and WebKit as Debian builds them. Playwright drives only its own builds, so these speak WebDriver."""

import base64
import itertools
import json
import os
import re
import signal
import socket
import subprocess
from abc import ABC, abstractmethod
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx2
from websockets.sync.client import connect

from companion.photos import decode_photo
from tests.devices.support import eventually
from tests.web.browser.steps import MISFITS, SETTLED, installed

PATIENCE_SECONDS = 60
WIDTH, HEIGHT = 500, 850  # pixels; about the narrowest window that both will make

# Neither reports its console in the same way, so the page keeps its own faults.
_KEEP_FAULTS = """
window.faults = [];
addEventListener("error", (it) => faults.push(it.message ?? `Cannot load ${it.target.outerHTML}`), true);
addEventListener("unhandledrejection", (it) => faults.push(`${it.reason} ${it.reason?.stack}`));
addEventListener("securitypolicyviolation", (it) => faults.push(`Blocked: ${it.blockedURI}`));
console.error = (...words) => faults.push(words.join(" "));
"""
# The middle of the first match that is ready for a tap, with nothing over it.
_MIDDLE = """
const named = (it) => (it.getAttribute("aria-label") ?? it.textContent).trim().startsWith(name);
const ready = (it) => it.getClientRects().length && !it.disabled && !it.closest("[aria-busy=true]");
const found = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)].find(
  (it) => named(it) && ready(it));
if (!found) return null;
const middle = ({ x, y, width, height }) => [Math.round(x + width / 2), Math.round(y + height / 2)];
const uncovered = () => found.contains(document.elementFromPoint(...middle(found.getBoundingClientRect())));
if (!uncovered() && !found.getAnimations().length) found.scrollIntoView({ block: "center" });
return uncovered() && middle(found.getBoundingClientRect());
"""


class Browser(ABC):
    """Finds things by their words, so that a change of layout does not matter."""

    def open(self, address):
        self._navigate(address)
        self.run(_KEEP_FAULTS)

    def run(self, script, **values):
        """The body of a function, which may name the values and return anything that JSON holds."""
        function = f"(({{ {', '.join(values)} }}) => {{ {script} }})({json.dumps(values)})"
        return json.loads(self._evaluate(f"JSON.stringify({function} ?? null)"))

    def until(self, script, **values):
        def explain():
            return values, self.run("return [window.faults, document.body.innerText]")

        return eventually(lambda: self.run(script, **values), PATIENCE_SECONDS, pause=0.15, explain=explain)

    def sees(self, text):
        self.until("return document.body.innerText.includes(text)", text=text)

    def has(self, selector):
        self.until("return Boolean(document.querySelector(selector))", selector=selector)

    def middle(self, name, selector="button, a, [role=gridcell]"):
        return self.until(_MIDDLE, name=name, selector=selector)

    def tap(self, name, **where):
        self.drag(self.middle(name, **where))

    def drag(self, *points):
        first, *rest = ({"type": "pointerMove", "x": x, "y": y} for x, y in points)
        steps = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        self._act([{"type": "pointer", "id": "mouse", "actions": steps}])

    def picture_of(self, selector):
        """What is drawn in its box."""
        script = "return document.querySelector(selector).getBoundingClientRect()"
        box = {side: round(at) for side, at in self.run(script, selector=selector).items()}
        return decode_photo(base64.b64decode(self._screenshot()))[
            box["top"] : box["bottom"], box["left"] : box["right"]
        ]

    def inspect(self, name):
        if folder := os.environ.get("ISLAND_SCREENSHOTS"):
            self.until(f"return {SETTLED}")
            Path(folder, f"{type(self).__name__.lower()}-{name}.png").write_bytes(base64.b64decode(self._screenshot()))
        self.check()

    def check(self):
        """Fails on a fault in the page, or anything that does not fit."""
        assert self.run("return faults") == []
        assert self.run(f"return ({MISFITS})()") == []

    @abstractmethod
    def _navigate(self, address): ...

    @abstractmethod
    def _evaluate(self, expression): ...

    @abstractmethod
    def _act(self, actions): ...

    @abstractmethod
    def _screenshot(self): ...


class Firefox(Browser):
    """By WebDriver BiDi, which it speaks itself: Debian has no geckodriver."""

    def __init__(self, stack: ExitStack, home: Path):
        preferences = {
            "media.navigator.streams.fake": True,  # a camera that shows a pattern
            "media.navigator.permission.disabled": True,
            "network.dns.disabled": True,  # so that it calls nobody; the tests give addresses by number
            "network.proxy.type": 0,
            "fission.autostart": False,  # the rest spare it processes
            "dom.ipc.processPrelaunch.enabled": False,
            "ui.prefersReducedMotion": 1,
        }
        (home / "user.js").write_text(
            "".join(f'user_pref("{key}", {json.dumps(it)});\n' for key, it in preferences.items())
        )
        command = [installed("Firefox", "firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", home]
        log = stack.enter_context(_running([*command, "--remote-debugging-port=0"], home))
        address = _logged(log, r"listening on (ws://\S+)")
        self._socket = stack.enter_context(connect(f"{address}/session", proxy=None, max_size=None))
        self._numbers = itertools.count()
        self._ask("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        stack.callback(self._ask, "browser.close")
        self._tab = {"context": self._ask("browsingContext.getTree")["contexts"][0]["context"]}
        self._ask("browsingContext.setViewport", **self._tab, viewport={"width": WIDTH, "height": HEIGHT})

    def _ask(self, method, **parameters):
        self._socket.send(json.dumps({"id": next(self._numbers), "method": method, "params": parameters}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]

    def _navigate(self, address):
        self._ask("browsingContext.navigate", **self._tab, url=address, wait="complete")

    def _evaluate(self, expression):
        answer = self._ask("script.evaluate", expression=expression, target=self._tab, awaitPromise=False)
        assert answer["type"] == "success", answer
        return answer["result"]["value"]

    def _act(self, actions):
        self._ask("input.performActions", **self._tab, actions=actions)

    def _screenshot(self):
        return self._ask("browsingContext.captureScreenshot", **self._tab)["data"]


class WebKit(Browser):
    """WebKitGTK, which has Safari's engine, on a virtual screen."""

    def __init__(self, stack: ExitStack, home: Path):
        driver, xvfb = installed("WebKit", "WebKitWebDriver"), installed("Xvfb", "Xvfb")
        screen = _logged(
            stack.enter_context(_running([xvfb, "-displayfd", "1", "-nolisten", "tcp"], home)), r"(?m)^(\d+)$"
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        # With no graphics card, compositing would take most of the time.
        settings = {"DISPLAY": f":{screen}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "no_proxy": "*"}
        stack.enter_context(_running([driver, f"--port={port}"], home, **settings))
        transport = httpx2.HTTPTransport(retries=8)  # while it starts
        self._client = stack.enter_context(
            httpx2.Client(transport=transport, timeout=PATIENCE_SECONDS, trust_env=False)
        )
        options = {"args": ["--automation", "--enable-mock-capture-devices=true"]}
        wanted = {"acceptInsecureCerts": True, "webkitgtk:browserOptions": options}
        self._session = f"http://127.0.0.1:{port}/session"
        self._session += "/" + self._ask("", capabilities={"alwaysMatch": wanted})["sessionId"]
        stack.callback(self._client.delete, self._session)
        self._ask("/window/rect", width=WIDTH, height=HEIGHT)

    def _ask(self, path, **parameters):
        response = self._client.post(self._session + path, json=parameters)
        assert response.is_success, response.text
        return response.json()["value"]

    def _navigate(self, address):
        self._ask("/url", url=address)

    def _evaluate(self, expression):
        return self._ask("/execute/sync", script=f"return {expression}", args=[])

    def _act(self, actions):
        self._ask("/actions", actions=actions)

    def _screenshot(self):
        return self._client.get(f"{self._session}/screenshot").json()["value"]


@contextmanager
def _running(command, home, **settings):
    """Gives the file of its output. It ends with the block, and so does all that it started."""
    log, environment = home / f"{Path(command[0]).name}.log", os.environ | {"HOME": str(home), **settings}
    with log.open("w") as out:
        process = subprocess.Popen(command, env=environment, stdout=out, stderr=out, start_new_session=True)
    try:
        yield log
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _logged(log, pattern):
    return eventually(lambda: re.search(pattern, log.read_text()), PATIENCE_SECONDS, explain=log.read_text)[1]
