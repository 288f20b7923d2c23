"""Reads a stopped state's cells. The machine's own helpers do the looking, so that Python and the log always agree."""

import functools
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from interpreter.engine.compiler.layout.image import shape_of
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.instructions.choices import write_member, write_offer
from interpreter.engine.machine.instructions.tuples import named_count, tuple_of
from interpreter.engine.machine.state import events
from interpreter.engine.machine.state.accessors import offer_at, offer_count, row_of
from interpreter.engine.machine.state.layout import CHANCE, NOTHING, Cell, Entry, Log, Offer, Part
from interpreter.engine.machine.subset import Cells
from interpreter.game.results import Choice
from interpreter.game.story.log_reader import A_PIECE, BETWEEN_MEMBERS, Namer, Reader, SeenOffer, plain
from interpreter.language.model.types import Type


def _written(program: Program, write: Callable[[Cells], None], values: int = 1) -> Reader:
    log = [0] * ((1 + values) * events.SIGHTING_CELLS + 4)
    log[Log.END] = 1
    write(log)
    return Reader(program, log, 1)


def sight(program: Program, cells: Cells, item: int, of: Type) -> Any:
    """A single value, as `Namer` takes it."""
    return _written(program, lambda log: events.write_value(program.code, cells, log, shape_of(of), item)).value(of)


def offer(program: Program, cells: Cells, index: int) -> SeenOffer:
    values = named_count(program.code, cells, offer_at(cells, index))
    return _written(program, lambda log: write_offer(program.code, cells, log, index), values).offer()


def _offers(program: Program, cells: Cells) -> Iterator[SeenOffer]:
    """Thousands of groups may be made of a few pieces, so each of those is looked at once."""

    @functools.cache
    def member(item: int, of: Type) -> Any:
        return _written(program, lambda log: write_member(program.code, cells, log, shape_of(of), item)).value(of)

    for index in range(offer_count(cells)):
        entry = program.image.meanings[cells[offer_at(cells, index) + Offer.ENTRY]]
        if not entry.parts:
            yield offer(program, cells, index)
            continue
        items, values = iter(members(cells, tuple_of(cells, offer_at(cells, index)))), []
        for (_, of), first in zip(entry.parts, items, strict=False):
            values.append([member(x, of.member) for x in islice(items, first)] if of.is_group else member(first, of))
        yield SeenOffer(entry, 0, None, values)


def choices(program: Program, cells: Cells) -> tuple[Choice, ...]:
    by_chance, indices = cells[Cell.PLAYER] == CHANCE, range(offer_count(cells))
    words = Namer(program, None if by_chance else cells[Cell.PLAYER])
    labels = _made_unique([words.label(each, choosing=True) for each in _offers(program, cells)])
    if not by_chance:
        return tuple(map(Choice, labels))
    weights = [cells[offer_at(cells, index) + Offer.WEIGHT] for index in indices]
    total = sum(weights)
    return tuple(Choice(label, weight / total) for label, weight in zip(labels, weights, strict=True))


def reordered(program: Program, cells: Cells, labels: list[str], wanted: str) -> int | None:
    """The offer that has this label, but for the order within a group that `subsets` made."""
    words, code = Namer(program, cells[Cell.PLAYER] or None), program.code
    for index in (index for index, label in enumerate(labels) if sorted(label) == sorted(wanted)):
        seen, parts = offer(program, cells, index), code[cells[offer_at(cells, index) + Offer.ENTRY] + Entry.PARTS]
        for at, value in enumerate(seen.value if seen.entry.parts else ()):
            group = words.candidate(value, choosing=True)
            before, _, after = labels[index].partition(group)
            fits = code[parts + 1 + at * Part.SIZE + Part.IS_UNORDERED] and wanted.startswith(before)
            typed = wanted.removeprefix(before).removesuffix(after).split(BETWEEN_MEMBERS)
            if fits and sorted(typed) == sorted(group.split(BETWEEN_MEMBERS)):
                return index
    return None


def _made_unique(labels: list[str]) -> list[str]:
    taken, counts, unique = set(labels), dict.fromkeys(labels, 0), []
    for label in labels:
        counts[label] += 1
        while counts[label] > 1 and f"{label} ({counts[label]})" in taken:
            counts[label] += 1
        unique.append(label if counts[label] == 1 else f"{label} ({counts[label]})")
    return unique


def members(cells: Cells, group: int) -> list[int]:
    return list(cells[group + 1 : group + 1 + cells[group]])


def exported(program: Program, cells: Cells, item: int, of: Type) -> Any:
    """A value for a program that sees everything: pieces as names, players as seats, groups and zones as lists."""
    if of.is_group:
        return [exported(program, cells, member, of.member) for member in members(cells, item)]
    if item == NOTHING:
        return None
    if of.form == "zone":
        return [exported(program, cells, piece, A_PIECE) for piece in members(cells, cells[item])]
    if of.form == "piece":
        return program.rows[row_of(program.code, cells, item)].name
    return item if of.form == "player" else plain(program, item, of)
