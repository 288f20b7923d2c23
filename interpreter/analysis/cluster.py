"""Runs the same batches on a Dask cluster. The rules travel with them, so workers need no shared folder."""

import functools
import hashlib
import io
import logging
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import attrs

from interpreter.analysis.worker_pool import Job, Pending, WorkerPool, timed
from interpreter.diagnostics import UsageError
from interpreter.game import RUNTIME
from interpreter.game.game import Game, ruleset_of
from interpreter.game.ruleset import deep_recursion
from interpreter.support import extras

_CONNECT_SECONDS = 10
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
        self._address = address
        dask: Any = distributed
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f'there is no Dask scheduler at "{address}": {error}') from None
        self._count_workers()

    def close(self) -> None:
        # After Ctrl-C there is no time for goodbyes. The scheduler drops a client's batches when it goes.
        if not self.stopped:
            with suppress(OSError):
                self._client.close(timeout=1)

    def _count_workers(self) -> None:
        """They come and go."""
        threads = sum(self._client.nthreads().values())
        self.workers, self.waiting = max(1, threads), "" if threads else f"Waiting for a worker to join {self._address}"

    def _awaited(self, pending: Pending) -> Any:
        self._count_workers()
        return super()._awaited(pending)

    @contextmanager
    def _hands(self, job: Job[Any]) -> Iterator[Callable[[range], Pending]]:
        rules = packed(job)
        try:
            # A task, and not scattered data, so that the scheduler can make it again if the worker that holds it dies.
            parcel = self._client.submit(bytes, rules, pure=False)
            yield lambda seeds: self._client.submit(play, version(), parcel, seeds.start, seeds.stop, pure=False)
        except UsageError:
            raise
        except Exception as error:  # whatever went wrong on another computer
            is_lost = isinstance(error, OSError) or self._client.status != "running"
            hint = "is its scheduler still running?" if is_lost else "is this program installed on all its computers?"
            raise UsageError(f'the cluster at "{self._address}" failed ({error!r}); {hint}') from None


class _Packer(pickle.Pickler):
    def reducer_override(self, game: Any) -> Any:
        if not isinstance(game, Game):
            return NotImplemented
        settings = attrs.evolve(
            ruleset_of(game).settings, options=ruleset_of(game).portable_options(), reads_files=False
        )
        return Game, (ruleset_of(game).source, settings, ruleset_of(game).limits)


def packed(job: Job[Any]) -> bytes:
    """Each game goes as its parsed rules and sheets, with its settings."""
    parcel = io.BytesIO()
    with deep_recursion():
        _Packer(parcel).dump(job)
    return parcel.getvalue()


@functools.cache
def version() -> str:
    """Two copies of the program with the same sources play the same games."""
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(source.read_bytes().replace(b"\r", b"") for source in sources)).hexdigest()


def play(wanted: str, parcel: bytes, first: int, stop: int) -> Any:
    """What a worker runs."""
    if wanted != version():
        raise UsageError("a worker has a different version of this program; install the same one on every computer")
    with _UNPACKING:
        RUNTIME.compile()
        job = _unpacked(parcel)
    return timed(job, range(first, stop))


@functools.lru_cache(maxsize=4)
def _unpacked(parcel: bytes) -> Any:
    return pickle.loads(parcel)
