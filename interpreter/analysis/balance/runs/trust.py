"""Whether a run's bots were good enough for its figures to be a verdict on the game."""

from collections.abc import Iterable, Sequence

import attrs

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.panels import Panel, cost_of_a_choice
from interpreter.analysis.balance.runs.seatings import Player, Seating
from interpreter.analysis.balance.runs.simulation import Simulation, simulate
from interpreter.analysis.balance.runs.strength import Strength, strengths
from interpreter.analysis.balance.statistics.intervals import Estimate, Sums, share
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.names import is_file, searches_in_full
from interpreter.bots.players import NetworkBot
from interpreter.bots.training.self_play import has_choices
from interpreter.game.game import ruleset_of

_FAR_APART = 0.3
_SURVEY_WORK = 1_000  # in games between learned bots


@attrs.frozen
class Trust:
    bots: tuple[str, ...] = ()
    simple: tuple[str, ...] = ()  # those that keep to a set way of playing, whatever the game rewards
    out_of_date: dict[str, str] = attrs.Factory(dict)  # `.bot` files, each with how
    strengths: tuple[Strength, ...] = ()
    unchecked: tuple[str, ...] = ()  # learned bots whose strength was not measured, since the run was stopped
    disagree: bool = False  # whether bots that were trained apart give figures that are far apart

    @property
    def holds(self) -> bool:
        own = (each for each in self.strengths if each.bot in self.bots)
        is_weak = any(each.is_doubted or each.was_stopped for each in own)
        return not (self.simple or self.out_of_date or self.unchecked or self.disagree or is_weak)


def trust_in(seatings: Iterable[Seating], strengths: Sequence[Strength] = (), runs: Iterable[Simulation] = ()) -> Trust:
    """The learned bots must be seated as their networks. Where there is no choice, any bot will do."""
    bots, simple, out_of_date = dict[str, None](), dict[str, None](), dict[str, str]()
    trained = dict[str, None]()
    for seating in seatings:
        ruleset = ruleset_of(seating.game)
        for name, player in zip(seating.bots, seating.players, strict=True):
            bots[name] = None
            if name not in simple and _is_simple(player) and has_choices(ruleset):
                simple[name] = None
            if isinstance(player, NetworkBot) and player.trained.networks and has_choices(ruleset):
                trained[name] = None
            if isinstance(player, NetworkBot) and is_file(name) and name not in out_of_date:
                how = player.trained.out_of_date(ruleset)
                out_of_date |= {name: how} if how and has_choices(ruleset) else {}
    unchecked = () if strengths else tuple(trained)
    return Trust(tuple(bots), tuple(simple), out_of_date, tuple(strengths), unchecked, any(map(_has_a_dispute, runs)))


def checked(panel: Panel, seatings: Sequence[Seating], seed: int, pool: WorkerPool) -> Trust:
    """The learned bots are tested in the first seating."""
    seated = panel.seated(seatings)[0]
    rated = list({each.name: each for each in seated[0].players if isinstance(each, NetworkBot)}.values())
    found, games = strengths(seated[0].game, rated, seed, pool), int(_SURVEY_WORK / cost_of_a_choice(seated[0]))
    runs = [simulate(Experiment(seated[:1]), max(games, 1), seed, pool, "Comparing the bots")] if panel.size > 1 else []
    return trust_in(seated, found, runs)


def is_left_unknown(sums: Sums, estimate: Estimate | None) -> bool:
    """Whether the panel's members leave a share of the wins all but unknown. The `estimate` allows for them."""

    def width(estimate: Estimate | None) -> float:
        return (estimate.high or 0) - (estimate.low or 0) if estimate else 0

    return width(estimate) - width(share(sums)) > _FAR_APART


def _has_a_dispute(run: Simulation) -> bool:
    disputed = (each for each in run.about("seat", "deck") if each.is_disputed)
    return any(is_left_unknown(run.tally.sums[each.metric.name], each.estimate) for each in disputed)


def _is_simple(player: Player) -> bool:
    """Nothing is known of an object that a program passed in."""
    if isinstance(player, NetworkBot):
        return not player.trained.networks
    return not (isinstance(player, str) and searches_in_full(player))
