"""A game as it unfolds, as lines of text."""

from collections.abc import Iterable, Iterator

from interpreter.display.table import table_lines
from interpreter.game.game import Game
from interpreter.game.narration import Line, verdict
from interpreter.game.state import State
from interpreter.language.model.declarations import Option, spoken

_INDENTS = {"phase": "\n", "choice": "  ", "say": "  ", "effect": "    ", "end": "  "}


def changed_settings(game: Game) -> list[str]:
    """The variants that are on, and the options that differ from the file's."""
    changed = [option.name for option in game._model.every(Option) if option.value != option.default]
    return [*game.variants, *(f"{name} = {spoken(game.options[name])}" for name in changed)]


def heading(game: Game, seed: int | None = None) -> str:
    players = f"{game.players} player{'s' * (game.players > 1)}"
    return ", ".join([f"{game.title}: {players}", *changed_settings(game), *[f"seed {seed}"] * (seed is not None)])


def story_lines(lines: Iterable[Line]) -> Iterator[str]:
    return (f"{_INDENTS[line.kind]}{line.text}" for line in lines if line.kind != "end")


def ending_lines(state: State, seat: int | None = None) -> Iterator[str]:
    """The table at the end, who won and why."""
    yield "\nThe table at the end"
    yield from (f"  {line}" for line in table_lines(state._view(seat)))
    result = state._result(seat)
    if result:
        yield f"\n{verdict(result.outcome, result.winners)}: {result.reason}"
        if state.game._model.special("payoff"):
            yield "Payoffs: " + ", ".join(f"Player {each} {payoff}" for each, payoff in result.payoffs.items())
