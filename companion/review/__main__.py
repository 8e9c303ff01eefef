"""The `Reviewer`'s process: game text in, and lines of JSON out. Each is the progress, until the last is the review."""

import json
import os
import sys

from companion.review.judging import review
from companion.review.report import review_json
from companion.rules import parse_game

if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # the camera comes first
    game = parse_game(sys.stdin.buffer.read().decode())
    print(json.dumps(review_json(review(game, lambda share: print(round(share, 2), flush=True)), game.notes)))
