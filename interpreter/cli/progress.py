"""Shows how a long job goes, and lets Ctrl-C stop it with what it has."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from interpreter.diagnostics import printable
from interpreter.display.console import complain
from interpreter.support.watchers import Watcher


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


@contextmanager
def _progress(watcher: Watcher) -> Iterator[None]:
    if not sys.stderr.isatty():
        complain(*filter(None, [watcher.waiting]))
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
