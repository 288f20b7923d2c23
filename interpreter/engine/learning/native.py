"""Compiles the training code with Numba."""

import functools
from types import FunctionType, SimpleNamespace
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic

from interpreter.engine.learning import ppo
from interpreter.engine.native import vectors
from interpreter.engine.native.code_cache import CodeCache, bounds_checked
from interpreter.engine.network.layout import WIDTH

_CACHE = CodeCache("learning", "learning")
_ROWS, _BY_ROW = types.float32[:, ::1], types.float32[::1]
_TYPES = {
    ppo.Ints: types.int32[::1],
    ppo.Reals: types.float64[::1],
    int: types.int64,
    float: types.float64,
    ppo.Parameters: types.NamedTuple([_ROWS] * 4 + [_BY_ROW] * 3, ppo.Parameters),
}


@functools.cache
def compile_entry_points() -> SimpleNamespace:
    """Those of `ppo`. Numba files its cache by source file, so each is said to come from the cache's own."""
    names = vars(ppo) | ({} if bounds_checked() else {"add_row": intrinsic(_add_row), "sum_rows": intrinsic(_sum_rows)})
    jit = functools.partial(numba.njit, fastmath=True, error_model="numpy")
    for helper in (each for each in ppo.HELPERS if names[each.__name__] is each):
        names[helper.__name__] = jit(forceinline=True, _nrt=False)(FunctionType(helper.__code__, names))
    compiled = SimpleNamespace()
    with _CACHE.filling() as anchor:
        for entry in ppo.ENTRY_POINTS:
            code = entry.__code__.replace(co_filename=str(anchor)) if anchor else entry.__code__
            signature = tuple(_TYPES[hint] for name, hint in entry.__annotations__.items() if name != "return")
            setattr(compiled, entry.__name__, jit(signature, cache=bool(anchor), nogil=True)(FunctionType(code, names)))
    return compiled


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
        pairs, length = (
            _row(context, builder, samples, arguments[3], arguments[4], 1),
            builder.sub(arguments[5], arguments[4]),
        )
        vectors.sum_rows(builder, target, table(context, builder, arguments[2]).data, pairs, length)
        return context.get_dummy_value()

    return types.none(sums, types.int64, weights, samples, types.int64, types.int64), generate
