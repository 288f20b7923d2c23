"""Compiles choices. The offers are worked out by code with no effects, so a resampled state can work them out anew."""

from collections.abc import Callable, Sequence

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import actions, coverage, expressions, hooks, statements, tuples
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.layout.image import EntryLabel, stream_key
from interpreter.engine.compiler.optimise import facts
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.codes import Doubt, Fault, Offering
from interpreter.engine.machine.state.layout import CHANCE, EMPTY, EVERYTHING, NOTHING, Entry, Frame, Offer
from interpreter.language.model import nodes
from interpreter.language.model.calls import reached
from interpreter.language.model.nodes import (
    Apply,
    Choose,
    Chooser,
    Const,
    Expr,
    Local,
    Menu,
    Operator,
    Part,
    is_compound,
)

Offered = tuple[int, Offering, int]


def choose(out: Emitter, node: Choose) -> None:
    if node.most is None and is_compound(node.parts):
        _choose_tuple(out, node)
        return
    span, local = node.span, out.registers[node.local]
    offered = EntryLabel("", node.source.type.member, *_names(out, node, node.local.name))
    form = Entry.ONE if node.most is None else Entry.SEVERAL
    entry = out.image.entry(offered, out.unit.copies.fate(node.local), form=form)
    out.sources[node.local] = node.source
    if node.most is not None:
        out.image.gathering |= {entry: local} if node.source.type.member.form == "piece" else {}
        _choose_several(out, node, entry, expressions.snapshot(out, node.most, out.register()))
        return
    restart, done = out.place(Label()), Label()
    _roll(out, node, done)
    offers = [_each(out, entry, node.source)] + [_plain(out, "Pass", out.constant(1))] * node.may
    out.emit(span, Op.COPY, local, out.constant(NOTHING))
    picked = _ask(out, span, node.chooser, node.local, offers, restart, done)
    out.emit(span, Op.COPY, local, picked + Offer.VALUE)
    coverage.chosen(out, node.local if node.chooser.player else None, local)
    out.place(done)


def _names(out: Emitter, line: Choose | Menu, local: str) -> tuple[str, str]:
    """What the log and the learned bot call the value and the rule. Neither may tell which of several lines asks."""
    rule, keeps_name = out.unit.knowledge.guise(line) or (out.routine.name, True)
    return local * keeps_name, rule


def _choose_tuple(out: Emitter, node: Choose) -> None:
    span, restart, none, done = node.span, out.place(Label()), Label(), Label()
    offers = [_tuples(out, node, "", node.parts, None, Entry.ONE)] + [_plain(out, "Pass", out.constant(1))] * node.may
    picked = _ask(out, span, node.chooser, node.local, offers, restart, none)
    out.emit(span, Op.JUMP_UNEQUAL, picked + Offer.ENTRY, out.constant(offers[0][0]), none)
    _take_tuple(out, span, node.chooser, node.parts, picked)
    out.emit(span, Op.JUMP, done)
    out.place(none)
    for part in node.parts:
        out.emit(span, Op.COPY, out.registers[part.local], out.no_value(part.local.type))
    out.place(done)


def _tuples(
    out: Emitter, line: Choose | Menu, label: str, parts: Sequence[Part], condition: Expr | None, form: int
) -> Offered:
    types, names = tuple((part.word, part.local.type) for part in parts), _names(out, line, parts[0].local.name)
    fates = [(out.unit.copies.fate(x.local), x.source.type.is_nested and _has_subsets(out, x.source)) for x in parts]
    entry = out.image.entry(EntryLabel(label, None, *names, types), form=form, fates=fates)
    found, absent = out.holding(parts[0].span, EMPTY), Label()
    if condition:
        expressions.branch(out, condition, False, absent)
    registers = {part.local: out.registers[part.local] for part in parts if part.local in out.registers}
    tuples.candidates(out, parts, found)
    out.registers.update(registers)
    out.place(absent)
    return entry, Offering.EACH_TUPLE, found


def _has_subsets(out: Emitter, source: Expr) -> bool:
    """The order within those is only an accident of the hand's. In an old replay, it still makes another offer."""
    called = reached(each.named for each in nodes.walk(source) if isinstance(each, nodes.Call))
    code = list(nodes.walk(source, *(each.body for each in called)))
    held = (out.sources.get(each.local) for each in code if isinstance(each, nodes.Read) and each.type.is_nested)
    is_made = any(nodes.is_apply(each, Operator.SUBSETS) for each in (*code, *nodes.walk(*held)))
    return is_made and out.image.model.edition >= 3


