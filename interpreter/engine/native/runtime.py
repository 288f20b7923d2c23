"""The machine's entry points, as functions of the library that was built when the package was."""

import ctypes
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from interpreter.diagnostics import UsageError
from interpreter.engine.jobs.entry_points import ENTRY_POINTS
from interpreter.engine.native.libraries import Library, for_this_computer

# In the order of c/python.h
_PYTHON_FUNCTIONS = (
    "PyObject_GetBuffer", "PyBuffer_Release", "PyTuple_GetItem", "PyLong_AsLongLong", "PyFloat_AsDouble",
    "PyLong_FromLongLong", "PyFloat_FromDouble", "PyErr_Occurred", "PyErr_BadArgument", "PyEval_SaveThread",
    "PyEval_RestoreThread", "Py_FatalError",
)  # fmt: skip
_FLAVOURS = "", "plain", "basic", "checked"
_LOADING = threading.Lock()


def flavour() -> str:
    """For those who work on the machine. Without one, it is the fastest that this processor can run."""
    if (wanted := os.environ.get("RUN_RULESET_MACHINE", "")) not in _FLAVOURS:
        raise UsageError(f"RUN_RULESET_MACHINE must be one of {', '.join(_FLAVOURS[1:])}")
    return wanted


class Runtime:
    """It has each entry point as an attribute. They are loaded when one is first asked for."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        names = [each.__name__ for each in ENTRY_POINTS]
        if name not in names:
            raise AttributeError(name)
        with _LOADING:
            entries = ENTRY_POINTS if flavour() == "plain" else functions_in(_library(), len(names))
        for each, function in zip(names, entries, strict=True):
            vars(self).setdefault(each, function)
        return entries[names.index(name)]


def _library() -> Path:
    basic, *wide = for_this_computer()
    if flavour():
        return _built([basic._replace(flavour=flavour())])
    path = _built([basic, *wide])
    return wide[0].path if wide and _opened(path).has_wide_vectors() else path


def _built(libraries: Sequence[Library]) -> Path:
    """One is missing only in a checkout, after an edit to the machine."""
    if not all(each.path.exists() for each in libraries):
        if importlib.util.find_spec("ziglang") is None:
            raise UsageError('the game machine is not built from these files; install again: pip install -e ".[dev]"')
        from interpreter.engine.native import building, expressions

        print("Building the game machine, since its source has changed.", file=sys.stderr, flush=True)
        try:
            building.build(libraries)
        except (building.BuildError, expressions.OutsideSubset, OSError) as error:
            raise UsageError(str(error)) from None
    return libraries[0].path


def _opened(path: Path) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:  # Windows does not name the file
        raise UsageError(f"this computer would not load the game machine, {path}: {error}") from None


def functions_in(path: Path, count: int) -> list[Callable[..., Any]]:
    library, address = _opened(path), ctypes.c_void_p
    for index, name in enumerate(_PYTHON_FUNCTIONS):
        library.give_function(index, ctypes.pythonapi[name])
    library.method_at.restype = address
    new_function = ctypes.PYFUNCTYPE(ctypes.py_object, address, address, address)(
        ("PyCFunction_NewEx", ctypes.pythonapi)
    )
    return [new_function(library.method_at(index), None, None) for index in range(count)]


RUNTIME = Runtime()
