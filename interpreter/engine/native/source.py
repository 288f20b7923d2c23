"""Puts the whole machine together as one C file: the translated functions, and what `c/` has by hand."""

from collections.abc import Iterable, Iterator
from typing import Any, get_type_hints

from interpreter.engine.jobs.entry_points import ENTRY_POINTS
from interpreter.engine.machine.instructions.instruction_set import HANDLERS
from interpreter.engine.machine.state.layout import Cell, Log
from interpreter.engine.native.expressions import MEMBERS, REAL, Function, c_name, type_of
from interpreter.engine.native.functions import Translation
from interpreter.engine.network.layout import ONE, WIDTH, Buffer, Rows

_NUMBERS = {  # that `c/` needs
    "LOG_RUNNING": Log.RUNNING, "BUFFER_INPUTS": Buffer.INPUTS, "WIDTH": WIDTH, "ONE": ONE, "BIAS_ROWS": Rows.VALUE,
    "SECOND_LAYER": Rows.SECOND_LAYER, "CELL_FP": Cell.FP,
}  # fmt: skip


def machine() -> str:
    """Raises OutsideSubset."""
    lines, translations = translated([*ENTRY_POINTS, *HANDLERS.values()])
    instructions = " ".join(f"X({number}, {c_name(handler)})" for number, handler in sorted(HANDLERS.items()))
    return "\n".join([
        *(f"#define {name} {value}" for name, value in _NUMBERS.items()),
        *lines,
        f"#define INSTRUCTIONS(X) {instructions}",
        '#include "dispatch.h"',
        '#include "vectors.h"',
        *ways_in([translations[each] for each in ENTRY_POINTS]),
    ])  # fmt: skip


def translated(roots: Iterable[Function]) -> tuple[list[str], dict[Function, Translation]]:
    """The C of these functions, and of all that they call."""
    done, definitions, waiting = dict[Function, Translation](), [], list(roots)
    for function in waiting:
        if function not in done:
            done[function] = Translation(function)
            definitions.append(done[function].definition())
            waiting += done[function].called
    records = {hint: None for each in done.values() for hint in each.records.values()}
    headings = (f"{each.heading};" for each in done.values())
    return ['#include "prelude.h"', *map(_struct, records), *headings, *definitions], done


def _struct(record: Any) -> str:
    fields = " ".join(f"{type_of(hint)} {name}_;" for name, hint in get_type_hints(record).items())
    return f"typedef struct {{ {fields} }} {record.__name__};"


def ways_in(entries: list[Translation]) -> Iterator[str]:
    yield "#ifdef __wasm__"
    for each in entries:
        parameters = ", ".join(f"{of} {name}_" for name, of in each.parameters.items())
        call = f"{c_name(each.function)}({', '.join(f'{name}_' for name in each.parameters)})"
        yield f'EXPORTED_AS("{each.function.__name__}") {each.result} to_{c_name(each.function)}({parameters})'
        yield f"{{ return {call}; }}"
    yield "#else"
    yield f"#define METHODS(X) {' '.join(f'X({each.function.__name__})' for each in entries)}"
    yield '#include "python.h"'
    for each in entries:
        yield from _method(each)
    yield "#endif"


def _method(entry: Translation) -> Iterator[str]:
    """What Python calls. It borrows the arrays, and lets other threads run meanwhile."""

    def taken(of: str, given: str) -> str:
        if of in entry.records:
            hints = enumerate(get_type_hints(entry.records[of]).values())
            fields = (taken(str(type_of(hint)), f"member(&call, {given}, {at})") for at, hint in hints)
            return f"&({entry.records[of].__name__}){{{', '.join(fields)}}}"
        return f"BORROW({of}, {given})" if of in MEMBERS else f"{'real' if of == REAL else 'whole'}(&call, {given})"

    yield f"METHOD({entry.function.__name__}) {{ BEGIN({len(entry.parameters)});"
    for at, (name, of) in enumerate(entry.parameters.items()):
        yield f"{of} {name}_ = {taken(of, f'given[{at}]')};"
    call = f"{c_name(entry.function)}({', '.join(f'{name}_' for name in entry.parameters)})"
    yield f"FINISH({entry.result}, {call}); }}"
