"""What the commands that play many games share: flags, progress, and Ctrl-C."""

import functools
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import attrs
import click

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.worker_pool import MOST_GAMES, WorkerPool
from interpreter.cli import flags
from interpreter.cli.errors import BAD_RULES, INTERRUPTED
from interpreter.cli.flags import Command
from interpreter.cli.progress import watching
from interpreter.display.console import complain
from interpreter.game.game import Game

cluster = click.option("--cluster", metavar="ADDRESS", help="Work on the Dask cluster whose scheduler is here.")


@attrs.frozen
class PanelPlan:
    """How a command that seats the players itself was told to play its games. None leaves it to the command."""

    games: int | None
    seed: int
    bots: str | None
    workers: int | None
    cluster: str | None


@attrs.frozen
class Plan(PanelPlan):
    """The same, for a command that is told how to seat them."""

    games: int
    bots: str
    rotate: bool
    rotate_decks: bool
    measures: tuple[str, ...]

    def experiment(self, game: Game, keeps_stats: bool = False) -> Experiment:
        seating = seatings(game, flags.bot_names(self.bots, game), self.rotate, self.rotate_decks)
        return Experiment(seating, self.measures, keeps_stats)


def with_panel(
    games: str, bots: str = "One bot for all seats, or one a seat. Default: learned."
) -> Callable[[Command], Command]:
    """Adds the flags that make up a `PanelPlan`, with this help, and passes it as `plan`."""
    bots_flag = click.option("--bots", metavar="NAME,…", help=bots)
    return _as_plan(PanelPlan, flags.number("--games", games, 1, MOST_GAMES), flags.seed, bots_flag)


def with_plan(games: int, help: str) -> Callable[[Command], Command]:
    """Adds the flags that make up a `Plan`, and passes it as `plan`."""
    measure = 'A figure to take at the end of each game, such as "count(discard)". May be repeated.'
    return _as_plan(
        Plan,
        flags.number("--games", help, 1, MOST_GAMES, games),
        flags.seed,
        flags.bots("learned"),
        flags.retrain,
        click.option("--rotate", is_flag=True, help="Move the bots round the seats, on the same deals."),
        click.option("--rotate-decks", is_flag=True, help="Move the players' decks round the seats too."),
        click.option("--measure", "measures", multiple=True, metavar="EXPR", help=measure),
    )


def _as_plan(record: type[PanelPlan], *options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @flags.workers
        @cluster
        @functools.wraps(command)
        def wrapped(**given: Any) -> None:
            command(plan=record(**{name: given.pop(name) for name in attrs.fields_dict(record)}), **given)

        return functools.reduce(lambda inner, option: option(inner), reversed(options), wrapped)

    return decorate


def pool_for(workers: int | None, address: str | None) -> WorkerPool:
    if not address:
        return WorkerPool(workers)
    from interpreter.analysis.cluster import Cluster

    return Cluster(address)


@contextmanager
def working(plan: PanelPlan) -> Iterator[WorkerPool]:
    """Shows progress on a terminal. Ctrl-C stops the pool, which then gives what it has."""
    with closing(pool_for(plan.workers, plan.cluster)) as pool, watching(pool):
        yield pool
    rate = f"{pool.games / pool.seconds if pool.seconds else 0:,.0f} a second"
    complain(f"{'Stopped after ' * pool.stopped}{pool.games:,} games in {pool.seconds:.2f} s ({rate})")


def leave(pool: WorkerPool, has_broken: bool) -> None:
    """With the exit status that the run has earned."""
    if pool.stopped or has_broken:
        raise SystemExit(INTERRUPTED if pool.stopped else BAD_RULES)
