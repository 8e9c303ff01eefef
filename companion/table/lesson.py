"""Lessons on the real board. Each has a referee of its own, and nothing that it calls reaches the log."""

from dataclasses import replace
from typing import Literal, NamedTuple

from companion.game.events import Ask, Event, Fixed, FoulCalled, Refused, Reminder, Retracted, Stood, Unsure
from companion.game.inputs import Accept, Answer, Errand, Hint, Input, Throw, Undo
from companion.game.lessons import Lesson, Verdict, attempt, lesson_after
from companion.game.view import Cues, Question, View
from companion.message import Message
from companion.reading import Reading
from companion.referee import Referee
from companion.rules import SIDES, Options, Position, start
from companion.rules.pieces import SOUTH
from companion.table.laying_out import LayingOut

Stage = Literal["laying-out", "solving", "solved", "clearing", "over"]

# The referee's other events are about a match.
_HEARD = FoulCalled | Fixed | Stood | Retracted | Ask | Reminder | Unsure | Refused


class LessonView(NamedTuple):
    name: str
    stage: Stage
    missed: bool  # the tiles are being put back after a wrong attempt
    view: View  # for the lights and the buttons; it has no record


class TableLesson:
    """At the end the table is cleared for a game with the options `cleared`. With None, a match is laid out instead."""

    shown: LessonView

    def __init__(self, lesson: Lesson, cleared: Options | None, t: float) -> None:
        self._cleared, self._t = cleared, t
        self._reading: Reading | None = None
        self._guide: LayingOut | None = None
        self._news: list[Event] = []
        self._begin(lesson, Message(f"screen.lesson.{lesson.name}.rule"))

    @property
    def over(self) -> bool:
        return self.shown.stage == "over"

    def give(self, item: Reading | Input | Errand | Hint | None, t: float) -> list[Event]:
        """None only lets time pass."""
        self._t = t
        if isinstance(item, Reading):
            self._reading = replace(item, die=None)  # the roll is given
            self._look()
        elif item is not None:
            self._obey(item)
        elif self.shown.stage == "solving":
            self._follow(self._referee.tick(t))
        news, self._news = self._news, []
        return news

    def leave(self) -> None:
        """Tiles that were left lying would look like the start of a match."""
        if self._cleared is None or self.shown.stage == "clearing":
            self._show("over", self.shown.view)
        else:
            self._lay_out("clearing", start(self._cleared), Message("lesson.clear"))

    def _begin(self, lesson: Lesson, said: Message, *, missed: bool = False) -> None:
        self._lesson, self._missed = lesson, missed
        self._lay_out("laying-out", lesson.position, said)

    def _lay_out(self, stage: Stage, position: Position, said: Message) -> None:
        self._news.append(Reminder(self._t, said))
        self._guide = LayingOut(View(position, (), said, Cues(), {}))
        self._show(stage, self._guide.view)
        self._look()

    def _look(self) -> None:
        if self._reading is None:
            return
        reading = replace(self._reading, t=self._t)
        if self.shown.stage == "solving":
            self._follow(self._referee.see(reading))
        elif self._guide:
            self._news += [event for event in self._guide.see(reading) if isinstance(event, _HEARD)]
            self._show(self.shown.stage, self._guide.view)
            if self._guide.done:
                self._laid_out()

    def _laid_out(self) -> None:
        self._guide, self._missed, lesson = None, False, self._lesson
        if self.shown.stage == "clearing":
            self.leave()
            return
        self._referee = Referee(lesson.position.options, lesson.record, dict.fromkeys(SIDES, "moves"))
        self._followed: View | None = None
        self._news.append(Reminder(self._t, self._task))
        self._follow([])
        self._look()

    @property
    def _task(self) -> Message:
        return Message(f"screen.lesson.{self._lesson.name}.task")

    @property
    def _hint(self) -> Message:
        return Message(f"screen.lesson.{self._lesson.name}.hint")

    def _follow(self, events: list[Event]) -> None:
        view, lesson = self._referee.view, self._lesson
        verdict = self.shown.stage == "solving" and view is not self._followed and self._verdict(view)
        if verdict == "solved":
            self._congratulate(view.position)
        elif verdict == "missed":
            self._begin(lesson, Message("lesson.missed", {"hint": (self._hint,)}), missed=True)
        else:
            self._news += [event for event in events if isinstance(event, _HEARD)]
            if view is not self._followed:
                cues = replace(lesson.marked(view.position, view.cues), turn=SOUTH)
                prompt = view.prompt if cues.lift or cues.reveal else self._task
                self._show("solving", replace(view, record=(), cues=cues, prompt=prompt))
        self._followed = view

    def _verdict(self, view: View) -> Verdict | None:
        """It waits for the victims to be lifted."""
        given, actions = [entry.action for entry in self._lesson.record], [entry.action for entry in view.record]
        if actions[: len(given)] != given:
            return "missed"
        return None if view.cues.lift or view.foul else attempt(self._lesson, actions[len(given) :]).verdict

    def _congratulate(self, position: Position) -> None:
        said = Message(f"screen.lesson.{self._lesson.name}.solved")
        onward = (Message("screen.lesson.next"),) if lesson_after(self._lesson) else ()
        question = Question(0, said, (*onward, Message("screen.lesson.leave")))
        self._news.append(Ask(self._t, question))
        self._show("solved", View(position._replace(result=SOUTH), (), said, Cues(), {}, question=question))

    def _obey(self, told: Input | Errand | Hint) -> None:
        stage, following = self.shown.stage, lesson_after(self._lesson)
        match told:
            case Answer(0) if stage == "solved" and following:
                self._begin(following, Message(f"screen.lesson.{following.name}.rule"))
            case Answer() if stage == "solved":
                self.leave()
            case Answer() if stage == "solving":
                self._follow(self._referee.tell(told, self._t))
            case Accept() if self._guide:
                self._laid_out()
            case Undo() if stage in ("solving", "solved"):
                self._begin(self._lesson, Message("screen.lesson.again"))
            case Hint():
                self._news.append(Reminder(self._t, self._hint if stage == "solving" else self.shown.view.prompt))
            case Throw():
                pass  # the roll is given
            case _:
                self._news.append(Refused(self._t, Message("lesson.under-way")))

    def _show(self, stage: Stage, view: View) -> None:
        missed = self._missed and stage == "laying-out"
        self.shown = LessonView(self._lesson.name, stage, missed, replace(view, in_lesson=True))
