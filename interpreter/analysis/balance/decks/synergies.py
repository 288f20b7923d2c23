"""Finds the pairs of cards that do more together than apart, in many quick games between random players.

A bot that learns throws away a card that is useless alone, and so seldom finds out what it is for. Random players do.
"""

from collections.abc import Sequence

import numpy as np

from interpreter.analysis.balance.decks.deck_breeding import Copies, Synergy
from interpreter.analysis.balance.decks.list_trials import Bench

_LISTS_A_CARD, _MOST_LISTS, _LISTS_AT_ONCE = 12, 1_000, 50
_FOLLOWING_UP = 0.5  # further lists, as a share of those, which hold the likeliest pairs so far
_FEWEST_GAMES, _MOST_GAMES = 16, 128  # for each list
_WORK = 20_000_000  # choices by random players
_FOLLOWED, _KEPT = 100, 6  # pairs
_SHRINKAGE = 3  # in lists that showed nothing, so that a pair which few lists held does not lead by luck
_RANDOM = [("random", "random")]
_TASK = "Looking for cards that work together"


def find_synergies(bench: Bench) -> list[Synergy]:
    """The strongest first. They only say where to look: in a game that has none, they are luck."""
    breeder, starts, pool = bench.breeder, bench.field.starts(), bench.field.pool
    plain = min(_LISTS_A_CARD * len(pool), _MOST_LISTS)
    wanted, lists, shares = int(plain * (1 + _FOLLOWING_UP)), list[Copies](), list[float]()
    bench.scores([(each, _RANDOM) for each in starts], _FEWEST_GAMES, _TASK)
    games = min(max(_FEWEST_GAMES, _WORK * bench.games / max(1, bench.choices) / wanted), _MOST_GAMES)
    while len(lists) < wanted and not bench.pool.stopped:
        is_plain = len(lists) < plain
        likeliest = [] if is_plain else _strongest(pool, lists, shares, plain, _FOLLOWED)
        count = min(_LISTS_AT_ONCE, (plain if is_plain else wanted) - len(lists))
        some = [breeder.stranger(breeder.random.choice(starts), likeliest) for _ in range(count)]
        scores = bench.scores([(each, _RANDOM) for each in some], games, f"{_TASK}: {len(lists) / wanted:.0%} done")
        lists += some[: len(scores)]
        shares += [score.points.sum() / max(1, score.possible.sum()) for score in scores]
    return [] if bench.pool.stopped else _strongest(pool, lists, shares, plain, _KEPT)


def _strongest(
    pool: Sequence[str], lists: Sequence[Copies], shares: Sequence[float], plain: int, most: int
) -> list[Synergy]:
    """By the wins that single cards do not explain. What each does alone is fitted to the first `plain` lists."""
    names = [name for name in pool if any(each[name] for each in lists)]
    copies = np.array([[each[name] for name in names] for each in lists], float)
    held = copies / copies.max(axis=0)
    centred, wins = held - held[:plain].mean(axis=0), np.subtract(shares, np.mean(shares[:plain]))
    fitted = centred[:plain]
    alone = np.linalg.solve(fitted.T @ fitted + np.eye(len(names)), fitted.T @ wins[:plain])
    together = (centred.T * (wins - centred @ alone)) @ centred / ((centred**2).T @ centred**2 + _SHRINKAGE)
    # Rounded, so that computers which add up in different orders agree.
    together = np.triu(together * (held.T @ held > 0), 1).round(6)
    order = np.argsort(-together, axis=None, kind="stable")[: min(most, np.count_nonzero(together > 0))]
    return [
        Synergy((names[one], names[other]), lists[int(np.argmax(held[:, one] * held[:, other]))])
        for one, other in zip(*np.unravel_index(order, together.shape), strict=True)
    ]
