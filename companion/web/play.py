"""Routes for playing. Each hands one input to the table's queue and waits for its verdict."""

from concurrent.futures import Future
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, Request
from pydantic import Field

from companion.errors import BadInput
from companion.game.computer import Level, computer_name, computer_seats
from companion.game.controller import Mode
from companion.game.inputs import (
    Accept,
    Answer,
    BackToTurn,
    ChangeRule,
    CorrectRoll,
    Enter,
    Errand,
    Help,
    Hint,
    Input,
    LetStand,
    Misread,
    Pause,
    Redo,
    Roll,
    RollForMe,
    SetHelp,
    SetUpForMe,
    Undo,
    UseTray,
)
from companion.game.record import roll_of
from companion.game.seats import BOTH, Seat, seat_of
from companion.matches import LONGEST_NAME, MatchInfo, WarKind
from companion.message import Message
from companion.rules import CHOICES, BadText, Options, parse_action
from companion.table import Table, WarTerms
from companion.web.coach import lesson_named
from companion.web.context import Context, PageContext
from companion.web.json import Body, Correction, Json, Side, ThrownFace
from companion.web.refusal import ApiError, refused
from companion.web.state import last_roll

routes = APIRouter(prefix="/api")

_PATIENCE_SECONDS = 10  # longer than the table waits for a busy log
Outcome = TypeVar("Outcome")


class NewWar(Body):
    kind: WarKind
    target: int


class NewGameBody(Body):
    south: str = Field("", max_length=LONGEST_NAME)
    north: str = Field("", max_length=LONGEST_NAME)
    options: dict[str, str] = Field(default_factory=dict)
    help: dict[Side, Help] = Field(default_factory=dict)
    war: int | NewWar | None = None
    mode: Mode | None = None
    computer: dict[Side, Level] = Field(default_factory=dict)


class ModeChange(Body):
    mode: Mode


class Rolled(Body):
    face: ThrownFace | None = None


class ReallyRolled(Body):
    face: ThrownFace


class Entered(Body):
    action: str


class Answered(Body):
    question: int
    choice: int = Field(ge=0)


class Accepted(Body):
    turn: Side | None = None


class Paused(Body):
    paused: bool


class Helped(Body):
    side: Side
    level: Help


class WentBack(Body):
    side: Side


class Warned(Body):
    on: bool


class Tray(Body):
    used: bool


class RuleChange(Body):
    name: str
    value: str


def _table(context: Context) -> Table:
    if (table := context.table) is None:
        raise refused(Message("page.no-game"))
    return table


async def _seat(request: Request) -> Seat:
    return seat_of(request.scope["seat"])


Playing = Annotated[Table, Depends(_table)]
Seated = Annotated[Seat, Depends(_seat)]


@routes.get("/options")
def options() -> Json:
    return dict(CHOICES)


@routes.post("/games")
def new_game(context: Context, table: Playing, seat: Seated, body: NewGameBody) -> None:
    names = {"south": body.south, "north": body.north} | {at: computer_name(it) for at, it in body.computer.items()}
    if not computer_seats(names):
        _check_mode(context, body.mode)
    mode = "direct" if context.hands and computer_seats(names) else body.mode  # the demo's hands play alone
    war, terms = (None, WarTerms(body.war.kind, body.war.target)) if isinstance(body.war, NewWar) else (body.war, None)
    _outcome(
        table.new_game(MatchInfo(_options(body.options), names["south"], names["north"], war=war), mode, seat, terms)
    )
    for side, level in body.help.items():
        _tell(table, SetHelp(side, level), seat)


@routes.post("/matches/{number}/resume")
def resume(context: Context, table: Playing, number: int) -> None:
    if context.hands:
        raise refused(Message("mode.fixed"))
    _outcome(table.resume(number))


@routes.post("/mode")
def change_mode(context: Context, body: ModeChange) -> None:
    _check_mode(context, body.mode)
    if body.mode == "direct" and (wizard := context.wizard):
        wizard.skip()
    else:
        _outcome(_table(context).change_mode(body.mode))


@routes.post("/quick-set-up")
def quick_set_up(table: Playing, seat: Seated) -> None:
    _tell(table, SetUpForMe(), seat)


