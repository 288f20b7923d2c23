"""What counts as a fault, and when two are the same."""

from collections.abc import Callable, Hashable

import attrs

from interpreter.analysis.fuzzing.settings_space import Changes
from interpreter.diagnostics import RulesError, Span
from interpreter.game.game import Game
from interpreter.game.state import RuleFailure, State, fault_of, position_of
from interpreter.language.model.nodes import Loop, statements_in

# The index of a choice, or None to leave the game there.
Picker = Callable[[State], int | None]


@attrs.frozen
class Case:
    """A game that shows a fault."""

    fault: Hashable
    changes: Changes
    seed: int
    labels: tuple[str, ...]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.changes), len(self.labels)


def play(game: Game, seed: int, pick: Picker) -> State:
    """As far as it goes, to a failure too."""
    try:
        state = game.start(seed)
        while not state.over and (index := pick(state)) is not None:
            state.choose(index)
    except RuleFailure as failure:
        assert failure.state
        return failure.state
    return state


def fault_in(state: State) -> Hashable | None:
    """Equal for games that went wrong in the same way."""
    failure = fault_of(state)
    if failure is None:
        return None
    if failure.id == "unfinished":
        return failure.id  # the line where it happened to be stopped says little
    if failure.id in ("too-many-steps", "out-of-memory"):
        return "endless", _loop_under_way(state) or failure.span
    return failure.id, failure.span


def fault_in_loading(error: RulesError) -> RuleFailure | None:
    """None if it is `legal:` that refuses the settings, as it is meant to."""
    first = next(each for each in error.diagnostics if each.severity == "error")
    return None if first.id == "not-legal" else RuleFailure(first.span, first.id, first.message)


def _loop_under_way(state: State) -> Span | None:
    """The innermost that need never end. The steps may run out anywhere inside it."""
    for routine, span in position_of(state).running():
        loops = [node for node in statements_in(routine.body) if isinstance(node, Loop) and node.form != "each"]
        for loop in reversed(loops):
            if loop.form != "times" and span.line in {node.span.line for node in statements_in((loop,))}:
                return loop.span
    return None
