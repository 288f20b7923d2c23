"""Runs the same batches on a Dask cluster. The rules travel with them, so workers need no shared folder."""

import functools
import logging
import pickle
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from interpreter.analysis.worker_pool import Job, Pending, WorkerPool, timed
from interpreter.diagnostics import UsageError
from interpreter.display.console import complain
from interpreter.support import extras
from interpreter.support.version import version

_CONNECT_SECONDS = 10
# How many parts of each version number matter
_PACKAGES = {"distributed": ("Dask", 3), "python": ("Python", 2), "numpy": ("NumPy", 1)}
_SAME = "install the same version on every computer"
_UNPACKING = threading.Lock()


class Cluster(WorkerPool):
    batch_seconds = 0.5  # a task's round trip takes some milliseconds

    def __init__(self, address: str) -> None:
        super().__init__()
        extras.require("cluster", "--cluster", "distributed")
        import distributed

        # Dask logs a traceback for each error that it also raises.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        dask: Any = distributed
        warnings.filterwarnings("ignore", category=dask.versions.VersionMismatchWarning)  # we say it more briefly
        self._address, self._known_workers = address, set[str]()
        self.remote = self._have_done
        self._mismatches: dict[str, str] = {}  # by package
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._compare_versions()
            self._count_workers()
        except (OSError, ValueError) as error:
            raise UsageError(f'there is no Dask scheduler at "{address}": {error}') from None
        except Exception as error:  # it answered, but not as this Dask expects
            hint = f"it probably has another version of Dask than this computer's {dask.__version__}; {_SAME}"
            raise UsageError(f'the scheduler at "{address}" refused the connection ({error!r}); {hint}') from None

    def close(self) -> None:
        # After Ctrl-C there is no time for goodbyes. The scheduler drops a client's batches when it goes.
        if not self.stopped:
            with suppress(OSError):
                self._client.close(timeout=1)

    def _compare_versions(self) -> None:
        """Different versions often work together, so they are blamed only once something fails."""
        found = self._client.get_versions()
        others = [("the scheduler", found["scheduler"]), *(("a worker", each) for each in found["workers"].values())]
        for package, (name, parts) in _PACKAGES.items():
            for who, other in others:
                ours, theirs = (
                    str(each["packages"].get(package)).split(".")[:parts] for each in (found["client"], other)
                )
                if ours != theirs and theirs != ["None"] and package not in self._mismatches:
                    self._mismatches[package] = (
                        f"{who} has {name} {'.'.join(theirs)}, and this computer has {'.'.join(ours)}"
                    )
                    complain(f"Note: {self._mismatches[package]}.")

    def _count_workers(self) -> None:
        """They come and go."""
        workers = self._client.nthreads()
        if workers.keys() - self._known_workers:
            self._compare_versions()
        elif self._known_workers and not workers and "distributed" in self._mismatches:
            # A worker dies of a task that its Dask cannot read, and so would any that took its place.
            raise ConnectionError("every worker has stopped")
        self._known_workers, threads = set(workers), sum(workers.values())
        self.workers, self.waiting = max(1, threads), "" if threads else f"Waiting for a worker to join {self._address}"

    def _awaited(self, pending: Pending) -> Any:
        self._count_workers()
        return super()._awaited(pending)

    def _have_done(self, task: Callable[[], Any]) -> Any:
        with self._hands(_Errand(task)) as submit:
            pending = submit(range(0))
            while not self.stopped:
                if done := self._awaited(pending):
                    return done[0]
        return None

    @contextmanager
    def _hands(self, job: Job[Any]) -> Iterator[Callable[[range], Pending]]:
        rules = pickle.dumps(job)
        try:
            # A task, and not scattered data, so that the scheduler can make it again if the worker that holds it dies.
            parcel = self._client.submit(bytes, rules, pure=False)
            yield lambda seeds: self._client.submit(play, version(), parcel, seeds.start, seeds.stop, pure=False)
        except UsageError:
            raise
        except Exception as error:  # whatever went wrong on another computer
            is_lost = isinstance(error, OSError) or self._client.status != "running"
            hint = "is its scheduler still running?" if is_lost else "is this program installed on all its computers?"
            if self._mismatches:
                blame = f"{'; '.join(self._mismatches.values())}; {_SAME}"
                hint = blame if "distributed" in self._mismatches else f"{hint} If so: {blame}"
            raise UsageError(f'the cluster at "{self._address}" failed ({error!r}); {hint}') from None


class _Errand:
    """A job that needs no deals."""

    games_a_deal = largest_batch = 1

    def __init__(self, task: Callable[[], Any]) -> None:
        self._task = task

    def __call__(self, seeds: range) -> Any:
        return self._task()


def play(wanted: str, parcel: bytes, first: int, stop: int) -> Any:
    """What a worker runs."""
    if wanted != version():
        raise UsageError("a worker has a different version of this program; install the same one on every computer")
    with _UNPACKING:
        job = _unpacked(parcel)
    return timed(job, range(first, stop))


@functools.lru_cache(maxsize=4)
def _unpacked(parcel: bytes) -> Any:
    return pickle.loads(parcel)
