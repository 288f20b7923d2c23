"""Shows how a long job goes, and lets Ctrl-C stop it with what it has."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from interpreter.diagnostics import printable
from interpreter.display.console import complain
from interpreter.support.watchers import Watcher

_SECONDS_A_LINE = 15


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    watcher.tell = complain
    with _stopping(watcher), _progress(watcher):
        yield


@contextmanager
def _stopping(watcher: Watcher) -> Iterator[None]:
    def stop(*_: object) -> None:
        watcher.stopped = True
        signal.signal(signal.SIGINT, before)

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _in_lines(watcher: Watcher) -> Callable[[str, int, int], None]:
    """For a file or a pipe, where a bar cannot be redrawn."""
    told = time.monotonic()

    def show(task: str, done: int, total: int) -> None:
        nonlocal told
        if time.monotonic() - told >= _SECONDS_A_LINE:
            told = time.monotonic()
            complain(watcher.waiting or f"{task}: {100 * done // max(1, total)}%")

    return show


@contextmanager
def _progress(watcher: Watcher) -> Iterator[None]:
    if not sys.stderr.isatty():
        complain(*filter(None, [watcher.waiting]))
        watcher.on_progress = _in_lines(watcher)
        yield
        return
    from rich import console, progress

    parts = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(), progress.MofNCompleteColumn()
    with progress.Progress(
        *parts,
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        refresh_per_second=5,
    ) as bar:
        row = bar.add_task("Starting", total=None)

        def show(task: str, done: int, total: int) -> None:
            (bar.update if done else bar.reset)(
                row, description=printable(watcher.waiting or task), completed=done, total=total
            )

        watcher.on_progress = show
        yield
