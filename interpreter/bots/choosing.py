"""What a bot is, and the bots by name."""

from typing import Protocol

from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.game.game import fresh_seed, seed_halves
from interpreter.game.records import IllegalChoice
from interpreter.game.state import State
from interpreter.machine.batch import bot_stream
from interpreter.machine.chance import below, bits
from interpreter.machine.layout import CHANCE


class Bot(Protocol):
    def choose(self, state: State) -> int:
        """An index into `state.choices`."""


class RandomBot:
    """With a game's own seed, and in every seat, it plays the game that a batch does."""

    def __init__(self, seed: int) -> None:
        self._stream = bot_stream(*seed_halves(seed))
        self._choices = 0

    def choose(self, state: State) -> int:
        if state.over:
            raise IllegalChoice("the game is over")
        self._choices += 1
        if state.player != CHANCE:
            return below(self._stream, self._choices - 1, len(state.choices))
        left = bits(self._stream, self._choices - 1) / 2**32
        for index, choice in enumerate(state.choices):
            left -= choice.probability or 0
            if left < 0:
                return index
        return len(state.choices) - 1


def bot(name: str, seed: int | None = None) -> Bot:
    if name != "random":
        raise UsageError(f'there is no bot called "{name}"; {did_you_mean(name, ["random"]) or "the bots are random"}')
    return RandomBot(fresh_seed() if seed is None else seed)