@routes.post("/undo")
def undo(table: Playing, seat: Seated) -> None:
    _tell(table, Undo(), seat)


@routes.post("/hint")
def hint(table: Playing, seat: Seated) -> None:
    _tell(table, Hint(), seat)


@routes.post("/warning")
def set_warning(table: Playing, body: Warned) -> None:
    _outcome(table.set_warning(body.on))


@routes.post("/redo")
def redo(table: Playing, seat: Seated) -> None:
    _tell(table, Redo(), seat)


@routes.post("/back")
def back_to_turn(table: Playing, body: WentBack) -> None:
    _tell(table, BackToTurn(body.side))


@routes.post("/let-stand")
def let_stand(table: Playing, seat: Seated) -> None:
    _tell(table, LetStand(), seat)


@routes.post("/tray")
def use_tray(table: Playing, body: Tray) -> None:
    _tell(table, UseTray(body.used))


@routes.post("/house-rule")
def change_rule(table: Playing, body: RuleChange) -> None:
    _tell(table, ChangeRule(body.name, body.value))


@routes.post("/lay-out")
def lay_out(table: Playing) -> None:
    if reason := _outcome(table.lay_out()):
        raise refused(reason)


@routes.post("/lessons/{name}")
def begin_lesson(context: Context, table: Playing, name: str) -> None:
    if context.hands:
        raise refused(Message("lesson.needs-table"))
    _outcome(table.begin_lesson(lesson_named(name)))


@routes.delete("/lessons")
def leave_lesson(table: Playing) -> None:
    _outcome(table.leave_lesson())


@routes.post("/lights/key")
def play_key(table: Playing) -> None:
    table.play_key()


@routes.post("/roll")
def roll(table: Playing, seat: Seated, body: Rolled) -> Json:
    _tell(table, RollForMe() if body.face is None else Roll(body.face), seat)
    made = body.face is None and last_roll(table.snapshot.view)
    return {"face": made[0] if made else body.face and roll_of(body.face).face}


@routes.post("/roll/correction")
def correct_roll(table: Playing, body: ReallyRolled) -> None:
    _tell(table, CorrectRoll(body.face))


@routes.post("/action")
def action(table: Playing, seat: Seated, body: Entered) -> None:
    try:
        _tell(table, Enter(parse_action(body.action)), seat)
    except BadText as error:
        raise refused(error.message) from None


@routes.post("/answer")
def answer(table: Playing, body: Answered) -> None:
    _tell(table, Answer(body.choice, body.question))


@routes.post("/correction")
def correct(table: Playing, body: Correction) -> None:
    _tell(table, Misread(body.square, body.tile))


@routes.delete("/correction")
def forget_correction(table: Playing) -> None:
    if reason := _outcome(table.take_back_correction()):
        raise refused(reason)


@routes.post("/accept")
def accept(table: Playing, body: Accepted) -> None:
    _tell(table, Accept(body.turn))


@routes.post("/pause")
def pause(table: Playing, body: Paused) -> None:
    _tell(table, Pause(body.paused))


@routes.post("/help")
def set_help(table: Playing, seat: Seated, body: Helped) -> None:
    _tell(table, SetHelp(body.side, body.level), seat)


def _options(headers: dict[str, str]) -> Options:
    if unknown := headers.keys() - CHOICES.keys():
        raise BadInput(f"There is no option {min(unknown)!r}. Choose from {', '.join(CHOICES)}.")
    try:
        return Options.from_headers(headers)
    except ValueError as error:
        raise BadInput(f"{error}.") from None


def _check_mode(context: PageContext, mode: Mode | None) -> None:
    if context.hands and mode == "direct":
        raise refused(Message("mode.fixed"))


def _tell(table: Table, told: Input | Errand | Hint, seat: Seat = BOTH) -> None:
    if reason := _outcome(table.tell(told, seat)):
        raise refused(reason, table.snapshot.names)


def _outcome(future: Future[Outcome]) -> Outcome:
    try:
        return future.result(_PATIENCE_SECONDS)
    except TimeoutError:
        future.cancel()
        raise ApiError(503, "busy", "The table did not answer in time. Look at the board, then try again.") from None
