"""Compiles the statements that have no block."""

from typing import Any

from interpreter.engine.compiler import expressions
from interpreter.engine.compiler.emitter import Emitter, Label
from interpreter.engine.compiler.expressions import compute
from interpreter.engine.compiler.image import Note, shape_of
from interpreter.engine.compiler.row_inference import possible_rows
from interpreter.engine.machine.codes import End, Fault, Op, Verdict
from interpreter.engine.machine.layout import CHECKING, EMPTY, F_SCRATCH, NOTHING, TP_ALTERNATIVES
from interpreter.engine.machine.seats import RETURNS, SITS_OUT
from interpreter.language.model.declarations import Track, Zone
from interpreter.language.model.nodes import Act, Apply, Call, Const, Expr, Local, Part, Read, Text
from interpreter.language.model.types import NUMBER, Type, group_of

_VERDICTS = {
    "wins": Verdict.WINS, "loses": Verdict.LOSES, "tie": Verdict.TIE,
    "everyone wins": Verdict.ALL_WIN, "everyone loses": Verdict.ALL_LOSE,
}  # fmt: skip


def act(out: Emitter, node: Act) -> None:
    span, image = node.span, out.image
    match node.verb, node.operands:
        case "run", (Call() as call,):
            arguments = [expressions.snapshot(out, argument) for argument in call.arguments]
            out.call(span, compute(out, call.routine), arguments, F_SCRATCH)
        case "store", (Part(of=Track() as track) as place, value):
            _store(out, node, track, place, value)
        case "set owner", (Apply(operands=(piece,)), owner):
            out.emit(span, Op.SET_OWNER, compute(out, piece), compute(out, owner))
        case "move", (pieces, zone):
            rows = possible_rows(out, pieces)
            op, moving = Op.MOVE, pieces
            if isinstance(pieces, Apply) and pieces.operator == "single":
                op, moving = Op.MOVE_ONE, pieces.operands[0]
            out.emit(span, op, compute(out, moving), compute(out, zone), node.bottom, node.face_down, rows)
        case "create", (deck, times, zone):
            made = out.registers[node.result] if node.result else F_SCRATCH
            out.emit(span, Op.CREATE, made, compute(out, deck), compute(out, times), compute(out, zone), node.face_down)
        case "draw", (count, origin, zone):
            _draw(out, node, count, origin, zone)
        case "shuffle", (zone,):
            out.emit(span, Op.SHUFFLE, compute(out, zone))
        case "reveal", (pieces, players):
            glimpse = (out.unit.plan.places[node.field], image.note(node.field)) if node.field else (0, 0)
            out.emit(span, Op.REVEAL, compute(out, pieces), seats(out, players), *glimpse)
        case "sits out" | "returns", (players,):
            out.emit(span, Op.SIT, seats(out, players), SITS_OUT if node.verb == "sits out" else RETURNS)
        case "stop" | "skip", ():
            out.emit(span, Op.JUMP, out.loops[-1][node.verb == "stop"])
        case "end", (Const(value=routine),):
            out.emit(span, Op.UNWIND, image.routine(routine))
        case "say", () if node.text:
            for part in node.text.parts:
                _disclose(out, part)
            tell(out, "say", node.text)
        case "expect", (condition,):
            _expect(out, node, condition)
        case "play", () if image.model.play:
            out.emit(span, Op.POKE, CHECKING, out.constant(1))
            out.call(span, out.constant(image.routine(image.model.play)), [], F_SCRATCH)
        case "play", ():
            out.emit(span, Op.FAIL, Fault.NO_RESULT, out.constant(0))
        case verb, (players,) if verb in _VERDICTS:
            out.emit(span, Op.END, _VERDICTS[verb], seats(out, players), tell(out, "reason", node.text))
        case verb, labels:  # what an example says of the choices to come
            for label in labels:
                assert isinstance(label, Const)
                out.emit(label.span, Op.CUE, image.note(Note("cue", (verb, label.value))))


def seats(out: Emitter, players: Expr) -> int:
    players = expressions.simplified(out, players)
    if isinstance(players, Const):
        return out.constant(sum({1 << seat for seat in players.value if seat}))
    return out.result(players.span, Op.MASK, expressions.operand(out, players))


def tell(out: Emitter, role: Any, text: Text | None) -> int:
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


