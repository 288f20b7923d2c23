"""Each takes a rule file, or a loaded game. Whatever a game was loaded with stays as it is."""

import functools
from random import Random
from typing import Any

import attrs
import hypothesis
from hypothesis import strategies as st

from interpreter.analysis.fuzzing.deck_lists import new_list
from interpreter.analysis.fuzzing.faults import fault_in_loading
from interpreter.analysis.fuzzing.settings_space import SettingsSpace
from interpreter.analysis.parameters import Parameter
from interpreter.diagnostics import RulesError
from interpreter.game.game import Game, PathName, load, model_of, ruleset_of
from interpreter.game.replays.example_export import as_example
from interpreter.game.state import RuleFailure, State, position_of

_SEEDS = st.integers(0, 999_999_999)
# Hypothesis has no room for a whole game, so it makes the first choices and a seeded bot makes the rest.
_OPENINGS = st.lists(st.integers(0, 255), max_size=30)


def games(rules: Game | PathName) -> st.SearchStrategy[Game]:
    """The game under settings that its `legal:` accepts. Shrinks towards the file as written."""
    space = SettingsSpace(rules if isinstance(rules, Game) else load(rules))
    loaded = functools.lru_cache(64)(space.load)

    def legal(values: tuple[Any, ...]) -> Game:
        changes = space.changes(dict(zip(space.parameters, values, strict=True)))
        # Giving up on the whole draw would starve a game that refuses most settings.
        while changes:
            try:
                return loaded(changes)
            except RulesError as error:
                if fault_in_loading(error):
                    raise
                changes = changes[:-1]
        return space.game

    return st.tuples(*(_values(space.game, parameter) for parameter in space.parameters)).map(legal)


def settings(rules: Game | PathName) -> st.SearchStrategy[dict[str, Any]]:
    """The `players`, `variants` and `options` of one of `games`, as `load` takes them."""
    return games(rules).map(
        lambda game: {
            "players": game.players,
            "variants": game.variants,
            "options": ruleset_of(game).portable_options(),
        }
    )


def states(rules: Game | PathName) -> st.SearchStrategy[State]:
    """Any moment of a game, from its first choice to its end."""
    return st.builds(_played, games(rules), _SEEDS, _OPENINGS, st.integers(0, 100))


def finished_games(rules: Game | PathName) -> st.SearchStrategy[State]:
    return st.builds(_played, games(rules), _SEEDS, _OPENINGS, st.none())


def _values(game: Game, parameter: Parameter) -> st.SearchStrategy[Any]:
    named = st.sampled_from([parameter.usual, *parameter.values])
    return (
        named | _SEEDS.map(lambda seed: new_list(model_of(game), parameter, Random(seed)))
        if parameter.sort == "deck"
        else named
    )


def _played(game: Game, seed: int, opening: list[int], percent: int | None) -> State:
    """The opening, and then that much of the rest of the game."""
    bot = Random(seed)
    try:
        state = game.start(seed)
        for pick in opening:
            if not state.over:
                state.choose(pick % len(state.choices))
        ahead = state.copy() if percent is not None else state
        while percent != 0 and not ahead.over:
            ahead.choose(bot.randrange(len(ahead.choices)))
    except RuleFailure as failure:
        _note(failure.state)
        raise
    rest = position_of(ahead).picks[len(position_of(state).picks) :]
    for pick in rest[: len(rest) * (percent or 0) // 100]:
        state.choose(pick)
    _note(state.copy())
    return state


@attrs.frozen(repr=False)
class _Pasted:
    """Put into words only if the test fails."""

    state: State

    def __repr__(self) -> str:
        return as_example(self.state, "The game that was drawn")

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(repr(self))


def _note(state: State | None) -> None:
    if state and hypothesis.currently_in_test_context():
        hypothesis.note(_Pasted(state))
