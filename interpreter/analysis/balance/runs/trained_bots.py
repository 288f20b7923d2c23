"""Seats trained networks where experiments name learned bots. They then travel with the games, to any worker."""

from collections.abc import Sequence

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.bots.names import LEARNED
from interpreter.bots.players import NetworkBot
from interpreter.bots.training.cache import Shelf
from interpreter.bots.training.trained import Trained
from interpreter.game.game import ruleset_of
from interpreter.support.watchers import Watcher


def learned_for(experiments: Sequence[Experiment], watcher: Watcher) -> Trained | None:
    """One bot for every game in which they seat `learned`; None if there is no such game."""
    games = [seating.game for experiment in experiments for seating in experiment.seatings if seating.learns]
    if not games:
        return None
    shelf = Shelf([ruleset_of(game) for game in dict.fromkeys(games)])
    known = {} if shelf.rulesets[1:] else shelf.rulesets[0].trained
    bot: Trained = known[LEARNED] if LEARNED in known else shelf.bot(watcher)
    known.update({LEARNED: bot} if bot.finished == 1 else {})
    return bot


def with_networks(experiment: Experiment, learned: Trained | None, network: int = 0) -> Experiment:
    return experiment.but([seating.with_networks(learned, network) for seating in experiment.seatings])


def trained(experiments: Sequence[Experiment], watcher: Watcher) -> list[Experiment]:
    learned = learned_for(experiments, watcher)
    return [with_networks(experiment, learned) for experiment in experiments]


def network_bots(experiment: Experiment) -> list[NetworkBot]:
    return list(dict.fromkeys(each for each in experiment.seatings[0].players if isinstance(each, NetworkBot)))


def controls(experiment: Experiment) -> list[Experiment]:
    """The same experiment, by each of the networks that were trained apart from its bots."""
    networks = min((len(bot.trained.networks) for bot in network_bots(experiment)), default=0)
    return [with_networks(experiment, None, network) for network in range(1, networks)]
