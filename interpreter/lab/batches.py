"""Plays numbered games in batches, on as many threads as asked for. A game depends on its seed alone."""

import os
import time
from array import array
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from interpreter.game.game import Game, seed_halves
from interpreter.machine import memory
from interpreter.machine.batch import G_PAYOFFS, G_STATUS, J_DONE
from interpreter.machine.chance import mix
from interpreter.machine.engine import ENGINE
from interpreter.machine.layout import STATUS

MOST_GAMES = 2**32 - 1

_Result = TypeVar("_Result")
_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 20_000


def first_seed(seed: int) -> int:
    """The seed of a run's first game; the others count up from it. It is small enough for JSON to keep exactly."""
    low, high = seed_halves(seed)
    return (low if high == 0 and 0 <= low < 1 << 20 else mix(mix(low) ^ high) >> 12) << 32


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play_randomly(game: Game, seeds: range, measures: Sequence[int] = ()) -> "array[int]":
    """The machine's record of each game. The seeds differ only in their low halves."""
    program, start, log = game._program, game._table(0)._cells, memory.new_log(0)
    low, high = seed_halves(seeds.start)
    job = array("i", [high, low, len(seeds), 0, len(measures), *measures])
    width = G_PAYOFFS + game.players + len(measures)
    records, cells = memory.zeros(len(seeds) * width), start[:]
    while not ENGINE.play_batch(program.code, start, cells, log, job, records):
        if memory.make_room(program.code, cells, log, program.image.roots):
            game._remember_size(cells, log)
            memory.grow_like(program.code, start, cells)
        else:
            records[job[J_DONE] * width + G_STATUS] = cells[STATUS]
            job[J_DONE] += 1
    return records


def in_batches(play: Callable[[range], _Result], seeds: range, workers: int) -> Iterator[_Result]:
    """Results in order. Batches are sized to last a moment, so that Ctrl-C is answered and memory stays level."""

    def timed(batch: range) -> tuple[_Result, float]:
        began = time.perf_counter()
        return play(batch), (time.perf_counter() - began) / len(batch)

    size, under_way = 1, deque[Future[tuple[_Result, float]]]()
    pool = ThreadPoolExecutor(workers)
    try:
        while seeds or under_way:
            while seeds and len(under_way) < 2 * workers:
                under_way.append(pool.submit(timed, seeds[:size]))
                seeds = seeds[size:]
            result, seconds_a_game = under_way.popleft().result()
            size = max(1, min(int(_BATCH_SECONDS / max(seconds_a_game, 1e-9)), 4 * size, _LARGEST_BATCH))
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
