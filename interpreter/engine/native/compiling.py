"""Compiles the machine with Numba. This is the only module that imports it.

Left to itself, Numba optimises and generates code for a function's callees again at each level of calls, which takes
minutes. So the helpers are only translated, into one module, and each entry optimises that once.
"""

import functools
import types as python_types
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core import compiler
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from interpreter.engine.jobs.entry_points import ENTRY_POINTS
from interpreter.engine.machine import dispatch
from interpreter.engine.machine.instructions.instruction_set import HANDLERS, execute
from interpreter.engine.machine.subset import HELPERS, INLINED, Cells
from interpreter.engine.native import threaded_code, vectors
from interpreter.engine.network.forward import sum_rows
from interpreter.engine.network.layout import Buffer

Function = Callable[..., Any]

_BUFFER = types.PyArray(types.int32, 1, "C")
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def _signature(function: Function, cells: Any) -> Any:
    def native(hint: Any) -> Any:
        return cells if hint is Cells else _SCALARS.get(hint) or types.NamedUniTuple(cells, len(hint._fields), hint)

    hints = {name: native(hint) for name, hint in function.__annotations__.items()}
    return hints.pop("return")(*hints.values())


def _sum_rows(context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> Any:
    buffer, sums, networks, weights, end = arguments
    pairs = builder.gep(buffer, [sums.type(Buffer.INPUTS)])
    length = builder.sub(end, end.type(Buffer.INPUTS))
    vectors.sum_rows(builder, builder.gep(buffer, [sums]), builder.gep(networks, [weights]), pairs, length)
    return context.get_dummy_value()


class _Helpers:
    """Lets compiled code call the plain functions, each translated once for the types of its annotations."""

    def __init__(self, checked: bool, on_compile: Callable[[], None]) -> None:
        # A bare pointer drops reference counting and the test for negative indices.
        self._cells = _BUFFER if checked else types.CPointer(types.int32)
        self._checked = checked
        self._on_compile = on_compile
        self._translated: dict[Function, Any] = {}
        self._library = cpu_target.target_context.codegen().create_library("helpers")
        by_hand: dict[Function, Function] = {execute: self._execute} | ({} if checked else {sum_rows: _sum_rows})
        for function in HELPERS:
            type_callable(function)(functools.partial(self._typer, function))
            lower = by_hand.get(function, functools.partial(self._call, function))
            lower_builtin(function, types.VarArg(types.Any))(lower)

    def _typer(self, function: Function, _: Any) -> Function:
        return functools.wraps(function)(lambda *_, **__: _signature(function, self._cells).return_type)

    def _translate(self, function: Function) -> Any:
        if function not in self._translated:
            self._on_compile()
            flags, signature = compiler.Flags(), _signature(function, self._cells)
            flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
            flags.nrt, flags.error_model, flags.boundscheck = False, "numpy", self._checked
            flags.forceinline = function in INLINED
            # No two arrays that a helper writes are the same one. But another thread may write to a job.
            flags.noalias = not self._checked and "job" not in function.__annotations__
            contexts = (cpu_target.typing_context, cpu_target.target_context)
            self._translated[function] = compiler.compile_extra(
                *contexts, function, signature.args, signature.return_type, flags, {}, library=self._library
            )
        return self._translated[function]

    def _call(self, function: Function, context: Any, builder: Any, signature: Any, arguments: Sequence[Any]) -> Any:
        callee = self._translate(function)
        if context.active_code_library is not self._library:
            # The instructions are compiled once, into the first entry. The other finds them there by name.
            self._copy_into(context.active_code_library, callee.fndesc.llvm_func_name, function is dispatch.run)
        converted = self._converted(context, builder, arguments, signature, callee.signature)
        return context.call_internal(builder, callee.fndesc, callee.signature, converted)

    def _converted(self, context: Any, builder: Any, arguments: Sequence[Any], given: Any, wanted: Any) -> list[Any]:
        return [
            context.make_array(source)(context, builder, argument).data
            if source == _BUFFER and not self._checked
            else context.cast(builder, argument, source, target)
            for argument, source, target in zip(arguments, given.args, wanted.args, strict=True)
        ]

    def _execute(self, context: Any, builder: Any, given: Any, arguments: Sequence[Any]) -> Any:
        signature, convention = _signature(execute, self._cells), context.call_conv
        callee = threaded_code.declare(context, builder.module, signature)
        converted = self._converted(context, builder, arguments, given, signature)
        status, result = convention.call_function(builder, callee, types.int64, signature.args, converted)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    def _copy_into(self, entry: Any, called: str, with_instructions: bool) -> None:
        """All but the one helper that the entry calls become private to it, so that LLVM may inline or drop them."""
        handlers = {op: self._translate(handler) for op, handler in HANDLERS.items() if with_instructions}
        module = llvm.parse_assembly(self._library.get_llvm_str())
        if handlers:
            threaded = threaded_code.define(cpu_target.target_context, _signature(execute, self._cells), handlers)
            module.link_in(llvm.parse_assembly(str(threaded)))
        for function in module.functions:
            if not function.is_declaration and function.name not in (called, threaded_code.NAME):
                function.linkage = llvm.Linkage.internal
        entry.add_llvm_module(module)
        for needed in self._library._linking_libraries:  # noqa: SLF001  (Numba has no other way to ask)
            entry.add_linking_library(needed)


@contextmanager
def _without_vectors() -> Iterator[None]:
    """Groups are too short to gain by vector instructions, which only add to the compile time."""
    before, numba.config.LOOP_VECTORIZE = numba.config.LOOP_VECTORIZE, 0
    try:
        yield
    finally:
        numba.config.LOOP_VECTORIZE = before


def compile_entry_points(anchor: Path | None, checked: bool, on_compile: Callable[[], None]) -> dict[str, Function]:
    """Loads or compiles every entry. Numba files its cache by source file, so each is said to come from `anchor`."""
    _Helpers(checked, on_compile)
    compiled = {}
    for entry in ENTRY_POINTS:
        code = entry.__code__.replace(co_filename=str(anchor)) if anchor else entry.__code__
        twin = python_types.FunctionType(code, entry.__globals__)
        signature = _signature(entry, _BUFFER)
        with _without_vectors():
            dispatcher = numba.njit(signature, cache=anchor is not None, nogil=True, error_model="numpy")(twin)
        # Past the dispatcher, which would take longer to look at the arguments than most calls take to run.
        compiled[entry.__name__] = dispatcher.overloads[signature.args].entry_point
    return compiled
