"""Compiles the lines that players do together in an `at once` loop: all are worked out before any happens."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from interpreter.engine.compiler.emit import actions, coverage, endings, expressions, statements
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.emit.row_inference import possible_rows
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.instructions.pieces import LANDS, LEAVES
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import EMPTY
from interpreter.language.model import nodes
from interpreter.language.model.nodes import Apply, Expr, Local, Operator, Read, Stmt, walk

# Gives each player's place, from 0, with each of these lines. What is written meanwhile runs only if it is their line.
Players = Callable[[Sequence[Stmt]], Iterator[tuple[int, Stmt]]]
Registers = dict[tuple[int, Stmt], list[int]]


def write(out: Emitter, lines: Sequence[Stmt], players: Players) -> None:
    """Each stage goes by player and not by line, or the order of the log would tell who took which secret entry."""
    joint = [line for line in lines if _operands(out, line)]
    held = _work_out(out, joint, players)
    alike = ([line for line in joint if isinstance(line, nodes.Ending) and line.verb == x] for x in ("loses", "wins"))
    ended = [(each, _seats(out, held, each)) for each in alike if each]
    _move(out, [line for line in joint if isinstance(line, nodes.Move | nodes.Draw)], held, players)
    for place, line in players([line for line in joint if isinstance(line, nodes.Store | nodes.SetOwner)]):
        _change(out, line, held[place, line])
    for _, line in players([line for line in lines if line not in joint]):
        statements.block(out, (line,))
    for each, seats in ended:
        _end(out, seats, players(each))


def _operands(out: Emitter, line: Stmt) -> tuple[Expr, ...]:
    """What is worked out first. None, for a line that runs in turn."""
    match line:
        case nodes.Move(shuffled=False):
            return line.pieces, line.zone
        case nodes.Draw() if not actions.may_refill(out, line):  # a refill may stop for chance, with pieces in the air
            return line.count, line.zone, line.origin
        case nodes.Store(place=nodes.ZoneOrTrack(key=key)) if key and key.type.form in ("player", "piece"):
            return key, _amount(line) or line.value, line.place, *filter(None, [line.place.second])
        case nodes.SetOwner():
            return line.piece, line.owner
        case nodes.Ending(verb="wins" | "loses"):
            return (line.players,)
    return ()


def _work_out(out: Emitter, lines: Sequence[Stmt], players: Players) -> Registers:
    """The registers of a player who does not come this way hold empty groups."""
    held = {
        (place, line): [out.holding(line.span, EMPTY) for _ in _operands(out, line)]
        for place in range(out.image.model.seats)
        for line in lines
    }
    for place, line in players(lines):
        coverage.statement(out, line)
        for value, register in zip(_operands(out, line), held[place, line], strict=True):
            expressions.snapshot(out, value, register)
    return held


def _joined(out: Emitter, held: Registers, lines: Sequence[Stmt]) -> int:
    groups = [registers[0] for (_, line), registers in held.items() if line in lines]
    return out.result(lines[0].span, Op.JOIN, len(groups), *groups)


def _seats(out: Emitter, held: Registers, lines: Sequence[Stmt]) -> int:
    return out.result(lines[0].span, Op.MASK, _joined(out, held, lines))


def _stand_in(out: Emitter, value: Expr, register: int) -> Read:
    local = Local("", value.type)
    out.registers[local] = register
    return Read(value.span, value.type, local)


def _refuse_clashes(out: Emitter, moves: Sequence[Stmt], held: Registers) -> None:
    span = moves[0].span
    for (_, line), (group, *_) in held.items():
        if line in moves:
            out.emit(span, Op.DISTINCT, group, group)
    moving = _joined(out, held, moves)
    counts = [out.result(span, Op.LOAD, group) for group in (moving, out.result(span, Op.DISTINCT, moving))]
    with out.unless(span, Op.JUMP_EQUAL, *counts):
        out.emit(span, Op.FAIL, Fault.MOVED_TWICE, out.constant(0))


def _move(out: Emitter, lines: Sequence[nodes.Move | nodes.Draw], held: Registers, players: Players) -> None:
    moves, draws = ([line for line in lines if isinstance(line, form)] for form in (nodes.Move, nodes.Draw))

    def move(place: int, line: Stmt, half: int) -> None:
        group, zone, *origin = held[place, line]
        if isinstance(line, nodes.Move):
            manner = line.bottom, line.face_down, possible_rows(out, line)
            out.emit(line.span, Op.HALF_MOVE, group, zone, *manner, half)
        elif isinstance(line, nodes.Draw):
            if half == LEAVES:
                out.emit(line.span, Op.DRAWN, group, *origin, group)
            out.emit(line.span, Op.HALF_MOVE, group, zone, False, line.face_down, 0, half)
            if half == LANDS and line.arrivals:
                out.emit(line.span, Op.COPY, out.registers[line.arrivals], group)

    if moves:
        _refuse_clashes(out, moves, held)
    for some, half in ((moves, LEAVES), (draws, LEAVES), (lines, LANDS)):
        for place, line in players(some):
            move(place, line, half)
    if any(isinstance(line, nodes.Draw) and line.arrivals for line in lines):
        out.keep(lines[0].span)


def _amount(line: nodes.Store) -> Expr | None:
    """That the line adds or subtracts."""
    match line.value:
        case Apply(operator=Operator.ADD | Operator.SUBTRACT, operands=(old, amount)):
            return amount if old.span.text == line.place.span.text else None
    return None


def _change(out: Emitter, line: Stmt, registers: Sequence[int]) -> None:
    """Where several players change one track by its own value, each builds on the last."""
    span, (key, value, *old) = line.span, registers
    if isinstance(line, nodes.SetOwner):
        out.emit(span, Op.SET_OWNER, key, value)
    elif isinstance(line, nodes.Store) and line.place.key:
        second = line.place.second and _stand_in(out, line.place.second, old.pop())
        track, amount = attrs.evolve(line.place, key=_stand_in(out, line.place.key, key), second=second), _amount(line)
        new: Expr = _stand_in(out, amount or line.value, value)
        if amount and isinstance(line.value, Apply):
            new = attrs.evolve(line.value, operands=(track, new))
        elif any(node.span.text == track.span.text for node in walk(line.value)):
            with out.unless(span, Op.JUMP_EQUAL, expressions.compute(out, track), *old):
                expressions.snapshot(out, line.value, value)
        actions.act(out, nodes.Store(span, track, new))


def _end(out: Emitter, seats: int, players: Iterator[tuple[int, Stmt]]) -> None:
    """They win or lose together, for the reason of the first of them."""
    done = Label()
    for _, line in players:
        assert isinstance(line, nodes.Ending)
        endings.end(out, line, seats, is_joint=True)
        out.emit(line.span, Op.JUMP, done)
    out.place(done)
