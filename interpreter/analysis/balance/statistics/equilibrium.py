"""The mix of contenders that none of them beats, and rings of contenders that each beat the next."""

from collections import deque
from collections.abc import Collection

import numpy as np

from interpreter.game.batches.records import Numbers

_ITERATIONS = 3_000


def unbeaten_mixes(edges: Numbers) -> Numbers:
    """For each of several tables of how far each row's share of wins against each column is above a half.

    It is regret matching plus, with predictions (Farina, Kroer and Sandholm, 2021). SciPy is too big to need for this.
    """
    shape = edges.shape[:2]
    mixes, regrets, total = np.full((2, *shape), 1 / shape[1]), np.zeros((2, *shape)), np.zeros(shape)
    for step in range(1, _ITERATIONS + 1):
        for side in (0, 1):
            gains = np.einsum("tij,tj->ti", edges, mixes[1 - side])
            gains -= (gains * mixes[side]).sum(axis=1, keepdims=True)
            regrets[side] = np.maximum(0, regrets[side] + gains)
            weights = np.maximum(0, regrets[side] + gains) + 1e-30
            mixes[side] = weights / weights.sum(axis=1, keepdims=True)
        total += step**2 * mixes.sum(axis=0)
    found: Numbers = total / total.sum(axis=1, keepdims=True)
    return found


def cycles(wins: Collection[tuple[int, int]]) -> list[tuple[int, ...]]:
    """The shortest through each contender that is in one, each once. A win is the winner and then the loser."""
    found: dict[frozenset[int], tuple[int, ...]] = {}
    for start in sorted({winner for winner, _ in wins}):
        paths, reached = deque[tuple[int, ...]]([(start,)]), {start}
        while paths:
            path = paths.popleft()
            if (path[-1], start) in wins:
                found.setdefault(frozenset(path), path)
                break
            beaten = sorted(loser for winner, loser in wins if winner == path[-1] and loser not in reached)
            reached.update(beaten)
            paths += [(*path, loser) for loser in beaten]
    return sorted(found.values(), key=len)
