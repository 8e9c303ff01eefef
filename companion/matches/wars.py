"""Wars: a run of battles between two players, and who leads it."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.errors import BadInput
from companion.game.inputs import WarKind as WarKind
from companion.matches.names import check_name, folded, is_one_player
from companion.matches.refusal import LogRefusal

# best-of: most wins in 3 or 5. battles: most points after so many. points: first to a total.
_TARGETS: dict[str, tuple[Iterable[int], str]] = {
    "best-of": ((3, 5), "A war is the best of 3 or of 5 battles."),
    "battles": (range(1, 1001), "A war has from 1 to 1,000 battles."),
    "points": (range(1, 100_001), "A war is played to a total of 1 to 100,000 points."),
}


@dataclass(frozen=True)
class Battle:
    match: int
    key: tuple[str, int]  # the same in every log: the match's id, and its place in the war
    winner: int | None  # 0 or 1, as in War.players; None for a draw
    points: tuple[int, int]


@dataclass(frozen=True)
class War:
    id: int
    uid: str
    name: str
    players: tuple[str, str]
    kind: WarKind
    target: int
    finished: tuple[Battle, ...] = ()  # in the order that they came to count

    @property
    def battles(self) -> tuple[Battle, ...]:
        """The battles that count: none after the one that decided the war."""
        wins, points = [0, 0], [0, 0]
        for played, battle in enumerate(self.finished, 1):
            points = [points[0] + battle.points[0], points[1] + battle.points[1]]
            if battle.winner is not None:
                wins[battle.winner] += 1
            if self._decided(played, (wins[0], wins[1]), (points[0], points[1])):
                return self.finished[:played]
        return self.finished

    @property
    def wins(self) -> tuple[int, int]:
        winners = [battle.winner for battle in self.battles]
        return winners.count(0), winners.count(1)

    @property
    def points(self) -> tuple[int, int]:
        battles = self.battles
        return sum(battle.points[0] for battle in battles), sum(battle.points[1] for battle in battles)

    @property
    def over(self) -> bool:
        return self._decided(len(self.battles), self.wins, self.points)

    @property
    def outcome(self) -> tuple[bool, int | None]:
        """Whether it is over, and which of `players` leads."""
        one, other = self.wins if self.kind == "best-of" else self.points
        return self.over, int(other > one) if one != other else None

    @property
    def leader(self) -> str | None:
        return None if (seat := self.outcome[1]) is None else self.players[seat]

    @property
    def winner(self) -> str | None:
        """The winner's name; None while the war goes on, and when it ends level."""
        return self.leader if self.over else None

    def sides(self, south: str, north: str) -> tuple[str, str]:
        """The players of its next battle, with a name that is not given filled in. Refuses one that cannot count."""
        one, other = self.players[::-1] if self.seat_of_south(south, north) else self.players
        south, north = south or one, north or other
        if self.over:
            raise BadInput(f"War {self.id} is over. Start another with `island wars new`.")
        if not self.is_between(south, north):
            one, other = self.players
            raise BadInput(f"War {self.id} is between {one!r} and {other!r}. Give those names to the two sides.")
        return south, north

    def seat_of_south(self, south: str, north: str) -> int:
        """Which of `players` sits south: 0, unless either name says otherwise."""
        one, other = map(folded, self.players)
        return int(folded(south) == other or folded(north) == one)

    def is_between(self, south: str, north: str) -> bool:
        return {folded(south), folded(north)} == set(map(folded, self.players))

    def _decided(self, played: int, wins: tuple[int, int], points: tuple[int, int]) -> bool:
        if self.kind == "points":
            return max(points) >= self.target and points[0] != points[1]  # level at the total: play on
        return played == self.target or (self.kind == "best-of" and abs(wins[0] - wins[1]) > self.target - played)


def check_war(players: tuple[str, str], kind: str, target: int) -> None:
    check_terms(kind, target)
    for player in players:
        check_name(player)
    if not all(map(folded, players)) or is_one_player(*players):
        raise LogRefusal("log.war-players")


def check_terms(kind: str, target: int) -> None:
    if kind not in _TARGETS:
        raise BadInput(f"A war is of the kind best-of, battles or points, not `{kind[:40]}`.")
    allowed, rule = _TARGETS[kind]
    if target not in allowed:
        raise BadInput(f"{rule} Choose another number than {target}.")
