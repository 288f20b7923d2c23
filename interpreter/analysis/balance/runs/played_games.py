"""Plays the games of a batch, inside the machine or from Python."""

from array import array
from collections.abc import Sequence

from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.bots.batch import batch_of
from interpreter.bots.players import Named, seated
from interpreter.game.batches.batches import Batch
from interpreter.game.batches.records import Recorder, Records
from interpreter.game.game import Game, ruleset_of
from interpreter.game.state import RuleFailure, State, position_of


def play_all(seatings: Sequence[Seating], seeds: range, measures: Sequence[str], keeps_stats: bool) -> Records:
    """The arrays are by seating and then by deal."""
    played = [_records(seating, seeds, measures, keeps_stats) for seating in seatings]
    game = seatings[0].game
    return Records(game.players, seeds, played, record_size(game, measures, keeps_stats), len(measures))


def record_size(game: Game, measures: Sequence[str], keeps_stats: bool) -> int:
    return Batch(ruleset_of(game), (), measures, keeps_stats).record_size


def batch_for(seating: Seating, measures: Sequence[str] = (), keeps_stats: bool = False) -> Batch:
    """For a seating of named bots."""
    named = [player for player in seating.players if isinstance(player, Named)]
    return batch_of(seating.game, named, measures, keeps_stats)


def play_one(seating: Seating, seed: int, recorder: Recorder | None = None) -> tuple[State, RuleFailure | None]:
    """The same game as in a batch, played from Python, and with a log to tell it by."""
    players = [seated(player, seed) if isinstance(player, Named) else player for player in seating.players]
    try:
        state = seating.game.start(seed)
    except RuleFailure as failure:
        assert failure.state
        return failure.state, failure
    while state.player:
        # An object gets a copy, so that nothing it tries out can change the game.
        pick = players[state.player - 1].choose(state if seating.is_compiled else state.copy())
        if recorder:
            recorder.before_choice(position_of(state))
        try:
            state.choose(pick)
        except RuleFailure as failure:
            return state, failure
    return state, None


def _records(seating: Seating, seeds: range, measures: Sequence[str], keeps_stats: bool) -> "array[int]":
    if seating.is_compiled:
        return batch_for(seating, measures, keeps_stats).play(seeds)
    records = array("i")
    for seed in seeds:
        recorder = Recorder(ruleset_of(seating.game))
        records += recorder.finish(position_of(play_one(seating, seed, recorder)[0]), measures)
    return records
