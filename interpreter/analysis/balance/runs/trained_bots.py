"""Seats trained networks where experiments name learned bots. They then travel with the games, to any worker."""

from collections.abc import Sequence

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.bots.players import NetworkBot
from interpreter.bots.training.trained import Trained
from interpreter.support.watchers import Watcher


def learned_for(experiments: Sequence[Experiment], watcher: Watcher) -> Trained | None:
    """One bot for every game in which they seat `learned`; None if there is no such game."""
    return Panel.of([seating for experiment in experiments for seating in experiment.seatings], watcher).learned


def with_networks(experiment: Experiment, learned: Trained | None, network: int = 0) -> Experiment:
    return experiment.but([seating.with_networks(learned, network) for seating in experiment.seatings])


def trained(experiments: Sequence[Experiment], watcher: Watcher) -> list[Experiment]:
    learned = learned_for(experiments, watcher)
    return [with_networks(experiment, learned) for experiment in experiments]


def network_bots(experiment: Experiment) -> list[NetworkBot]:
    return list(dict.fromkeys(each for each in experiment.seatings[0].players if isinstance(each, NetworkBot)))


def members(experiment: Experiment, panel: Panel) -> list[Experiment]:
    """The same experiment, by each member."""
    return [experiment.but(each) for each in panel.seated(experiment.seatings)] if panel.size > 1 else [experiment]
