"""Routes for playing. Each hands one input to the table's queue and waits for its verdict."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.routing import APIRoute
from pydantic import Field

from companion.errors import BadInput
from companion.game import inputs
from companion.game.computer import Level
from companion.game.inputs import Help, Input, Mode, WarKind
from companion.game.offers import NotForASeat
from companion.game.record import roll_of
from companion.game.seats import BOTH
from companion.game.stored import options_of
from companion.matches import LONGEST_NAME
from companion.message import Message
from companion.rules import CHOICES, BadText, Options, parse_action
from companion.table import Snapshot, Table
from companion.web.coach import lesson_named
from companion.web.context import Context, PageContext
from companion.web.json import Body, Json, MisreadBody, Side, ThrownFace
from companion.web.refusal import ApiError, not_for_a_seat, refused
from companion.web.revision import revision_seen
from companion.web.state import last_roll
from companion.words import say

routes = APIRouter(prefix="/api")

PATIENCE_SECONDS = 10  # longer than the table waits for a busy log
_DRAW_SECONDS = 3  # for the other table's half of a roll; after that, the state tells it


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


class Rematch(Body):
    swap: bool = False


class Inviting(Body):
    name: str = Field("", max_length=LONGEST_NAME)
    options: dict[str, str] = Field(default_factory=dict)


class Joining(Body):
    code: str
    name: str = Field("", max_length=LONGEST_NAME)


class Retried(Body):
    step: int = Field(strict=True)
    side: Side | None = None
    level: Level | None = None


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


class Replied(Body):
    accept: bool


class Paused(Body):
    paused: bool


class Helped(Body):
    side: Side
    level: Help


class WentBack(Body):
    side: Side


class WarningBody(Body):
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


Playing = Annotated[Table, Depends(_table)]


def _teller(context: Context, request: Request) -> Callable[[Input], Snapshot]:
    """A function that gives the table an input from the sender's seat, and answers with the table afterwards."""

    def tell(told: Input) -> Snapshot:
        table = _table(context)
        future = table.tell(told, table.snapshot.state.seat_for(request.scope["seat"]), revision_seen(request, context))
        try:
            if reason := future.result(PATIENCE_SECONDS):
                raise (
                    not_for_a_seat() if isinstance(reason, NotForASeat) else refused(reason, table.snapshot.info.names)
                )
        except TimeoutError:
            future.cancel()
            raise ApiError(503, "busy", say(Message("screen.error.busy"))) from None
        return table.snapshot

    return tell


Tell = Annotated[Callable[[Input], Snapshot], Depends(_teller)]


def gives_an_input(path: str) -> bool:
    """Whether a route hands the table an input. A seat may ask for any of those, since the table decides."""
    found = (route for route in routes.routes if isinstance(route, APIRoute) and route.path_regex.fullmatch(path))
    return any(needed.call is _teller for route in found for needed in route.dependant.dependencies)


@routes.get("/options")
def options() -> Json:
    return dict(CHOICES)


@routes.post("/games")
def new_game(context: Context, tell: Tell, body: NewGameBody) -> None:
    names = {"south": body.south, "north": body.north}
    if not body.computer:
        _check_mode(context, body.mode)
    mode = "direct" if context.hands and body.computer else body.mode  # the demo's hands play alone
    war = inputs.WarTerms(body.war.kind, body.war.target) if isinstance(body.war, NewWar) else body.war
    options = _options(body.options)
    tell(inputs.NewMatch(names, options, war, mode, dict(body.computer.items()), help=dict(body.help.items())))


@routes.post("/distant/invite")
def invite(context: Context, tell: Tell, body: Inviting) -> None:
    _check_not_demo(context)
    tell(inputs.Invite(_options(body.options), body.name))


@routes.post("/distant/join")
def join(context: Context, tell: Tell, body: Joining) -> None:
    _check_not_demo(context)
    tell(inputs.Join(body.code, body.name))


@routes.delete("/distant")
def leave(tell: Tell) -> None:
    tell(inputs.Leave())


@routes.post("/hand-over")
def hand_over(tell: Tell) -> None:
    tell(inputs.Confirm())


@routes.post("/rematch")
def rematch(tell: Tell, body: Rematch) -> None:
    tell(inputs.NewMatch(crosses=body.swap))


@routes.post("/matches/{number}/resume")
def resume(context: Context, tell: Tell, number: int) -> None:
    if context.hands:
        raise refused(Message("mode.fixed"))
    tell(inputs.Resume(number))


@routes.post("/matches/{number}/retry")
def retry(tell: Tell, number: int, body: Retried) -> None:
    tell(inputs.Retry(number, body.step, body.side, body.level))


