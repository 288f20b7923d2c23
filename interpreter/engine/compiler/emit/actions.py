"""Compiles the statements that have no block."""

from functools import partial
from typing import assert_never

from interpreter.engine.compiler.emit import endings, expressions
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.emit.expressions import compute
from interpreter.engine.compiler.emit.row_inference import possible_rows
from interpreter.engine.compiler.layout.image import Note, Role, shape_of
from interpreter.engine.compiler.optimise import facts
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.codes import Fault, Shuffling
from interpreter.engine.machine.state.event_layout import Sat
from interpreter.engine.machine.state.layout import EMPTY, NOTHING, Cell, Frame, Piece
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Track, Zone
from interpreter.language.model.nodes import Apply, Column, Const, Expr, Local, Operator, Read, Text, ZoneOrTrack
from interpreter.language.model.types import NUMBER, Type, group_of


def act(out: Emitter, node: nodes.Action) -> None:
    span, image = node.span, out.image
    match node:
        case nodes.Run():
            _run(out, node)
        case nodes.Store():
            _store(out, node)
        case nodes.SetOwner():
            out.emit(span, Op.SET_OWNER, compute(out, node.piece), compute(out, node.owner))
        case nodes.Move():
            _move(out, node)
        case nodes.CopyEffects():
            _copy_effects(out, node)
        case nodes.Create():
            made = out.registers[node.arrivals] if node.arrivals else Frame.SCRATCH
            operands = [compute(out, each) for each in (node.deck, node.count, node.zone)]
            is_down = out.constant(int(node.face_down))
            if node.like and not node.face_down:
                is_down = out.result(span, Op.PART_LOAD, compute(out, node.like), Piece.FACE_DOWN)
            out.emit(span, Op.CREATE, made, *operands, is_down)
        case nodes.Draw():
            _draw(out, node)
        case nodes.Shuffle():
            out.emit(span, Op.SHUFFLE, compute(out, node.zone), Shuffling.ALL, out.constant(0))
        case nodes.Reveal():
            field = (out.unit.plan.places[node.field], image.note(node.field)) if node.field else (0, 0)
            out.emit(span, Op.REVEAL, compute(out, node.pieces), seats(out, node.audience), *field)
        case nodes.Sit():
            out.emit(span, Op.SIT, seats(out, node.players), Sat.SITS_OUT if node.out else Sat.RETURNS)
        case nodes.LeaveLoop():
            out.emit(span, Op.JUMP, out.loops[-1][node.verb == "stop"])
        case nodes.EndRule():
            out.emit(span, Op.UNWIND, image.routine(node.routine))
        case nodes.Say():
            tell(out, "say", node.text)
        case nodes.Expect():
            _expect(out, node)
        case nodes.Ending():
            endings.end(out, node, seats(out, node.players))
        case nodes.Cue():
            for label in node.labels:
                out.emit(label.span, Op.CUE, image.note(Note("cue", (node.verb, label.value))))
        case _:
            assert_never(node)


def _move(out: Emitter, node: nodes.Move) -> None:
    span, pieces = node.span, expressions.simplified(out, node.pieces)
    op, rows = Op.MOVE, possible_rows(out, node)
    if isinstance(pieces, Apply) and pieces.operator is Operator.SINGLE and not node.shuffled:
        op, pieces = Op.MOVE_ONE, pieces.operands[0]
    moving, zone, count = compute(out, pieces), compute(out, node.zone), 0
    if node.shuffled:
        blank = out.result(span, Op.LIST, 1, out.constant(NOTHING))
        count = out.result(span, Op.LOAD, out.result(span, Op.WITHOUT, out.result(span, Op.DISTINCT, moving), blank))
    out.emit(span, op, moving, zone, node.bottom, node.face_down, rows)
    if node.shuffled:
        with out.unless(span, Op.JUMP_LESS, count, out.constant(1)):
            out.emit(span, Op.SHUFFLE, zone, Shuffling.BOTTOM if node.bottom else Shuffling.TOP, count)


def _copy_effects(out: Emitter, node: nodes.CopyEffects) -> None:
    rows = out.unit.plan.lasting_rows
    if subjects := {row: tuple(map(each.kept.index, each.subjects)) for each, row in rows.items() if each.subjects}:
        table = out.image.once(("table", "subjects"), lambda: out.image.table(Column(subjects)))
        out.emit(node.span, Op.COPY_EFFECTS, compute(out, node.original), compute(out, node.copy), table)


def _run(out: Emitter, node: nodes.Run) -> None:
    span, play = node.span, out.image.model.play
    if node.call:
        arguments = [expressions.snapshot(out, argument) for argument in node.call.arguments]
        result = out.registers[node.answer] if node.answer else Frame.SCRATCH
        out.call(span, compute(out, node.call.routine), arguments, result)
        if (rule := node.call.named) and rule.answer and rule.answer.is_group:
            out.allocated()
    elif play:
        out.emit(span, Op.POKE, Cell.CHECKING, out.constant(1))
        out.call(span, out.constant(out.image.routine(play)), [], Frame.SCRATCH)
    else:
        out.emit(span, Op.FAIL, Fault.NO_RESULT, out.constant(0))


def seats(out: Emitter, players: Expr) -> int:
    players = expressions.simplified(out, players)
    if isinstance(players, Const):
        return out.constant(sum({1 << seat for seat in players.value if seat}))
    return out.result(players.span, Op.MASK, expressions.operand(out, players))


