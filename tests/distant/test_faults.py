"""Whole games over a wire that drops, repeats and delays, between tables that are killed at any point."""

import shutil
from collections import Counter
from random import Random

import pytest

from companion.distant.agreement import REAL_DICE, other
from companion.distant.correspondence import Correspondence
from companion.distant.journal import Journal, Pair
from companion.distant.letters import GiveUp, Play, Propose, Respond, TookHint
from companion.game.events import Ignored
from companion.game.inputs import Enter, Reply, RollForMe, Undo
from companion.game.record import Refusal
from companion.matches.match import play_of
from companion.rules import Game, Options, legal_actions, parse_action
from companion.rules.action import DieRoll, Reveal
from companion.rules.effects import after
from companion.sim.players.strategy import choose
from tests.distant.tables import Two
from tests.distant.wire import Wire

VARIANTS = ("skirmish", "first-five", "all-out", "standard")
PATIENCE = 70  # actions, after which a player may resign; random play can go on for thousands
WISHES = (REAL_DICE, *(Enter(parse_action(line)) for line in ("draw", "house-rule chain full")))


class BadWire(Wire):
    def __init__(self, chance):
        super().__init__()
        self.chance, self.late, self.is_spoilt, self.faults = chance, [], True, Counter()

    def carry(self, to, data):
        fault = self.chance.choices(("none", "drop", "repeat", "delay"), (20, 1, 1, 1))[0] if self.is_spoilt else "none"
        self.faults[fault] += 1
        to.news.extend([data] * {"none": 1, "repeat": 2}.get(fault, 0))
        self.late += [(to, data)] * (fault == "delay")

    def beat(self):
        self.chance.shuffle(self.late)
        for to, data in self.late:
            to.news.append(data)
        self.late.clear()
        super().beat()


class Draws:
    """Every roll and face that either table has ever had, by what it was drawn for."""

    def __init__(self):
        self.results = {}

    def note(self, position, record):
        rolls = Counter()
        for action, how, _ in record:
            rolls[position.turn] += isinstance(action, DieRoll)
            if how == "drawn":
                name = action.square if isinstance(action, Reveal) else (position.turn, rolls[position.turn])
                assert self.results.setdefault(name, action) == action
            position = after(position, action)


def act(post, chance):
    """Do something that the player might, whether or not it is their turn."""
    agreement, role, whim = post.agreement, post.pair.role, chance.random()
    position, offer = agreement.position, agreement.open_offer(other(role))
    if offer and whim < 0.7:
        post.write(Propose(None) if offer[0] == role else Respond(offer[1], chance.random() < 0.7))
    elif whim < 0.03:
        post.write(Propose(Undo(max(len(agreement.record) - chance.randint(1, 6), 0))))
    elif whim < 0.035:
        post.write(chance.choice([TookHint(), Propose(chance.choice(WISHES))]))
    elif whim < 0.08 and len(agreement.record) > PATIENCE:
        post.write(GiveUp())
    elif agreement.pen == role and not (position.result or agreement.is_busy):
        action = chance.choice(legal_actions(position))
        is_drawn = isinstance(action, DieRoll) and not (agreement.trusts_dice and whim < 0.5)
        post.roll() if is_drawn else post.write(Play(action, "entered"))