def _take_tuple(out: Emitter, span: Span, chooser: Chooser, parts: Sequence[Part], picked: int) -> None:
    tuples.unpack(out, span, picked + Offer.SOURCE + 1, [part.local for part in parts])
    for part in parts:
        out.sources[part.local] = part.source
        if chooser.player:
            coverage.chosen_whole(out, part.local)


def _roll(out: Emitter, node: Choose, done: Label) -> None:
    """A short way for a die."""
    chooser, source, name = node.chooser, node.source, node.local.name
    if chooser.player or chooser.asking or node.may or not out.uses(Optimisation.FUSION):
        return
    if isinstance(source, Apply) and source.operator is Operator.RANGE:
        ends, audience = ([expressions.simplified(out, x) for x in xs] for xs in (source.operands, [chooser.audience]))
        if all(map(facts.cannot_fail, ends + audience)):
            low, high = (expressions.operand(out, end) for end in ends)
            stream = stream_key(name), out.unit.plan.counters[name]
            out.emit(node.span, Op.ROLL, out.registers[node.local], low, high, *stream, done)


def menu(out: Emitter, node: Menu, write_body: Callable[[nodes.Entry], None] | None = None) -> None:
    span, image = node.span, out.image
    restart, done = out.place(Label()), Label()
    offers: list[Offered] = []
    for entry in node.entries:
        if is_compound(entry.parts):
            offers.append(_tuples(out, node, entry.label, entry.parts, entry.condition, Entry.IN_MENU))
            continue
        local = entry.local
        offered = EntryLabel(entry.label, local.type if local else None, *_names(out, node, ""))
        address = image.entry(offered, out.unit.copies.fate(local))
        if entry.source is None:
            holds = expressions.compute(out, entry.condition) if entry.condition else out.constant(1)
            offers.append((address, Offering.IF_TRUE, holds))
        elif entry.condition:
            none = Const(span, entry.source.type, ())
            offers.append(
                _each(out, address, Apply(span, none.type, Operator.IF, (entry.condition, entry.source, none)))
            )
        else:
            offers.append(_each(out, address, entry.source))
    for entry, (_, offering, operand) in zip(node.entries, offers, strict=True):
        coverage.offer(out, entry, operand, is_group=offering != Offering.IF_TRUE)
    added = None if out.in_menu else hooks.offered(out, span)
    from_hooks: list[Offered] = [(0, Offering.FROM_HOOKS, added)] if added else []
    with out.singling_out(out.unit.copies.held(node)):
        picked = _ask(out, span, node.chooser, None, offers + from_hooks, restart, done)
    was_in_menu, out.in_menu = out.in_menu, True
    for entry, (address, _, _) in zip(node.entries, offers, strict=True):
        other = Label()
        out.emit(entry.span, Op.JUMP_UNEQUAL, picked + Offer.ENTRY, out.constant(address), other)
        with out.scope():
            _take_entry(out, node.chooser, entry, picked)
            if write_body:
                write_body(entry)
            else:
                statements.block(out, entry.body)
        out.emit(entry.span, Op.JUMP, done)
        out.place(other)
    out.in_menu = was_in_menu
    if added:
        action = out.result(span, Op.READ, picked + Offer.ENTRY, Entry.ROUTINE)
        with out.singling_out(out.unit.copies.held(node)):
            out.call(span, action, [picked + Offer.SOURCE, *out.arguments, picked + Offer.VALUE], Frame.SCRATCH)
    out.place(done)


def _take_entry(out: Emitter, chooser: Chooser, entry: nodes.Entry, picked: int) -> None:
    if is_compound(entry.parts):
        for part in entry.parts:
            out.declare(part.local)
        _take_tuple(out, entry.span, chooser, entry.parts, picked)
        statements.keep_groups(out, entry.span, [part.local for part in entry.parts])
    elif entry.local and entry.source:
        out.registers[entry.local], out.sources[entry.local] = picked + Offer.VALUE, entry.source
        if entry.local in out.reserved:
            out.emit(entry.span, Op.COPY, out.declare(entry.local), picked + Offer.VALUE)
        coverage.chosen(out, entry.local if chooser.player else None, picked + Offer.VALUE)


