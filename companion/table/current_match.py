"""The match that is on, with its controller, or the lesson that it waits for. Only the loop's thread changes it.

Everything that the controller is given goes through `give`, which writes the log before anyone sees the outcome.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from companion.devices.worker import DeviceState
from companion.errors import BadInput
from companion.game.computer import computer_seats
from companion.game.controller import Controller, Mode
from companion.game.events import Event, Refused
from companion.game.inputs import Errand, Hint, Input, Misread
from companion.game.lessons import Lesson
from companion.game.record import Refusal
from companion.game.seats import BOTH, Seat
from companion.message import Message
from companion.reading import Reading
from companion.rules import Action
from companion.settings import Settings
from companion.table.adviser import Adviser
from companion.table.calls import Caller
from companion.table.camera_controller import CameraController
from companion.table.corrections import Corrections
from companion.table.laying_out import laying_out_advice
from companion.table.lesson import TableLesson
from companion.table.log_keeper import LogKeeper
from companion.table.lookout import Lookout
from companion.table.next_match import is_cleared
from companion.table.opponent import Opponent
from companion.table.parts import Devices, NewController, ReadingSource
from companion.table.recording import Recording
from companion.table.saved import Begin
from companion.table.snapshot import Snapshot
from companion.table.table_state import TableState, table_state_of
from companion.vision.profile import Profile

Listener = Callable[[Snapshot, Sequence[Event]], None]


class CurrentMatch:
    snapshot: Snapshot
    controller: Opponent  # round the adviser, which is round the match's own controller
    _camera: CameraController | None  # that last, while it is one that takes readings
    lesson: TableLesson | None  # while there is one, it gets all that the controller would
    _recalled: list[Event]  # what the controller said on taking up its memory, until the listeners have heard it
    looked_away: bool  # no clear reading has been judged since the match was taken up or paused

    def __init__(
        self,
        settings: Settings,
        begin: Begin,
        *,
        mode: Mode,
        new_controller: NewController,
        chance: Random,
        source: ReadingSource,
        devices: Devices,
        log_keeper: LogKeeper,
        caller: Caller,
        replayed: bool,
        recording: Recording | None,
        packed_away: bool,
    ) -> None:
        self.settings = settings
        self._source, self._devices, self._log_keeper, self._caller = source, devices, log_keeper, caller
        self._chance, self._replayed, self._recording = chance, replayed, recording
        self._new_controller = new_controller
        self._listeners: tuple[Listener, ...] = ()
        self.t = 0.0  # seconds; the loop moves it on
        self._epoch = time.time()
        self.reading: Reading | None = None
        self.bare_since: float | None = None  # when the island was cleared after a result
        self._lookout = Lookout()
        self._settings_help = begin.help
        state = table_state_of(log_keeper.writer.table_state)
        self.corrections = Corrections(source, state.corrections)
        self._warns = state.warns
        self.begin(state.restored(begin, mode), mode, packed_away=packed_away)

    @property
    def warns(self) -> bool:
        return self.settings.game.warn if self._warns is None else self._warns

    @property
    def mode(self) -> Mode:
        return "camera" if self._camera else "direct"

    @property
    def laying_out(self) -> bool:
        return self._camera is not None and self._camera.laying_out

    @property
    def computers(self) -> Mapping[str, str]:
        info = self._log_keeper.writer.info
        return computer_seats({"south": info.south, "north": info.north})

    def listen(self, listener: Listener) -> None:
        self._listeners += (listener,)

    def now(self) -> float:
        """A video's clock runs faster than the wall's, and a Pi's wall clock can be set at any moment."""
        return time.time() if self._source.live or self.mode == "direct" else self._epoch + self.t

    def so_far(self) -> Begin:
        view = self.snapshot.view
        return Begin(view.position.options, view.record, view.help, self.settings.game.released_move_is_final)

    def begin(self, begin: Begin, mode: Mode, *, packed_away: bool = False) -> None:
        """Give the match to a controller. The log keeps to "direct" until the tiles are out, in case of a restart."""
        self._camera = self.lesson = None
        if self.computers:  # the computer must know whose turn it is, and a slip with its tiles must be mendable
            begin = replace(begin, first_is_known=True, released_move_is_final=False)
        if mode == "camera":
            packed_away |= self._log_keeper.writer.mode == "direct" or bool((begin.memory or {}).get("laying_out"))
            self._camera = CameraController(begin, self.t, self._chance, self._recording, lay_out=packed_away)
        self._seat(self._camera or self._new_controller(begin.options, self._chance, begin.record, begin.help))
        self._caller.begin(self.controller.view)
        try:
            self._recalled = self.controller.recall(begin.memory, self.t) if begin.memory else []
        except (LookupError, TypeError, ValueError, AttributeError):  # it is damaged, and the record matters more
            self.begin(replace(begin, memory=None), mode, packed_away=packed_away)
            return
        self.looked_away = True
        self._keep_state()
        if self.laying_out:
            self._caller.say("notice", laying_out_advice(self.controller.view.position))
        else:
            self._log_keeper.note_mode(self.now(), mode)
        self._log_keeper.save()
        self.bare_since = None
        self.publish(())

    def take_up_again(self) -> None:
        """The match's tiles have left the table."""
        self.begin(replace(self.so_far(), memory=self.controller.memory()), "camera", packed_away=True)

    def prepare_for(self, mode: Mode) -> None:
        """Take up the camera or put it down."""
        if mode == self.mode:
            return
        if mode == "direct":
            self._source.rest()
            self.reading, self._lookout, self._log_keeper.foul_photo = None, Lookout(), None
        else:
            self._source.wake(self.t)

    def give(self, item: Reading | Input | Errand | Hint | None, seat: Seat = BOTH) -> Sequence[Event]:
        if self.lesson:
            return self._teach(self.lesson, item)
        controller, before, was_laying_out = self.controller, self.snapshot.view, self.laying_out
        if item is None:
            events = controller.tick(self.t)
        elif isinstance(item, Reading):
            self.reading, events = item, controller.see(item)
        else:
            events = controller.tell(item, self.t, seat)
            if isinstance(item, Input) and not any(isinstance(event, Refused) for event in events):
                self._log_keeper.heard(self.now(), item, before)
        if was_laying_out and not self.laying_out:
            self._log_keeper.note_mode(self.now(), "camera")
        events = [*self._recalled, *self._lookout.check(self.t, self.reading, self._source.problem), *events]
        self._recalled = []
        if item is not None or events or controller.view is not before:
            self.settle(events)
        return events

    def see_again(self) -> None:
        """A new controller must be shown the table, which may not change for a long time."""
        if self.reading:
            self.give(replace(self.reading, t=self.t))

    def tell(self, told: Input | Errand | Hint, seat: Seat) -> Message | None:
        refusal = next((event.message for event in self.give(told, seat) if isinstance(event, Refused)), None)
        if isinstance(told, Misread) and self._camera and not refusal:
            try:
                if told.tile is None:
                    self.corrections.take_back(told.square)
                else:
                    self.corrections.teach(told.square, told.tile and self._camera.as_taught(told.tile))
            except BadInput as error:
                self.notify(Message("table.not-taught", {"problem": str(error)}))
            self.settle(())
        return refusal

    def set_warning(self, on: bool) -> None:
        self._warns = on
        self.give(None)
        self.settle(())

    def use_profile(self, profile: Profile) -> None:
        self._source.use_profile(profile)
        self.corrections = Corrections(self._source)
        self.publish(())
        self._source.save_profile()

    def begin_lesson(self, lesson: Lesson) -> None:
        if not self._camera or self._source.profile is None or self._replayed:
            raise Refusal(Message("lesson.needs-table"))
        self.take_up_again()  # now, so that a restart does not take the lesson's tiles for play
        cleared = None if self.laying_out else self.snapshot.view.position.options
        self.lesson = TableLesson(lesson, cleared, self.t)
        self.give(self.reading)

    def leave_lesson(self) -> None:
        if self.lesson:
            self.lesson.leave()
            self.give(None)

    def notify(self, message: Message) -> None:
        self._caller.say("notice", message)
        self.publish(())

    def settle(self, events: Sequence[Event]) -> None:
        view, reading = self.controller.view, self.reading
        self._keep_state()
        self._log_keeper.write(self.now(), events, view, self._source.picture)
        for event in events:
            self._caller.call(event)
        if not (reading and is_cleared(view, reading)):
            self.bare_since = None
        elif self.bare_since is None:
            self.bare_since = self.t
        self.publish(events)

    def publish(self, events: Sequence[Event]) -> None:
        writer = self._log_keeper.writer
        self.snapshot = Snapshot(
            view=self.controller.view,
            info=writer.info,
            match=writer.id,
            war=self._log_keeper.war,
            calls=tuple(self._caller.calls),
            devices=self.device_states(),
            reading=self.reading,
            blind=self._lookout.blind,
            foul_photo=self._log_keeper.foul_photo,
            calibrated=self._source.profile is not None or self._replayed,
            mode=self.mode,
            laying_out=self.laying_out,
            t=self.t,
            lesson=self.lesson.shown if self.lesson else None,
        )
        self._devices.show((self.snapshot.lesson or self.snapshot).view, blind=self.snapshot.blind is not None)
        self._devices.announce(events, self.snapshot.names)
        for listener in self._listeners:
            listener(self.snapshot, events)

    def device_states(self) -> tuple[DeviceState, ...]:
        source, log, recording = self._source, self._log_keeper.writer.problem, self._recording
        seeing = source.picture is not None and not source.problem
        camera = (DeviceState("camera", seeing, source.problem),) if self.mode == "camera" else ()
        stopped = (DeviceState("recording", False, recording.problem),) if recording and recording.problem else ()
        return *camera, DeviceState("log", not log, log), *stopped, *self._devices.states

    def close(self) -> None:
        self.controller.stop()
        self._log_keeper.close()
        self.publish(())

    def _seat(self, controller: Controller) -> None:
        """Put the coach and the computer round a match's controller, and stop those of the match before."""
        if hasattr(self, "controller"):
            self.controller.stop()
        game, levels, tiles = self.settings.game, self.computers, self._camera is not None
        adviser = Adviser(controller, frozenset(levels), self._note_hint, warns=lambda: self.warns, tiles=tiles)
        seed = self._chance.getrandbits(32) if levels else 0
        self.controller = Opponent(adviser, levels, seed, tiles=tiles, own_die=game.computer_rolls)

    def _note_hint(self, side: str, action: Action) -> None:
        said = Message("coach.logged", {"side": side, "action": str(action)})
        self._log_keeper.writer.note(self.now(), "hint", said, side=side)

    def _teach(self, lesson: TableLesson, item: Reading | Input | Errand | Hint | None) -> Sequence[Event]:
        """The players hear a lesson's events. The log and the listeners do not."""
        self.reading = item if isinstance(item, Reading) else self.reading
        events, sight = lesson.give(item, self.t), self._lookout.check(self.t, self.reading, self._source.problem)
        for event in (*sight, *events):
            self._caller.call(event)
        self._devices.announce(events, {})
        if lesson.over:
            self.take_up_again()
            self.see_again()
        elif item or events or sight or lesson.shown is not self.snapshot.lesson:
            self.publish(sight)
        return events

    def _keep_state(self) -> None:
        """It goes to the disk with the log's next save, in one step with the actions."""
        levels = dict(self.controller.view.help.items() - self._settings_help.items())
        memory, made = self.controller.memory(), self.corrections.made
        state = TableState(mode=self.mode, memory=memory, help=levels, warns=self._warns, corrections=made)
        self._log_keeper.writer.keep_table_state(state.model_dump(mode="json"))
