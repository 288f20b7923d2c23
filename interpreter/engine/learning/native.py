"""Compiles the training code with Numba."""

import functools
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic

from interpreter.engine.learning import ppo
from interpreter.engine.machine import vectors
from interpreter.engine.machine.network.layout import WIDTH
from interpreter.engine.machine.runtime import anchor_in, bounds_checked, cache_folder


@functools.cache
def compile_entry_points() -> SimpleNamespace:
    """Each is compiled, or loaded from the cache, when it is first called."""
    anchor = anchor_in(cache_folder("learning", Path(__file__).parent))
    names = vars(ppo) | ({} if bounds_checked() else {"add_row": intrinsic(_add_row), "sum_rows": intrinsic(_sum_rows)})
    for function in (each for each in (*ppo.HELPERS, *ppo.ENTRY_POINTS) if names[each.__name__] is each):
        is_entry = function in ppo.ENTRY_POINTS
        code = function.__code__.replace(co_filename=str(anchor)) if anchor and is_entry else function.__code__
        options = {"cache": bool(anchor), "nogil": True} if is_entry else {"forceinline": True, "_nrt": False}
        names[function.__name__] = numba.njit(fastmath=True, error_model="numpy", **options)(FunctionType(code, names))
    return SimpleNamespace(**{function.__name__: names[function.__name__] for function in ppo.ENTRY_POINTS})


def _row(context: Any, builder: Any, of: Any, array: Any, index: Any, width: int = WIDTH) -> Any:
    return builder.gep(context.make_array(of)(context, builder, array).data, [builder.mul(index, index.type(width))])


def _add_row(_: Any, target: Any, into: Any, source: Any, row: Any, times: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = (_row(context, builder, target, *arguments[at : at + 2]) for at in (0, 2))
        vectors.add_row(builder, next(rows), next(rows), arguments[4])
        return context.get_dummy_value()

    return types.none(target, types.int64, source, types.int64, target.dtype), generate


def _sum_rows(_: Any, sums: Any, into: Any, weights: Any, samples: Any, first: Any, end: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target, table = _row(context, builder, sums, *arguments[:2]), context.make_array(weights)
        pairs, length = _row(context, builder, samples, *arguments[3:5], 1), builder.sub(arguments[5], arguments[4])
        vectors.sum_rows(builder, target, table(context, builder, arguments[2]).data, pairs, length)
        return context.get_dummy_value()

    return types.none(sums, types.int64, weights, samples, types.int64, types.int64), generate