def _plain(out: Emitter, label: str, condition: int) -> Offered:
    entry = out.image.once(("entry", label), lambda: out.image.entry(EntryLabel(label, None)))
    return entry, Offering.IF_TRUE, condition


def _each(out: Emitter, entry: int, source: Expr) -> Offered:
    differ = isinstance(source, Apply) and source.operator is Operator.RANGE
    return entry, Offering.EACH_DIFFERENT if differ else Offering.EACH, expressions.compute(out, source)


def _ask(
    out: Emitter,
    span: Span,
    chooser: Chooser,
    local: Local | None,
    offers: Sequence[Offered],
    restart: Label,
    none: Label,
) -> int:
    """Gives the first of the registers that the chosen entry, value and source arrive in."""
    player = expressions.compute(out, chooser.player) if chooser.player else out.constant(CHANCE)
    audience = actions.seats(out, chooser.audience)
    out.emit(span, Op.OFFER, player, none, len(offers), *(word for offer in offers for word in offer))
    return await_pick(out, span, chooser, local, audience, restart, any(x[1] is Offering.EACH_TUPLE for x in offers))


def await_pick(
    out: Emitter, span: Span, chooser: Chooser, local: Local | None, audience: int, restart: Label, has_tuples: bool
) -> int:
    """Once the offers are made."""
    if chooser.player:
        check_always(out, span)
    actions.tell(out, "question", chooser.asking)
    name = local.name if local else ""
    stream = (0, 0) if chooser.player else (stream_key(name), out.unit.plan.counters[name])
    knowledge = out.unit.knowledge
    doubt = Doubt.SECRET if knowledge.has_secrets_at(span) else Doubt.ORDER if knowledge.is_stacked else Doubt.NAMES
    picked = out.register(Offer.SOURCE + 1 + has_tuples)
    out.emit(span, Op.ASK, picked, audience, restart, *stream, out.is_veiled, has_tuples, doubt)
    return picked


def check_always(out: Emitter, span: Span) -> None:
    if out.unit.always:
        with out.unless(span, Op.JUMP_UNCHANGED, EVERYTHING):
            out.call(span, out.constant(out.image.routine(out.unit.always)), [], Frame.SCRATCH)


def _flag(out: Emitter, span: Span, unless: Op, a: int, b: int) -> int:
    flag = out.holding(span, 0)
    with out.unless(span, unless, a, b):
        out.emit(span, Op.COPY, flag, out.constant(1))
    return flag


def _choose_several(out: Emitter, node: Choose, entry: int, most: int) -> None:
    span, chosen, done = node.span, out.registers[node.local], Label()
    least = expressions.snapshot(out, node.least, out.register()) if node.least else None
    if node.exactly:
        available = out.result(span, Op.LOAD, expressions.compute(out, node.source))
        with out.unless(span, Op.JUMP_AT_LEAST, available, most):
            out.emit(span, Op.FAIL, Fault.TOO_FEW, available)
    out.emit(span, Op.COPY, chosen, out.constant(EMPTY))
    out.hold(chosen, node.local.type)
    out.release(span)
    restart = out.place(Label())
    count = out.result(span, Op.LOAD, chosen)
    out.emit(span, Op.JUMP_AT_LEAST, count, most, done)
    _, offering, candidates = _each(out, entry, node.source)
    offers = [(entry, offering, candidates if node.puts_back else out.result(span, Op.WITHOUT, candidates, chosen))]
    if least is not None:
        offers.append(_plain(out, "Done", _flag(out, span, Op.JUMP_LESS, count, least)))
    if node.may:
        # "Pass" is for choosing none, where "Done" does not offer that already.
        passing = count if least is None else out.result(span, Op.ADD, count, offers[-1][2])
        offers.append(_plain(out, "Pass", _flag(out, span, Op.JUMP_UNEQUAL, passing, out.constant(0))))
    picked = _ask(out, span, node.chooser, node.local, offers, restart, done)
    out.emit(span, Op.JUMP_EQUAL, picked + Offer.VALUE, out.constant(NOTHING), done)
    coverage.chosen(out, node.local if node.chooser.player else None, picked + Offer.VALUE)
    out.emit(span, Op.JOIN, chosen, 2, chosen, out.result(span, Op.SINGLE, picked + Offer.VALUE))
    out.keep(span)
    out.emit(span, Op.LOOP, restart)
    out.place(done)
