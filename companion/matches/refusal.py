"""The log's refusals that a player can meet on the page, and so in either language."""

from companion.errors import BadInput
from companion.message import Message
from companion.words import say


class LogRefusal(BadInput):
    """A BadInput that keeps its message's code, so that the page can translate it."""

    def __init__(self, code: str, **values: str | int) -> None:
        self.message = Message(code, values)
        super().__init__(say(self.message))
