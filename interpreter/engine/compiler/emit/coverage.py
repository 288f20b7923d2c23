"""Compiles the marks that a covered game leaves at its sites. Any other game gets none of this."""

from interpreter.engine.compiler.emit import groups
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.layout import coverage_sites
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import NOTHING, PLAIN, Per
from interpreter.language.model.nodes import Column, Entry, Local, Stmt


def statement(out: Emitter, node: Stmt) -> None:
    if out.unit.plan.marks:
        _mark(out, coverage_sites.of_statement(node))


def offer(out: Emitter, entry: Entry, operand: int, is_group: bool) -> None:
    """The operand is the entry's candidates, or else its condition."""
    if out.unit.plan.marks:
        count = out.result(entry.span, Op.LOAD, operand) if is_group else operand
        with out.unless(entry.span, Op.JUMP_LESS, count, out.constant(1)):
            _mark(out, coverage_sites.of_entry(entry))


def body(out: Emitter) -> None:
    """Where a hook has passed its tests, or a rule begins."""
    routine, hook = out.routine, out.routine.hook
    if not out.unit.plan.marks or (hook and (hook.when == "was" or (hook.entry and routine is hook.routine))):
        return
    if hook:
        _mark(out, coverage_sites.of_hook(hook))
    if routine.on_piece:
        _piece(out, out.arguments[0], by_its_rule=hook is None)
    if hook and hook.entry:
        chosen(out, hook.entry.local, out.arguments[-1])


def chosen(out: Emitter, local: Local | None, register: int) -> None:
    if out.unit.plan.marks and local and (local.type.member if local.type.is_group else local.type).form == "piece":
        _piece(out, register, by_its_rule=False)


def chosen_whole(out: Emitter, local: Local) -> None:
    """One part of a tuple."""
    if out.unit.plan.marks and local.type.is_group:
        with groups.each_member(out, out.routine.span, out.registers[local]) as (member, _):
            chosen(out, local, member)
    else:
        chosen(out, local, out.registers[local])


def _mark(out: Emitter, site: coverage_sites.Site) -> None:
    if site in out.unit.plan.marks:
        out.emit(site.span, Op.POKE, out.unit.plan.marks[site], out.constant(1))


def _piece(out: Emitter, piece: int, by_its_rule: bool) -> None:
    image, span, done = out.image, out.routine.span, Label()

    def addresses() -> int:
        marks, ruled = out.unit.plan.marks, coverage_sites.rows_with_rules(image.model)
        rows = [row for row in image.model.rows.values() if (row.index in ruled) == by_its_rule]
        return image.table(Column({row.index: marks.get(coverage_sites.of_card(row), 0) for row in rows}))

    out.emit(span, Op.JUMP_EQUAL, piece, out.constant(NOTHING), done)
    address = out.result(span, Op.LOOKUP, piece, image.once(("card marks", by_its_rule), addresses))
    out.emit(span, Op.JUMP_EQUAL, address, out.constant(0), done)
    # Only a track can be set by a worked-out address. No log can put this one into words, so none is read.
    track = image.once(("plan", "marks"), lambda: image.track_plan(PLAIN, Per.GAME, private=True))
    out.emit(span, Op.STORE, out.constant(track), out.constant(0), address, out.constant(1))
    out.place(done)
