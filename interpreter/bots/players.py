"""What a bot is, and the bots by name."""

from typing import Protocol

from interpreter.bots.names import parse, seated
from interpreter.engine.machine.batch import CHOOSE
from interpreter.engine.machine.bots.picks import bot_stream
from interpreter.engine.machine.chance import below, bits, fresh_seed, seed_halves
from interpreter.engine.machine.layout import CHANCE, CHOICES
from interpreter.game import jobs
from interpreter.game.results import IllegalChoice
from interpreter.game.state import State


class Bot(Protocol):
    def choose(self, state: State) -> int:
        """An index into `state.choices`."""


class RandomBot:
    """With a game's own seed, it makes the picks that it would in a batch. Used again, it makes others."""

    def __init__(self, seed: int) -> None:
        self._stream = bot_stream(*seed_halves(seed))
        self._last = -1

    def choose(self, state: State) -> int:
        if state.over:
            raise IllegalChoice("the game is over")
        self._last = max(self._last + 1, state._cells[CHOICES])
        if state.player != CHANCE:
            return below(self._stream, self._last, len(state.choices))
        left = bits(self._stream, self._last) / 2**32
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
        bot = seated(state.game, self._name)
        if not state.player or len(state.choices) == 1:
            return self._fallback.choose(state)
        pick, _ = jobs.think(state, CHOOSE, state.player, self._seed, bot)
        return pick if pick >= 0 else self._fallback.choose(state)


def bot(name: str, seed: int | None = None) -> Bot:
    """`random`, `greedy`, `search`, `search:N`; or a strategy of the rule file, alone or with `:N` to search."""
    seed = fresh_seed() if seed is None else seed
    seed_halves(seed)
    return RandomBot(seed) if parse(name) == ("random", None) else ThinkingBot(name, seed)
