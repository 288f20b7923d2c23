"""Whole games between named bots, played inside the machine."""

from collections.abc import Sequence

from interpreter.bots.names import spec_of
from interpreter.game.game import Game, ruleset_of
from interpreter.game.jobs import Batch


def batch_of(game: Game, bots: Sequence[str], measures: Sequence[str] = (), keeps_stats: bool = False) -> Batch:
    """For each seed, it plays the game that `game.start(seed)` and `bot(name, seed)` for each seat would."""
    return Batch(ruleset_of(game), [spec_of(game, name) for name in bots], measures, keeps_stats)
