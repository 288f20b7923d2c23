"""Turns tables into rows, and decks into lists of them."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from interpreter import limits
from interpreter.diagnostics import where_is
from interpreter.language.checker.context import Checker, past_limit
from interpreter.language.checker.tables import misspellings, sheet_rows, stray_columns
from interpreter.language.checker.tables.cells import TOO_MANY, BadCell, is_blank, refuse, value_in, values_in
from interpreter.language.checker.tables.columns import Columns, as_read, find_columns
from interpreter.language.model.declarations import Deck, Field, Kind, Option, Row, format_value
from interpreter.language.model.types import NUMBER
from interpreter.language.sheets.card_names import CardNames
from interpreter.language.sheets.cell_values import is_dash, key
from interpreter.language.sheets.table import Cell, Table

_BLANK = re.compile(r"\{\s*([^{}]*?)\s*\}")
_TIMES = re.compile(r"[xX×] ?(\d+)|(\d+) ?[xX×]")
_LONGEST_SYMBOL = 2
_WORK_OF_A_ROW = 5

TextCells = dict[Row, dict[Field, Cell]]


def load(checker: Checker, tables: Mapping[Deck, Table]) -> TextCells:
    """Fills in the decks and their rows. Gives the cells that hold rule text, to be checked when all rows are known."""
    texts: TextCells = {}
    tables = {deck: table.in_edition(checker.model.edition) for deck, table in tables.items()}
    found = {deck: find_columns(checker, table, deck.kind) for deck, table in tables.items() if deck.kind}
    usable = {deck: columns for deck, columns in found.items() if columns}
    checker.rows_complete &= len(usable) == len(tables)
    tables = {deck: as_read(table, usable[deck]) if deck in usable else table for deck, table in tables.items()}
    described = {deck.kind for deck, columns in usable.items() if columns.fields}
    tabled = {deck.kind for deck in usable if not tables[deck].is_list and deck.file is None}
    lists, defining = [], []
    for deck, columns in sorted(usable.items(), key=lambda each: not each[1].fields):
        table, is_checked = tables[deck], checker.model.edition >= 3
        # Where a kind has no table with fields, a table of names has no other deck to take its pieces from.
        has_source = deck.kind in (tabled | described if table.is_list and is_checked else described)
        defines = bool(columns.fields) or (not has_source and deck.file is None and checker.rows_complete)
        if is_checked and stray_columns.refuse(checker, deck, table, columns, defines):
            checker.rows_complete &= not defines
        elif defines:
            _define_rows(checker, deck, table, columns, texts)
            defining += [(deck, columns)] * is_checked
        else:
            lists.append(deck)
    misspellings.refuse(checker, defining)
    names = CardNames(checker.model.rows if lists else ())
    for deck in lists:
        _list_rows(checker, deck, tables[deck], usable[deck], names)
    for deck, table in tables.items():
        deck.table = deck.table and table
        pieces = sum(copies for _, copies in deck.rows + deck.sideboard)
        if pieces > limits.PIECES:
            raise past_limit(table.header[0].span, f'"{deck.name}" has more than {limits.PIECES:,} pieces')
        checker.spend(table.header[0].span, pieces)
    return texts


def copies_in(checker: Checker, cell: Cell | None) -> int:
    if cell is None or not cell.text:
        return 1
    if is_dash(cell.text):
        raise refuse(checker, cell, "bad-value", "a dash could mean no copies, or the usual one", "write 0 or 1")
    times = None if cell.text in checker.model.names else _TIMES.fullmatch(cell.text)
    copies = value_in(checker, cell.part(*times.span(times.lastindex or 0)) if times else cell, NUMBER)
    if copies is None or not 0 <= copies <= limits.PIECES:
        raise refuse(checker, cell, "bad-value", f"the number of copies must be from 0 to {limits.PIECES:,}")
    return int(copies)


def _define_rows(checker: Checker, deck: Deck, table: Table, columns: Columns, texts: TextCells) -> None:
    assert deck.kind
    needed = [field for field in deck.kind.fields.values() if field.form == "value" and not field.defaults]
    for field in needed:
        if field not in columns.fields and not field.type.is_unknown:
            message = f'this table has no column for "{field.name}"'
            checker.error(table.header[0].span, "bad-column", message, _give_default(field))
    names = {index: field.name for field, index in columns.fields.items()}
    headings = [names.get(index, key(cell.text)) for index, cell in enumerate(table.header)]
    for cells, board in sheet_rows.of_new_pieces(checker, table, columns):
        try:
            copies = copies_in(checker, columns.copies_in(cells))
        except BadCell:
            copies = 1
        span = cells[columns.name].span
        blank = {index for field, index in columns.fields.items() if is_blank(cells[index], field)}
        cells = tuple(Cell("", cell.span) if index in blank else cell for index, cell in enumerate(cells))
        written = {heading: cell.text for heading, cell in zip(headings, cells, strict=True) if cell.text}
        text = {field: cells[index] for field, index in columns.fields.items() if field.form != "value"}
        checker.spend(span, len(cells) // 10)
        for name, values in _expand(checker, deck.kind, cells, columns):
            checker.check_name(span, name)
            if len(checker.model.rows) >= limits.PIECE_NAMES and name not in checker.model.rows:
                raise past_limit(span, TOO_MANY)
            row = Row(name, span, len(checker.model.rows), deck.kind, texts=written, deck=deck)
            part = deck.sideboard if board == "sideboard" else deck.rows
            part.append((_register(checker, row, values, text, texts), 0 if board == "maybeboard" else copies))


def _give_default(field: Field) -> str:
    example = "0" if field.type == NUMBER else "nothing"
    return f'fill it in, or give the field a default: "{field.name}: {field.type.spelling} = {example}"'


def _expand(
    checker: Checker, kind: Kind, cells: Sequence[Cell], columns: Columns
) -> Iterator[tuple[str, dict[Field, Any]]]:
    """The name and values of each row that one line of a table stands for."""
    name = cells[columns.name]
    checker.check_name(name.span, name.text)
    choices: dict[Field, Sequence[Any]] = {}
    for field in (*columns.fields, *kind.fields.values()):
        cell = cells[columns.fields[field]] if field in columns.fields else None
        if field.form != "value" or field in choices:
            continue
        choices[field] = field.defaults or (None,)
        if cell and cell.text:
            try:
                choices[field] = values_in(checker, cell, field.type)
            except BadCell:
                checker.rows_complete &= not _BLANK.search(name.text)
        elif cell and not field.defaults and not field.type.is_unknown:
            checker.error(cell.span, "bad-value", f'"{name.text}" has no "{field.name}"', _give_default(field))
    blanks = {key(field.name): field for field in choices} if "{" in name.text else {}
    count = math.prod(map(len, choices.values()))
    for blank in _BLANK.finditer(name.text):
        if key(blank[1]) in blanks:
            checker.listener.meant(name.part(*blank.span(1)).span, blanks[key(blank[1])])
        elif _is_meant_as_field(checker, blank[1], kind):
            message = f'there is no field "{blank[1]}" to fill into this name'
            checker.error(name.span, "bad-value", message, checker.suggest(blank[1], blanks))
            checker.rows_complete = False
            return
    if count > limits.PIECE_NAMES:
        raise past_limit(name.span, TOO_MANY)
    members = sum(len(each[0]) for each in choices.values() if each and isinstance(each[0], tuple))
    checker.spend(name.span, count * (_WORK_OF_A_ROW + len(kind.fields) + members))
    for combination in itertools.product(*choices.values()):
        values = dict(zip(choices, combination, strict=True))
        yield _filled(checker, name.text, blanks, values), values


def _is_meant_as_field(checker: Checker, word: str, kind: Kind) -> bool:
    """Anything else in braces, such as the {R} of a symbol, is part of the name."""
    is_setting = isinstance(checker.model.names.get(word), Option) or word in checker.excused
    return is_setting or (len(word) > _LONGEST_SYMBOL and bool(checker.closest(key(word), map(key, kind.fields))))


def _filled(checker: Checker, name: str, blanks: Mapping[str, Field], values: Mapping[Field, Any]) -> str:
    def fill(blank: re.Match[str]) -> str:
        field = blanks.get(key(blank[1]))
        if field is None:
            return blank[0]
        checker.used.add(field)
        return format_value(checker.model.plain(values[field], field.type))

    return " ".join(_BLANK.sub(fill, name).split())


def _register(checker: Checker, row: Row, values: dict[Field, Any], text: dict[Field, Cell], texts: TextCells) -> Row:
    """A row that says again what another says is that row."""
    first = checker.model.rows.setdefault(row.name, row)
    text = {field: cell for field, cell in text.items() if cell.text}
    if first is row:
        checker.model.piece_names.values[row.index] = row.name
        for field, value in values.items():
            field.column.values[row.index] = value
        texts[row] = text
    elif (
        first.kind is not row.kind
        or any(field.column.values[first.index] != value for field, value in values.items())
        or {field: cell.text for field, cell in text.items()}
        != {field: cell.text for field, cell in texts[first].items()}
    ) and (first.span != row.span or checker.rows_complete):
        message = f'there is already a different piece called "{row.name}", from {where_is(first.span, row.span)}'
        hint = 'put each field that says "each" into the name, as in {rank}' if first.span == row.span else ""
        checker.error(row.span, "duplicate-name", message, hint)
    return first


def _list_rows(checker: Checker, deck: Deck, table: Table, columns: Columns, names: CardNames) -> None:
    for entry in sheet_rows.of_known_pieces(checker, table, columns, names):
        name, row = entry.name, checker.model.rows.get(entry.card or "")
        if row is None:
            if checker.would_know_piece(name.text):
                hint = entry.hint or checker.suggest(name.text, checker.model.rows)
                checker.error(name.span, "unknown-piece", f'there is no piece called "{name.text}"', hint)
        elif row.kind is not deck.kind:
            checker.error(name.span, "wrong-type", f'"{row.name}" is {row.kind.type}, which "{deck.name}" cannot hold')
        else:
            checker.listener.meant(name.span, row)
            with suppress(BadCell):
                copies = copies_in(checker, entry.copies)
                (deck.sideboard if entry.board == "sideboard" else deck.rows).append((row, copies))
