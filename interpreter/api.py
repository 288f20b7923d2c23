"""`simulate` and `compare`, for programs. `analysis` is imported only when one is called."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from interpreter.bots import Bot
from interpreter.game.game import Game
from interpreter.game.seeds import fresh_seed

if TYPE_CHECKING:
    from interpreter.analysis.balance.runs.experiments import Experiment
    from interpreter.analysis.worker_pool import WorkerPool

Bots = str | Bot | Sequence[str | Bot]


def simulate(
    game: Game,
    games: int = 1000,
    *,
    bots: Bots = "learned",
    seed: int | None = None,
    rotate: bool = False,
    measures: Sequence[str] = (),
    cards: bool = False,
    workers: int | None = None,
    challengers: Bots = (),
) -> dict[str, Any]:
    """Plays many games, and gives what `simulate --json` prints. Give one bot, or one a seat: a name or an object.

    A learned bot gives no verdict if one of the `challengers` beats it.
    """
    from interpreter.analysis.balance.runs.studies import StudyPlan
    from interpreter.analysis.reports.simulation import as_json

    experiment = _experiment(game, bots, rotate, measures, cards)
    seed = fresh_seed() if seed is None else seed
    others = [_experiment(game, each, False, ()).seatings[0].players[0] for each in _listed(challengers)]
    pool = _pool(experiment, games, seed, workers)
    return as_json(StudyPlan(experiment, (), False).run(games, games, seed, pool, others))


def compare(
    before: Game,
    after: Game,
    games: int = 2000,
    *,
    bots: Bots = "learned",
    seed: int | None = None,
    rotate: bool = False,
    measures: Sequence[str] = (),
    workers: int | None = None,
) -> dict[str, Any]:
    """Plays the same deals under two versions, and gives what `compare --json` prints."""
    from interpreter.analysis.balance.comparing import comparison
    from interpreter.analysis.balance.runs.trained_bots import trained
    from interpreter.analysis.reports.comparison import as_json

    versions = [_experiment(game, bots, rotate, measures) for game in (before, after)]
    seed = fresh_seed() if seed is None else seed
    pool = _pool(versions[0], games, seed, workers)
    first, second = trained(versions, pool)
    return as_json(comparison.compare(first, second, games, seed, pool))


def _experiment(game: Game, bots: Bots, rotate: bool, measures: Sequence[str], cards: bool = False) -> Experiment:
    from interpreter.analysis.balance.runs.experiments import Experiment
    from interpreter.analysis.balance.runs.seatings import seatings

    players = _listed(bots)
    return Experiment(seatings(game, players, rotate), [measures] if isinstance(measures, str) else measures, cards)


def _listed(bots: Bots) -> Sequence[str | Bot]:
    return bots if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]


def _pool(experiment: Experiment, games: int, seed: int, workers: int | None) -> WorkerPool:
    from interpreter.analysis.worker_pool import WorkerPool, deals

    deals(seed, games, 1)  # refuses a wrong one before any training
    # An object may remember things, so it is asked by one thread, in the order of the games.
    return WorkerPool(workers if experiment.seatings[0].is_compiled else 1)
