"""Which routines run which."""

from collections.abc import Iterable, Iterator

from interpreter.language.model.declarations import Routine
from interpreter.language.model.nodes import Call, Code, Const, Lookup, Run, Stmt, statements_in, walk


def rule_run(line: Stmt) -> Routine | None:
    """The rule or phase that this line runs by name, if it does."""
    return line.call.named if isinstance(line, Run) and line.call else None


def callees(call: Call) -> list[Routine]:
    """The one that it names, or the text that each piece has in that field."""
    found = call.routine.column.values.values() if isinstance(call.routine, Lookup) else [call.named]
    return [each for each in dict.fromkeys(found) if isinstance(each, Routine)]


def code_of(routine: Routine, through_pieces: bool = True) -> Iterator[Code]:
    """With, for a hook, the conditions that it is tested by."""
    hook = routine.hook
    active = hook.row.active.condition if through_pieces and hook and hook.row and hook.row.active else None
    return walk(routine.body, hook and hook.condition, active and active.body)


def reached(roots: Iterable[Routine | None], through_hooks: bool = False, through_pieces: bool = False) -> set[Routine]:
    """These routines, and all that they call by name; if asked, also their hooks and the pieces' text."""
    found, waiting = set[Routine](), list(roots)
    while waiting:
        if (routine := waiting.pop()) and routine not in found:
            found.add(routine)
            for node in code_of(routine, through_pieces):
                if isinstance(node, Const) and isinstance(node.value, Routine):
                    waiting.append(node.value)
                elif isinstance(node, Call) and through_pieces:
                    waiting += callees(node)
            waiting += [routine.hook.memory.routine] if routine.hook and routine.hook.memory else []
            waiting += [each for hook in routine.hooks * through_hooks for each in hook.routines]
    return found


def all_reached(routine: Routine) -> set[Routine]:
    """Itself, and everything that running it may run."""
    return reached([routine], through_hooks=True, through_pieces=True)


def lines_run(lines: Iterable[Stmt], through_hooks: bool = False) -> list[Stmt]:
    """These lines with their blocks, and the lines of the rules that they run."""
    own = list(statements_in(tuple(lines)))
    return own + [line for each in reached(map(rule_run, own), through_hooks) for line in statements_in(each.body)]
