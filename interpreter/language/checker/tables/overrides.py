"""Changes single cells: by `set "Sun Eater".cost = 7` in a file, or by "Sun Eater.cost" among the options."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import attrs

from interpreter import limits
from interpreter.diagnostics import Span, UsageError
from interpreter.language.checker.context import Checker
from interpreter.language.checker.tables.cells import BadCell, refuse, value_in
from interpreter.language.checker.tables.decks import TextCells, copies_in
from interpreter.language.model.declarations import (
    CellChange,
    Deck,
    Field,
    Kind,
    Model,
    Option,
    Row,
    Settings,
    Variant,
    format_value,
    names_a_cell,
)
from interpreter.language.model.nodes import Const, Unseated, walk
from interpreter.language.model.types import TEXT
from interpreter.language.sheets.card_names import CardNames
from interpreter.language.sheets.cell_values import key
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import tree

_COPIES = "copies"


@attrs.frozen
class Override:
    piece: Cell
    field: Cell
    value: Cell
    is_on: bool = True  # one that is off is only checked
    by_run: bool = False


def written(node: tree.CellSetting, is_on: bool) -> Override:
    """A value in quotes is the cell's text, so it can hold a rule too."""
    first, last = node.values[0], node.values[-1]
    span = first.span.through(last.span)
    text = first.value if first is last and isinstance(first, tree.Constant) and span.text[0] == '"' else span.text
    piece, field = Cell(str(node.piece.value), node.piece.span), Cell(node.name.text, node.name.span)
    return Override(piece, field, Cell(str(text), span), is_on)


def gather(changes: Sequence[tuple[Variant | None, tree.CellSetting]], settings: Settings) -> list[Override]:
    """Later wins, in the same order as for options."""
    found = [written(node, variant is None or variant.on) for variant, node in changes]
    for name, given in settings.options.items():
        if names_a_cell(name):
            piece, _, field = name.rpartition(".")
            value = format_value(list(given) if isinstance(given, tuple) else given)
            texts = map(str.strip, (piece, field, value))
            cells = [Cell(text, Span(name, quote=text, length=len(text))) for text in texts]
            found.append(Override(cells[0], cells[1], cells[2], by_run=True))
    return found


def change_fields(checker: Checker, overrides: Sequence[Override], texts: TextCells) -> None:
    """Before any rule text is read."""
    for each in overrides:
        if key(each.field.text) != _COPIES:
            _attempt(checker, each, texts)


def change_copies(checker: Checker, overrides: Sequence[Override]) -> None:
    """After all rules are read, since they tell which decks are in play."""
    for each in overrides:
        if key(each.field.text) == _COPIES:
            _attempt(checker, each, None)


def _attempt(checker: Checker, override: Override, texts: TextCells | None) -> None:
    if checker.has_errors() and (override.by_run or not checker.rows_complete):
        return
    with suppress(BadCell):
        name, change = _set_copies(checker, override) if texts is None else _set_field(checker, override, texts)
        if override.by_run:
            earlier = checker.model.changed_cells.pop(name, change)
            checker.model.changed_cells[name] = attrs.evolve(change, usual=earlier.usual)
    if override.by_run and checker.has_errors():
        fault = checker.diagnostics[-1]
        raise UsageError(f'cannot set "{fault.file}": {fault.message}' + f"; {fault.hint}" * bool(fault.hint))


def _row(checker: Checker, cell: Cell) -> Row:
    rows = checker.model.rows
    checker.spend(cell.span, 0 if cell.text in rows else len(rows))
    name = cell.text if cell.text in rows else CardNames(rows).find(cell.text)
    if name is None:
        message = f'there is no piece called "{cell.text}"'
        raise refuse(checker, cell, "unknown-piece", message, checker.suggest(cell.text, rows))
    checker.listener.meant(cell.span, rows[name])
    return rows[name]


def _field(checker: Checker, kind: Kind, cell: Cell) -> Field:
    field = kind.fields.get(cell.text) or {key(name): each for name, each in kind.fields.items()}.get(key(cell.text))
    if field is None:
        hint = checker.suggest(cell.text, kind.fields) or f"it has {', '.join([*kind.fields, _COPIES])}"
        raise refuse(checker, cell, "unknown-name", f'{kind.type} has no field called "{cell.text}" to set', hint)
    checker.listener.meant(cell.span, field)
    return field


