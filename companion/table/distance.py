"""The table's dealings with another: a meeting that is under way, and the correspondence of the match that is on."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from companion.distant.correspondence import Correspondence
from companion.distant.journal import Journal, Pair, days_untouched, forget_journal, pair_ids
from companion.distant.letters import Farewell, Role, Terms, TookHint
from companion.distant.link import Link
from companion.distant.meeting import Meeting, plain_code
from companion.errors import BadInput, NewerFormat
from companion.game.events import Event, Hinted, Notice, NotMet
from companion.game.inputs import Invite, Join, Remit
from companion.game.offers import terms_of
from companion.game.record import Refusal
from companion.game.seats import swapped
from companion.matches import LONGEST_NAME, MatchInfo, MatchLog, check_name, is_one_player
from companion.message import Message
from companion.rules import Options
from companion.settings.model import PUBLIC_RELAY
from companion.table.bookmark import load_bookmark
from companion.table.state import DistantBattle, TableState

Recognise = Callable[[MatchInfo], MatchInfo]  # gives the players as the log knows them

_FAREWELL_DAYS = 30  # for which a table that was left is looked for: longer than a holiday


class FarSeat(NamedTuple):
    """The side that another table plays."""

    side: str
    is_there: bool
    presence: Message
    is_drawing: bool  # a roll or a face is on its way


class Begun(NamedTuple):
    info: MatchInfo
    battle: DistantBattle
    crossed: bool
    greeting: Message


def open_mailbox(relay: str, wake: Callable[[], None]) -> Link:
    from companion.distant.mailbox import Mailbox  # here, since Twisted takes half a second and 35 MB

    return Mailbox(relay, wake)


class Distance:
    """With no `folder` to keep a journal in, it meets nobody."""

    def __init__(self, relay: str, folder: Path | None, chance: Random, new_link: Callable[[str], Link]) -> None:
        self.meeting: Meeting | None = None
        self.post: Correspondence | None = None
        self._farewells: list[Correspondence] = []  # with tables that have been left, and may not know how it ended
        self._terms: Terms | None = None  # of a meeting whose first battle has yet to begin
        self._relay, self._folder, self._chance, self._new_link = relay, folder, chance, new_link

    @property
    def far_seat(self) -> FarSeat | None:
        post = self.post
        return FarSeat(post.far_side, post.is_there, post.presence, post.agreement.is_busy) if post else None

    @property
    def remit(self) -> Remit | None:
        return Remit(self.post.own_side, self.post.agreement.trusts_dice) if self.post else None

    def meet(self, asked: Invite | Join) -> None:
        """Raises Refusal or BadInput before anything leaves the house."""
        if self._folder is None:
            raise Refusal(Message("distant.not-here"))
        for name in (asked.name,) if isinstance(asked, Join) else (asked.south, asked.north):
            check_name(name)
        asked = Join(plain_code(asked.code), asked.name, asked.rules) if isinstance(asked, Join) else asked
        self._end_meeting()
        self.meeting = Meeting(asked, self._new_link(self._relay))

    def take_up(self, battle: DistantBattle | None, t: float) -> list[Event]:
        """Correspond with the other table of this battle, or with none. Gives a notice if its journal is no use."""
        self._end_meeting()
        if self.post and not (battle and battle.pair == self.post.pair.id):
            self._let_go()
        self._bid_farewell(but=battle.pair if battle else None)
        try:
            if battle and self._folder and not self.post:
                self.post = self._open(self._folder, battle.pair)
        except NewerFormat:
            raise
        except BadInput as error:
            return [Notice(t, Message("distant.cut-off", {"problem": str(error)}))]
        return []

    def receive(self, t: float) -> list[Event]:
        events = self.post.receive(t) if self.post else []
        if meeting := self.meeting:
            events += meeting.follow(t)
            try:
                if meeting.agreed and self._folder:
                    self._pair_up(self._folder, meeting.link, *meeting.agreed)
            except BadInput as error:
                meeting.failed = True
                events.append(NotMet(t, Message("distant.no-journal", {"problem": str(error)})))
        return events

    def next_battle(self, state: TableState, last: MatchInfo, recognised: Recognise) -> Begun | None:
        """The battle that the two tables have agreed on, if it is not the one that is on."""
        if not (post := self.post) or not post.is_saved:
            return None
        agreement = post.agreement
        if (battle := DistantBattle(post.pair.id, agreement.battle)) == state.distant:
            return None
        if terms := self._terms:
            info = _told_apart(MatchInfo(terms.options, terms.south, terms.north), post.far_side, recognised)
            self._terms = None
        elif agreement.crossed != state.crossed:
            info = MatchInfo(agreement.position.options, last.north, last.south, ids=swapped(last.ids))
        else:
            info = MatchInfo(agreement.position.options, last.south, last.north, ids=last.ids)
        greeting = Message("distant.begun", {"own": post.own_side, "terms": terms_of(info.options, Options())})
        return Begun(info, battle, agreement.crossed, greeting)

    def hear(self, events: Iterable[Event]) -> None:
        """The other log too should say that a hint was given, though never what it was."""
        for event in events:
            if self.post and isinstance(event, Hinted) and event.side != self.post.far_side:
                self.post.write(TookHint())

    def send(self, t: float) -> list[Event]:
        for post in tuple(self._farewells):
            post.receive(t)
            post.send(t)
            if post.has_nothing_to_deliver and self._folder:
                self._farewells.remove(post)
                post.close()
                forget_journal(self._folder, post.pair.id)
        return self.post.send(t) if self.post else []

    def close(self) -> None:
        self._end_meeting()
        for post in (*self._farewells, *filter(None, [self.post])):
            post.close()
        self.post, self._farewells = None, []

    def _let_go(self) -> None:
        post, self.post = self.post, None
        if post and self._folder and post.pair.id in idle_pairs(self._folder):
            self._see_off(post)
        elif post:
            post.close()

    def _bid_farewell(self, but: str | None) -> None:
        """A table that was away when it was left is looked for in the background, so that it too gets the result."""
        busy = {but, *(post.pair.id for post in self._farewells)}
        for pair_id in idle_pairs(self._folder) - busy if self._folder else ():
            assert self._folder
            with suppress(BadInput):
                if days_untouched(self._folder, pair_id) > _FAREWELL_DAYS:
                    forget_journal(self._folder, pair_id)
                else:
                    self._see_off(self._open(self._folder, pair_id))

    def _see_off(self, post: Correspondence) -> None:
        if post.pair.role not in post.agreement.left:
            post.write(Farewell())
        self._farewells.append(post)

    def _open(self, folder: Path, pair_id: str) -> Correspondence:
        with ExitStack() as unless_opened:
            journal = unless_opened.enter_context(closing(Journal.open(folder, pair_id)))
            # A server that was named for only one run must not be swapped for the public one.
            link = self._new_link(journal.pair.relay if self._relay == PUBLIC_RELAY else self._relay)
            post = Correspondence(journal, unless_opened.enter_context(closing(link)))
            unless_opened.pop_all()
        return post

    def _pair_up(self, folder: Path, link: Link, role: Role, terms: Terms, secret: str) -> None:
        pair = Pair(role, terms.options, secret, self._chance.randbytes(32).hex(), self._relay)
        journal, self.meeting = Journal.begin(folder, pair), None
        if self.post:
            self.post.close()
        self.post, self._terms = Correspondence(journal, link, met=True), terms

    def _end_meeting(self) -> None:
        if self.meeting:
            self.meeting.link.close()
        self.meeting = None


def _told_apart(info: MatchInfo, far_side: str, recognised: Recognise) -> MatchInfo:
    """Number a name that would be taken for the computer's, or for the other player's."""

    def numbered(info: MatchInfo, side: str) -> MatchInfo:
        names = info.names | {side: f"{info.names[side][: LONGEST_NAME - 4]} (2)"}
        return replace(info, south=names["south"], north=names["north"])

    for side in recognised(info).computer:
        info = numbered(info, side)
    return numbered(info, far_side) if is_one_player(info.south, info.north) else info


def idle_pairs(folder: Path) -> set[str]:
    """Those that have a journal, but no match to go on with."""
    with suppress(BadInput):  # the table reports a log in trouble
        if pairs := set(pair_ids(folder)):
            bookmark, log = load_bookmark(folder), MatchLog(folder)
            pairs -= {bookmark.distant.pair} if bookmark and bookmark.distant else set()
            return {pair for pair in pairs if not log.has_unfinished_with(pair)}
    return set()
