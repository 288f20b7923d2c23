"""Turns tables into rows, and decks into lists of them."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from interpreter import limits
from interpreter.diagnostics import where_is
from interpreter.language.checker.cells import BadCell, value_in, values_in
from interpreter.language.checker.context import Checker, past_limit
from interpreter.language.model.declarations import Deck, Field, Kind, Row, format_value
from interpreter.language.model.types import NUMBER
from interpreter.language.sheets.cell_values import key
from interpreter.language.sheets.deck_lists import reread
from interpreter.language.sheets.table import Cell, Table

_BLANK = re.compile(r"\{\s*([^{}]*?)\s*\}")
_NEAR_MISS = 0.75
_WORK_OF_A_ROW = 5

TextCells = dict[Row, dict[Field, Cell]]


@attrs.frozen
class _Columns:
    name: int
    copies: int | None
    fields: dict[Field, int]


def load(checker: Checker, tables: Mapping[Deck, Table]) -> TextCells:
    """Fills in the decks and their rows. Gives the cells that hold rule text, to be checked when all rows are known."""
    texts: TextCells = {}
    found = {deck: _columns(checker, table, deck.kind) for deck, table in tables.items() if deck.kind}
    usable = {deck: columns for deck, columns in found.items() if columns}
    checker.rows_complete &= len(usable) == len(tables)
    described = {deck.kind for deck, columns in usable.items() if columns.fields}
    lists = []
    for deck, columns in sorted(usable.items(), key=lambda each: not each[1].fields):
        # Where a kind has no table with fields, a table of names has no other deck to take its pieces from.
        if columns.fields or (deck.kind not in described and deck.file is None and checker.rows_complete):
            _define_rows(checker, deck, tables[deck], columns, texts)
        else:
            lists.append(deck)
    by_key: dict[str, list[Row]] = {}
    for row in checker.model.rows.values() if lists else ():
        by_key.setdefault(key(row.name), []).append(row)
    for deck in lists:
        _list_rows(checker, deck, tables[deck], usable[deck], by_key)
    for deck, table in tables.items():
        pieces = sum(copies for _, copies in deck.rows)
        if pieces > limits.PIECES:
            raise past_limit(table.header[0].span, f'"{deck.name}" has more than {limits.PIECES:,} pieces')
        checker.spend(table.header[0].span, pieces)
    return texts


def _columns(checker: Checker, table: Table, kind: Kind) -> _Columns | None:
    checker.spend(table.header[0].span, len(table.header) + len(kind.fields) + len(table.rows))
    known = {"name": "name", "copies": "copies"} | {key(name): name for name in kind.fields}
    places: dict[str, int] = {}
    strays, errors = [], len(checker.diagnostics)
    for index, cell in enumerate(table.header):
        name = known.get(key(cell.text))
        if name is None:
            strays.append(cell)
        elif places.setdefault(name, index) != index:
            checker.error(cell.span, "bad-column", f'there are two columns called "{name}"')
    absent = [name for name in known.values() if name not in places]
    is_valid = len(checker.diagnostics) == errors and "name" in places
    for cell in strays:
        if cell.text in checker.excused:
            continue
        if not table.from_sheet and not cell.text:
            checker.error(cell.span, "bad-column", "this column has no heading")
        elif not table.from_sheet:
            meant = checker.suggest(cell.text, absent)
            hint = meant or f'add it to "kind {kind.name}:"'
            checker.error(cell.span, "bad-column", f'{kind.type} has no field called "{cell.text}"', hint)
            is_valid = is_valid and not meant
        elif meant := _near_miss(checker, cell.text, absent):
            checker.warn(cell.span, "stray-column", f'the column "{cell.text}" is not read', f'did you mean "{meant}"?')
    if "name" not in places and len(checker.diagnostics) == errors:
        checker.error(table.header[0].span, "bad-column", 'a table needs a "name" column')
    fields = {field: places[name] for name, field in kind.fields.items() if name in places}
    for field, index in fields.items():
        checker.listener.meant(table.header[index].span, field)
    return _Columns(places["name"], places.get("copies"), fields) if is_valid else None


def _near_miss(checker: Checker, header: str, absent: Sequence[str]) -> str:
    if "copies" in absent and key(header) in ("count", "quantity", "qty", "amount", "copy"):
        return "copies"
    words = re.findall(r"\w+", header.casefold())
    return next((name for name in absent if name.casefold() in words), "") or checker.closest(
        header, absent, _NEAR_MISS
    )


def _copies(checker: Checker, cells: Sequence[Cell], columns: _Columns) -> int:
    if columns.copies is None or not cells[columns.copies].text:
        return 1
    cell = cells[columns.copies]
    copies = value_in(checker, cell, NUMBER)
    if copies is None or not 0 <= copies <= limits.PIECES:
        checker.error(cell.span, "bad-value", f"the number of copies must be from 0 to {limits.PIECES:,}")
        raise BadCell
    return int(copies)


def _define_rows(checker: Checker, deck: Deck, table: Table, columns: _Columns, texts: TextCells) -> None:
    assert deck.kind
    needed = [field for field in deck.kind.fields.values() if field.form == "value" and not field.defaults]
    for field in needed:
        if field not in columns.fields and not field.type.is_unknown:
            message = f'this table has no column for "{field.name}"'
            checker.error(table.header[0].span, "bad-column", message, _give_default(field))
    names = {index: field.name for field, index in columns.fields.items()}
    headings = [names.get(index, key(cell.text)) for index, cell in enumerate(table.header)]
    for cells in table.rows:
        if not cells[columns.name].text:
            checker.error(cells[columns.name].span, "bad-value", "this row has no name")
            continue
        try:
            copies = _copies(checker, cells, columns)
        except BadCell:
            copies = 1
        span = cells[columns.name].span
        written = {heading: cell.text for heading, cell in zip(headings, cells, strict=True) if cell.text}
        text = {field: cells[index] for field, index in columns.fields.items() if field.form != "value"}
        checker.spend(span, len(cells) // 10)
        for name, values in _expand(checker, deck.kind, cells, columns):
            checker.check_name(span, name)
            if len(checker.model.rows) >= limits.PIECE_NAMES and name not in checker.model.rows:
                raise past_limit(span, _TOO_MANY)
            row = Row(name, span, len(checker.model.rows), deck.kind, texts=written)
            deck.rows.append((_register(checker, row, values, text, texts), copies))


_TOO_MANY = f"a game has at most {limits.PIECE_NAMES:,} different pieces"


def _give_default(field: Field) -> str:
    example = "0" if field.type == NUMBER else "nothing"
    return f'fill it in, or give the field a default: "{field.name}: {field.type.spelling} = {example}"'


def _expand(
    checker: Checker, kind: Kind, cells: Sequence[Cell], columns: _Columns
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
    strays = [blank for blank in _BLANK.findall(name.text) if key(blank) not in blanks]
    if strays:
        message = f'there is no field "{strays[0]}" to fill into this name'
        checker.error(name.span, "bad-value", message, checker.suggest(strays[0], blanks))
        checker.rows_complete = False
        return
    for blank in _BLANK.finditer(name.text):
        checker.listener.meant(name.part(*blank.span(1)).span, blanks[key(blank[1])])
    count = math.prod(map(len, choices.values()))
    if count > limits.PIECE_NAMES:
        raise past_limit(name.span, _TOO_MANY)
    members = sum(len(each[0]) for each in choices.values() if each and isinstance(each[0], tuple))
    checker.spend(name.span, count * (_WORK_OF_A_ROW + len(kind.fields) + members))
    for combination in itertools.product(*choices.values()):
        values = dict(zip(choices, combination, strict=True))
        yield _filled(checker, name.text, blanks, values), values


def _filled(checker: Checker, name: str, blanks: Mapping[str, Field], values: Mapping[Field, Any]) -> str:
    def fill(blank: re.Match[str]) -> str:
        field = blanks[key(blank[1])]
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


def _list_rows(checker: Checker, deck: Deck, table: Table, columns: _Columns, by_key: Mapping[str, list[Row]]) -> None:
    def find(name: str) -> Row | None:
        alike = by_key.get(key(name), [])
        return checker.model.rows.get(name) or (alike[0] if len(alike) == 1 else None)

    for written in table.rows:
        cells: tuple[Cell, ...] | None = written
        if find(written[columns.name].text) is None and (columns.name, columns.copies, len(written)) == (0, 1, 2):
            cells = reread(written, lambda name: find(name) is not None)
        if cells is None:
            continue
        name = cells[columns.name]
        row = find(name.text)
        if row is None:
            if checker.would_know_piece(name.text):
                hint = checker.suggest(name.text, checker.model.rows)
                checker.error(name.span, "unknown-piece", f'there is no piece called "{name.text}"', hint)
        elif row.kind is not deck.kind:
            checker.error(name.span, "wrong-type", f'"{row.name}" is {row.kind.type}, which "{deck.name}" cannot hold')
        else:
            checker.listener.meant(name.span, row)
            with suppress(BadCell):
                deck.rows.append((row, _copies(checker, cells, columns)))
