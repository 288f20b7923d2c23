"""Threads where there are any. In a browser there are none, and each task is done as it is handed over."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

HAS_THREADS = sys.platform != "emscripten"

cpu_time = time.thread_time if HAS_THREADS else time.perf_counter


class _AtOnce(Executor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        outcome = Future[Any]()
        try:
            outcome.set_result(fn(*args, **kwargs))
        except Exception as error:
            outcome.set_exception(error)
        return outcome


def executor(workers: int) -> Executor:
    return ThreadPoolExecutor(workers) if HAS_THREADS else _AtOnce()
