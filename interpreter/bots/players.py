"""What a bot is, and the bots by name."""

from typing import Protocol

from interpreter.bots.names import parse, spec_of
from interpreter.game import CHANCE, jobs
from interpreter.game.results import IllegalChoice
from interpreter.game.seeds import BotStream, fresh_seed, seed_halves
from interpreter.game.state import State, position_of


class Bot(Protocol):
    def choose(self, state: State) -> int:
        """An index into `state.choices`."""


class RandomBot:
    """With a game's own seed, it makes the picks that it would in a batch. Used again, it makes others."""

    def __init__(self, seed: int) -> None:
        self._stream = BotStream(seed)
        self._last = -1

    def choose(self, state: State) -> int:
        if state.over:
            raise IllegalChoice("the game is over")
        self._last = max(self._last + 1, position_of(state).choices_so_far)
        if state.player != CHANCE:
            return self._stream.below(self._last, len(state.choices))
        left = self._stream.fraction(self._last)
        for index, choice in enumerate(state.choices):
            left -= choice.probability or 0
            if left < 0:
                return index
        return len(state.choices) - 1


class ThinkingBot:
    """Its pick depends on its seed and on what its seat knows, and on nothing else."""

    def __init__(self, name: str, seed: int) -> None:
        self._name, self._seed, self._fallback = name, seed, RandomBot(seed)

    def choose(self, state: State) -> int:
        bot = spec_of(state.game, self._name)
        if not state.player or len(state.choices) == 1:
            return self._fallback.choose(state)
        pick = jobs.choose(position_of(state), bot, self._seed)
        return self._fallback.choose(state) if pick is None else pick


def bot(name: str, seed: int | None = None) -> Bot:
    """`random`, `greedy`, `search`, `search:N`; or a strategy of the rule file, alone or with `:N` to search."""
    seed = fresh_seed() if seed is None else seed
    seed_halves(seed)
    return RandomBot(seed) if parse(name) == ("random", None) else ThinkingBot(name, seed)
