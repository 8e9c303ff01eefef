"""A rating for each named player, from their finished matches in the order played. OpenSkill does the sums."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from companion.matches.names import folded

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
    computer: str | None  # its level, if this player is the computer


def rated(levels: Mapping[str, str | None], results: Iterable[tuple[float, str, str, str]]) -> list[Player]:
    """Rate each label in `levels`, best first. `results` are each match's start, south, north and result, in order."""
    from openskill.models import PlackettLuce  # here, since most commands rate nobody

    model = PlackettLuce(mu=_START, sigma=_DOUBT, beta=_LUCK, tau=_DRIFT)
    skills, histories = {name: model.rating() for name in levels}, defaultdict(list)
    for started, *names, result in results:
        if names[0] != names[1] and all(name in skills for name in names):
            teams = model.rate([[skills[name]] for name in names], ranks=[result == "north", result == "south"])
            for name, (skill,) in zip(names, teams, strict=True):
                skills[name] = skill
                histories[name].append((started, round(skill.mu)))
    players = []
    for name, skill in skills.items():
        history = tuple(histories[name])
        rating, doubt = (round(skill.mu), round(skill.sigma)) if history else (None, None)
        players.append(Player(name, len(history), rating, doubt, history, levels[name]))
    return sorted(players, key=lambda player: (player.rating is None, -(player.rating or 0), folded(player.name)))
