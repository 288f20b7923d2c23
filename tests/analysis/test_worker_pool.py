"""How batches are sized. The clocks are fake, so nothing here is timed."""

import threading
from types import SimpleNamespace

import pytest

from interpreter.analysis import worker_pool
from interpreter.analysis.worker_pool import WorkerPool

DEALS, A_DEAL = 5_000, 0.0001  # half a second's work


class Costly:
    """A job that is also the clocks."""

    games_a_deal, largest_batch = 1, 10**6

    def __init__(self, monkeypatch, a_deal=A_DEAL, a_batch=0.0, at_first=0.0, waiting=0.0):
        self._a_deal, self._a_batch, self._at_first, self._waiting = a_deal, a_batch, at_first, waiting
        self._cpu, self._wall, self.sizes = threading.local(), 0.0, []
        monkeypatch.setattr(worker_pool, "time", SimpleNamespace(perf_counter=lambda: self._wall))
        monkeypatch.setattr(worker_pool, "cpu_time", self._thread_time)

    def _thread_time(self):
        return getattr(self._cpu, "seconds", 0.0)

    def __call__(self, seeds):
        work, self._at_first = self._at_first + self._a_batch + self._a_deal * len(seeds), 0.0
        self._cpu.seconds, self._wall = self._thread_time() + work, self._wall + work + self._waiting
        self.sizes += [len(seeds)] if seeds else []
        return list(seeds)


@pytest.mark.parametrize("costs", [{}, {"waiting": 1.0}, {"a_batch": 0.2}, {"a_batch": 0.2, "waiting": 1.0}])
def test_neither_a_busy_computer_nor_their_own_cost_shrinks_batches(costs, monkeypatch):
    job = Costly(monkeypatch, **costs)
    assert WorkerPool(1).total(job, range(DEALS)) == list(range(DEALS))
    assert len(job.sizes) <= 9


@pytest.mark.parametrize(
    ("costs", "longest"), [({}, 0.1), ({"at_first": 30.0}, 0.1), ({"waiting": 1.0}, 0.1), ({"a_batch": 0.02}, 0.2)]
)
def test_batches_stay_brief_so_that_progress_moves(costs, longest, monkeypatch):
    job, pool, told = Costly(monkeypatch, **costs), WorkerPool(1), set()
    pool.on_progress = lambda _task, done, _total: told.add(done)
    pool.total(job, range(DEALS))
    assert max(job.sizes) * A_DEAL == pytest.approx(longest, rel=0.01)
    assert len(told) == len(job.sizes)


def test_slow_games_go_one_at_a_time_and_a_stop_gives_those_so_far(monkeypatch):
    job, pool = Costly(monkeypatch, a_deal=1.0), WorkerPool(1)
    pool.on_progress = lambda _task, done, _total: setattr(pool, "stopped", done >= 3)
    assert pool.total(job, range(DEALS)) in ([0, 1, 2], [0, 1, 2, 3])
    assert set(job.sizes) == {1}
