"""Looking back at a battle with the engine: the chances, the turns that mattered, and luck against play.

`review` judges a game, and `review_json` words the result. `Reviewer` does both in another process.
"""

from companion.review.judging import Review, review
from companion.review.report import review_json
from companion.review.reviewer import Reviewer

__all__ = ["Review", "Reviewer", "review", "review_json"]
