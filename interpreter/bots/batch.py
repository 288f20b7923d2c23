"""Whole games between named bots, played inside the machine."""

from array import array
from collections.abc import Sequence

from interpreter.bots.names import seated
from interpreter.game import jobs
from interpreter.game.game import Game


def play_games(
    game: Game, seeds: range, bots: Sequence[str], measures: Sequence[int] = (), watches: bool = False
) -> "array[int]":
    """The machine's record of each game: the one that `game.start(seed)` and `bot(name, seed)` for each seat play."""
    return jobs.play(game, seeds, [seated(game, name) for name in bots], measures, watches=watches)
