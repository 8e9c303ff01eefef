"""`island review`"""

import json
from typing import Any

from companion.cli.device_options import SetOption, SettingsOption, chosen_settings
from companion.cli.display import shown
from companion.cli.log_options import DataDirOption, JsonOption, MatchArgument, data_folder
from companion.cli.matches import headline, outcome
from companion.message import Message
from companion.rules.board import ahead, distance, heading
from companion.words import say

_COLUMNS, _ROWS = 64, 11  # of the chart, which then fits a terminal of 80; a row is ten points
_BAR = 20  # columns for luck and play together


def review(
    match_id: MatchArgument,
    as_json: JsonOption = False,
    data_dir: DataDirOption = None,
    settings_file: SettingsOption = None,
    assignments: SetOption = None,
) -> None:
    """Review a match: the chances, the turns that mattered, and luck against play."""
    from rich.console import Console
    from rich.progress import Progress

    from companion.matches import MatchLog
    from companion.review import judging, report

    language = chosen_settings(settings_file, assignments).game.language
    match, errors = MatchLog(data_folder(data_dir)).match(match_id), Console(stderr=True)
    names = match.info.all_notes
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task(say(Message("screen.review.working"), language), total=1)
        found = report.review_json(judging.review(match.game, lambda done: bar.update(task, completed=done)), names)
    if as_json:
        print(json.dumps(found | {"inferred_rolls": match.inferred_rolls}))
        return
    print(f"{headline(match.summary)}\nResult: {outcome(match.summary)}\n")
    print(shown(found["verdict"][language]), end="\n\n")
    if len(found["chances"]) > 1:
        print(chart(found["chances"]), end="\n\n")
    if (share := found["luck_share"]) is not None:
        luck = round(100 * share)
        label = say(Message("screen.review.share", {"luck": f"{luck}%", "play": f"{100 - luck}%"}), language)
        print(f"[{'#' * round(_BAR * share):-<{_BAR}}] {label}", end="\n\n")
    for sentence in found["summary"]:
        print(shown(sentence[language]))
    if match.inferred_rolls:
        print(say(Message("screen.review.inferred", {"count": match.inferred_rolls}), language))
    point = found["turning_point"]
    for turn in filter(None, [point, *(it for it in found["mistakes"] if it != point)]):
        _print_turn(turn, language)


def chart(chances: list[float]) -> str:
    """Draw the chances as text: columns above or below the line of even chances, by turn."""
    last, middle = len(chances) - 1, _ROWS // 2
    heights = [round(chances[round(column * last / (_COLUMNS - 1))] * (_ROWS - 1)) for column in range(_COLUMNS)]

    def line(row: int) -> str:
        marks = ("-" if row == middle else "#" if min(h, middle) <= row <= max(h, middle) else " " for h in heights)
        return f"{row / (_ROWS - 1):>4.0%} |{''.join(marks)}".rstrip()

    return "\n".join([*map(line, reversed(range(_ROWS))), f"      0{last:>{_COLUMNS - 1}}"])


def _print_turn(turn: dict[str, Any], language: str) -> None:
    from rich.console import Console

    from companion.devices.terminal import draw_board
    from companion.lights import Display

    print(f"\n{shown(turn['text'][language])}")
    plays = [play for play in ("played", "better") if turn[play]]
    for play in plays:
        print(f"{say(Message(f'screen.review.{play}'), language)}: {shown(turn[play]['text'][language])}")
    marks = turn[plays[-1]]["sketch"]
    path = [
        it for start, end in marks["paths"] for it in ahead(start, heading(start, end) or "")[: distance(start, end)]
    ]
    display = Display({"move": [*path, *marks["placed"]], "hit": marks["hit"]})
    pads = {side: (pad["centre"], pad["slots"]) for side, pad in turn["pads"].items()}
    Console(highlight=False, soft_wrap=True).print(draw_board(turn["tiles"], pads, display, language))