def _disclose(out: Emitter, shown: str | Expr) -> None:
    """Once everyone is told a value, it is no secret for a resampled state to draw afresh."""
    if isinstance(shown, str) or shown.type.form == "piece":
        return
    if isinstance(shown, Read) and (out.secret_in(shown) or out.registers[shown.local] in out.arguments):
        out.emit(shown.span, Op.DISCLOSE, out.registers[shown.local], False)
    elif isinstance(shown, Part) and isinstance(shown.of, Track) and shown.of.private:
        place, address = expressions.simplified(out, shown), out.register()
        assert isinstance(place, Part)
        expressions.locate(out, place, address, loading=False)
        out.emit(shown.span, Op.DISCLOSE, address, True)


def _store(out: Emitter, node: Act, track: Track, place: Part, value: Expr) -> None:
    key = expressions.simplified(out, place.key) if place.key else None
    key_operand = expressions.operand(out, key) if key else out.constant(0)
    if key and not isinstance(key, Const | Read):
        held = Local("key", key.type)
        out.registers[held], key = key_operand, Read(key.span, key.type, held)
    address = out.register()
    expressions.locate(out, Part(place.span, place.type, track, key), address, loading=False)
    plan, image = out.unit.plan.plans[track], out.image
    if node in out.alternatives:
        plan = image.place([*image.words[plan : plan + TP_ALTERNATIVES], image.group(out.alternatives[node])], track)
    if isinstance(value, Part) and not track.private:
        _disclose(out, value)
    out.emit(node.span, Op.STORE, plan, address, key_operand, compute(out, value))


def _draw(out: Emitter, node: Act, count: Expr, origin: Expr, zone: Expr) -> None:
    span, top, done = node.span, Label(), Label()
    possible = [origin.of] if isinstance(origin, Part) and isinstance(origin.of, Zone) else out.image.model.every(Zone)
    left, source, target = expressions.snapshot(out, count, out.register()), compute(out, origin), compute(out, zone)
    arrived = out.registers[node.result] if node.result else None
    if arrived:
        out.emit(span, Op.COPY, arrived, out.constant(EMPTY))
        out.hold(arrived, group_of(NUMBER))
    out.place(top)
    drawn = out.result(span, Op.SLICE, out.result(span, Op.LOAD, source), left, End.TOP)
    out.emit(span, Op.MOVE, drawn, target, False, node.face_down, 0)
    if arrived:
        out.emit(span, Op.JOIN, arrived, arrived, drawn)
    if any(each.refill for each in possible):
        out.emit(span, Op.SUBTRACT, left, left, out.result(span, Op.LOAD, drawn))
        out.emit(span, Op.JUMP_AT_LEAST, out.constant(0), left, done)
        refill = out.result(span, Op.REFILL_OF, source)
        out.emit(span, Op.JUMP_EQUAL, refill, out.constant(NOTHING), done)
        pile = out.result(span, Op.LOAD, refill)
        out.emit(span, Op.JUMP_EQUAL, out.result(span, Op.LOAD, pile), out.constant(0), done)
        out.emit(span, Op.MOVE, pile, source, False, False, 0)
        out.emit(span, Op.SHUFFLE, source)
        out.emit(span, Op.LOOP, top)
    out.place(done)


def _sides(condition: Expr) -> list[Expr]:
    """The values that explain why a condition is false."""
    if not isinstance(condition, Apply):
        return []
    if condition.operator == "not":
        return _sides(condition.operands[0])
    if condition.operator in ("and", "or", "if"):
        return []
    sides = [
        side.operands[0] if isinstance(side, Apply) and side.operator == "single" else side
        for side in condition.operands
    ]
    return [side for side in sides if not _is_literal(side)]


def _is_literal(node: Expr) -> bool:
    if isinstance(node, Apply) and node.operator in ("list", "-", "seat"):
        return all(isinstance(each, Const) for each in node.operands)
    written = node.span.text.strip('"').lower()
    return isinstance(node, Const) and (
        node.type.form in ("value", "nothing") or written in ("yes", "no", "nothing", str(node.value).lower())
    )


def _expect(out: Emitter, node: Act, condition: Expr) -> None:
    holds = Label()
    expressions.branch(out, condition, True, holds)
    parts: list[str | Expr] = [*node.text.parts, " ("] if node.text else []
    parts.append(f"expected {node.span.text}")
    for index, side in enumerate(_sides(condition)):
        parts += (f"{' and' if index else ', but'} {side.span.text} is ", side)
    note = tell(out, "failure", Text(node.span, (*parts, ")" * bool(node.text))))
    out.emit(node.span, Op.FAIL, Fault.EXPECTATION, out.constant(note))
    out.place(holds)
