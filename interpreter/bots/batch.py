"""Whole games between named bots, played inside the machine."""

from collections.abc import Sequence

from interpreter.bots.players import Named, spec_for
from interpreter.game.batches.batches import Batch
from interpreter.game.game import Game, ruleset_of


def batch_of(game: Game, bots: Sequence[Named], measures: Sequence[str] = (), keeps_stats: bool = False) -> Batch:
    """For each seed, it plays the game that `game.start(seed)` and `bot(name, seed)` for each seat would."""
    return Batch(ruleset_of(game), [spec_for(game, name) for name in bots], measures, keeps_stats)
