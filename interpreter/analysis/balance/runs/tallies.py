"""How the results of two batches of deals add up."""

from collections import Counter
from typing import Any, NamedTuple, Self

import attrs


class GameId(NamedTuple):
    """Where one game of a run is."""

    seed: int
    seating: int


@attrs.frozen(eq=False)
class Summed:
    """A record that adds up field by field. Of two games that could stand as an example, the earlier is kept."""

    def __add__(self, later: Self) -> Self:
        return type(self)(*_sum(*(list(attrs.astuple(each, recurse=False)) for each in (self, later))))


def _sum(mine: Any, later: Any) -> Any:
    match mine:
        case None | GameId():
            return min(mine, later) if mine and later else mine or later
        case list():
            return [_sum(*pair) for pair in zip(mine, later, strict=True)]
        case dict() if not isinstance(mine, Counter):
            return mine | {key: _sum(mine.get(key), value) for key, value in later.items()}
        case frozenset():
            return mine | later
    return mine + later
