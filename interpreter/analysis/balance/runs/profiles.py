"""Finds the lines of a rule file that games spend their time on, by looking in on them while they are played."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait

import attrs

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.played_games import batch_for
from interpreter.diagnostics import Span
from interpreter.game.seeds import first_seed
from interpreter.game.thinking import jobs
from interpreter.support.watchers import Watcher

_SECONDS = 2.0
_SECONDS_APART = 0.0005
_MOST_DEALS = 1 << 14  # in a batch


@attrs.frozen
class Profile:
    lines: list[tuple[Span, float]]  # each with its share of the time, the costliest first
    elsewhere: float  # the share in which no rule was running
    samples: int
    games: int
    seconds: float


def profile(experiment: Experiment, seed: int, watcher: Watcher) -> Profile:
    """Plays on one core for a few seconds, and at least one deal. The players must be named bots."""
    batches = list(map(batch_for, experiment.seatings))
    seen, games, deals, began = Counter[Span | None](), 0, 1, time.perf_counter()
    with ThreadPoolExecutor(1) as thread:
        while not games or (time.perf_counter() - began < _SECONDS and not watcher.stopped):
            watcher.on_progress("Profiling", int(100 * min(1, (time.perf_counter() - began) / _SECONDS)), 100)
            for batch in batches:
                first = first_seed(seed) + games // len(batches)
                playing = thread.submit(batch.play, range(first, first + deals))
                while not wait([playing], _SECONDS_APART).done:
                    span = batch.running()
                    seen[span and span._replace(column=span.column if span.cell else 1, start=0, length=0)] += 1
                    if watcher.stopped:
                        jobs.abandon_all()
                playing.result()
            games += deals * len(batches)
            deals = min(2 * deals, _MOST_DEALS) if time.perf_counter() - began < _SECONDS / 8 else deals
    samples = max(1, seen.total())
    lines = [(span, count / samples) for span, count in seen.most_common() if span]
    return Profile(lines, seen[None] / samples, seen.total(), games, time.perf_counter() - began)
