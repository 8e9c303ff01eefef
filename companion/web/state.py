"""The whole state, as the socket sends it. A spectator's holds the drawn game and nothing else."""

import zlib
from dataclasses import asdict
from typing import get_args

from companion.game.caller import Line, for_a_voice
from companion.game.events import why_blind
from companion.game.inputs import How
from companion.game.offers import offer_message
from companion.game.record import history
from companion.game.seats import Seat
from companion.game.view import Choice, Correction, Foul, MoveWarning, Objection, Question, View, Waiting
from companion.rules import SIDES, Position
from companion.rules.action import DieRoll, Move
from companion.rules.options import HOUSE_RULES
from companion.table import Snapshot
from companion.table.state import Phase
from companion.web.access import Role
from companion.web.coach import table_lesson_json
from companion.web.context import PageContext
from companion.web.demo import demo_json
from companion.web.drawing import drawing_json, last_turn_json
from companion.web.json import Json, in_every_language, position_json, war_json
from companion.web.setup import setup_json

API_VERSION = 1
_CALLS = 12  # the newest; about two turns
_GENTLE_RULES = {MoveWarning: "warning", Correction: "not-mine"}
_WAITING = {kind: kind.__name__.removeprefix("Move").lower() for kind in get_args(Waiting)}


def state_json(context: PageContext, role: Role, link: Seat) -> Json:
    table, wizard, hands = context.table, context.wizard, context.hands
    snapshot = table and table.snapshot
    seat = snapshot.state.seat_for(link) if snapshot else link
    calls, names = (snapshot.said[seat], snapshot.info.names) if snapshot else ((), None)
    state: Json = {
        "version": API_VERSION,
        "revision": snapshot and snapshot.revision,
        "role": role.name.lower(),
        "seat": min(seat) if role is Role.SEATED else None,
        "language": source.settings.game.language if (source := table or wizard) else "en",
        "game": snapshot and _game_json(snapshot, role, seat),
        "lesson": snapshot and snapshot.lesson and table_lesson_json(snapshot.lesson),
        "calls": [
            {"number": call.number, "kind": call.kind, "text": in_every_language(call.message, names)}
            for call in calls[-_CALLS:]
        ],
        "speech": [_line_json(line, names) for line in snapshot.lines[seat]] if snapshot else [],
    }
    if role is Role.PLAYER:
        state["devices"] = [asdict(device) for device in snapshot.devices] if snapshot else []
        state["setup"] = wizard and setup_json(wizard)
        state["can_set_up"] = context.set_up_again is not None
        state["can_change_mode"] = bool(table and table.source.profile and not hands)
        state["warns"] = bool(snapshot and snapshot.warns)
        state["invite_code"] = snapshot and snapshot.code
        state["demo"] = hands and demo_json(hands)
    return state


def _line_json(line: Line, names: dict[str, str] | None) -> Json:
    text = {language: for_a_voice(it) for language, it in in_every_language(line.message, names).items()}
    return {"number": line.number, "level": line.level, "text": text}


def _game_json(snapshot: Snapshot, role: Role, seat: Seat) -> Json:
    view = snapshot.views[seat]
    names, offer, sides = snapshot.info.names, view.offer, seat - snapshot.absent
    photo = snapshot.foul_photo if role is Role.PLAYER else None
    game = position_json(view.position) | drawing_json(view)
    game["marks"]["unsure"] = unsure = _unsure(snapshot)
    game |= {
        "mode": snapshot.state.mode,
        "phase": snapshot.state.phase,
        "waiting": _WAITING[type(view.waiting)],
        "sides": [side for side in SIDES if side in sides],
        "choosing": isinstance(view.waiting, Choice) and view.waiting.position.to_act in sides,
        "last": last_turn_json(history(view), names),
        "players": names,
        "computer": snapshot.info.computer,
        "distant": (far := snapshot.far)
        and {"side": far.side, "there": far.is_there, "text": in_every_language(far.presence, names)},
        "hands_over": view.hands_over,
        "options": view.position.options.headers(),
        "losses_to_lose": view.position.options.losses_to_lose,
        "actions": len(view.record),
        "turn": view.turn,
        "prompt": in_every_language(view.prompt, names),
        "cues": view.cues.to_json() | {"shots": view.shots, "last": _last_move(view), "unsure": unsure},
        "blocks": _blocks_json(view.position),
        "foul": _call_json(view.waiting, photo, names),
        "question": view.question and _question_json(view.question, names),
        "paused": view.paused,
        "blind": snapshot.blind and {"cause": snapshot.blind, "text": in_every_language(why_blind(snapshot.blind))},
        "unsure": [in_every_language(message, names) for message in view.unsure],
        "revealed": {block.square: block.shows for block in view.revealed},
        "real_die": (roll := last_roll(view)) is not None and roll[1] in ("seen", "entered"),
        "offer": offer
        and {
            "kind": offer.kind,
            "side": offer.side,
            "text": in_every_language(offer_message(offer, view), names),
            "own": sides == {offer.side},
        },
        "draw_offer": offer.side if offer and offer.kind == "draw" else None,
        "house_rules": {name: view.position.rules.headers()[name] for name in HOUSE_RULES},
        "can_redo": view.can_redo,
        "uses_tray": view.uses_tray,
        "laying_out": snapshot.state.phase is Phase.LAYING_OUT,
    }
    if role >= Role.SEATED:
        game["match"], game["war"] = snapshot.match, snapshot.war and war_json(snapshot.war)
        game["help"], game["legal"] = dict(view.help), [str(action) for action in view.legal]
    return game


def last_roll(view: View) -> tuple[int, How] | None:
    rolls = ((action.face, how) for action, how, _ in reversed(view.record) if isinstance(action, DieRoll))
    return next(rolls, None)


def _last_move(view: View) -> tuple[str, ...]:
    moves = (entry.action.squares for entry in reversed(view.record[-6:]) if isinstance(entry.action, Move))
    return next(moves, ())


def _unsure(snapshot: Snapshot) -> list[str]:
    """Squares that the camera cannot make out although no hand is in the way, and those that have been named."""
    reading = snapshot.reading
    return sorted({*(reading.unsure if reading and reading.clear else ()), *snapshot.view.cues.unsure})


def _blocks_json(position: Position) -> Json:
    all_live = position.options.blocks == "all-live"
    live, safe = (len(position.blocks), 0) if all_live else (position.live_left, position.safe_left)
    return {"live": live, "safe": safe, "live_odds": live / (live + safe) if position.blocks and live + safe else None}


def _call_json(called: Waiting, photo: bytes | None, names: dict[str, str]) -> Json | None:
    """Whatever the players may let stand: a foul, a warning, or a correction of somebody else's move."""
    if not isinstance(called, Objection):
        return None
    return {
        "rule": called.rule if isinstance(called, Foul) else _GENTLE_RULES[type(called)],
        "side": None if isinstance(called, Correction) else called.side,
        "squares": called.squares,
        "text": in_every_language(called.message, names),
        "cure": in_every_language(called.cure, names),
        "photo": photo and f"{zlib.crc32(photo):08x}",
    }


def _question_json(question: Question, names: dict[str, str]) -> Json:
    choices = [in_every_language(choice, names) for choice in question.choices]
    return {"number": question.number, "text": in_every_language(question.message, names), "choices": choices}
