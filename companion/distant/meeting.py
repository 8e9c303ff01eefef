"""Two tables' first contact: from a code that one player reads out, to terms that both have accepted."""

import re
from typing import NamedTuple

from companion.distant.correspondence import protocol_refusal
from companion.distant.letters import Consent, Role, Terms, decoded, encoded
from companion.distant.link import Cause, Link, Lost, Met, Waiting
from companion.game.events import Ask, Event, Invited, NotMet, Reminder
from companion.game.inputs import Answer, Input, Invite, Join, Leave
from companion.game.offers import option_words, terms_of
from companion.game.record import Refusal
from companion.game.seats import BOTH
from companion.game.view import THINKING, Cues, Overlay, Question
from companion.message import Message
from companion.rules import Options

_MOST_TRIES = 3  # at one invitation. Each is a stranger's one chance in 65,536.
_LONGEST_CODE = 100  # characters
_CALLED_OFF = Message("distant.called-off")


class Accord(NamedTuple):
    role: Role
    terms: Terms
    secret: str


def plain_code(typed: str) -> str:
    """A code as the library writes it, from one that was heard on the phone. Raises Refusal if it is none."""
    code = "-".join(re.findall(r"[0-9]+|[^\W\d_]+", typed[: _LONGEST_CODE + 1].lower()))
    if len(typed) > _LONGEST_CODE or not re.fullmatch(r"[0-9]{1,6}(-[a-z]+){2}", code):
        raise Refusal(Message("distant.no-code"))
    return code


class Meeting:
    """It ends with `agreed`, when the link is the pair's to keep, or else as `failed`."""

    def __init__(self, asked: Invite | Join, link: Link) -> None:
        self.link, self._asked = link, asked
        self.agreed: Accord | None = None
        self.failed = False
        self.code: str | None = None  # of an invitation that stands
        self._secret, self._tries = "", 0
        self._terms: Terms | None = None  # that have been sent, or that the guest is being asked about
        self._news: list[Event] = []
        link.join(asked.code) if isinstance(asked, Join) else link.invite(None)

    @property
    def overlays(self) -> tuple[Overlay, ...]:
        """Only the table's own screens have the code."""
        waiting = Overlay(THINKING, Message("distant.deciding" if self._terms else "distant.meeting"), Cues())
        if question := self._question:
            return waiting._replace(prompt=Message("distant.meeting")), Overlay(
                question, question.message, Cues(), to=(BOTH,)
            )
        if self.code:
            return waiting, waiting._replace(prompt=Message("distant.invited", {"code": self.code}), to=(BOTH,))
        return (waiting,)

    def tell(self, told: Input, t: float) -> None:
        if isinstance(told, Leave):
            self._fail(_CALLED_OFF, t)
        elif isinstance(told, Answer) and self._question and told.choice in (0, 1):
            self._answer(None if told.choice == 0 else _CALLED_OFF, t)
        else:
            raise Refusal(Message("distant.meeting-first"))

    def follow(self, t: float) -> list[Event]:
        while not (self.agreed or self.failed) and (news := self.link.hear()) is not None:
            match news, self._asked:
                case Waiting(code), Invite():
                    self.code = code
                    self._news.append(Invited(t, Message("distant.invited", {"code": code}), code, to=(BOTH,)))
                case Met(protocol), _ if refusal := protocol_refusal(protocol):
                    self._fail(refusal, t)
                case Met(_, secret), asked:
                    self._secret, self.code = secret, None
                    if isinstance(asked, Invite):
                        self._terms = Terms(asked.options, asked.south, asked.north)
                        self.link.send(encoded(self._terms))
                case Lost(cause), _:
                    self._lose(cause, t)
                case bytes(data), _:
                    self._read(data, t)
        news_for_players, self._news = self._news, []
        return news_for_players

    @property
    def _question(self) -> Question | None:
        if not (self._terms and isinstance(self._asked, Join)):
            return None
        name = " ".join(self._terms.south.split())[:40]
        code, terms = "distant.terms" if name else "distant.terms-unnamed", terms_of(self._terms.options, Options())
        said = Message(code, {"name": name, "terms": terms})
        return Question(0, "terms", said, (Message("screen.offer.accept"), Message("screen.offer.decline")))

    def _read(self, data: bytes, t: float) -> None:
        try:
            sent = decoded(data)
        except Refusal as refusal:
            return self._fail(Message("distant.not-understood", {"why": (refusal.message,)}), t)
        match sent, self._asked, self._terms:
            case Consent(True, name), Invite(), Terms(options, south, north):
                self.agreed = Accord("host", Terms(options, south, name or north), self._secret)
            case Consent(), Invite(), _:
                self._fail(Message("distant.declined"), t)
            case Terms(options), Join(rules=rules), None:
                self._terms, theirs = sent, options.headers()
                if rules is None and (question := self._question):
                    self._news.append(Ask(t, question, to=(BOTH,)))
                else:
                    differing = sorted(
                        name for name, value in (rules or {}).items() if theirs.get(name, value) != value
                    )
                    unwanted = tuple(option_words(name, theirs[name]) for name in differing)
                    self._answer(Message("distant.other-terms", {"terms": unwanted}) if unwanted else None, t)
            case _:
                self._fail(Message("distant.not-understood", {"why": (Message("distant.not-allowed"),)}), t)
        return None

    def _answer(self, objection: Message | None, t: float) -> None:
        assert self._terms and isinstance(self._asked, Join)
        name = self._asked.name
        self.link.send(encoded(Consent(False) if objection else Consent(True, name)))
        if objection:
            self._fail(objection, t)
        else:
            terms = Terms(self._terms.options, self._terms.south, name or self._terms.north)
            self.agreed = Accord("guest", terms, self._secret)

    def _lose(self, cause: Cause, t: float) -> None:
        """A slip at the other end does not use an invitation up."""
        self._tries += 1
        if isinstance(self._asked, Join) or cause in ("unreachable", "gone"):
            self._fail(Message(f"distant.lost.{cause}"), t)
        elif self._tries >= _MOST_TRIES:
            self._fail(Message("distant.too-many-tries"), t)
        else:
            self._news += [Reminder(t, Message("distant.mistyped"), to=(BOTH,))] * (cause == "wrong-code")
            self.link.invite(self.code if cause == "wrong-code" else None)

    def _fail(self, why: Message, t: float) -> None:
        self.failed = True
        self._news.append(NotMet(t, why, by_choice=why is _CALLED_OFF))
