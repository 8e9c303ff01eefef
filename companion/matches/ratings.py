"""A rating for each named player, from their finished matches in the order played. OpenSkill does the sums."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from companion.matches.names import best_spellings, folded

# In points on a scale like chess's. The shares between them are OpenSkill's own defaults.
_START = 1500.0
_DOUBT = 250.0  # the standard deviation of a newcomer's rating
_LUCK = _DOUBT / 2  # that of how well anyone plays on the day
_DRIFT = _DOUBT / 100  # doubt added before each match, so that a rating can follow a player who improves


@dataclass(frozen=True)
class Player:
    name: str
    played: int  # matches that count for the rating
    rating: int | None
    doubt: int | None  # its standard deviation
    history: tuple[tuple[float, int], ...]  # when each of those matches started, and the rating after it


def rated(names: Iterable[str], results: Iterable[tuple[float, str, str, str]]) -> list[Player]:
    """Rate everyone in `names`, best first. `results` are each match's start, south, north and result, in order."""
    from openskill.models import PlackettLuce  # here, since most commands rate nobody

    model = PlackettLuce(mu=_START, sigma=_DOUBT, beta=_LUCK, tau=_DRIFT)
    spellings, histories = best_spellings(names), defaultdict(list)
    skills = {key: model.rating() for key in spellings}
    for started, *sides, result in results:
        keys = [folded(name) for name in sides]
        if keys[0] != keys[1] and all(keys):
            teams = model.rate([[skills[key]] for key in keys], ranks=[result == "north", result == "south"])
            for key, (skill,) in zip(keys, teams, strict=True):
                skills[key] = skill
                histories[key].append((started, round(skill.mu)))
    players = []
    for key, skill in skills.items():
        history = tuple(histories[key])
        rating, doubt = (round(skill.mu), round(skill.sigma)) if history else (None, None)
        players.append(Player(spellings[key], len(history), rating, doubt, history))
    return sorted(players, key=lambda player: (player.rating is None, -(player.rating or 0), folded(player.name)))
