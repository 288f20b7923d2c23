"""What the commands that play many games share: flags, progress, and Ctrl-C."""

import functools
import os
import sys
import threading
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
from interpreter.game.state import RuleFailure


@attrs.frozen
class Plan:
    """How a command was told to play its games."""

    games: int
    seed: int
    bots: str
    rotate: bool
    rotate_decks: bool
    measures: tuple[str, ...]
    workers: int | None
    cluster: str | None

    def experiment(self, game: Game, keeps_stats: bool = False) -> Experiment:
        seating = seatings(game, flags.bot_names(self.bots, game), self.rotate, self.rotate_decks)
        return Experiment(seating, self.measures, keeps_stats)


@attrs.frozen
class PanelPlan:
    """The same, for a command that seats the players itself. None leaves it to the command."""

    games: int | None
    seed: int
    bots: str | None
    workers: int | None
    cluster: str | None


_cluster = click.option("--cluster", metavar="ADDRESS", help="Play on the Dask cluster whose scheduler is here.")


def with_panel(
    games: str, bots: str = "One bot for all seats, or one a seat. Default: learned."
) -> Callable[[Command], Command]:
    """Adds the flags that make up a `PanelPlan`, with this help, and passes it as `plan`."""

    def decorate(command: Command) -> Command:
        @click.option("--games", type=flags.whole_number(1, MOST_GAMES), metavar="N", help=games)
        @flags.seed
        @click.option("--bots", metavar="NAME,…", help=bots)
        @flags.workers
        @_cluster
        @functools.wraps(command)
        def wrapped(**given: Any) -> None:
            command(plan=PanelPlan(**{name: given.pop(name) for name in attrs.fields_dict(PanelPlan)}), **given)

        return wrapped

    return decorate


def games_flag(flag: str, default: int, help: str) -> Callable[[Command], Command]:
    kind = flags.whole_number(1, MOST_GAMES)
    return click.option(flag, type=kind, default=default, metavar="N", help=f"{help} Default: {default:,}.")


def with_plan(games: int, help: str) -> Callable[[Command], Command]:
    """Adds the flags that make up a `Plan`, and passes it as `plan`."""

    def decorate(command: Command) -> Command:
        @games_flag("--games", games, help)
        @flags.seed
        @flags.bots("learned")
        @flags.retrain
        @click.option("--rotate", is_flag=True, help="Move the bots round the seats, on the same deals.")
        @click.option("--rotate-decks", is_flag=True, help="Move the players' decks round the seats too.")
        @click.option(
            "--measure",
            "measures",
            multiple=True,
            metavar="EXPR",
            help='A figure to take at the end of each game, such as "count(discard)". May be repeated.',
        )
        @flags.workers
        @_cluster
        @functools.wraps(command)
        def wrapped(**given: Any) -> None:
            plan = Plan(**{name: given.pop(name) for name in attrs.fields_dict(Plan)})
            command(plan=plan, **given)

        return wrapped

    return decorate


@contextmanager
def working(plan: Plan | PanelPlan, is_small: bool = True) -> Iterator[WorkerPool]:
    """Shows progress on a terminal. Ctrl-C stops the pool, which then gives what it has."""
    if plan.cluster:
        from interpreter.analysis.cluster import Cluster

        pool: WorkerPool = Cluster(plan.cluster)
    else:
        pool = WorkerPool(plan.workers)
        pool.prepare(plan.games if plan.games and is_small and plan.bots == "random" else MOST_GAMES)
    with closing(pool), watching(pool):
        yield pool
    rate = f"{pool.games / pool.seconds if pool.seconds else 0:,.0f} a second"
    complain(f"{'Stopped after ' * pool.stopped}{pool.games:,} games in {pool.seconds:.2f} s ({rate})")


def leave(pool: WorkerPool, failures: int, first: RuleFailure | None) -> None:
    complain(*[str(first)] * bool(first))
    leave_if_stopped(pool)
    if failures:
        raise SystemExit(BAD_RULES)


def leave_if_stopped(pool: WorkerPool) -> None:
    if not pool.stopped:
        return
    if threading.active_count() > 1:
        # Python would wait for each thread's game, which compiled code cannot leave half way.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(INTERRUPTED)
    raise SystemExit(INTERRUPTED)
