"""Two real tables on a wire, stepped in turn by one thread. One with a room has a perfect camera."""

from contextlib import ExitStack
from itertools import repeat
from random import Random

from companion.game.inputs import Enter, Invite, Join, RollForMe, SetUpForMe
from companion.game.record import history
from companion.game.seats import BOTH
from companion.matches import MatchLog
from companion.rules import Options, parse_action
from companion.settings import Settings
from companion.sim.players.strategy import choose
from companion.table import CameraSource, Start, open_table
from companion.words import say
from tests.distant.wire import CODE, Wire
from tests.table.scripted import SET_UP, Room, ScriptedProfile, ScriptedWatcher, save_lessons

SKIRMISH = Options(variant="skirmish")


class Home:
    def __init__(self, wire, folder, seed, *, camera=False):
        self.wire, self.folder, self.chance = wire, folder, Random(seed)
        self.room = Room({}) if camera else None
        self.settings, self.events, self.table = Settings(), [], None
        self._stack = ExitStack()

    def start(self, record=None, **start):
        source = None
        if self.room:
            self.room.script = repeat(0.5)
            source = CameraSource(
                self.settings, ScriptedProfile(), camera=self.room, new_watcher=ScriptedWatcher, save=save_lessons
            )
        opening = Start(**{"mode": "camera" if self.room else "direct"} | start)
        parts = {"source": source, "chance": self.chance, "new_link": self.wire.link, "record": record}
        self.table = self._stack.enter_context(open_table(self.settings, self.folder, opening, **parts))
        self.table.listen(lambda _, events: self.events.extend(events))
        self.step()

    def stop(self):
        self._stack.close()
        self.table = None

    def step(self):
        if self.table:
            self.table.forget_learnt()  # any work will do, to spare the loop its wait for some
            self.table.step()

    def tell(self, told, seat=BOTH):
        """Gives the code of the refusal, if there is one."""
        answer = self.table.tell(Enter(parse_action(told)) if isinstance(told, str) else told, seat)
        self.table.step()
        return (refusal := answer.result(0)) and refusal.code

    @property
    def view(self):
        return self.table.snapshot.view

    @property
    def record(self):
        return [str(entry.action) for entry in self.view.record]

    @property
    def prompt(self):
        return say(self.view.prompt, names=self.table.snapshot.info.names)

    @property
    def said(self):
        return " ".join(say(call.message, names=self.table.snapshot.info.names) for call in self.table.snapshot.calls())

    @property
    def log(self):
        return MatchLog(self.folder)

    def heard(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


class Two:
    def __init__(self, folder, *, camera=False, seed=0, wire=None):
        self.wire = wire or Wire()
        self.ann = Home(self.wire, folder / "ann", seed, camera=camera)
        self.bo = Home(self.wire, folder / "bo", -seed - 1)

    def __enter__(self):
        self.ann.start()
        self.bo.start()
        return self

    def __exit__(self, *_):
        self.ann.stop()
        self.bo.stop()

    def settle(self, steps=4):
        """Each step is half a second before a camera."""
        for _ in range(steps):
            self.ann.step()
            self.bo.step()

    def meet(self, options=SKIRMISH, names=("Ann", "Bo")):
        assert self.ann.tell(Invite(options, names[0])) is None
        assert self.bo.tell(Join(CODE, names[1], {})) is None
        self.settle()
        return self

    def home_of(self, side):
        return self.bo if self.ann.table.snapshot.far.side == side else self.ann

    def play(self, *lines):
        """Each by whoever is to act. On the page, "roll" asks for one."""
        for line in lines:
            home = self.home_of(self.bo.view.position.to_act)
            assert home.tell(RollForMe() if line == "roll" else line) is None, line
            if self.ann.room:
                self.ann.room.tiles = dict(self.ann.view.position.tiles)
                self.settle(2)
                self.ann.room.tiles = dict(self.ann.view.position.tiles)
            self.settle(3)

    def set_up(self, actions=SET_UP.actions):
        self.play(*map(str, actions))
        return self

    def set_up_at_random(self):
        for home in (self.bo, self.ann):  # the first, before its turn
            assert home.tell(SetUpForMe()) is None
        self.settle(14)
        return self

    def play_on(self, until=lambda position: position.result):
        chance = Random(0)
        while not until(position := self.bo.view.position):
            action = choose(position, chance)
            self.play("roll" if action.verb == "roll" else str(action))

    def last_by(self, side):
        return [str(it.action) for it in history(self.bo.view) if it.before.to_act == side][-1]
