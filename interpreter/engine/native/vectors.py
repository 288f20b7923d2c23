"""Sums of a network's rows, written in LLVM's vectors. Numba's own loops take three times as long over them."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from interpreter.engine.network.layout import ONE, WIDTH

_LANES = 64  # as many as stay in registers


def _scaled_sum(builder: Any, total: Any, source: Any, times: Any) -> Any:
    vector = total.type
    first = builder.insert_element(vector(None), times, ir.IntType(32)(0))
    factors = builder.shuffle_vector(first, vector(None), ir.VectorType(ir.IntType(32), vector.count)(None))
    row = builder.load(builder.bitcast(source, vector.as_pointer()), align=4)
    if isinstance(times.type, ir.IntType):
        return builder.add(total, builder.mul(row, factors))
    return builder.fadd(total, builder.fmul(row, factors, flags=["fast"]), flags=["fast"])


def add_row(builder: Any, target: Any, source: Any, times: Any) -> None:
    for start in map(ir.IntType(64), range(0, WIDTH, _LANES)):
        part = builder.bitcast(builder.gep(target, [start]), ir.VectorType(times.type, _LANES).as_pointer())
        total = _scaled_sum(builder, builder.load(part, align=4), builder.gep(source, [start]), times)
        builder.store(total, part, align=4)


def sum_rows(builder: Any, target: Any, weights: Any, pairs: Any, length: Any) -> None:
    """Adds the rows that these inputs name. One that has no row adds nothing."""
    lane, index = target.type.pointee, length.type
    for start in map(index, range(0, WIDTH, _LANES)):
        part = builder.bitcast(builder.gep(target, [start]), ir.VectorType(lane, _LANES).as_pointer())
        total = cgutils.alloca_once_value(builder, builder.load(part, align=4))
        with cgutils.for_range_slice(builder, index(0), length, index(2)) as (at, _):
            row, amount = (builder.load(builder.gep(pairs, [builder.add(at, index(i))])) for i in range(2))
            row, amount = (
                builder.select(builder.icmp_signed(">=", row, row.type(0)), x, x.type(0)) for x in (row, amount)
            )
            if not isinstance(lane, ir.IntType):
                amount = builder.fmul(builder.sitofp(amount, lane), lane(1 / ONE))
            source = builder.gep(weights, [builder.add(builder.mul(builder.sext(row, index), index(WIDTH)), start)])
            builder.store(_scaled_sum(builder, builder.load(total), source, amount), total)
        builder.store(builder.load(total), part, align=4)
