"""What the page is showing. The main thread changes it, and the routes only look."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from companion.matches import MatchLog
from companion.review.reviewer import Reviewer
from companion.sim.show import Show
from companion.table import Table
from companion.wizard import Wizard


@dataclass
class PageContext:
    log: MatchLog
    table: Table | None = None
    wizard: Wizard | None = None
    hands: Show | None = None  # the demo's
    set_up_again: Callable[[], None] | None = None
    reviewer: Reviewer = field(default_factory=Reviewer)

    def show(self, running: Table | Wizard) -> None:
        self.table, self.wizard = (running, None) if isinstance(running, Table) else (None, running)

    def moment(self) -> object:
        """Cheap, and equal for as long as the page's state stays the same."""
        table, wizard, hands = self.table, self.wizard, self.hands
        return (
            table and table.snapshot,
            wizard and (wizard.progress, wizard.leds.state, wizard.settings),
            hands and (hands.playing or hands.scene),
        )


async def _context_of(request: HTTPConnection) -> PageContext:
    context: PageContext = request.app.state.context
    return context


Context = Annotated[PageContext, Depends(_context_of)]
