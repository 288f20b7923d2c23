"""Compiles `for each p in G at once`. It is written out for each seat, with registers of its own for its locals.

First each player takes a pass as far as the first line that acts. Then the rest runs in lock-step, a line at a time.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import attrs

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import choices, coverage, expressions, joint_actions, statements
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.emit.same_picks import SamePicks
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import EMPTY, NOTHING
from interpreter.language.flow.copies import Fate
from interpreter.language.model import nodes
from interpreter.language.model.at_once import acts, asks, is_asking, own_locals
from interpreter.language.model.nodes import Block, Branch, Local, Loop, Menu, Stmt, blocks_of, declared_by

_NO_ARM = -1


class Arm(NamedTuple):
    """One block of an `if` or a menu."""

    of: Stmt
    number: int


@attrs.frozen
class _Pass:
    player: int
    is_in: int  # 0 if there is no such player, or after `skip`
    locals: dict[Local, int]
    arms: dict[Stmt, int]  # which block of each this player takes


@attrs.frozen
class _Step:
    """Each player has at most one of its lines. The idle ones, such as `if` and `let`, come first and take no time."""

    idle: dict[Stmt, Arm | None] = attrs.Factory(dict)
    lines: dict[Stmt, Arm | None] = attrs.Factory(dict)


def loop(out: Emitter, node: Loop) -> None:
    assert node.local
    span, own = node.span, own_locals(node)
    players = out.result(span, Op.DISTINCT, expressions.compute(out, node.operand))
    out.emit(span, Op.WITHOUT, players, players, out.result(span, Op.LIST, 1, out.constant(NOTHING)))
    passes = [_new_pass(out, node, players, place) for place in range(1, out.image.model.seats + 1)]
    same_picks = SamePicks(node, own, list(passes[0].locals))
    writer, outer = _Writer(out, own, passes), (out.in_menu, out.reserved, dict(out.registers))
    out.in_menu = True  # so that no hook adds entries
    writer.ask_all(node, players, same_picks.holders)
    if same_picks.taken and out.image.model.edition >= 3:
        writer.share(span, same_picks)
    # While one player's line runs a rule that asks, the picks of the others are still to be used.
    picked = [local for local in passes[0].locals if out.unit.copies.fate(local) != Fate.READ]
    with _singling_out(out, passes, picked):
        writer.act(node.body)
    out.in_menu, out.reserved, out.registers = outer


def _shared_lines(lines: Block) -> Iterator[Stmt]:
    """Those that may run in lock-step: all but the insides of loops."""
    for line in lines:
        yield line
        for body in [] if isinstance(line, Loop) else blocks_of(line):
            yield from _shared_lines(body)


def _new_pass(out: Emitter, node: Loop, players: int, place: int) -> _Pass:
    assert node.local
    span, lines = node.span, [line for line in _shared_lines(node.body) if not isinstance(line, Loop)]
    player, is_in = out.holding(span, NOTHING), out.holding(span, 0)
    with out.scope(), out.unless(span, Op.JUMP_LESS, out.result(span, Op.LOAD, players), out.constant(place)):
        out.emit(span, Op.LOAD, player, out.result(span, Op.ADD, players, out.constant(place)))
    locals_ = {node.local: player}
    for local in (local for line in lines for local in declared_by(line)):
        locals_[local] = out.result(span, Op.COPY, out.no_value(local.type))
        out.hold(locals_[local], local.type)
    return _Pass(player, is_in, locals_, {line: out.register() for line in lines if blocks_of(line)})


@contextmanager
def _singling_out(out: Emitter, passes: Sequence[_Pass], picked: Sequence[Local]) -> Iterator[None]:
    if not passes:
        yield
        return
    with out.singling_out(picked):
        with _singling_out(out, passes[1:], picked):
            yield
        out.registers.update(passes[0].locals)


class _Writer:
    def __init__(self, out: Emitter, own: set[Local], passes: list[_Pass]) -> None:
        self._out, self._own, self._passes = out, own, passes

    def _first_act(self, lines: Block) -> int:
        return next((index for index, line in enumerate(lines) if acts(line, self._own)), len(lines))

    def _forks_early(self, line: Stmt) -> bool:
        """Whether the first line that acts has choices of its own, which are made before anything happens."""
        return is_asking(line) or (isinstance(line, Branch) and asks(line))

    def _enter(self, each: _Pass) -> None:
        self._out.reserved = each.locals
        self._out.registers.update(each.locals)

    def ask_all(self, node: Loop, players: int, holders: Sequence[Local]) -> None:
        """A bot's world makes a pass again, and the `holders` must not keep its real picks."""
        out, span, first = self._out, node.span, Label()
        out.is_veiled = asks(node)
        if out.is_veiled:
            out.emit(span, Op.BEGIN_AT_ONCE, out.result(span, Op.MASK, players))
        out.release(span)
        out.place(first)
        for each in self._passes:
            skipped, done = Label(), Label()
            if out.is_veiled:
                out.emit(span, Op.BEGIN_PASS, each.player, done)
            else:
                out.emit(span, Op.JUMP_EQUAL, each.player, out.constant(NOTHING), done)
            self._enter(each)
            out.emit(span, Op.COPY, each.is_in, out.constant(1))
            for register in each.arms.values():
                out.emit(span, Op.COPY, register, out.constant(_NO_ARM))
            for local in holders:
                out.emit(span, Op.COPY, each.locals[local], out.no_value(local.type))
            out.loops.append((skipped, skipped))
            self._ask(node.body, each)
            out.loops.pop()
            out.emit(span, Op.JUMP, done)
            out.place(skipped)
            out.emit(span, Op.COPY, each.is_in, out.constant(0))
            out.place(done)
            out.release(span)
        if out.is_veiled:
            out.emit(span, Op.END_AT_ONCE, first)
        out.is_veiled = False

    def share(self, span: Span, same_picks: SamePicks) -> None:
        out = self._out
        with out.scope():
            claimed = out.holding(span, EMPTY)
            for each in self._passes:
                with self._only_for(each, span, None):
                    same_picks.share(out, each.player, claimed)
        out.keep(span)

    def _ask(self, lines: Block, each: _Pass) -> None:
        out, end = self._out, self._first_act(lines)
        statements.block(out, lines[:end])
        if end < len(lines) and self._forks_early(lines[end]):
            self._fork(lines[end], each, goes_on=True)

    def _fork(self, line: Stmt, each: _Pass, goes_on: bool) -> None:
        """Notes which block this player takes, and with `goes_on` asks what that block asks."""
        out, done = self._out, Label()

        def take(number: int) -> None:
            out.emit(line.span, Op.COPY, each.arms[line], out.constant(number))
            if goes_on:
                self._ask(blocks_of(line)[number], each)

        out.release(line.span)
        coverage.statement(out, line)
        with out.scope():
            if isinstance(line, Menu):
                choices.menu(out, line, lambda entry: take(line.entries.index(entry)))
                return
            assert isinstance(line, Branch)
            for number, (condition, _) in enumerate(line.branches):
                otherwise = Label()
                expressions.branch(out, condition, False, otherwise)
                take(number)
                out.emit(line.span, Op.JUMP, done)
                out.place(otherwise)
            take(len(line.branches))
            out.place(done)

    def act(self, lines: Block) -> None:
        for step in self._steps(lines, None, has_asked=True):
            for line, arm in step.idle.items():
                for each in self._passes:
                    with self._only_for(each, line.span, arm):
                        self._prepare(line, each)
            if step.lines:
                self._out.release(next(iter(step.lines)).span)
                with self._out.scope():
                    joint_actions.write(self._out, list(step.lines), partial(self._players, step))

    def _steps(self, lines: Block, arm: Arm | None, has_asked: bool) -> list[_Step]:
        """The blocks of an `if` or a menu go side by side. With `has_asked`, the passes have begun these lines."""
        steps, start = [_Step()], self._first_act(lines) if has_asked else 0
        for index, line in enumerate(lines[start:]):
            is_fork, first = isinstance(line, Branch | Menu), len(steps) - 1
            is_forked = has_asked and index == 0 and self._forks_early(line)
            if not is_forked:
                (steps[-1].idle if is_fork or not acts(line, self._own) else steps[-1].lines)[line] = arm
            for number, body in enumerate(blocks_of(line) if is_fork else ()):
                for at, step in enumerate(self._steps(body, Arm(line, number), is_forked), first):
                    steps += [_Step()] * (at == len(steps))
                    steps[at].idle.update(step.idle)
                    steps[at].lines.update(step.lines)
            steps += [_Step()] * bool(steps[-1].lines)
        return steps

    def _prepare(self, line: Stmt, each: _Pass) -> None:
        if isinstance(line, Branch | Menu):
            self._fork(line, each, goes_on=False)
        elif isinstance(line, nodes.LeaveLoop):
            coverage.statement(self._out, line)
            self._out.emit(line.span, Op.COPY, each.is_in, self._out.constant(0))
        else:
            statements.block(self._out, (line,))

    def _players(self, step: _Step, lines: Sequence[Stmt]) -> Iterator[tuple[int, Stmt]]:
        for place, each in enumerate(self._passes):
            for line in lines:
                with self._only_for(each, line.span, step.lines[line]):
                    yield place, line

    @contextmanager
    def _only_for(self, each: _Pass, span: Span, arm: Arm | None) -> Iterator[None]:
        """What is written meanwhile runs only if that player has come this way."""
        out, passed = self._out, Label()
        out.emit(span, Op.JUMP_EQUAL, each.is_in, out.constant(0), passed)
        if arm:
            out.emit(span, Op.JUMP_UNEQUAL, each.arms[arm.of], out.constant(arm.number), passed)
        self._enter(each)
        with out.scope():
            yield
        out.place(passed)
