"""Which routines run which."""

from collections.abc import Iterable

from interpreter.language.model.declarations import Routine
from interpreter.language.model.nodes import Call, Const, Lookup, walk


def callees(call: Call) -> list[Routine]:
    """The one that it names, or the text that each piece has in that field."""
    if isinstance(call.routine, Lookup):
        return [each for each in dict.fromkeys(call.routine.column.values.values()) if each]
    assert isinstance(call.routine, Const)
    return [call.routine.value]


def reached(roots: Iterable[Routine | None], through_hooks: bool = False) -> set[Routine]:
    """These routines, and all that they call by name."""
    found, waiting = set[Routine](), list(roots)
    while waiting:
        if (routine := waiting.pop()) and routine not in found:
            found.add(routine)
            code = walk(routine.body, routine.hook and routine.hook.condition)
            waiting += [each.value for each in code if isinstance(each, Const) and isinstance(each.value, Routine)]
            waiting += [routine.hook.memory.routine] if routine.hook and routine.hook.memory else []
            waiting += [each for hook in routine.hooks * through_hooks for each in (hook.routine, hook.action)]
    return found
