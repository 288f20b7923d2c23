"""Plays the games of a batch, and holds the machine's records of them as arrays."""

from collections.abc import Sequence

import numpy as np

from interpreter.bots import bot
from interpreter.bots.batch import play_games
from interpreter.game.records import RuleFailure
from interpreter.game.state import State
from interpreter.lab.intervals import Numbers
from interpreter.lab.sittings import Sitting
from interpreter.machine.batch import G_OUTCOME, G_PAYOFFS, G_STATUS, G_WINNERS
from interpreter.machine.codes import Outcome, Status


class Played:
    """Each array is by sitting and then by deal; those of seats have the seat before these."""

    def __init__(self, sittings: Sequence[Sitting], seeds: range, measures: Sequence[str]) -> None:
        self.seeds, self.seats = seeds, sittings[0].game.players
        by_game = np.stack([_records(sitting, seeds, measures) for sitting in sittings])
        self.fields = np.ascontiguousarray(by_game.transpose(2, 0, 1))
        self.sound = self.fields[G_STATUS] == Status.OVER
        self.won = self.by_seat(self.fields[G_WINNERS]) & self.sound

    def by_seat(self, masks: Numbers) -> Numbers:
        return np.array([masks & (1 << seat) != 0 for seat in range(1, self.seats + 1)])

    def ended(self, outcome: Outcome) -> Numbers:
        found: Numbers = (self.fields[G_OUTCOME] == int(outcome)) & self.sound
        return found

    def measured(self, index: int) -> Numbers:
        found: Numbers = self.fields[G_PAYOFFS + self.seats + index]
        return found


def _records(sitting: Sitting, seeds: range, measures: Sequence[str]) -> Numbers:
    game = sitting.game
    entrances = [game._entrance(game._question(text)) for text in measures]
    return np.frombuffer(play_games(game, seeds, sitting.bots, entrances), np.int32).reshape(
        -1, G_PAYOFFS + game.players + len(measures)
    )


def play_again(sitting: Sitting, seed: int) -> tuple[State, RuleFailure | None]:
    """One game of a batch, this time with a log to tell it by."""
    named = {player: bot(player, seed) for player in sitting.players if isinstance(player, str)}
    players = [named[player] if isinstance(player, str) else player for player in sitting.players]
    try:
        state = sitting.game.start(seed)
        while state.player:
            state.choose(players[state.player - 1].choose(state))
    except RuleFailure as failure:
        assert failure.state
        return failure.state, failure
    return state, None
