"""Copies are offered once. So where players take the same piece at once, each gets a copy while there are enough."""

from collections.abc import Iterator, Sequence

from interpreter.engine.compiler.emit import expressions
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import EMPTY, NOTHING
from interpreter.language.model import nodes
from interpreter.language.model.at_once import is_asking
from interpreter.language.model.nodes import (
    Apply,
    Block,
    Expr,
    Local,
    Loop,
    Operator,
    Part,
    Read,
    ZoneOrTrack,
    blocks_of,
    statements_in,
    walk,
)


class SamePicks:
    def __init__(self, loop: Loop, own: set[Local], lasting: Sequence[Local]) -> None:
        """Of the loop's `own` locals, those that are `lasting` still have their values when all have chosen."""
        self._span, self._gone = loop.span, own - set(lasting)
        parts = (part for line in statements_in(loop.body) if is_asking(line) for part in _parts(line))
        self._parts = [part for part in parts if _holds_pieces(part.local) and not _is_own(part.source, loop)]
        self.holders = [local for local in lasting if _holds_pieces(local) and self._parts]
        self.taken = [local for local in self.holders if _is_taken(local, loop.body)]

    def share(self, out: Emitter, player: int, claimed: int) -> None:
        """For one player. The group in `claimed` has what earlier players take, and gains what this one does."""
        span = self._span
        wanted = out.result(span, Op.DISTINCT, self._joined(out, self.taken))
        free = out.result(span, Op.WITHOUT, wanted, claimed)
        with out.unless(span, Op.JUMP_EQUAL, *(out.result(span, Op.LOAD, group) for group in (wanted, free))):
            offered = self._offered(out)
            for local in self.holders:
                given = out.result(span, Op.STAND_INS, self._joined(out, [local]), player, wanted, offered, claimed)
                if local.type.is_group:
                    out.emit(span, Op.COPY, out.registers[local], given)
                else:
                    out.emit(span, Op.FIRST, out.registers[local], given, out.constant(NOTHING))
        out.emit(span, Op.JOIN, claimed, 2, claimed, self._joined(out, self.taken))

    def _joined(self, out: Emitter, locals_: Sequence[Local]) -> int:
        span, held = self._span, out.registers
        groups = [held[x] if x.type.is_group else out.result(span, Op.SINGLE, held[x]) for x in locals_]
        return out.result(span, Op.JOIN, len(groups), *groups)

    def _offered(self, out: Emitter) -> int:
        """Nothing has happened since the choices, so their candidates can be worked out again."""
        span = self._span
        offered = out.holding(span, EMPTY)
        for part in self._parts:
            if source := self._still_known(part.source):
                unasked = Label()
                if part.local not in self._gone:
                    count = out.result(span, Op.LOAD, self._joined(out, [part.local]))
                    out.emit(span, Op.JUMP_EQUAL, count, out.constant(0), unasked)
                out.emit(span, Op.JOIN, offered, 2, offered, expressions.compute(out, source))
                out.place(unasked)
        return offered

    def _still_known(self, source: Expr) -> Expr | None:
        """The candidates, or else the group that they were taken from."""
        if not (source.type.is_nested or _reads(source, self._gone | set(self.holders))):
            return source
        if isinstance(source, nodes.Aggregate) and source.operator != "distinct":
            return self._still_known(source.source)
        if isinstance(source, Apply) and source.operator in (Operator.WITHOUT, Operator.SUBSETS, Operator.JOIN):
            return self._still_known(source.operands[0])
        return None if source.type.is_nested or _reads(source, self._gone) else source


def _parts(line: nodes.Stmt) -> Iterator[Part]:
    for each in line.entries if isinstance(line, nodes.Menu) else [line] if isinstance(line, nodes.Choose) else []:
        yield from each.parts


def _holds_pieces(local: Local) -> bool:
    return (local.type.member if local.type.is_group else local.type).form == "piece"


def _reads(code: object, locals_: set[Local]) -> bool:
    return any(isinstance(node, Read) and node.local in locals_ for node in walk(code))


def _is_own(source: Expr, loop: Loop) -> bool:
    """Whether it is just a zone of the chooser's, which nobody else can pick from."""
    while isinstance(source, nodes.Aggregate):
        source = source.source
    zone = source.operands[0] if isinstance(source, Apply) and source.operator is Operator.CONTENTS else None
    is_keyed = isinstance(zone, ZoneOrTrack) and isinstance(zone.key, Read) and zone.key.local is loop.local
    others = (part.source for line in statements_in(loop.body) for part in _parts(line))
    return is_keyed and len({each.span.text for each in others}) == 1


def _is_taken(local: Local, lines: Block) -> bool:
    """A piece that is marked, and moved only if something then holds, is a target: all who picked it mean that one."""
    uses = set(_uses({local}, lines, False, set()))
    return "moved" in uses or ("may be moved" in uses and "marked" not in uses)


def _uses(holders: set[Local], lines: Block, is_conditional: bool, seen: set[Local]) -> Iterator[str]:
    for line in lines:
        if isinstance(line, nodes.Move) and _reads(line.pieces, holders):
            yield "may be moved" if is_conditional else "moved"
        elif isinstance(line, nodes.Store) and _reads(line.place, holders):
            yield "marked"
        elif isinstance(line, Loop) and line.local and _reads(line.operand, holders):
            holders = holders | {line.local}
        elif isinstance(line, nodes.Run) and line.call and (rule := line.call.named):
            pairs = zip(rule.parameters, line.call.arguments, strict=True)
            if given := {own for own, each in pairs if _holds_pieces(own) and _reads(each, holders)} - seen:
                seen |= given
                yield from _uses(given, rule.body, is_conditional, seen)
        for body in blocks_of(line):
            yield from _uses(holders, body, is_conditional or isinstance(line, nodes.Branch), seen)
