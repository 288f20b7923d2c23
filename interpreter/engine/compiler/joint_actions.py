"""Compiles the lines of an `at once` loop that are worked out for every player before they happen for any."""

from collections.abc import Callable, Iterator

import attrs

from interpreter.diagnostics import Span
from interpreter.engine.compiler import actions, coverage, expressions
from interpreter.engine.compiler.emitter import Emitter, Label
from interpreter.engine.compiler.row_inference import possible_rows
from interpreter.engine.machine.codes import End, Fault
from interpreter.engine.machine.instructions import Op
from interpreter.engine.machine.layout import EMPTY
from interpreter.engine.machine.pieces import LANDS, LEAVES
from interpreter.language.model import nodes
from interpreter.language.model.nodes import Apply, Expr, Local, Operator, Read, Stmt

# Gives each player's place, from 0. The code that is written meanwhile runs only for that player.
Players = Callable[[], Iterator[int]]


def applies(out: Emitter, line: Stmt) -> bool:
    if isinstance(line, nodes.Store):  # a shared track is changed in turn, so that `set best = max(best, n)` works
        return line.place.key is not None and line.place.key.type.form in ("player", "piece")
    if isinstance(line, nodes.Draw):  # a refill may stop for chance, when no piece may be between zones
        return not actions.may_refill(out, line)
    return isinstance(line, nodes.Move) or (isinstance(line, nodes.Ending) and line.verb in ("wins", "loses"))


def write(out: Emitter, line: Stmt, players: Players) -> None:
    if isinstance(line, nodes.Move):
        _move(out, line, players)
    elif isinstance(line, nodes.Draw):
        _draw(out, line, players)
    elif isinstance(line, nodes.Store):
        _store(out, line, players)
    elif isinstance(line, nodes.Ending):
        _end(out, line, players)


def _registers(out: Emitter, span: Span) -> list[int]:
    """One for each player, with an empty group for those who do not come this way."""
    return [out.result(span, Op.COPY, out.constant(EMPTY)) for _ in range(out.image.model.seats)]


def _values(out: Emitter, line: Stmt, players: Players, *values: Expr) -> list[list[int]]:
    found = [_registers(out, line.span) for _ in values]
    for place in players():
        coverage.statement(out, line)
        for value, registers in zip(values, found, strict=True):
            expressions.snapshot(out, value, registers[place])
    return found


def _stand_in(out: Emitter, value: Expr, register: int) -> Read:
    local = Local("", value.type)
    out.registers[local] = register
    return Read(value.span, value.type, local)


def _move(out: Emitter, line: nodes.Move, players: Players) -> None:
    span, (groups, zones) = line.span, _values(out, line, players, line.pieces, line.zone)
    for group in groups:
        out.emit(span, Op.DISTINCT, group, group)
    moving = out.result(span, Op.JOIN, len(groups), *groups)
    counts = [out.result(span, Op.LOAD, group) for group in (moving, out.result(span, Op.DISTINCT, moving))]
    with out.unless(span, Op.JUMP_EQUAL, *counts):
        out.emit(span, Op.FAIL, Fault.MOVED_TWICE, out.constant(0))
    manner = line.bottom, line.face_down, possible_rows(out, line.pieces)
    for half in (LEAVES, LANDS):
        for group, zone in zip(groups, zones, strict=True):
            out.emit(span, Op.HALF_MOVE, group, zone, *manner, half)


def _draw(out: Emitter, line: nodes.Draw, players: Players) -> None:
    span, drawn = line.span, _registers(out, line.span)
    counts, origins, zones = _values(out, line, players, line.count, line.origin, line.zone)
    for place in players():
        out.emit(span, Op.SLICE, drawn[place], out.result(span, Op.LOAD, origins[place]), counts[place], End.TOP)
        out.emit(span, Op.HALF_MOVE, drawn[place], zones[place], False, line.face_down, 0, LEAVES)
    for place in players():
        out.emit(span, Op.HALF_MOVE, drawn[place], zones[place], False, line.face_down, 0, LANDS)
        if line.arrivals:
            out.emit(span, Op.COPY, out.registers[line.arrivals], drawn[place])
    if line.arrivals:
        out.keep(span)


def _store(out: Emitter, line: nodes.Store, players: Players) -> None:
    """What several players add to one track adds up."""
    track, value = line.place, line.value
    assert track.key
    is_sum = isinstance(value, Apply) and value.operator in (Operator.ADD, Operator.SUBTRACT)
    is_added = is_sum and isinstance(value, Apply) and value.operands[0].span.text == track.span.text
    amount = value.operands[1] if is_added and isinstance(value, Apply) else value
    keys, amounts = _values(out, line, players, track.key, amount)
    for place in players():
        own = attrs.evolve(track, key=_stand_in(out, track.key, keys[place]))
        new: Expr = _stand_in(out, amount, amounts[place])
        if is_added and isinstance(value, Apply):
            new = attrs.evolve(value, operands=(own, new))
        actions.act(out, nodes.Store(line.span, own, new))


def _end(out: Emitter, line: nodes.Ending, players: Players) -> None:
    """They win or lose together, for the reason of the first of them."""
    (groups,), done = _values(out, line, players, line.players), Label()
    everyone = _stand_in(out, line.players, out.result(line.span, Op.JOIN, len(groups), *groups))
    for _ in players():
        actions.act(out, attrs.evolve(line, players=everyone))
        out.emit(line.span, Op.JUMP, done)
    out.place(done)
