"""The link, through magic-wormhole and its mailbox server. All but the public methods run on Twisted's thread.

A wormhole does not outlive its program, so a pair of tables opens a new one for each sitting, with a long code that
both work out from their secret. A table that is killed while it waits leaves its place taken, until the server forgets
it. So there is a row of such codes, and both wait at the first that is free.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import wormhole
from twisted.internet import defer, task
from twisted.internet import reactor as _reactor
from twisted.logger import LogLevel, STDLibLogObserver, globalLogBeginner
from twisted.python.failure import Failure
from wormhole.errors import ServerError, WormholeError, WrongPasswordError
from wormhole.timing import DebugTiming

from companion.distant.draws import digest
from companion.distant.letters import LONGEST_MESSAGE, PROTOCOL
from companion.distant.link import Cause, Lost, Met, News, Waiting

APP_ID = "island-referee/two-tables"  # the server keeps each program's codes apart
_STILL_HERE, _GOODBYE = b".", b""
_MOST_UNHEARD = 1000  # messages. Any more are dropped, and an honest table sends them again.
_CODES = 64  # in the row: far more kills than there are in the quarter of an hour for which the server remembers
_NUMBER_DIGITS = 30  # of such a code: the server allows 40

reactor: Any = _reactor  # its type is chosen when it is imported


@dataclass(frozen=True)
class Patience:
    """In seconds."""

    server: float = 15.0  # for it to answer, on a poor connection
    answer: float = 5.0  # for a message that is already at the server, or that a program sends at once
    beat: float = 3.0  # the server stores each, so they are few
    silence: float = 10.0  # three beats
    alone: float = 20.0  # before starting the row again, since an earlier code may have come free
    retry: float = 2.0  # after the server could not be reached
    closing: float = 2.0  # for the server to hear that we leave, which frees the code


PATIENCE = Patience()


class Mailbox:
    """`wake` is called whenever there is news."""

    def __init__(
        self, relay: str, wake: Callable[[], None], patience: Patience = PATIENCE, protocol: int = PROTOCOL
    ) -> None:
        self.beat = _STILL_HERE
        self._relay, self._patience, self._protocol = relay, patience, protocol
        self._news, self._wake = deque[News](), wake
        self._met: Any = None  # the wormhole, while the other table is there
        self._jobs, self._queue = list[defer.Deferred[Any]](), defer.DeferredLock()
        _start_reactor()

    def invite(self, code: str | None) -> None:
        self._do(partial(self._sitting, code, None))

    def join(self, code: str) -> None:
        self._do(partial(self._sitting, code, self._patience.answer))

    def keep_meeting(self, secret: str) -> None:
        self._do(partial(self._sittings, secret))

    def hear(self) -> News | None:
        return self._news.popleft() if self._news else None

    def send(self, data: bytes) -> None:
        reactor.callFromThread(self._send, data)

    def close(self) -> None:
        closed = threading.Event()

        def close() -> None:
            self._send(_GOODBYE)
            for job in reversed(self._jobs):
                job.cancel()
            self._queue.run(closed.set)

        reactor.callFromThread(close)
        closed.wait(2 * self._patience.closing)

    def _do(self, work: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Do the work after any that is under way."""

        def queue() -> None:
            self._jobs.append(job := self._queue.run(work))
            job.addErrback(Failure.trap, defer.CancelledError)

        reactor.callFromThread(queue)

    def _tell(self, news: News) -> None:
        self._news.append(news)
        self._wake()

    def _send(self, data: bytes) -> None:
        if self._met:
            self._met.send_message(data)

    async def _sittings(self, secret: str) -> None:
        place = 0
        while True:
            number = int(digest(secret, "number", place), 16) % 10**_NUMBER_DIGITS
            cause = await self._sitting(f"{number}-{secret}", self._patience.alone)
            place = (place + 1) % _CODES if cause in ("taken", "unanswered", "wrong-code") else 0
            if place == 0 and cause not in ("alone", "gone"):
                await task.deferLater(reactor, self._patience.retry)

    async def _sitting(self, code: str | None, wait: float | None) -> Cause:
        """One wormhole, from its opening to its end. Nobody may come for `wait` seconds, or with None for ever."""
        patience, versions = self._patience, {"protocol": self._protocol}
        try:
            hole = wormhole.create(APP_ID, self._relay, reactor, versions=versions, timing=_NoTiming())
        except ValueError:  # such as a port that is too high
            self._tell(Lost("unreachable"))
            return "unreachable"
        beats = task.LoopingCall(lambda: self._send(self.beat))
        cause: Cause = "unreachable"  # if the next wait is in vain
        try:
            await _within(patience.server, hole.get_welcome())
            hole.set_code(code) if code else hole.allocate_code()
            self._tell(Waiting(await _within(patience.server, hole.get_code())))
            cause = "alone"
            await _within(wait, hole.get_unverified_key())
            cause = "unanswered"
            theirs = await _within(patience.answer, hole.get_versions())
            cause, self._met = "gone", hole
            self._tell(Met(_protocol_in(theirs), hole.derive_key("secret", 32).hex()))
            beats.start(patience.beat, now=False)
            while (data := await _within(patience.silence, hole.get_message())) != _GOODBYE:
                if data != _STILL_HERE and len(self._news) < _MOST_UNHEARD:
                    self._tell(data[: LONGEST_MESSAGE + 1])
        except defer.TimeoutError:
            pass
        except WrongPasswordError:
            cause = "wrong-code"
        except (WormholeError, ValueError, KeyError, AssertionError) as error:  # the others are for a garbled answer
            cause = "taken" if isinstance(error, ServerError) and "crowded" in error.args else "unreachable"
        finally:
            self._met = None
            if beats.running:
                beats.stop()
            with suppress(WormholeError, ValueError, KeyError, AssertionError, defer.TimeoutError):
                await _within(patience.closing, hole.close())  # which raises whatever went wrong, again
        self._tell(Lost(cause))
        return cause


class _NoTiming(DebugTiming):  # type: ignore[misc]
    """The library's own keeps every message in memory, for as long as the wormhole is open."""

    def add(self, name: str, when: float | None = None, **details: object) -> object:
        return DebugTiming().add(name, when)


async def _within(seconds: float | None, awaited: "defer.Deferred[Any]") -> Any:
    return await (awaited if seconds is None else awaited.addTimeout(seconds, reactor))


def _protocol_in(versions: object) -> int:
    protocol = versions.get("protocol") if isinstance(versions, dict) else None
    return protocol if isinstance(protocol, int) and 0 < protocol < 1_000_000 else 0


@cache
def _start_reactor() -> None:
    """Twisted's loop cannot be started twice, so it runs until the program ends."""
    to_our_log = STDLibLogObserver(__name__)

    def log_problems(event: dict[str, Any]) -> None:
        if event["log_level"] >= LogLevel.warn and logging.getLogger(__name__).hasHandlers():
            to_our_log(event)

    globalLogBeginner.beginLoggingTo([log_problems], redirectStandardIO=False)  # type: ignore[list-item]
    threading.Thread(target=reactor.run, kwargs={"installSignalHandlers": False}, name="mailbox", daemon=True).start()
