"""Routes for the coach: the review of a match, and the lessons on the page."""

from functools import reduce
from typing import Annotated

from fastapi import APIRouter, Query

from companion.game.lessons import LESSONS, Lesson, attempt, blasted, choices, solution
from companion.game.sketch import sketch
from companion.game.view import Cues
from companion.rules import BadText, IllegalAction, apply, parse_action
from companion.rules.action import Launch
from companion.table.lesson import LessonView
from companion.web.context import Context
from companion.web.drawing import drawing_json
from companion.web.json import Json, in_every_language, position_json
from companion.web.refusal import not_found

routes = APIRouter()

_LONGEST_ATTEMPT = 500  # characters; no turn of a lesson takes a fifth of that


@routes.get("/api/matches/{number}/review")
def review(context: Context, number: int) -> Json:
    match = context.log.match(number)
    return context.reviewer.ask(match.game) | {"inferred_rolls": match.inferred_rolls}


@routes.get("/static/lessons.json", include_in_schema=False)
def lessons() -> list[str]:
    return list(LESSONS)


@routes.get("/static/lessons/{name}.json", include_in_schema=False)
def lesson_on_the_page(name: str, played: Annotated[str, Query(max_length=_LONGEST_ATTEMPT)] = "") -> Json:
    """It keeps nothing and knows no table, so anyone may ask. `played` is the actions so far, between commas."""
    lesson = lesson_named(name)
    try:
        actions = [parse_action(text) for text in played.split(",") if text]
        reduce(apply, actions, lesson.position)  # `attempt` stops at its verdict, but every action is sketched
    except (BadText, IllegalAction) as error:
        return {"refused": in_every_language(error.message)}
    position, verdict = attempt(lesson, actions)
    shown, legal = blasted(position), [] if verdict else choices(position)
    cues = Cues() if verdict else lesson.marked(shown, Cues())
    launches = [action.square for action in legal if isinstance(action, Launch)]
    last = sketch(lesson.position, actions)._replace(faces={block.square: "live" for block in position.waiting})
    return position_json(shown) | {
        "verdict": verdict,
        "choosing": not verdict,
        "legal": [str(action) for action in legal],
        "marks": {"move": [*cues.move, *launches], "hit": cues.hit},
        "last": {"sketch": last._asdict(), "count": len(actions)},
        "proposal": sketch(position, solution(lesson, position) or ())._asdict(),
    }


def table_lesson_json(lesson: LessonView) -> Json:
    view = lesson.view
    question = view.question
    said = [view.foul.message, view.foul.cure] if view.foul else [question.message if question else view.prompt]
    return (
        position_json(view.position)
        | drawing_json(view)
        | {
            "name": lesson.name,
            "stage": lesson.step,
            "missed": lesson.missed,
            "text": [in_every_language(message) for message in said],
            "cues": view.cues.to_json(),
            "question": question
            and {"number": question.number, "choices": list(map(in_every_language, question.choices))},
        }
    )


def lesson_named(name: str) -> Lesson:
    if name not in LESSONS:
        raise not_found("lesson")
    return LESSONS[name]
