"""Matches the columns of a table to the fields of its kind."""

import re
from collections.abc import Sequence

import attrs

from interpreter.language.checker.context import Checker
from interpreter.language.model.declarations import Field, Kind, Option
from interpreter.language.model.types import TEXT
from interpreter.language.sheets import boards, count_headings
from interpreter.language.sheets.cell_values import key
from interpreter.language.sheets.table import NAME_HEADINGS, Cell, Table

PRINTED_COLUMNS = ("text", "image", "back image")  # each has a place of its own on a card, and need be no field

_EARLIER_STAND_INS = ("title", "qty", "quantity", "count")
_BOARD_HEADINGS = ("board", "section", "category", "categories", "zone", "deck")


@attrs.frozen
class Columns:
    name: int
    copies: int | None
    board: int | None
    fields: dict[Field, int]
    unread: tuple[int, ...]

    def copies_in(self, row: Sequence[Cell]) -> Cell | None:
        return None if self.copies is None else row[self.copies]


def find_columns(checker: Checker, table: Table, kind: Kind) -> Columns | None:
    checker.spend(table.header[0].span, len(table.header) + len(kind.fields) + len(table.rows))
    known = {"name": "name", "copies": "copies"} | {key(name): name for name in kind.fields}
    known |= _stand_ins(checker, table, known)
    board = _board_column(table, known) if checker.model.edition >= 3 else None
    places: dict[str, int] = {}
    unread, errors = [], len(checker.diagnostics)
    for index, cell in enumerate(table.header):
        name = known.get(key(cell.text))
        if name is None:
            unread += [index] * (index != board)
        elif places.setdefault(name, index) != index:
            checker.error(cell.span, "bad-column", f'there are two columns called "{name}"')
    absent = [name for name in dict.fromkeys(known.values()) if name not in places]
    is_valid = len(checker.diagnostics) == errors and "name" in places
    for cell in (table.header[index] for index in unread if not table.from_sheet):
        if cell.text in checker.excused:
            continue
        if not cell.text:
            checker.error(cell.span, "bad-column", "this column has no heading")
        else:
            meant = checker.suggest(cell.text, absent)
            hint = meant or f'add it to "kind {kind.name}:"'
            checker.error(cell.span, "bad-column", f'{kind.type} has no field called "{cell.text}"', hint)
            is_valid = is_valid and not meant
    if "name" not in places and len(checker.diagnostics) == errors:
        taken = [name for name in places if key(name) in NAME_HEADINGS]
        hint = f'"{taken[0]}" is a field of {kind.name}, so it cannot serve as the name' if taken else ""
        checker.error(table.header[0].span, "bad-column", 'a table needs a "name" column', hint)
    fields = {field: places[name] for name, field in kind.fields.items() if name in places}
    for field, index in fields.items():
        checker.listener.meant(table.header[index].span, field)
    _refuse_pictures(checker, table, {table.header[index].span.column: name for name, index in places.items()})
    return Columns(places["name"], places.get("copies"), board, fields, tuple(unread)) if is_valid else None


def as_read(table: Table, columns: Columns) -> Table:
    """Text is what a workbook shows, such as "+2". Numbers and rules go by the cell's value."""
    if all(cell.shown is None for row in table.rows for cell in row):
        return table
    by_value = {columns.copies, *(index for field, index in columns.fields.items() if field.type != TEXT)}

    def read(index: int, cell: Cell) -> Cell:
        return cell if cell.shown is None or index in by_value else Cell(cell.shown, cell.span)

    return attrs.evolve(table, rows=tuple(tuple(map(read, range(len(row)), row)) for row in table.rows))


def _holds_counts(checker: Checker, texts: list[str]) -> bool:
    """A column of notes may be headed "Count" too."""
    words = [word for text in texts for word in re.findall(r"\w+", text)[:1]]
    count = r"\d" if checker.model.edition < 3 else r"[xX]?\d"
    names = checker.model.names
    return not words or any(re.match(count, word) or isinstance(names.get(word), Option) for word in words)


def _stand_ins(checker: Checker, table: Table, known: dict[str, str]) -> dict[str, str]:
    """Such as Qty for `copies`, where the table has no such column and no other that could be it."""
    headings = [key(cell.text) for cell in table.header]
    spare = [index for index, heading in enumerate(headings) if heading not in known]
    if checker.model.edition < 3:
        spare = [index for index in spare if headings[index] in _EARLIER_STAND_INS]
        by_letters = {}
    else:
        by_letters = {_letters(heading): name for heading, name in known.items()}
    fitting: dict[str, list[int]] = {}
    for index in list(spare):
        if name := by_letters.get(_letters(headings[index])):
            fitting.setdefault(name, []).append(index)
            spare.remove(index)
    # Beside fields, an amount may be a number on the card.
    has_fields = bool({*fitting, *map(known.get, headings)} - {"name", None})
    for heading in NAME_HEADINGS:
        fitting["name"] = fitting.get("name") or [index for index in spare if headings[index] == heading]
    fitting["copies"] = fitting.get("copies") or [
        index
        for index in spare
        if count_headings.is_count(table.header[index].text) or (headings[index] == "amount" and not has_fields)
        if _holds_counts(checker, [row[index].text for row in table.rows])
    ]
    return {headings[each[0]]: name for name, each in fitting.items() if len(each) == 1 and key(name) not in headings}


def _letters(heading: str) -> str:
    """So that `@cost`, `Cost ($)` and `HitPoints` find their fields. A sign such as `+` or `%` changes the meaning."""
    return re.sub(r"[\s@*:.?$€£()\[\]{}<>]+", "", heading)


def _board_column(table: Table, known: dict[str, str]) -> int | None:
    """One that says, on some row, that a card is in the sideboard or the like."""
    for index, heading in enumerate(key(cell.text) for cell in table.header):
        if heading in _BOARD_HEADINGS and heading not in known:
            texts = {row[index].text for row in table.rows}
            named = {boards.named(text) for text in texts} - {None}
            apart = (text for text in texts if boards.category(text).board != "deck")
            if len(named) > (heading != "board") or any(key(text) not in boards.ORDINARY_WORDS for text in apart):
                return index
    return None


def _refuse_pictures(checker: Checker, table: Table, used: dict[int, str]) -> None:
    for span in table.pictures:
        if span.column in used:
            message = f'"{used[span.column]}" cannot be read from this cell: it holds a picture, or a failed formula'
            checker.error(span, "bad-value", message, "keep pictures in a column that is not a field")
