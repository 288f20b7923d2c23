"""Plays the games of a batch, and holds the machine's records of them as arrays."""

from array import array
from collections.abc import Callable, Sequence

import numpy as np

from interpreter.analysis.balance.intervals import Numbers
from interpreter.analysis.balance.seatings import Lineup
from interpreter.bots import bot
from interpreter.bots.batch import play_games
from interpreter.engine.machine import batch, memory
from interpreter.engine.machine.batch import G_OUTCOME, G_PAYOFFS, G_STATUS, G_WINNERS
from interpreter.engine.machine.card_stats import notes_size
from interpreter.engine.machine.codes import Outcome, Status
from interpreter.engine.machine.layout import NOTHING
from interpreter.game.game import Game
from interpreter.game.results import RuleFailure
from interpreter.game.state import State


class Played:
    """Each array is by lineup and then by deal. `fields`, `notes` and those of seats have one more axis in front."""

    def __init__(self, lineups: Sequence[Lineup], seeds: range, measures: Sequence[str], watches: bool) -> None:
        self.seeds, self.seats = seeds, lineups[0].game.players
        width = record_size(lineups[0].game, measures, watches)
        by_game = [np.frombuffer(_records(each, seeds, measures, watches), np.int32) for each in lineups]
        self.fields = np.ascontiguousarray(np.reshape(by_game, (len(lineups), len(seeds), width)).transpose(2, 0, 1))
        self.notes = self.fields[G_PAYOFFS + self.seats + len(measures) :]
        self.sound = self.fields[G_STATUS] == int(Status.OVER)
        self.won = self.by_seat(self.fields[G_WINNERS]) & self.sound

    def by_seat(self, masks: Numbers) -> Numbers:
        return np.array([masks & (1 << seat) != 0 for seat in range(1, self.seats + 1)])

    def ended(self, outcome: Outcome) -> Numbers:
        found: Numbers = (self.fields[G_OUTCOME] == int(outcome)) & self.sound
        return found

    def measured(self, index: int) -> Numbers:
        found: Numbers = self.fields[G_PAYOFFS + self.seats + index]
        return found


def record_size(game: Game, measures: Sequence[str], watches: bool) -> int:
    return G_PAYOFFS + game.players + len(measures) + watches * notes_size(game._program.code)


def play_one(
    lineup: Lineup, seed: int, on_choice: Callable[[State], object] = lambda _: None
) -> tuple[State, RuleFailure | None]:
    """The same game as in a batch, played from Python, and with a log to tell it by."""
    players = [bot(player, seed) if isinstance(player, str) else player for player in lineup.players]
    try:
        state = lineup.game.start(seed)
    except RuleFailure as failure:
        assert failure.state
        return failure.state, failure
    while state.player:
        # An object gets a copy, so that nothing it tries out can change the game.
        pick = players[state.player - 1].choose(state if lineup.is_compiled else state.copy())
        on_choice(state)
        try:
            state.choose(pick)
        except RuleFailure as failure:
            return state, failure
    return state, None


def _records(lineup: Lineup, seeds: range, measures: Sequence[str], watches: bool) -> "array[int]":
    game = lineup.game
    if lineup.is_compiled:
        return play_games(
            game, seeds, lineup.bots, [game._entrance(game._question(each)) for each in measures], watches
        )
    records = array("i")
    for seed in seeds:
        records += _record(lineup, seed, measures)
    return records


def _record(lineup: Lineup, seed: int, measures: Sequence[str]) -> "array[int]":
    record = memory.zeros(G_PAYOFFS + lineup.game.players)
    state, failure = play_one(lineup, seed, lambda state: batch.record_choice(state._cells, record, 0))
    batch.record_result(lineup.game._program.code, state._cells, record, 0)
    return record + array("i", [NOTHING if failure else _measured(state, text) for text in measures])


def _measured(state: State, text: str) -> int:
    formula = state.game._question(text)
    try:
        value = state.evaluate(text)
    except RuleFailure:
        return NOTHING
    if formula.result and formula.result.form == "value" and value is not None:
        return state.game._model.values[formula.result.name].members.index(value)
    return NOTHING if value is None else int(value)
