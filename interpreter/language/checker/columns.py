"""Matches the columns of a table to the fields of its kind."""

import re
from collections.abc import Sequence

import attrs

from interpreter.language.checker.context import Checker
from interpreter.language.model.declarations import Field, Kind, Option
from interpreter.language.model.types import TEXT
from interpreter.language.sheets.cell_values import key
from interpreter.language.sheets.table import NAME_HEADINGS, Cell, Table

_STAND_INS = {"name": NAME_HEADINGS[1:], "copies": ("qty", "quantity", "count")}
_NEAR_MISS = 0.75


@attrs.frozen
class Columns:
    name: int
    copies: int | None
    fields: dict[Field, int]

    def copies_in(self, row: Sequence[Cell]) -> Cell | None:
        return None if self.copies is None else row[self.copies]


def find_columns(checker: Checker, table: Table, kind: Kind) -> Columns | None:
    checker.spend(table.header[0].span, len(table.header) + len(kind.fields) + len(table.rows))
    known = {"name": "name", "copies": "copies"} | {key(name): name for name in kind.fields}
    known |= _stand_ins(checker, table, known)
    places: dict[str, int] = {}
    strays, errors = [], len(checker.diagnostics)
    for index, cell in enumerate(table.header):
        name = known.get(key(cell.text))
        if name is None:
            strays.append(cell)
        elif places.setdefault(name, index) != index:
            checker.error(cell.span, "bad-column", f'there are two columns called "{name}"')
    absent = [name for name in dict.fromkeys(known.values()) if name not in places]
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
        taken = [name for name in places if key(name) in NAME_HEADINGS]
        hint = f'"{taken[0]}" is a field of {kind.name}, so it cannot serve as the name' if taken else ""
        checker.error(table.header[0].span, "bad-column", 'a table needs a "name" column', hint)
    fields = {field: places[name] for name, field in kind.fields.items() if name in places}
    for field, index in fields.items():
        checker.listener.meant(table.header[index].span, field)
    _refuse_pictures(checker, table, {table.header[index].span.column: name for name, index in places.items()})
    return Columns(places["name"], places.get("copies"), fields) if is_valid else None


def as_read(table: Table, columns: Columns) -> Table:
    """Text is what a workbook shows, such as "+2". Numbers and rules go by the cell's value."""
    if all(cell.shown is None for row in table.rows for cell in row):
        return table
    by_value = {columns.copies, *(index for field, index in columns.fields.items() if field.type != TEXT)}

    def read(index: int, cell: Cell) -> Cell:
        return cell if cell.shown is None or index in by_value else Cell(cell.shown, cell.span)

    return attrs.evolve(table, rows=tuple(tuple(map(read, range(len(row)), row)) for row in table.rows))


def _stand_ins(checker: Checker, table: Table, known: dict[str, str]) -> dict[str, str]:
    """Such as Qty for `copies`, where the table has no such column and no other that could be it."""
    headings, found = [key(cell.text) for cell in table.header], {}
    for name, others in _STAND_INS.items():
        fitting = [index for index, heading in enumerate(headings) if heading in others and heading not in known]
        if name == "copies":
            fitting = [index for index in fitting if _holds_counts(checker, [row[index].text for row in table.rows])]
        if name not in headings and len(fitting) == 1:
            found[headings[fitting[0]]] = name
    return found


def _holds_counts(checker: Checker, texts: list[str]) -> bool:
    """A column of notes may be headed "Count" too."""
    words = [word for text in texts for word in re.findall(r"\w+", text)[:1]]
    return not words or any(word[0].isdigit() or isinstance(checker.model.names.get(word), Option) for word in words)


def _near_miss(checker: Checker, header: str, absent: Sequence[str]) -> str:
    if "copies" in absent and key(header) in (*_STAND_INS["copies"], "amount", "copy"):
        return "copies"
    words = re.findall(r"\w+", header.casefold())
    return next((name for name in absent if name.casefold() in words), "") or checker.closest(
        header, absent, _NEAR_MISS
    )


def _refuse_pictures(checker: Checker, table: Table, used: dict[int, str]) -> None:
    for span in table.pictures:
        if span.column in used:
            message = f'"{used[span.column]}" cannot be read from this cell: it holds a picture, or a failed formula'
            checker.error(span, "bad-value", message, "keep pictures in a column that is not a field")
