"""Packs several values into one flat group, and takes them out again. instructions/tuples.py has the layout."""

from collections.abc import Sequence

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import expressions, groups
from interpreter.engine.compiler.emit.emitter import Emitter
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import EMPTY, NOTHING
from interpreter.language.model.nodes import Local, Part


def candidates(out: Emitter, parts: Sequence[Part], register: int) -> None:
    """A tuple for each way to pick all of the parts."""
    (first, *more), span = parts, parts[0].span
    with out.scope():
        values, rests = expressions.compute(out, first.source), out.constant(EMPTY)
        if more:
            rests = out.result(span, Op.RESERVE, values)
            with groups.each_member(out, span, values, gathers=True) as (member, _):
                out.registers[first.local] = member
                following = out.holding(span, EMPTY)
                with out.unless(span, Op.JUMP_EQUAL, member, out.constant(NOTHING)):
                    candidates(out, more, following)
                out.emit(span, Op.APPEND, rests, following)
        out.emit(span, Op.TUPLES, register, values, rests, first.local.type.is_group)


def pack(out: Emitter, span: Span, heading: Sequence[int], locals_: Sequence[Local]) -> int:
    runs = [out.result(span, Op.LIST, len(heading), *heading)]
    for local in locals_:
        held = out.registers[local]
        runs.append(out.result(span, Op.LIST, 1, out.result(span, Op.LOAD, held) if local.type.is_group else held))
        runs += [held] * local.type.is_group
    return out.result(span, Op.JOIN, len(runs), *runs)


def unpack(out: Emitter, span: Span, items: int, locals_: Sequence[Local], skipped: int = 0) -> None:
    """Into the locals' registers. Their groups have yet to be held."""
    with out.scope():
        at = out.result(span, Op.ADD, items, out.constant(skipped))
        for local in locals_:
            out.emit(span, Op.ADD, at, at, out.constant(1))
            if local.type.is_group:
                out.emit(span, Op.JOIN, out.registers[local], 1, at)
                out.emit(span, Op.ADD, at, at, out.result(span, Op.LOAD, at))
            else:
                out.emit(span, Op.LOAD, out.registers[local], at)
