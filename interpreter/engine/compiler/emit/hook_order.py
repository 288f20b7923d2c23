"""Compiles `order hooks by choice`, and `…, then by choice`: a player picks which piece's hook runs next."""

from collections import Counter
from collections.abc import Callable

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import choices, hooks
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.layout.image import EntryLabel
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state import layout
from interpreter.engine.machine.state.codes import Offering
from interpreter.engine.machine.state.layout import NOTHING, Cell, Code, Entry, Frame, Offer
from interpreter.language.flow.copies import Fate
from interpreter.language.model.declarations import Hook, Row
from interpreter.language.model.nodes import Chooser, Const, Text
from interpreter.language.model.types import NUMBER, PLAYER, Type, group_of

_QUESTION = "Which takes effect first?"


def run(out: Emitter, carried: list[Hook], pairs: int, call: Callable[[Span, int, int, bool], None]) -> None:
    """`pairs` has each hook's piece and routine, in the usual order. `call` can ask a hook whether it applies.

    Each waits as one number, made of its piece and its rank there.
    """
    span, done, ranks = out.routine.span, Label(), _rank(out, carried)

    def rank_of(routine: int) -> int:
        return out.result(span, Op.READ, routine, layout.Routine.RANK)

    def ticket(piece: int, routine: int) -> int:
        return out.result(span, Op.ADD, out.result(span, Op.MULTIPLY, piece, out.constant(ranks)), rank_of(routine))

    waiting = out.result(span, Op.RESERVE, pairs)
    hooks.each_pair(out, pairs, lambda _, piece, routine: out.emit(span, Op.APPEND, waiting, ticket(piece, routine)))
    out.emit(span, Op.DISTINCT, waiting, waiting)
    out.hold(waiting, group_of(NUMBER))
    out.keep(span)
    restart = out.place(Label())
    chosen = out.result(span, Op.FIRST, waiting, out.constant(NOTHING))
    out.emit(span, Op.JUMP_EQUAL, chosen, out.constant(NOTHING), done)
    player = out.result(span, Op.ORDERER, out.result(span, Op.DIVIDE, chosen, out.constant(ranks)))
    with out.scope(), out.unless(span, Op.JUMP_EQUAL, player, out.constant(NOTHING)):
        theirs, *ready = (out.result(span, Op.RESERVE, pairs) for _ in range(1 + ranks))
        out.emit(span, Op.COPY, chosen, out.constant(NOTHING))

        def sift(_: Span, piece: int, routine: int) -> None:
            own = ticket(piece, routine)
            with (
                out.unless(span, Op.JUMP_EQUAL, out.result(span, Op.POSITION, waiting, own), out.constant(0)),
                out.unless(span, Op.JUMP_UNEQUAL, out.result(span, Op.ORDERER, piece), player),
            ):
                out.emit(span, Op.APPEND, theirs, own)
                call(span, piece, routine, True)
                with out.unless(span, Op.JUMP_EQUAL, Frame.SCRATCH, out.constant(0)):
                    with out.unless(span, Op.JUMP_UNEQUAL, chosen, out.constant(NOTHING)):
                        out.emit(span, Op.COPY, chosen, own)
                    for rank, pieces in enumerate(ready):
                        with out.scope(), out.unless(span, Op.JUMP_UNEQUAL, rank_of(routine), out.constant(rank)):
                            out.emit(span, Op.APPEND, pieces, piece)

        hooks.each_pair(out, pairs, sift)
        with out.unless(span, Op.JUMP_UNEQUAL, chosen, out.constant(NOTHING)):
            _strike_off(out, waiting, theirs)
            out.emit(span, Op.LOOP, restart)
        _pick(out, player, [out.result(span, Op.DISTINCT, pieces) for pieces in ready], chosen, restart)
    _strike_off(out, waiting, out.result(span, Op.SINGLE, chosen))

    def run_if_chosen(_: Span, piece: int, routine: int) -> None:
        with out.unless(span, Op.JUMP_UNEQUAL, ticket(piece, routine), chosen):
            call(span, piece, routine, False)

    hooks.each_pair(out, pairs, run_if_chosen)
    out.emit(span, Op.LOOP, restart)
    out.place(done)


def _rank(out: Emitter, carried: list[Hook]) -> int:
    """Numbers each piece's hooks, and gives the most that one has. In an old replay, a piece's all go together."""
    counts = Counter[Row]()
    for hook in carried if out.image.model.edition >= 3 else ():
        if hook.row:
            out.image.words[out.image.routine(hook.routine) + layout.Routine.RANK] = counts[hook.row]
            counts[hook.row] += 1
    return max(counts.values(), default=1)


def _strike_off(out: Emitter, waiting: int, tickets: int) -> None:
    out.emit(out.routine.span, Op.WITHOUT, waiting, waiting, tickets)
    out.keep(out.routine.span)


def _pick(out: Emitter, player: int, ready: list[int], chosen: int, restart: Label) -> None:
    """With one hook, or only copies of one, there is nothing to ask. `ready` has the pieces for each rank."""
    span, settled = out.routine.span, Label()
    rules = (out.routine.name + f" {rank + 1}" * bool(rank) for rank in range(len(ready)))  # bots go by these
    labels = (EntryLabel("", Type("piece"), "first", rule) for rule in rules)
    entries = [out.image.entry(label, Fate.KEPT, form=Entry.ONE) for label in labels]
    offered = (word for entry, pieces in zip(entries, ready, strict=True) for word in (entry, Offering.EACH, pieces))
    out.emit(span, Op.OFFER, player, settled, len(ready), *offered)
    offers = out.result(span, Op.LOAD, out.result(span, Op.LOAD, out.constant(Cell.OFFERS)))
    out.emit(span, Op.JUMP_EQUAL, offers, out.constant(1), settled)
    someone = Const(span, PLAYER, 1)  # OFFER has the real one
    chooser, everyone = Chooser(span, someone, someone, Text(span, (_QUESTION,))), out.image.words[Code.ALL_SEATS]
    picked = choices.await_pick(out, span, chooser, None, out.constant(everyone), restart, has_tuples=False)
    out.emit(span, Op.MULTIPLY, chosen, picked + Offer.VALUE, out.constant(len(ready)))
    for rank, entry in enumerate(entries[1:], 1):
        with out.unless(span, Op.JUMP_UNEQUAL, picked + Offer.ENTRY, out.constant(entry)):
            out.emit(span, Op.ADD, chosen, chosen, out.constant(rank))
    out.place(settled)
