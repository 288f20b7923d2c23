"""A run, with shorter ones by other bots beside it: how far skill beats luck, and what depends on who plays."""

from collections.abc import Iterator, Sequence

import attrs

from interpreter.analysis.balance.runs.card_stats import Card
from interpreter.analysis.balance.runs.commands import Commands
from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.seatings import Player, Seating, seatings
from interpreter.analysis.balance.runs.simulation import Figure, Simulation, simulate
from interpreter.analysis.balance.runs.strength import Strength, strengths
from interpreter.analysis.balance.runs.trained_bots import learned_for, with_networks
from interpreter.analysis.balance.runs.trust import Trust, trust_in
from interpreter.analysis.balance.statistics.intervals import Estimate
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.players import Named, NetworkBot
from interpreter.game.game import ruleset_of

_LUCK = "random"


@attrs.frozen
class Skill:
    bot: str
    wins: Estimate  # alone among random players, in every seat
    luck: float  # what a random player wins in its place
    games: int

    @property
    def share(self) -> float | None:
        """How much of the way from luck to winning every game the bot gets."""
        return (self.wins.value - self.luck) / (1 - self.luck) if self.luck < 1 else None


@attrs.frozen
class Study:
    run: Simulation
    others: dict[str, Simulation] = attrs.Factory(dict)  # by the bot that had every seat
    skills: tuple[Skill, ...] = ()
    strengths: tuple[Strength, ...] = ()
    commands: Commands = attrs.Factory(Commands)

    @property
    def trust(self) -> Trust:
        return trust_in(self.run.experiment.seatings, self.strengths, [self.run])

    def changed_figures(self, bot: str) -> Iterator[tuple[Figure, Figure]]:
        for name, theirs in self.others[bot].figures.items():
            if (mine := self.run.figures.get(name)) and _are_apart(mine.estimate, theirs.estimate):
                yield mine, theirs

    def changed_cards(self, bot: str) -> Iterator[tuple[Card, Card]]:
        for mine, theirs in zip(self.run.cards, self.others[bot].cards, strict=True):
            if (
                (mine.is_flagged or theirs.is_flagged)
                and mine.by_opening == theirs.by_opening
                and _are_apart(mine.edge, theirs.edge)
            ):
                yield mine, theirs


class StudyPlan:
    """Made before any game is played, so that a wrong name is found at once."""

    def __init__(self, experiment: Experiment, bots: Sequence[str], rotate_decks: bool) -> None:
        def seated(players: Sequence[str], rotate: bool = False) -> list[Seating]:
            return seatings(experiment.game, players, rotate, rotate_decks)

        own, seats = experiment.seatings[0].bots, experiment.game.players
        names = list(dict.fromkeys([_LUCK, *own, *bots])) if bots else []
        self._experiment = experiment
        self._alike = {
            name: experiment.but(seated([name])) for name in names if set(own) != {name} and name in (_LUCK, *bots)
        }
        # A random partner would say nothing of skill, so in a cooperative game a bot has all the seats.
        rivals = (seats - 1) * ruleset_of(experiment.game).has_rivals() if names else 0
        self._alone = {name: Experiment(seated([name, *[_LUCK] * rivals], rivals > 0)) for name in names[1:]}

    def run(
        self, games: int, other_games: int, seed: int, pool: WorkerPool, challengers: Sequence[Player] = ()
    ) -> Study:
        learned = learned_for([self._experiment, *self._alike.values(), *self._alone.values()], pool)
        main = with_networks(self._experiment, learned)
        named = dict.fromkeys(each for each in main.seatings[0].players if isinstance(each, Named) and each != _LUCK)
        rated = [each for each in named if self._alone or isinstance(each, NetworkBot)]
        checked = strengths(main.game, rated, seed, pool, challengers)  # first, so that a stopped run has a verdict
        run, others, skills = simulate(main, games, seed, pool), dict[str, Simulation](), []
        for name, experiment in self._alike.items():
            # Random games cost little, and they are the yardstick for the rest.
            wanted = max(games, other_games) if name == _LUCK else other_games
            other = simulate(with_networks(experiment, learned), wanted, seed, pool, name)
            others |= {} if pool.stopped else {name: other}
        for name, experiment in self._alone.items():
            alone = simulate(with_networks(experiment, learned), other_games, seed, pool, f"{name} against {_LUCK}")
            wins = alone.figures.get(f"bot_{name}_wins", alone.figures["seat_1_wins"]).estimate
            lucky = [figure.estimate.value for figure in others.get(_LUCK, run).about("seat") if figure.estimate]
            if wins and lucky and not pool.stopped:
                skills.append(Skill(name, wins, sum(lucky) / len(lucky), alone.games))
        return Study(run, others, tuple(skills), checked)


def _are_apart(a: Estimate | None, b: Estimate | None) -> bool:
    """Two 95% intervals fail to meet by luck about once in 200."""
    if a is None or b is None or a.low is None or a.high is None or b.low is None or b.high is None:
        return False
    return a.high < b.low or b.high < a.low