def tell(out: Emitter, role: Role, text: Text | None) -> int:
    """Puts text in the log, and gives the address of its note; 0 if there is no text."""
    if text is None:
        return 0
    parts: list[str | Type] = []
    values: list[int] = []
    for part in text.parts:
        if isinstance(part, str):
            parts.append(part)
        else:
            parts.append(part.type)
            values += (shape_of(part.type), compute(out, part))
    note = out.image.note(Note(role, tuple(parts)))
    out.emit(text.span, Op.TELL, note, len(values) // 2, *values)
    return note


def _store(out: Emitter, node: nodes.Store) -> None:
    place, track, value = node.place, node.place.of, node.value
    assert isinstance(track, Track)
    key = expressions.simplified(out, place.key) if place.key else None
    key_operand = expressions.operand(out, key) if key else out.constant(0)
    if key and not _reads_first(out, value, place):
        if not isinstance(key, Const | Read):
            held = Local("key", key.type)
            out.registers[held], key = key_operand, Read(key.span, key.type, held)
        # Only to fail, if there is no such track.
        expressions.locate(out, ZoneOrTrack(place.span, place.type, track, key), out.register(), loading=False)
    plan = out.unit.plan
    own, start = plan.plans[track], plan.address(track, 0)
    if place.second:
        along = partial(expressions.along, out, place, compute(out, place.second))
        where = along(plan.plans, own), along(plan.places, start)
    else:
        where = out.constant(own), out.constant(start)
    out.emit(node.span, Op.STORE, *where, key_operand, compute(out, value))


def _reads_first(out: Emitter, value: Expr, place: ZoneOrTrack) -> bool:
    """Whether the new value begins with the old one, as for `add`."""
    is_sum = isinstance(value, Apply) and value.operator in (Operator.ADD, Operator.SUBTRACT)
    return out.uses(Optimisation.FUSION) and is_sum and facts.children(value)[0] is place


def may_refill(out: Emitter, node: nodes.Draw) -> bool:
    if isinstance(node.origin, ZoneOrTrack) and isinstance(node.origin.of, Zone):
        return node.origin.of.refill is not None
    return any(zone.refill for zone in out.image.model.every(Zone))


def _draw(out: Emitter, node: nodes.Draw) -> None:
    span, origin, top, done = node.span, node.origin, Label(), Label()
    left = expressions.snapshot(out, node.count, out.register())
    source, target = compute(out, origin), compute(out, node.zone)
    arrived = out.registers[node.arrivals] if node.arrivals else None
    if arrived:
        out.emit(span, Op.COPY, arrived, out.constant(EMPTY))
        out.hold(arrived, group_of(NUMBER))
    out.place(top)
    drawn = out.result(span, Op.DRAWN, source, left)
    out.emit(span, Op.MOVE, drawn, target, False, node.face_down, 0)
    if arrived:
        out.emit(span, Op.JOIN, arrived, 2, arrived, drawn)
    if may_refill(out, node):
        out.emit(span, Op.SUBTRACT, left, left, out.result(span, Op.LOAD, drawn))
        out.emit(span, Op.JUMP_AT_LEAST, out.constant(0), left, done)
        refill = out.result(span, Op.REFILL_OF, source)
        out.emit(span, Op.JUMP_EQUAL, refill, out.constant(NOTHING), done)
        pile = out.result(span, Op.LOAD, refill)
        out.emit(span, Op.JUMP_EQUAL, out.result(span, Op.LOAD, pile), out.constant(0), done)
        out.emit(span, Op.MOVE, pile, source, False, False, 0)
        out.emit(span, Op.SHUFFLE, source, Shuffling.ALL, out.constant(0))
        out.emit(span, Op.LOOP, top)
    out.place(done)


def _sides(condition: Expr) -> list[Expr]:
    """The values that explain why a condition is false."""
    if not isinstance(condition, Apply):
        return []
    if condition.operator is Operator.NOT:
        return _sides(condition.operands[0])
    if condition.operator in (Operator.AND, Operator.OR, Operator.IF):
        return []
    sides = [
        side.operands[0] if isinstance(side, Apply) and side.operator is Operator.SINGLE else side
        for side in condition.operands
    ]
    return [side for side in sides if not _is_literal(side)]


def _is_literal(node: Expr) -> bool:
    if isinstance(node, Apply) and node.operator in (Operator.LIST, Operator.SUBTRACT, Operator.NTH):
        return all(isinstance(each, Const) for each in node.operands)
    written = node.span.text.strip('"').lower()
    return isinstance(node, Const) and (
        node.type.form in ("value", "nothing") or written in ("yes", "no", "nothing", str(node.value).lower())
    )


def _expect(out: Emitter, node: nodes.Expect) -> None:
    condition, holds = node.condition, Label()
    expressions.branch(out, condition, True, holds)
    parts: list[str | Expr] = [*node.because.parts, " ("] if node.because else []
    parts.append(f"expected {node.span.text}")
    for index, side in enumerate(_sides(condition)):
        parts += (f"{' and' if index else ', but'} {side.span.text} is ", side)
    note = tell(out, "failure", Text(node.span, (*parts, ")" * bool(node.because))))
    out.emit(node.span, Op.FAIL, Fault.EXPECTATION, out.constant(note))
    out.place(holds)
