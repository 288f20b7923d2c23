"""Connects the machine as WebAssembly. It shares Python's memory, so it works on Python's arrays in place."""

import functools
from array import array
from collections.abc import Callable
from typing import Any, get_type_hints

from interpreter.engine.jobs.entry_points import ENTRY_POINTS
from interpreter.engine.native.runtime import RUNTIME


def connect(exported: Callable[[str, str], Callable[..., Any]]) -> None:
    """`exported` gives a function by its name, and by a letter for each parameter: "w" for a 64-bit whole number."""
    for entry in ENTRY_POINTS:
        *hints, result = get_type_hints(entry).values()
        function = exported(entry.__name__, "".join("w" if hint is int else "-" for hint in hints))
        setattr(RUNTIME, entry.__name__, functools.partial(_call, function, hints, result))


def _call(function: Callable[..., Any], hints: list[Any], result: type, *given: Any) -> Any:
    records = [array("I", map(_address, each)) if isinstance(each, tuple) else each for each in given]
    passed = [hint(each) if hint in (int, float) else _address(each) for hint, each in zip(hints, records, strict=True)]
    return result(function(*passed))


def _address(values: Any) -> int:
    return int(values.buffer_info()[0] if isinstance(values, array) else values.__array_interface__["data"][0])
