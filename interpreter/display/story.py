"""A game as it unfolds, as lines of text."""

from collections.abc import Iterable, Iterator

from interpreter.display.table import table_lines
from interpreter.game.game import Game, model_of
from interpreter.game.state import State, position_of
from interpreter.game.story.narration import Line, verdict
from interpreter.language.model.declarations import Option, format_value
from interpreter.support.english import counted

_INDENTS = {"phase": "\n", "choice": "  ", "say": "  ", "effect": "    ", "end": "  "}


def changed_settings(game: Game) -> list[str]:
    """The variants that are on, and the options and cells that differ from the file's."""
    changed = [option.name for option in model_of(game).every(Option) if option.value != option.default]
    changed += model_of(game).changed_cells
    return [*game.variants, *(f"{name} = {format_value(game.options[name])}" for name in changed)]


def heading(game: Game, seed: int | None = None) -> str:
    players = counted(game.players, "player")
    return ", ".join([f"{game.title}: {players}", *changed_settings(game), *[f"seed {seed}"] * (seed is not None)])


def story_lines(lines: Iterable[Line]) -> Iterator[str]:
    return (f"{_INDENTS[line.kind]}{line.text}" for line in lines if line.kind != "end")


def ending_lines(state: State, seat: int | None = None) -> Iterator[str]:
    """The table at the end, who won and why."""
    yield "\nThe table at the end"
    yield from (f"  {line}" for line in table_lines(position_of(state).view(seat, tidy=True)))
    yield from (f"\n{line}" if index == 0 else line for index, line in enumerate(result_lines(state, seat)))


def result_lines(state: State, seat: int | None) -> Iterator[str]:
    if result := position_of(state).result(seat):
        yield f"{verdict(result.outcome, result.winners)}: {result.reason}"
        if model_of(state.game).special("payoff"):
            yield "Payoffs: " + ", ".join(f"Player {each} {payoff}" for each, payoff in result.payoffs.items())
