"""Shares numbered deals out in batches. A game depends on its seed alone, so it does not matter who plays it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, Self, TypeVar

from interpreter.diagnostics import UsageError
from interpreter.game.seeds import first_seed
from interpreter.support.threads import cpu_time, executor
from interpreter.support.watchers import Watcher

MOST_GAMES = 2**31 - 1

_POLL_SECONDS = 0.1
_WORK_TO_OVERHEAD = 10  # in a batch, at the least


class _Adds(Protocol):
    def __add__(self, later: Self, /) -> Self: ...


Total = TypeVar("Total", bound=_Adds)
_Result = TypeVar("_Result", covariant=True)


class Job(Protocol[_Result]):
    games_a_deal: int
    largest_batch: int

    def __call__(self, seeds: range) -> _Result: ...


class Pending(Protocol):
    def result(self, timeout: float) -> Any: ...
    def cancel(self) -> Any: ...


def deals(seed: int, games: int, games_a_deal: int, fresh: bool = False) -> range:
    """The seeds of enough whole deals. Fresh ones are those that no ordinary run from this seed reaches."""
    if type(games) is not int or not 1 <= games <= MOST_GAMES:
        raise UsageError(f"the number of games is from 1 to {MOST_GAMES:,}, not {games!r}")
    first = first_seed(seed) + fresh * (MOST_GAMES + 1)
    return range(first, first + -(-games // games_a_deal))


def timed(job: Job[_Result], seeds: range) -> tuple[_Result, float]:
    """In CPU time, which is the same however busy the computer is."""
    began = cpu_time()
    return job(seeds), cpu_time() - began


class WorkerPool(Watcher):
    """Threads on this computer. The machine lets go of the GIL, so each has a core to itself."""

    batch_seconds = 0.1

    def __init__(self, workers: int | None = None) -> None:
        super().__init__(workers)
        self.games, self.seconds = 0, 0.0

    def close(self) -> None:
        """Threads end with their job."""

    def total(self, job: Job[Total], seeds: range, task: str = "Playing") -> Total:
        """Adds up the batches in order, so a run that is stopped gives what a shorter one would have."""
        wanted, done, busy = len(seeds), 0, 0.0
        under_way = deque[tuple[Pending, int]]()
        # The first empty batch may compile things, so it is the second that tells what every batch costs.
        total, overhead, began = job(seeds[:0]), timed(job, seeds[:0])[1], time.perf_counter()
        moment = max(self.batch_seconds, _WORK_TO_OVERHEAD * overhead)
        with self._hands(job) as submit:
            while done < wanted and not self.stopped:
                self.on_progress(task, done * job.games_a_deal, wanted * job.games_a_deal)
                # Nothing is queued until it is known how long a game takes.
                while seeds and len(under_way) < self.workers * (4 if busy > moment else 1):
                    # Batches last a moment, so that memory stays level, and shrink so that all end together.
                    brief = int(moment * done / max(busy, 1e-9))
                    size = max(1, min(brief, 16 * done, job.largest_batch, max(len(seeds) // self.workers, brief // 8)))
                    under_way.append((submit(seeds[:size]), len(seeds[:size])))
                    seeds = seeds[size:]
                if batch := self._awaited(under_way[0][0]):
                    total, done = total + batch[0], done + under_way.popleft()[1]
                    busy += max(0, batch[1] - overhead)
        self.games += done * job.games_a_deal
        self.seconds += time.perf_counter() - began
        return total

    def _awaited(self, pending: Pending) -> Any:
        try:
            return pending.result(_POLL_SECONDS)
        except TimeoutError:
            return None

    @contextmanager
    def _hands(self, job: Job[Any]) -> Iterator[Callable[[range], Pending]]:
        pool = executor(self.workers)
        try:
            yield lambda seeds: pool.submit(timed, job, seeds)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