def _set_field(checker: Checker, override: Override, texts: TextCells) -> tuple[str, CellChange]:
    row, cell = _row(checker, override.piece), override.value
    field = _field(checker, row.kind, override.field)
    if field.type.is_unknown and field.form == "value":
        raise BadCell
    usual = _shown(checker.model, row, field)
    if field.form == "value" and not (cell.text or field.defaults or field.type == TEXT):
        raise refuse(checker, cell, "bad-value", f'"{field.name}" has no default, so it needs a value')
    is_default = field.form != "value" or (not cell.text and field.defaults)
    value = next(iter(field.defaults), None) if is_default else value_in(checker, cell, field.type)
    if override.is_on:
        row.texts = {name: text for name, text in (row.texts | {field.name: cell.text}).items() if text}
        checker.replaced.add((row, field))
        if field.form == "value":
            field.column.values[row.index] = value
        else:
            texts[row] = {each: old for each, old in (texts[row] | {field: cell}).items() if old.text}
    return f"{row.name}.{field.name}", CellChange(row.name, _shown(checker.model, row, field), usual)


def _shown(model: Model, row: Row, field: Field) -> Any:
    """A number or flag as itself, and all else as a cell would hold it."""
    if field.form != "value":
        return row.texts.get(field.name, "")
    plain = model.plain(field.column.values[row.index], field.type)
    return plain if isinstance(plain, int) else format_value(plain) or ("[]" if field.type.is_group else "")


def _decks_in_play(checker: Checker) -> list[Deck]:
    model = checker.model
    code = [routine.body for routine in model.routines if routine.form not in ("example", "legal")]
    values = [node.value for node in walk(*code) if isinstance(node, Const)]
    values += [value for kind in model.every(Kind) for f in kind.fields.values() for value in f.column.values.values()]
    checker.spend(model.span, len(values) // 10)
    return list(dict.fromkeys([*model.deck_lists(), *(value for value in values if isinstance(value, Deck))]))


def _deck_and_row(checker: Checker, cell: Cell) -> tuple[Deck, Row, bool]:
    """And whether the name alone says which deck. It may be given as in "heroes.Robin"."""
    model = checker.model
    for deck in [] if cell.text in model.rows else [*model.deck_lists(), *model.every(Deck)]:
        if cell.text.startswith(f"{deck.name}."):
            row = _row(checker, Cell(cell.text[len(deck.name) + 1 :], cell.span._replace(length=0)))
            if row.kind is not deck.kind:
                raise refuse(checker, cell, "wrong-type", f'"{deck.name}" cannot hold {row.kind.type}')
            _depend_on_seats(model, [deck] if deck.file else [])
            return deck, row, False
    row = _row(checker, cell)
    listing = [deck for deck in _decks_in_play(checker) if any(each is row for each, _ in deck.rows)]
    _depend_on_seats(model, listing)
    listing = [deck for deck in listing if deck is row.deck] or listing
    if len(listing) == 1:
        return listing[0], row, listing[0] is row.deck or listing[0].file is not None
    decks = listing or [deck for deck in model.deck_lists() or model.every(Deck) if deck.kind is row.kind]
    message = f'"{row.name}" is in {"several decks that are" if listing else "no deck that is"} in play'
    hint = f'say which deck, as in "{decks[0].name if decks else "DECK"}.{row.name}"'
    raise refuse(checker, cell, "which-deck", message, hint)


def _depend_on_seats(model: Model, decks: Sequence[Deck]) -> None:
    """Notes that it matters whether these are in play."""
    for option in model.every(Option):
        if isinstance(option.value, Unseated) and any(deck in option.value for deck in decks):
            option.value.is_needed_early = True


def _set_copies(checker: Checker, override: Override) -> tuple[str, CellChange]:
    deck, row, is_plain = _deck_and_row(checker, override.piece)
    usual, copies = sum(count for each, count in deck.rows if each is row), copies_in(checker, override.value)
    if sum(count for _, count in deck.rows) - usual + copies > limits.PIECES:
        raise refuse(checker, override.value, "limit", f'"{deck.name}" would have more than {limits.PIECES:,} pieces')
    if override.is_on:
        place = next((index for index, (each, _) in enumerate(deck.rows) if each is row), len(deck.rows))
        deck.rows[place:] = [(row, copies), *(each for each in deck.rows[place:] if each[0] is not row)]
    return f"{deck.name}." * (not is_plain) + f"{row.name}.{_COPIES}", CellChange(row.name, copies, usual, deck.name)