@routes.post("/mode")
def change_mode(context: Context, request: Request, tell: Tell, body: ModeChange) -> None:
    _check_mode(context, body.mode)
    if body.mode == "direct" and request.scope["seat"] == BOTH and (wizard := context.wizard):
        wizard.skip()
    else:
        tell(inputs.ChangeMode(body.mode))


@routes.post("/offer")
def reply(tell: Tell, body: Replied) -> None:
    tell(inputs.Reply(body.accept))


@routes.post("/quick-set-up")
def quick_set_up(tell: Tell) -> None:
    tell(inputs.SetUpForMe())


@routes.post("/undo")
def undo(tell: Tell) -> None:
    tell(inputs.Undo())


@routes.post("/hint")
def hint(tell: Tell) -> None:
    tell(inputs.Hint())


@routes.post("/warning")
def set_warning(tell: Tell, body: WarningBody) -> None:
    tell(inputs.SetWarning(body.on))


@routes.post("/redo")
def redo(tell: Tell) -> None:
    tell(inputs.Redo())


@routes.post("/back")
def back_to_turn(tell: Tell, body: WentBack) -> None:
    tell(inputs.BackToTurn(body.side))


@routes.post("/let-stand")
def let_stand(tell: Tell) -> None:
    tell(inputs.LetStand())


@routes.post("/tray")
def use_tray(tell: Tell, body: Tray) -> None:
    tell(inputs.UseTray(body.used))


@routes.post("/house-rule")
def change_rule(tell: Tell, body: RuleChange) -> None:
    tell(inputs.ChangeRule(body.name, body.value))


@routes.post("/lay-out")
def lay_out(tell: Tell) -> None:
    tell(inputs.LayOut())


@routes.post("/lessons/{name}")
def begin_lesson(context: Context, tell: Tell, name: str) -> None:
    if context.hands:
        raise refused(Message("lesson.needs-table"))
    tell(inputs.SetLesson(lesson_named(name).name))


@routes.delete("/lessons")
def leave_lesson(tell: Tell) -> None:
    tell(inputs.SetLesson(None))


@routes.post("/lights/key")
def play_key(table: Playing) -> None:
    table.devices.play_key()


@routes.post("/roll")
def roll(table: Playing, tell: Tell, body: Rolled) -> Json:
    snapshot = tell(inputs.RollForMe() if body.face is None else inputs.Roll(body.face))
    if body.face is None:
        snapshot = table.wait_for(lambda it: not (it.far and it.far.is_there and it.far.is_drawing), _DRAW_SECONDS)
        made = None if snapshot.far and snapshot.far.is_drawing else last_roll(snapshot.view)
        return {"face": made and made[0]}
    view = snapshot.view
    return {"face": None if view.offer else roll_of(body.face).face}  # a roll that is played ends any other offer


@routes.post("/roll/correction")
def correct_roll(tell: Tell, body: ReallyRolled) -> None:
    tell(inputs.CorrectRoll(body.face))


@routes.post("/action")
def action(tell: Tell, body: Entered) -> None:
    try:
        tell(inputs.Enter(parse_action(body.action)))
    except BadText as error:
        raise refused(error.message) from None


@routes.post("/answer")
def answer(tell: Tell, body: Answered) -> None:
    tell(inputs.Answer(body.choice, body.question))


@routes.post("/correction")
def correct(tell: Tell, body: MisreadBody) -> None:
    tell(inputs.Misread(body.square, body.tile))


@routes.delete("/correction")
def forget_correction(tell: Tell) -> None:
    tell(inputs.UndoMisread())


@routes.delete("/learnt")
def forget_learnt(table: Playing) -> None:
    table.forget_learnt().result(PATIENCE_SECONDS)


@routes.post("/accept")
def accept(tell: Tell, body: Accepted) -> None:
    tell(inputs.Accept(body.turn))


@routes.post("/pause")
def pause(tell: Tell, body: Paused) -> None:
    tell(inputs.Pause(body.paused))


@routes.post("/help")
def set_help(tell: Tell, body: Helped) -> None:
    tell(inputs.SetHelp(body.side, body.level))


def _check_mode(context: PageContext, mode: Mode | None) -> None:
    if context.hands and mode == "direct":
        raise refused(Message("mode.fixed"))


def _check_not_demo(context: PageContext) -> None:
    if context.hands:
        raise refused(Message("distant.not-here"))


def _options(headers: dict[str, str]) -> Options:
    try:
        return options_of(headers)
    except ValueError as error:
        raise BadInput(f"{error}.") from None