def one_game(folder, seed, totals):
    chance, draws = Random(seed), Draws()
    wire, options = BadWire(chance), Options(variant=VARIANTS[seed % len(VARIANTS)])
    pairs = [Pair(role, options, f"secret {seed}", f"{role} {seed}", "") for role in ("host", "guest")]
    posts = [Correspondence(Journal.begin(folder / pair.role, pair), wire.link()) for pair in pairs]

    def end(number):
        agreement = posts[number].agreement
        for change in range(len(agreement.changes) + 1):  # the record as it stood before each take-back, and now
            if change == len(agreement.changes) or agreement.changes[change].undo:
                record = ()
                for undo, entries, _ in agreement.changes[:change]:
                    record = record[: len(record) - undo] + entries
                draws.note(Game(options, ()).final(), record)
        posts[number].close()

    def turn(number):
        """A kill comes before the letters are saved, half way through that, or once they have been sent."""
        post, kill = posts[number], chance.random() < 0.012 and wire.is_spoilt and chance.randint(1, 3)
        reports = {event.message.values["why"][0].code for event in post.receive(0) if isinstance(event, Ignored)}
        assert reports <= {"distant.repeated"}, seed
        try:
            act(post, chance) if wire.is_spoilt else None
        except Refusal:
            totals["refused"] += 1
        if kill == 2:
            with (folder / post.pair.role / "distant" / f"{post.pair.id}.journal").open("ab") as file:
                file.write(b'H{"number":')
        elif kill != 1:
            assert post.send(0) == []
        if kill:
            totals["kills"] += 1
            end(number)
            posts[number] = Correspondence(Journal.open(folder / post.pair.role, post.pair.id), wire.link())

    for _ in range(20_000):
        turn(chance.randrange(2))
        if (whim := chance.random()) < 0.25:
            wire.beat()
        elif whim < 0.3:
            wire.cut() if wire.is_up and whim < 0.255 else wire.mend()
        if all(post.agreement.position.result for post in posts):
            break
    wire.is_spoilt = False
    wire.mend()
    for _ in range(8):
        wire.beat()
        turn(0), turn(1)
    one, two = (post.agreement for post in posts)
    end(0), end(1)
    assert one.changes == two.changes and one.record == two.record, seed
    assert Game(options, tuple(entry.action for entry in one.record)).final() == one.position == two.position
    totals.update(wire.faults, draws=len(draws.results), results=bool(one.position.result))
    totals["take-backs"] += any(change.undo for change in one.changes)


@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(10, 500), marks=pytest.mark.slow)], ids=str)
def test_the_records_end_equal_and_no_draw_is_made_twice(tmp_path, seeds):
    totals = Counter()
    for seed in seeds:
        one_game(tmp_path, seed, totals)
    assert min(totals[it] for it in ("drop", "repeat", "delay", "kills", "draws")) > 3 * len(seeds)
    assert min(totals["take-backs"], totals["results"]) > len(seeds) / 3


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
def test_whole_tables_end_with_the_same_log(tmp_path, seed):
    """A kill here falls between the journal and the log: the table goes on from a copy that was made just then."""
    chance, draws = Random(seed), Draws()
    with Two(tmp_path, seed=seed) as two:
        two.meet().set_up_at_random()
        wire, carry, doomed = two.wire, two.wire.carry, []

        def carry_badly(to, data):
            if chance.random() < 0.03 and not doomed:
                doomed.append(shutil.copytree(home.folder, home.folder.with_name(f"copy {len(wire.sent)}")))
            elif not doomed:
                for _ in range(chance.choices((0, 1, 2), (1, 12, 1))[0]):
                    carry(to, data)

        wire.carry = carry_badly
        while not all(it.view.position.result for it in (two.ann, two.bo)):
            home = chance.choice((two.ann, two.bo))
            position = home.view.position
            if home.view.offer and home.view.offer.side == home.table.snapshot.far.side:
                home.tell(Reply(True))
            elif position.result or position.waiting or position.to_act == home.table.snapshot.far.side:
                home.tell(Undo()) if chance.random() < 0.02 and not position.result else home.step()
            elif len(home.record) > PATIENCE:
                home.tell(f"resign {position.to_act}")
            else:
                home.tell(RollForMe() if (action := choose(position, chance)).verb == "roll" else Enter(action))
            draws.note(Game(position.options, ()).final(), home.view.record)
            if doomed:
                home.stop()
                home.folder = doomed.pop()
                wire.carry = carry
                home.start()
            elif chance.random() < 0.3:
                wire.carry = carry
                wire.beat()
            wire.carry = carry_badly
    ann, bo = ([home.log.match(it.id) for it in home.log.matches()] for home in (two.ann, two.bo))
    assert len(ann) == len(bo) == 1 and ann[0].summary.uid == bo[0].summary.uid
    assert play_of(ann[0].entries) == play_of(bo[0].entries) and ann[0].summary.result
    assert two.ann.folder.name != "ann" or two.bo.folder.name != "bo"
