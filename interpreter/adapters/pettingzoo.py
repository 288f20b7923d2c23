"""Any ruleset as a PettingZoo environment, in which the agents act in turn."""

import random
from typing import Any, Literal

import numpy as np

from interpreter.adapters.actions import Actions, index_of
from interpreter.adapters.features import PLACES, Features
from interpreter.diagnostics import UsageError
from interpreter.game.game import Game
from interpreter.game.state import position_of
from interpreter.limits import LARGEST_NUMBER
from interpreter.support import extras

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ImportError:
    extras.require("pettingzoo", "a PettingZoo environment", "gymnasium", "pettingzoo")
    raise

__all__ = ["env"]


def env(
    game: Game, *, spare_actions: int | None = None, places: int = PLACES, render_mode: Literal["ansi"] | None = None
) -> Any:
    """An AEC environment for a game from `interpreter.load`. Agent `player_0` has seat 1."""
    if not isinstance(game, Game):
        raise UsageError(f"env takes a game from interpreter.load, not {game!r}")
    if render_mode not in ("ansi", None):
        raise UsageError(f'render_mode is "ansi" or None, not {render_mode!r}')
    return OrderEnforcingWrapper(_Environment(game, Actions(game, spare_actions), Features(game, places), render_mode))


class _Environment(AECEnv):  # type: ignore[misc]
    def __init__(self, game: Game, actions: Actions, features: Features, render_mode: str | None) -> None:
        super().__init__()
        self._game, self._actions, self._features = game, actions, features
        self._seeds = random.Random()
        self.metadata = {"name": game.title, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.action_labels, self.observation_names = actions.labels, features.names
        self.possible_agents = [f"player_{index}" for index in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents, 1)}
        self.action_spaces = {agent: spaces.Discrete(actions.size) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LARGEST_NUMBER, LARGEST_NUMBER, (len(features.names),), np.float32),
                action_mask=spaces.Box(0, 1, (actions.size,), np.int8),
            )
            for agent in self._seats
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """A seed gives the deal that `Game.start` does, and fixes those of the resets after it."""
        self.game_state = self._game.start(self._seeds.getrandbits(53) if seed is None else seed)
        if seed is not None:
            self._seeds.seed(int(seed))
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_the_game()

    def step(self, action: object) -> None:
        if self.game_state.result:
            self._was_dead_step(action)
            return
        self.game_state.choose(index_of(action, self._on_offer))
        self._follow_the_game()

    def observe(self, agent: str) -> dict[str, Any]:
        seat, mask = self._seats[agent], np.zeros(self._actions.size, np.int8)
        if seat == self.game_state.player:
            mask[list(self._on_offer)] = 1
        return {
            "observation": self._features.of(position_of(self.game_state).view(seat, shown=False)),
            "action_mask": mask,
        }

    def render(self) -> str | None:
        """The story of the game so far, with nothing hidden."""
        return "\n".join(line.text for line in position_of(self.game_state).lines(None)) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _follow_the_game(self) -> None:
        state = self.game_state
        self._on_offer = self._actions.on_offer(state)
        if result := state.result:
            self.rewards = {agent: result.payoffs[seat] for agent, seat in self._seats.items()}
            self._accumulate_rewards()
            ended = self.truncations if result.outcome == "unfinished" else self.terminations
            ended.update(dict.fromkeys(self.agents, True))
        elif state.player:
            self.agent_selection = self.possible_agents[state.player - 1]
