"""Compiles `order hooks by …, then by choice`: each player picks which of their pieces' hooks runs next."""

from collections.abc import Callable

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import choices, hooks
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.layout.image import EntryLabel
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.codes import Offering
from interpreter.engine.machine.state.layout import EMPTY, NOTHING, Cell, Code, Entry, Frame, Offer
from interpreter.language.flow.copies import Fate
from interpreter.language.model.nodes import Chooser, Const, Text
from interpreter.language.model.types import NUMBER, PLAYER, Type, group_of

_QUESTION = "Which takes effect first?"


def run(out: Emitter, pairs: int, call: Callable[[Span, int, int, bool], None]) -> None:
    """`pairs` has each hook's piece and routine, in the usual order. `call` can ask a hook whether it applies."""
    span, done = out.routine.span, Label()
    waiting = out.result(span, Op.RESERVE, pairs)
    hooks.each_pair(out, pairs, lambda _, piece, __: out.emit(span, Op.APPEND, waiting, piece))
    out.emit(span, Op.DISTINCT, waiting, waiting)
    out.hold(waiting, group_of(NUMBER))
    out.keep(span)
    restart = out.place(Label())
    chosen = out.result(span, Op.FIRST, waiting, out.constant(NOTHING))
    out.emit(span, Op.JUMP_EQUAL, chosen, out.constant(NOTHING), done)
    player = out.result(span, Op.ORDERER, chosen)
    with out.scope(), out.unless(span, Op.JUMP_EQUAL, player, out.constant(NOTHING)):
        theirs, ready = (out.result(span, Op.RESERVE, pairs) for _ in range(2))

        def sift(_: Span, piece: int, routine: int) -> None:
            with (
                out.unless(span, Op.JUMP_EQUAL, out.result(span, Op.POSITION, waiting, piece), out.constant(0)),
                out.unless(span, Op.JUMP_UNEQUAL, out.result(span, Op.ORDERER, piece), player),
            ):
                out.emit(span, Op.APPEND, theirs, piece)
                call(span, piece, routine, True)
                with out.unless(span, Op.JUMP_EQUAL, Frame.SCRATCH, out.constant(0)):
                    out.emit(span, Op.APPEND, ready, piece)

        hooks.each_pair(out, pairs, sift)
        with out.unless(span, Op.JUMP_UNEQUAL, out.result(span, Op.LOAD, ready), out.constant(EMPTY)):
            _strike_off(out, waiting, theirs)
            out.emit(span, Op.LOOP, restart)
        _pick(out, player, out.result(span, Op.DISTINCT, ready), chosen, restart)
    _strike_off(out, waiting, out.result(span, Op.SINGLE, chosen))

    def run_if_chosen(_: Span, piece: int, routine: int) -> None:
        with out.unless(span, Op.JUMP_UNEQUAL, piece, chosen):
            call(span, piece, routine, False)

    hooks.each_pair(out, pairs, run_if_chosen)
    out.emit(span, Op.LOOP, restart)
    out.place(done)


def _strike_off(out: Emitter, waiting: int, pieces: int) -> None:
    out.emit(out.routine.span, Op.WITHOUT, waiting, waiting, pieces)
    out.keep(out.routine.span)


def _pick(out: Emitter, player: int, ready: int, chosen: int, restart: Label) -> None:
    """With one piece, or only copies of one, there is nothing to ask."""
    span, settled = out.routine.span, Label()
    label = EntryLabel("", Type("piece"), "first", out.routine.name)
    out.emit(span, Op.FIRST, chosen, ready, out.constant(NOTHING))
    out.emit(
        span, Op.OFFER, player, settled, 1, out.image.entry(label, Fate.KEPT, form=Entry.ONE), Offering.EACH, ready
    )
    offers = out.result(span, Op.LOAD, out.result(span, Op.LOAD, out.constant(Cell.OFFERS)))
    out.emit(span, Op.JUMP_EQUAL, offers, out.constant(1), settled)
    someone = Const(span, PLAYER, 1)  # OFFER has the real one
    chooser, everyone = Chooser(span, someone, someone, Text(span, (_QUESTION,))), out.image.words[Code.ALL_SEATS]
    picked = choices.await_pick(out, span, chooser, None, out.constant(everyone), restart, has_tuples=False)
    out.emit(span, Op.COPY, chosen, picked + Offer.VALUE)
    out.place(settled)
