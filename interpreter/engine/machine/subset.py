"""Marks the functions that Numba compiles. They stay ordinary functions, so the same source runs as plain Python."""

from collections.abc import Callable, MutableSequence
from typing import Any, TypeVar

Cells = MutableSequence[int]

_Function = TypeVar("_Function", bound=Callable[..., Any])

HELPERS: list[Callable[..., Any]] = []
INLINED: set[Callable[..., Any]] = set()


def helper(function: _Function) -> _Function:
    """Compiled code may call this. It takes `Cells`, named tuples of them, and scalars. It never recurses."""
    HELPERS.append(function)
    return function


def inlined(function: _Function) -> _Function:
    """For a hot helper that is worth a copy at each call, where its loops may then run a known number of times."""
    INLINED.add(function)
    return function
