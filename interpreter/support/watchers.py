"""What a long job is given to report to."""

import os
import sys
from collections.abc import Callable
from typing import Any

from interpreter.diagnostics import UsageError, printable


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Watcher:
    """Says how many workers a long job has, hears how it goes, and may stop it."""

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and (type(workers) is not int or workers < 1):
            raise UsageError(f"the number of workers is a whole number from 1, not {workers!r}")
        self.workers = self.local_workers = workers or cores()
        self.stopped = False  # set it, from anywhere, to have what there is so far
        self.waiting = ""  # for what, if the job cannot go on yet
        # Has another computer do a task, if there is one. It gives None if the job is stopped meanwhile.
        self.remote: Callable[[Callable[[], Any]], Any] | None = None
        self.on_progress: Callable[[str, int, int], None] = lambda task, done, total: None
        self.tell: Callable[[str], None] = lambda line: print(printable(line), file=sys.stderr, flush=True)
