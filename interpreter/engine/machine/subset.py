"""Marks the functions that are translated to C. They stay ordinary functions, which also run as plain Python."""

from collections.abc import Callable, MutableSequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, NewType, TypeVar, cast

if TYPE_CHECKING:
    Single = float
else:
    Single = NewType("Single", float)  # 32 bits in C, where a `float` has 64
Cells = MutableSequence[int]  # of 32 bits
Singles = MutableSequence[Single]
Reals = MutableSequence[float]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Record = TypeVar("_Record", bound=type)

HELPERS: list[Callable[..., Any]] = []
INLINED: set[Callable[..., Any]] = set()
RARE: set[Callable[..., Any]] = set()
LONG_LOOPS: set[Callable[..., Any]] = set()
BY_HAND: set[Callable[..., Any]] = set()


def helper(function: _Function) -> _Function:
    """It takes arrays, named tuples of them, and numbers."""
    HELPERS.append(function)
    return function


def offsets(record: _Record) -> _Record:
    """For a class that names the cells of a record. It becomes a module, whose numbers Python reaches faster."""
    module = ModuleType(record.__name__, record.__doc__)
    vars(module).update({name: value for name, value in vars(record).items() if name.isupper()})
    return cast(_Record, module)


def inlined(function: _Function) -> _Function:
    """For a hot helper that is worth a copy at each call, where its loops may then run a known number of times."""
    INLINED.add(function)
    return function


def rare(function: _Function) -> _Function:
    """For a helper that is seldom true, or seldom called. The code for that case is put out of the way."""
    RARE.add(function)
    return function


def long_loops(function: _Function) -> _Function:
    """Other loops of no fixed length are taken to be over a few cards, where setting up vectors does not pay."""
    LONG_LOOPS.add(function)
    return function


def by_hand(function: _Function) -> _Function:
    """For a helper that is not translated, since `native/c` has a faster one."""
    BY_HAND.add(function)
    return function
