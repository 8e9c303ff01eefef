"""A past match as the page's replay draws it."""

from collections.abc import Iterator, Mapping
from typing import cast

from companion.game.inputs import How
from companion.game.narration import narrate
from companion.game.record import Past
from companion.matches import Incident, LoggedMatch, Summary, said
from companion.rules import start
from companion.web.drawing import played_json
from companion.web.json import Json, in_every_language, position_json
from companion.words import LANGUAGES


def summary_json(summary: Summary) -> Json:
    names = ("id", "started", "title", "variant", "war", "state", "result", "deleted")
    return {name: getattr(summary, name) for name in names} | {
        "players": {"south": summary.south, "north": summary.north},
        "score": {"south": summary.south_points, "north": summary.north_points} if summary.result else None,
    }


def replay_json(match: LoggedMatch) -> Json:
    return summary_json(match.summary) | {
        "losses_to_lose": match.info.options.losses_to_lose,
        "steps": list(_steps(match)),
        "incidents": [_incident_json(incident, match.info.names) for incident in match.incidents()],
    }


def _steps(match: LoggedMatch) -> Iterator[Json]:
    before, past, names = start(match.info.options), list[Past](), match.info.names
    yield position_json(before)
    for (action, how, _), position in zip(match.record, match.game.positions(), strict=True):
        past.append(Past(len(past), before, action, cast(How, how)))
        told = {"action": str(action), "how": how, "text": in_every_language(narrate(before, action, how), names)}
        yield position_json(position) | told | {"last": played_json(past) | {"text": []}}
        before = position


def _incident_json(incident: Incident, names: Mapping[str, str]) -> Json:
    entry = incident.entry
    return {
        "step": incident.step,
        "kind": entry.kind,
        "text": entry.message and {language: said(entry, language, names) for language in LANGUAGES},
        "squares": entry.data.get("squares", []) if entry.kind == "foul" else [],
        "photo": entry.data.get("photo"),
        "overruled": incident.overruled,
        "withdrawn": incident.step < incident.after,
    }
