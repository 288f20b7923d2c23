"""Compiles the machine with Numba. This is the only module that imports it."""

import functools
import pickle
import types as python_types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.extending import lower_builtin, type_callable

from interpreter.machine.entries import ENTRIES
from interpreter.machine.marks import HELPERS, Cells

Function = Callable[..., Any]

DAMAGED_CACHE = (pickle.UnpicklingError, EOFError)

_BUFFER = types.PyArray(types.int32, 1, "C")
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def _signature(function: Function, cells: Any) -> Any:
    hints = {name: cells if hint is Cells else _SCALARS[hint] for name, hint in function.__annotations__.items()}
    return hints.pop("return")(*hints.values())


def _teach(function: Function, checked: bool, on_compile: Callable[[], None]) -> None:
    """Lets compiled code call a plain function, compiled once for the types of its annotations.

    Arrays become bare pointers, which drops reference counting and the test for negative indices.
    """

    @functools.cache
    def compiled() -> Any:
        on_compile()
        signature = _signature(function, _BUFFER if checked else types.CPointer(types.int32))
        options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
        dispatcher = numba.njit(signature, error_model="numpy", boundscheck=checked, **options)(function)
        return dispatcher.overloads[signature.args]

    def typer(*_: Any, **__: Any) -> Any:
        return compiled().signature.return_type

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = compiled()
        converted = [
            context.make_array(given)(context, builder, argument).data
            if given == _BUFFER and not checked
            else context.cast(builder, argument, given, wanted)
            for argument, given, wanted in zip(arguments, signature.args, callee.signature.args, strict=True)
        ]
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, converted)

    type_callable(function)(lambda _: functools.wraps(function)(typer))
    lower_builtin(function, types.VarArg(types.Any))(emit)


def compile_entries(anchor: Path | None, checked: bool, on_compile: Callable[[], None]) -> dict[str, Function]:
    """Loads or compiles every entry. Numba files its cache by source file, so each is said to come from `anchor`."""
    for function in HELPERS:
        _teach(function, checked, on_compile)
    compiled = {}
    for entry in ENTRIES:
        code = entry.__code__.replace(co_filename=str(anchor)) if anchor else entry.__code__
        twin = python_types.FunctionType(code, entry.__globals__)
        signature = _signature(entry, _BUFFER)
        dispatcher = numba.njit(signature, cache=anchor is not None, nogil=True, error_model="numpy")(twin)
        # Past the dispatcher, which would take longer to look at the arguments than most calls take to run.
        compiled[entry.__name__] = dispatcher.overloads[signature.args].entry_point
    return compiled
