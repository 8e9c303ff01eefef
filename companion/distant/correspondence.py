"""One table's end of the letters: each is read once and in order, and kept until the other table has it."""

import zlib
from dataclasses import replace

from companion.distant.agreement import Agreement, other
from companion.distant.journal import Journal
from companion.distant.letters import PROTOCOL, Farewell, Letter, Receipt, Role, Says, TookHint, decoded, encoded
from companion.distant.link import Link, Lost, Met, Waiting
from companion.errors import BadInput
from companion.game.events import Event, Hinted, Ignored, Notice, Presence
from companion.game.record import Refusal
from companion.message import Message

_MOST_AT_ONCE = 50  # messages, so that a flood cannot starve the camera
_PARTED = Message("distant.parted")


def protocol_refusal(theirs: int) -> Message | None:
    return None if theirs == PROTOCOL else Message("distant.protocol", {"theirs": theirs, "ours": PROTOCOL})


class Correspondence:
    """Call `receive`, then `write` as need be, then `send`. The link may have `met` the other table already."""

    def __init__(self, journal: Journal, link: Link, *, met: bool = False) -> None:
        self.pair, self.agreement = journal.pair, Agreement(journal.pair.options)
        self._journal, self._link = journal, link
        self._written: list[Letter] = []
        self._checksums: dict[Role, list[int]] = {"host": [0], "guest": [0]}  # after each of a writer's letters
        try:
            for role, letter in journal.letters:
                self._enter(role, letter)
        except Refusal:
            raise BadInput("The journal of this distant match is damaged. Invite the other table again.") from None
        self.is_saved, self._delivered, self._have_parted = True, 0, False
        self._absence = None if met else Message("distant.looking")
        self._sent: int | None = None  # letters; not known until the first receipt of a sitting
        self._ever_sent = 0  # in this sitting
        self._overdue = (0, 0)  # at the last receipt: how many had been read there, and how many had been sent
        self._owes_receipt = met
        self._ignored: Message | None = None  # the last that was reported, since letters come again and again
        link.keep_meeting(self.pair.secret)

    @property
    def own_side(self) -> str:
        return self.agreement.side_of(self.pair.role)

    @property
    def far_side(self) -> str:
        return self.agreement.side_of(other(self.pair.role))

    @property
    def is_there(self) -> bool:
        return self._absence is None and not (self._have_parted or self.was_left)

    @property
    def was_left(self) -> bool:
        return other(self.pair.role) in self.agreement.left

    @property
    def has_nothing_to_deliver(self) -> bool:
        return self._delivered == len(self._written) or self._have_parted or self.was_left

    @property
    def presence(self) -> Message:
        """Whether the other table is there, or why not."""
        said = _PARTED if self._have_parted else Message("distant.left") if self.was_left else self._absence
        said = said or Message("distant.there")
        return Message(said.code, {**said.values, "side": self.far_side})

    def receive(self, t: float) -> list[Event]:
        events = list[Event]()
        for _ in range(_MOST_AT_ONCE):
            presence = self.presence
            match news := self._link.hear():
                case None:
                    break
                case Met(protocol):
                    self._absence, self._owes_receipt = protocol_refusal(protocol), True
                    self._sent, self._ever_sent, self._overdue = None, 0, (0, 0)
                case Lost("unreachable"):
                    self._absence = Message("distant.offline")
                case Lost("gone" | "alone") if self._absence in (None, Message("distant.looking")):
                    self._absence = Message("distant.away")
                case Waiting() if self._absence == Message("distant.offline"):
                    self._absence = Message("distant.away")
                case bytes() if not self._absence:
                    events += self._take(news, t)
            if self.presence != presence:
                events.append(Presence(t, self.presence, self.is_there))
        self._do_duties()
        return events

    def write(self, says: Says) -> None:
        """Raises Refusal, and writes nothing, if the other table would refuse it."""
        if self._have_parted and not isinstance(says, TookHint | Farewell):
            raise Refusal(_PARTED)
        self._write(says)
        self._do_duties()

    def roll(self) -> None:
        self.write(self.agreement.commitment(self.pair.seed))

    def send(self, t: float) -> list[Event]:
        """Save the letters, and only then send any. Gives a notice if the disk has begun to fail."""
        try:
            self._journal.save()
        except OSError as error:
            was_saved, self.is_saved, problem = self.is_saved, False, error.strerror or str(error)
            return [Notice(t, Message("distant.not-saved", {"problem": problem}))] if was_saved else []
        checksums, self.is_saved = self._checksums[other(self.pair.role)], True
        self._link.beat = encoded(Receipt(len(checksums) - 1, None if self._have_parted else checksums[-1]))
        if self._owes_receipt and not self._absence:
            self._owes_receipt = False
            self._link.send(self._link.beat)
        if self.is_there and self._sent is not None:
            for letter in self._written[self._sent :]:
                self._link.send(encoded(replace(letter, again=letter.number < self._ever_sent)))
            self._sent = self._ever_sent = len(self._written)
        return []

    def close(self) -> None:
        self._link.close()
        self._journal.close()

    def _write(self, says: Says) -> None:
        self._enter(self.pair.role, letter := Letter(len(self._written), self.agreement.version, says))
        self._journal.letters.append((self.pair.role, letter))

    def _enter(self, role: Role, letter: Letter) -> None:
        self.agreement.take(role, letter.version, letter.says)
        if role == self.pair.role:
            self._written.append(letter)
        self._checksums[role].append(zlib.crc32(encoded(replace(letter, again=False)), self._checksums[role][-1]))

    def _do_duties(self) -> None:
        while duty := self.agreement.duty(self.pair.role, self.pair.seed):
            self._write(duty)

    def _take(self, data: bytes, t: float) -> list[Event]:
        role, side = other(self.pair.role), self.far_side
        try:
            match decoded(data):
                case Receipt(letters, checksum):
                    self._take_receipt(letters, checksum)
                case Letter(number, again=again) if number != (due := len(self._checksums[role]) - 1):
                    if number < due and not again:  # a later one comes again, in its turn
                        raise Refusal(Message("distant.repeated"))
                case Letter(says=says) as letter if not self._have_parted:
                    self._enter(role, letter)
                    self._journal.letters.append((role, letter))
                    self._ignored = None
                    self._owes_receipt |= isinstance(says, Farewell)
                    if isinstance(says, TookHint):
                        return [Hinted(t, Message("coach.given", {"side": side}), side)]
                case _:
                    raise Refusal(Message("distant.not-allowed"))
        except Refusal as refusal:
            reported, self._ignored = self._ignored, refusal.message
            if reported != refusal.message:
                return [Ignored(t, Message("distant.ignored", {"why": (refusal.message,)}))]
        return []

    def _take_receipt(self, letters: int, checksum: int | None) -> None:
        """Send on from the first receipt, and again from any that shows no progress since the last."""
        if self._checksums[self.pair.role][letters : letters + 1] != [checksum]:
            self._owes_receipt, self._have_parted = not self._have_parted, True
            return
        if self._sent is None or self._overdue[0] == letters < self._overdue[1]:
            self._sent = letters
        self._overdue, self._delivered = (letters, self._sent), max(letters, self._delivered)
