"""Lessons on the real board. Each has a referee of its own, and nothing that it calls reaches the log."""

from dataclasses import replace
from typing import Literal, NamedTuple

from companion.game.events import Ask, Event, FoulCalled, Instruction, Said
from companion.game.inputs import Accept, Answer, Hint, Input, SetLesson, Throw, Undo
from companion.game.lessons import Lesson, Verdict, attempt, lesson_after
from companion.game.record import Refusal
from companion.game.view import Cues, Question, Tiles, View
from companion.message import Message
from companion.players.guide import Guide
from companion.reading import Reading
from companion.referee import Referee
from companion.rules import SIDES, Options, Position, start
from companion.rules.pieces import SOUTH

LessonStep = Literal["laying-out", "solving", "solved", "clearing", "over"]


class LessonView(NamedTuple):
    name: str
    step: LessonStep
    missed: bool  # the tiles are being put back after a wrong attempt
    view: View  # for the lights and the buttons; it has no record


class TableLesson:
    """Runs lessons. At the end it has the table cleared for a game with the options `cleared`, unless that is None."""

    shown: LessonView

    def __init__(self, lesson: Lesson, cleared: Options | None, t: float) -> None:
        self._cleared, self._t = cleared, t
        self._reading: Reading | None = None
        self._news: list[Event] = []
        self._begin(lesson)

    def give(self, item: Reading | Input | None, t: float) -> list[Event]:
        """Take a reading or an input, which may raise Refusal. None only lets time pass."""
        self._t = t
        if isinstance(item, Reading):
            self._reading = replace(item, die=None)  # the roll is given
            self._look()
        elif item:
            self._obey(item)
        elif self.shown.step == "solving":
            self._follow(self._referee.tick(t))
        news, self._news = self._news, []
        return news

    def _leave(self) -> None:
        """End the lesson once the table is cleared, since tiles left lying would look like the start of a match."""
        if self._cleared is None or self.shown.step == "clearing":
            self._show("over", self.shown.view)
        else:
            self._lay_out("clearing", start(self._cleared), Message("lesson.clear"))

    def _words(self, part: str) -> Message:
        return Message(f"screen.lesson.{self._lesson.name}.{part}")

    def _begin(self, lesson: Lesson, said: Message | None = None, *, missed: bool = False) -> None:
        self._lesson, self._missed = lesson, missed
        self._lay_out("laying-out", lesson.position, said or self._words("rule"))

    def _lay_out(self, step: LessonStep, position: Position, said: Message) -> None:
        self._news.append(Instruction(self._t, said))
        self._guide, self._goal = Guide(), View(position, (), Tiles(), said, Cues())
        self._lead(step, None)
        self._look()

    def _look(self) -> None:
        reading, step = self._reading and replace(self._reading, t=self._t), self.shown.step
        if reading and step == "solving":
            self._follow(self._referee.see(reading))
        elif reading and step in ("laying-out", "clearing"):
            self._lead(step, reading)

    def _lead(self, step: LessonStep, reading: Reading | None) -> None:
        self._news += self._guide.lay_out(self._goal.position, reading, self._t)
        if self._guide.overlay:
            self._show(step, self._guide.overlay.over(self._goal))
        else:
            self._laid_out()

    def _laid_out(self) -> None:
        if self.shown.step == "clearing":
            self._leave()
            return
        self._referee = Referee(self._lesson.position.options, self._lesson.record, dict.fromkeys(SIDES, "moves"))
        self._followed: View | None = None
        self._news.append(Instruction(self._t, self._words("task")))
        self._follow([])
        self._look()

    def _follow(self, events: list[Event]) -> None:
        view, lesson = self._referee.view, self._lesson
        verdict = self.shown.step == "solving" and view is not self._followed and self._verdict(view)
        if verdict == "solved":
            onward = (Message("screen.lesson.next"),) if lesson_after(lesson) else ()
            question = Question(0, "lesson", self._words("solved"), (*onward, Message("screen.lesson.leave")))
            self._news.append(Ask(self._t, question))
            self._show("solved", View(view.position._replace(result=SOUTH), (), question, question.message, Cues()))
        elif verdict == "missed":
            self._begin(lesson, Message("lesson.missed", {"hint": (self._words("hint"),)}), missed=True)
        else:
            self._news += [event for event in events if isinstance(event, FoulCalled | Ask | Said)]
            if view is not self._followed:
                cues = replace(lesson.marked(view.position, view.cues), turn=SOUTH)
                prompt = view.prompt if cues.lift or cues.reveal else self._words("task")
                self._show("solving", replace(view, record=(), cues=cues, prompt=prompt))
        self._followed = view

    def _verdict(self, view: View) -> Verdict | None:
        """How the attempt has ended, once any victims have been lifted."""
        given, actions = [entry.action for entry in self._lesson.record], [entry.action for entry in view.record]
        if actions[: len(given)] != given:
            return "missed"
        return None if view.cues.lift or view.foul else attempt(self._lesson, actions[len(given) :]).verdict

    def _obey(self, told: Input) -> None:
        match told, self.shown.step:
            case Answer(0), "solved" if following := lesson_after(self._lesson):
                self._begin(following)
            case (Answer(), "solved") | (SetLesson(), _):
                self._leave()
            case Answer(), "solving":
                self._follow(self._referee.tell(told, self._t))
            case Accept(), "laying-out" | "clearing":
                self._laid_out()
            case Undo(), "solving" | "solved":
                self._begin(self._lesson, Message("screen.lesson.again"))
            case Hint(), step:
                said = self._words("hint") if step == "solving" else self.shown.view.prompt
                self._news.append(Instruction(self._t, said))
            case Throw(), _:
                pass  # the roll is given
            case _:
                raise Refusal(Message("lesson.under-way"))

    def _show(self, step: LessonStep, view: View) -> None:
        missed = self._missed and step == "laying-out"
        self.shown = LessonView(self._lesson.name, step, missed, replace(view, in_lesson=True))
