"""What a bot is, and the bots by name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

import attrs

from interpreter.bots.names import parse, spec_of
from interpreter.game import CHANCE
from interpreter.game.game import Game
from interpreter.game.results import IllegalChoice
from interpreter.game.seeds import BotStream, fresh_seed, seed_halves
from interpreter.game.state import State, position_of
from interpreter.game.thinking import jobs
from interpreter.game.thinking.bot_specs import BotSpec

if TYPE_CHECKING:
    from interpreter.bots.training.trained import Trained


class Bot(Protocol):
    def choose(self, state: State) -> int:
        """An index into `state.choices`."""


@attrs.frozen
class NetworkBot:
    """A learned bot's name, with the network that it stands for in one run."""

    name: str
    trained: Trained
    network: int = 0


Named = str | NetworkBot


def spec_for(game: Game, player: Named) -> BotSpec:
    if isinstance(player, str):
        return spec_of(game, player)
    return player.trained.spec(parse(player.name)[1], player.network)


class RandomBot:
    """With a game's own seed, it makes the picks that it would in a batch. Used again, it makes others."""

    def __init__(self, seed: int) -> None:
        self._stream = BotStream(seed)
        self._last = -1

    def choose(self, state: State) -> int:
        if state.over:
            raise IllegalChoice("the game is over")
        position = position_of(state)
        self._last = max(self._last + 1, position.choices_so_far)
        key = position.choice_key if self._last == position.choices_so_far else self._last
        if state.player != CHANCE:
            return self._stream.below(key, len(state.choices))
        left = self._stream.fraction(key)
        for index, choice in enumerate(state.choices):
            left -= choice.probability or 0
            if left < 0:
                return index
        return len(state.choices) - 1


class ThinkingBot:
    """Its pick depends on its seed and on what its seat knows, and on nothing else."""

    def __init__(self, player: Named, seed: int) -> None:
        self._player, self._seed, self._fallback = player, seed, RandomBot(seed)

    def choose(self, state: State) -> int:
        bot = spec_for(state.game, self._player)
        if not state.player or len(state.choices) == 1:
            return self._fallback.choose(state)
        pick = jobs.choose(position_of(state), bot, self._seed)
        return self._fallback.choose(state) if pick is None else pick


def bot(name: str, seed: int | None = None) -> Bot:
    """`random`, `greedy`, `search`, `learned`, a `.bot` file, or a strategy of the rule file. Add `:N` to search."""
    seed = fresh_seed() if seed is None else seed
    seed_halves(seed)
    return RandomBot(seed) if parse(name) == ("random", None) else ThinkingBot(name, seed)


def seated(player: Named, seed: int) -> Bot:
    return bot(player, seed) if isinstance(player, str) else ThinkingBot(player, seed)
