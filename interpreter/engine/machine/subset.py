"""Marks the functions that Numba compiles. They stay ordinary functions, so the same source runs as plain Python."""

from collections.abc import Callable, MutableSequence
from types import ModuleType
from typing import Any, TypeVar, cast

Cells = MutableSequence[int]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Record = TypeVar("_Record", bound=type)

HELPERS: list[Callable[..., Any]] = []
INLINED: set[Callable[..., Any]] = set()


def helper(function: _Function) -> _Function:
    """Compiled code may call this. It takes `Cells`, named tuples of them, and scalars. It never recurses."""
    HELPERS.append(function)
    return function


def offsets(record: _Record) -> _Record:
    """For a class that names the cells of a record. It becomes a module, whose numbers Numba takes as constants."""
    module = ModuleType(record.__name__, record.__doc__)
    vars(module).update({name: value for name, value in vars(record).items() if name.isupper()})
    return cast(_Record, module)


def inlined(function: _Function) -> _Function:
    """For a hot helper that is worth a copy at each call, where its loops may then run a known number of times."""
    INLINED.add(function)
    return function
