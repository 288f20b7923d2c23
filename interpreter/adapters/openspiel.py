"""Any ruleset as an OpenSpiel game, with chance explicit."""

from __future__ import annotations

import functools
import hashlib
import json
import pickle
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from interpreter.adapters.actions import Actions, index_of
from interpreter.adapters.features import PLACES, Features
from interpreter.diagnostics import UsageError
from interpreter.game import CHANCE
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.state import State, position_of
from interpreter.limits import LARGEST_NUMBER, SEATS
from interpreter.support import extras

try:
    import pyspiel
except ImportError:
    extras.require("openspiel", "an OpenSpiel game", "pyspiel")
    raise

__all__ = ["wrap"]

_SHORT_NAME = "run_ruleset"


def wrap(
    game: Game,
    *,
    payoff_range: tuple[int, int] | None = None,
    zero_sum: bool = False,
    spare_actions: int | None = None,
    places: int = PLACES,
) -> Any:
    """A `pyspiel.Game` for a game from `interpreter.load`. Player 0 has seat 1.

    `payoff_range` and `zero_sum` are promises that some algorithms need. They are checked as each game ends.
    """
    if not isinstance(game, Game):
        raise UsageError(f"wrap takes a game from interpreter.load, not {game!r}")
    low, high = payoff_range or ((-LARGEST_NUMBER, LARGEST_NUMBER) if model_of(game).special("payoff") else (-1, 1))
    if not low < high:
        raise UsageError(f"payoff_range is the lowest payoff and then the highest, not {payoff_range!r}")
    key = _key(game, low, high, zero_sum, spare_actions, places)
    _WRAPPED[key] = _Wrapped(key, game, low, high, zero_sum, spare_actions, places)
    return _Game({"rules": key})


class _Wrapped:
    def __init__(
        self, key: str, game: Game, low: int, high: int, zero_sum: bool, spare_actions: int | None, places: int
    ) -> None:
        self.key, self.low, self.high, self.zero_sum = key, low, high, zero_sum
        self.actions, self.outcomes = Actions(game, spare_actions), Actions(game, spare_actions, by_chance=True)
        self.start, self.features = game.start(0, chance="manual"), Features(game, places)
        self._arguments = game, low, high, zero_sum, spare_actions, places

    @functools.cached_property
    def _parcel(self) -> bytes:
        return pickle.dumps(self._arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return _wrapped, (self.key, self._parcel)


# OpenSpiel saves a game as its name and parameters, so the parameter has to lead back to the rules.
_WRAPPED: dict[str, _Wrapped] = {}


def _key(game: Game, *wrapping: object) -> str:
    """The same in any process for the same rules and settings, and safe inside OpenSpiel's game strings."""
    lists = [(deck.rows, deck.sideboard) if deck.sideboard else deck.rows for deck in model_of(game).deck_lists()]
    settings = (
        ruleset_of(game).source.fingerprint,
        game.players,
        game.variants,
        game.options,
        lists,
        ruleset_of(game).limits,
        wrapping,
    )
    digest = hashlib.sha256(ascii(settings).encode()).hexdigest()[:12]
    return f"{re.sub('[^a-z]+', '_', game.title.lower()) or 'game'}_{digest}"


def _wrapped(key: str, parcel: bytes = b"") -> _Wrapped:
    """The parcel is opened only if it is needed, so that after `wrap` a later version can load a stored state."""
    if key not in _WRAPPED and parcel:
        with suppress(UsageError):
            _WRAPPED[key] = _Wrapped(key, *pickle.loads(parcel))
    if key not in _WRAPPED:
        raise UsageError(f'"{key}" is not known in this process: first call wrap, with the same rules and settings')
    return _WRAPPED[key]


def _game_type(title: str, zero_sum: bool) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=_SHORT_NAME,
        long_name=title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        min_num_players=1,
        max_num_players=SEATS,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"rules": ""},
        default_loadable=False,
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: dict[str, str]) -> None:
        wrapped = _wrapped(parameters["rules"])
        game = wrapped.start.game
        sizes = pyspiel.GameInfo(
            num_distinct_actions=wrapped.actions.size,
            max_chance_outcomes=wrapped.outcomes.size,
            num_players=game.players,
            min_utility=wrapped.low,
            max_utility=wrapped.high,
            utility_sum=0.0 if wrapped.zero_sum else None,
            max_game_length=ruleset_of(game).limits.choices,
        )
        super().__init__(_game_type(game.title, wrapped.zero_sum), sizes, parameters)
        self._first = _Position(wrapped, wrapped.start, ())
        self.action_labels, self.observation_names = wrapped.actions.labels, wrapped.features.names

    def new_initial_state(self) -> _State:
        return _State(self, self._first)

    def make_py_observer(self, kind: Any = None, parameters: object = None) -> _Observer:
        if isinstance(kind, dict):  # OpenSpiel leaves the kind out when it wants the default
            kind, parameters = None, kind
        if parameters or (
            kind and not (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER)
        ):
            raise UsageError("a ruleset can only be observed as one player sees it, and takes no parameters for that")
        return _Observer(self._first.wrapped.features, bool(kind and kind.perfect_recall))

    def __reduce__(self) -> tuple[Any, ...]:
        return _game_of, (self._first.wrapped,)

    def __deepcopy__(self, _: object) -> _Game:
        return self


