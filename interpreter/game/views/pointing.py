"""What to mark on a table at a choice: what is on offer, what is already picked, and what it is all about."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.instructions.tuples import is_out_of_sight, named_count, named_piece, tuple_of
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.accessors import offer_at, offer_count
from interpreter.engine.machine.state.basics import value
from interpreter.engine.machine.state.event_layout import EventAt
from interpreter.engine.machine.state.layout import NOTHING, PIECE, Cell, Frame, Log, Offer
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.subset import Cells
from interpreter.game.views.inspection import members
from interpreter.language.model.declarations import Zone
from interpreter.language.model.types import PLAYER, Type


class Pointers(NamedTuple):
    """By the addresses of pieces and zones."""

    choices: dict[int, list[int]]
    picked: set[int]
    about: set[int]


def pointers(program: Program, cells: Cells, log: Cells, question: str, is_asked: bool) -> Pointers:
    """Only whoever `is_asked` is shown the offers, and the question."""
    about = set(_in_phases(program, cells))
    if not is_asked:
        return Pointers({}, set(), about)
    choices: dict[int, list[int]] = {}
    picked = set[int]()
    for index in range(offer_count(cells)):
        offer = offer_at(cells, index)
        for address in _pieces(program, cells, offer) | set(_zones(program, cells, offer, question)):
            choices.setdefault(address, []).append(index)
        if register := program.image.gathering.get(cells[offer + Offer.ENTRY]):
            picked.update(members(cells, cells[cells[Cell.FP] + register]))
    about.update(_in_question(program, cells, log) if question else ())
    return Pointers(choices, {each for each in picked if _is_in_sight(program, cells, each)}, about)


def _is_in_sight(program: Program, cells: Cells, piece: int) -> bool:
    """Pointing at an unknown piece in another's hand would tell the order of that hand."""
    return not is_out_of_sight(program.code, cells, piece) or chooser_knows(cells, piece)


def _pieces(program: Program, cells: Cells, offer: int) -> set[int]:
    """Those that it names, and the one that offers it."""
    named = {
        named_piece(program.code, cells, offer, at) for at in range(1, named_count(program.code, cells, offer) + 1)
    }
    return {*(each for each in named if _is_in_sight(program, cells, each)), cells[offer + Offer.SOURCE]} - {NOTHING}


def _zones(program: Program, cells: Cells, offer: int, question: str) -> Iterator[int]:
    """A number or a named value stands for a zone's key where the choice speaks of that zone, or names a piece too."""
    entry = program.image.meanings[cells[offer + Offer.ENTRY]]
    named = [(entry.type, cells[offer + Offer.VALUE])] if entry.type else []
    items = iter(members(cells, tuple_of(cells, offer)) if entry.parts else ())
    for (_, of), first in zip(entry.parts, items, strict=False):
        named += [(of.member, each) for each in islice(items, first)] if of.is_group else [(of, first)]
    yield from (item for of, item in named if of.form == "zone" and item != NOTHING)
    keys = [(of, item) for of, item in named if of.form in ("number", "value")]
    kinds = {of.name for of, _ in named if of.form == "piece"}
    words = " ".join([entry.label, entry.name, question, *(word for word, _ in entry.parts)]).lower().replace("_", " ")
    found = list(_keyed_by(program, keys, cells[Cell.PLAYER])) if keys else []
    spoken = [address for zone, address in found if zone.name.lower().replace("_", " ") in words]
    is_a_place = len(keys) > 1 or any(of.form == "value" for of, _ in keys)
    yield from spoken or (address for zone, address in found if is_a_place and zone.type.name in kinds)


def _keyed_by(program: Program, keys: list[tuple[Type, int]], seat: int) -> Iterator[tuple[Zone, int]]:
    """The zones that have just these keys, besides the chooser's seat."""
    for zone in program.model.every(Zone):
        wanted, left = [per.key for per in zone.written_keys], iter(keys)
        if [of for of in wanted if of != PLAYER] == [of for of, _ in keys]:
            values = [seat if of == PLAYER else next(left)[1] for of in wanted]
            own, *second = values[:: -1 if zone.family and zone.family.is_written_first else 1]
            if own in zone.keys and second == [zone.second] * bool(zone.family):
                yield zone, program.plan.address(zone, own)


def _in_phases(program: Program, cells: Cells) -> Iterator[int]:
    """A phase is announced with its values, unless they may be secrets."""
    for frame, _ in memory.frames(cells):
        routine = program.image.meanings[cells[frame + Frame.ROUTINE]]
        for index, parameter in enumerate(routine.parameters if routine.form == "phase" else ()):
            if parameter.type.form == "piece" and program.knowledge.may_announce(parameter):
                yield cells[frame + Frame.LOCALS + index]


def _in_question(program: Program, cells: Cells, log: Cells) -> Iterator[int]:
    """The instruction that told it still has its values at hand."""
    code, told = program.code, log[Log.LAST_TOLD]
    pc = log[told + EventAt.PC]
    for at in range(pc + 3, pc + 3 + 2 * code[pc + 2] if told else 0, 2):
        if code[at] == PIECE:
            yield value(code, cells, at + 1)
