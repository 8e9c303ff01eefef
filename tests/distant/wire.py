"""A mailbox server and its links in memory, which a test can cut, tap and spoil."""

from collections import deque
from itertools import count

from companion.distant.letters import PROTOCOL
from companion.distant.link import Lost, Met, Waiting

CODE = "7-guitar-tank"


class End:
    def __init__(self, wire, relay):
        self.wire, self.relay, self.news = wire, relay, deque()
        self.peer = self.secret = None
        self.beat = b""

    def invite(self, code):
        self.wire.invited = self
        self.news.append(Waiting(code or CODE))

    def join(self, code):
        host = self.wire.invited
        if host is None or code.split("-")[0] != CODE.split("-")[0]:
            self.news.append(Lost("alone"))
            return
        self.wire.invited = None
        if code == CODE:
            self.wire.introduce(host, self, f"{next(self.wire.secrets):064x}")
        else:
            for end in (host, self):
                end.news.append(Lost("wrong-code"))

    def keep_meeting(self, secret):
        self.secret = secret
        self.wire.mend() if self.wire.is_up else None

    def hear(self):
        return self.news.popleft() if self.news else None

    def send(self, data):
        self.wire.sent.append(data)
        if self.peer:
            self.wire.carry(self.peer, data)

    def close(self):
        self.wire.ends.remove(self)
        self.wire.invited = None if self.wire.invited is self else self.wire.invited
        self.part()

    def part(self):
        if peer := self.peer:
            peer.peer = self.peer = None
            for end in (peer, self):
                end.news.append(Lost("gone"))


class Wire:
    def __init__(self):
        self.ends, self.sent, self.secrets = [], [], count(1)
        self.invited, self.is_up, self.protocol = None, True, PROTOCOL

    def link(self, relay="", wake=None):
        self.ends.append(end := End(self, relay))
        return end

    def carry(self, to, data):
        to.news.append(data)

    def introduce(self, one, other, secret):
        one.peer, other.peer = other, one
        for end in (one, other):
            end.news.append(Met(self.protocol, secret))

    def beat(self):
        for end in self.ends:
            if end.beat:
                end.send(end.beat)

    def cut(self):
        self.is_up = False
        for end in self.ends:
            end.part()

    def mend(self):
        self.is_up, lonely = True, {}
        for end in (end for end in self.ends if end.secret and not end.peer):
            if other := lonely.pop(end.secret, None):
                self.introduce(other, end, "another")
            else:
                lonely[end.secret] = end