def _game_of(wrapped: _Wrapped) -> _Game:
    return _Game({"rules": wrapped.key})


def _state_of(wrapped: _Wrapped, serialized: str) -> Any:
    return _game_of(wrapped).deserialize_state(serialized)


class _Position:
    """One moment of a game. It never changes, so clones share it."""

    def __init__(
        self, wrapped: _Wrapped, state: State, path: tuple[str, ...], guessed: Mapping[int, str] | None = None
    ) -> None:
        self.wrapped, self.state, self.path = wrapped, state, path
        self.guessed = guessed  # once resampled: the view that each other seat was dealt

    @functools.cached_property
    def on_offer(self) -> dict[int, int]:
        return (self.wrapped.outcomes if self.state.player == CHANCE else self.wrapped.actions).on_offer(self.state)

    def after(self, action: int) -> _Position:
        index, state = index_of(action, self.on_offer), self.state.copy()
        state.choose(index)
        return _Position(self.wrapped, state, (*self.path, self.state.choices[index].label), self.guessed)

    def resampled(self, seat: int, seed: int) -> _Position:
        state, seats = self.state.resample(seat, seed), range(1, self.state.game.players + 1)
        views = {each: _view_text(state, each) for each in seats if each != seat}
        earlier = {seat: self.guessed[seat]} if self.guessed and seat in self.guessed else {}
        return _Position(self.wrapped, state, (), views | earlier)

    def information(self, seat: int) -> str:
        """A seat whose past was guessed never saw its cards arrive, so what it holds and is offered is added."""
        lines = self.state.observations(seat)
        if self.guessed and seat in self.guessed:
            offered = self.state.choices if self.state.player == seat else ()
            lines += self.guessed[seat], *(choice.label for choice in offered)
        return "\n".join(lines)

    def __deepcopy__(self, _: object) -> _Position:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if self.guessed is not None:
            return _Position, (self.wrapped, self.state, self.path, self.guessed)
        return _replayed, (self.wrapped.key, None, self.path)


def _replayed(key: str, _: object, path: tuple[str, ...]) -> _Position:
    """Stored states call it by this name, with three arguments."""
    wrapped = _wrapped(key)
    state = wrapped.start.copy()
    for label in path:
        state.choose(label)
    return _Position(wrapped, state, path)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game, position: _Position) -> None:
        super().__init__(game)
        self._position = position

    @property
    def game_state(self) -> State:
        """A copy, to look at or play on."""
        return self._position.state.copy()

    def current_player(self) -> Any:
        seat = self._position.state.player
        return pyspiel.PlayerId.TERMINAL if seat is None else pyspiel.PlayerId.CHANCE if seat == CHANCE else seat - 1

    def is_terminal(self) -> bool:
        return self._position.state.over

    def chance_outcomes(self) -> list[tuple[int, float | None]]:
        choices = self._position.state.choices
        return [(action, choices[index].probability) for action, index in self._position.on_offer.items()]

    def returns(self) -> list[float]:
        wrapped, result = self._position.wrapped, self._position.state.result
        if result is None:
            return [0.0] * wrapped.start.game.players
        payoffs = list(result.payoffs.values())
        if wrapped.zero_sum and sum(payoffs) != 0:
            raise UsageError(f"zero_sum was promised, but this game paid {payoffs}")
        if min(payoffs) < wrapped.low or max(payoffs) > wrapped.high:
            raise UsageError(f"payoff_range is {wrapped.low} to {wrapped.high}, but this game paid {payoffs}")
        return list(map(float, payoffs))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> _State:
        """Its history starts afresh, since the real one holds what the player has not seen."""
        if self._position.state.player == CHANCE:
            raise UsageError("a state cannot be resampled while chance is choosing")
        return _State(self.get_game(), self._position.resampled(player + 1, int(sampler() * 2**53)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _state_of, (self._position.wrapped, self.serialize())

    def __deepcopy__(self, _: object) -> Any:
        return self.clone()

    def _legal_actions(self, _: int) -> list[int]:
        return list(self._position.on_offer)

    def _apply_action(self, action: int) -> None:
        self._position = self._position.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        position = self._position
        if player == self.current_player() and action in position.on_offer:
            return position.state.choices[position.on_offer[action]].label
        labels = (position.wrapped.outcomes if player == pyspiel.PlayerId.CHANCE else position.wrapped.actions).labels
        return labels[action] if 0 <= action < len(labels) else f"Spare action {action}"

    def __str__(self) -> str:
        return "\n".join(self._position.path)


class _Observer:
    """With perfect recall, all that a player has seen, as text. Without it, the view, as text and as numbers."""

    def __init__(self, features: Features, perfect_recall: bool) -> None:
        self._features = features
        self.tensor = None if perfect_recall else np.zeros(len(features.names), np.float32)
        self.dict = {} if perfect_recall else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        if self.tensor is not None:
            view = position_of(state._position.state).view(player + 1, shown=False)  # noqa: SLF001
            self.tensor[:] = self._features.of(view)

    def string_from(self, state: _State, player: int) -> str:
        position = state._position  # noqa: SLF001  (pickles hold this name)
        return position.information(player + 1) if self.tensor is None else _view_text(position.state, player + 1)


def _view_text(state: State, seat: int) -> str:
    return json.dumps(position_of(state).view(seat, shown=False), ensure_ascii=False)


pyspiel.register_game(_game_type("A game from a rule file", zero_sum=False), _Game)
