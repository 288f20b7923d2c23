"""Tells which rows of a table are pieces, and whether each is in the deck, its sideboard or neither."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from interpreter.language.checker.context import Checker
from interpreter.language.checker.tables.columns import PRINTED_COLUMNS, Columns
from interpreter.language.model.types import FLAG
from interpreter.language.sheets import boards, cell_values, list_sections
from interpreter.language.sheets.boards import Board
from interpreter.language.sheets.card_names import CardNames
from interpreter.language.sheets.cell_values import is_dash, key
from interpreter.language.sheets.list_sections import Entry
from interpreter.language.sheets.table import Cell, Table

Cells = tuple[Cell, ...]

_TOTAL = re.compile(r"(?:grand |sub ?|deck |card )?totals?(?: cards| copies| count)? ?:?")
_ENDS_IN_COUNT = re.compile(r".*\S(?:\s*[:,;=*]| [-–—])\s*\d+")
_NO_NAMES = CardNames(())


def of_new_pieces(checker: Checker, table: Table, columns: Columns) -> Iterator[tuple[Cells, Board]]:
    """The rows of a table that defines its pieces."""
    if checker.model.edition < 3:
        yield from ((cells, "deck") for cells in table.rows if _has_name(checker, table, columns, cells))
    elif table.is_list:
        entries = _entries(checker, table, _NO_NAMES)
        _refuse_headings(checker, entries)
        yield from (((entry.name, entry.copies or entry.name), entry.board) for entry in entries)
    else:
        rows = list(_rows(checker, table, columns, _NO_NAMES))
        _refuse_subtitles(checker, table, columns, [cells for cells, _ in rows])
        for cells, board in rows:
            entry = list_sections.from_row(cells[columns.name], None, board, _NO_NAMES)
            yield (*cells[: columns.name], entry.name, *cells[columns.name + 1 :]), entry.board


def of_known_pieces(checker: Checker, table: Table, columns: Columns, names: CardNames) -> list[Entry]:
    """The rows of a table or list that picks from other decks. A maybeboard is not read."""
    if table.is_list:
        entries = _entries(checker, table, names)
    else:
        rows = _rows(checker, table, columns, names)
        entries = [list_sections.from_row(row[columns.name], columns.copies_in(row), at, names) for row, at in rows]
    return [entry for entry in entries if entry.board != "maybeboard"]


def is_reserved(table: Table, columns: Columns, cells: Cells) -> bool:
    """A row that only keeps a place for a later piece. Spreadsheets save an unticked box as FALSE."""
    if cells[columns.name].text:
        return False
    flags = [index for field, index in columns.fields.items() if field.type == FLAG]
    read = [*columns.fields.values(), *(i for i in columns.unread if key(table.header[i].text) in PRINTED_COLUMNS)]
    texts = [cells[index].text for index in read if not (index in flags and _is_no(cells[index].text))]
    copies = columns.copies_in(cells)
    texts += [copies.text] if copies and copies.text != "0" else []
    return all(not text or is_dash(text) for text in texts)


def _entries(checker: Checker, table: Table, names: CardNames) -> list[Entry]:
    is_earlier = checker.model.edition < 3
    entries, doubts = list_sections.from_list(table, names, only_bare_titles=is_earlier)
    checker.report(() if is_earlier else doubts)
    return entries


def _rows(checker: Checker, table: Table, columns: Columns, names: CardNames) -> Iterator[tuple[Cells, Board]]:
    sums = [0, 0]  # of the copies since the top, and since the last total
    for cells in table.rows:
        name, copies = cells[columns.name], _number(columns.copies_in(cells))
        labels = [name] if name.text else cells
        may_be_total = table.from_sheet and checker.model.edition >= 3 and copies is not None
        if may_be_total and any(_TOTAL.fullmatch(key(cell.text)) for cell in labels) and not names.find(name.text):
            if copies in sums:
                sums[1] = 0
                continue
            if cells is table.rows[-1]:
                message = f"this looks like a total, but the copies above it come to {sums[0]}"
                checker.error(name.span, "unclear-row", message, "correct or delete it; if it is a card, move it up")
                continue
        if not _has_name(checker, table, columns, cells):
            continue
        sums = [each + (copies or 0) for each in sums]
        yield cells, "deck" if columns.board is None else _board(checker, table, columns.board, cells)


def _has_name(checker: Checker, table: Table, columns: Columns, cells: Cells) -> bool:
    name = cells[columns.name]
    if not name.text and not is_reserved(table, columns, cells):
        checker.error(name.span, "bad-value", "this row has no name", "name it, or empty the cells that are read")
    return bool(name.text)


def _board(checker: Checker, table: Table, column: int, cells: Cells) -> Board:
    cell = cells[column]
    board = boards.named(cell.text) or boards.category(cell.text).board
    if key(table.header[column].text) == "board" and cell.text and not boards.named(cell.text):
        hint = 'write main, side or maybe; if this column is only for people, add "notes" to its heading'
        checker.error(cell.span, "unclear-board", f'"{cell.text}" does not say whether the card is in the deck', hint)
    return board


def _refuse_headings(checker: Checker, entries: list[Entry]) -> None:
    """Where no other deck defines the cards, their names cannot tell a card from a heading."""
    lines = {entry.name.span.line: entry for entry in entries}
    for line, entry in lines.items():
        below, is_bare = lines.get(line + 1), entry.as_heading == entry.name.text
        heads_cards = line - 1 not in lines and below and below.starts_with_count
        if is_bare and (heads_cards or _ENDS_IN_COUNT.fullmatch(entry.name.text)):
            hint = 'put the copies first, as in "1 Robin", or end a heading with a colon'
            checker.error(entry.name.span, "unclear-row", "this line could be a card or a heading", hint)


def _refuse_subtitles(checker: Checker, table: Table, columns: Columns, rows: Sequence[Cells]) -> None:
    """A name alone may be a piece that takes every default. It is doubted where the layout suggests a subtitle."""
    if not table.from_sheet or len(table.header) == 1:
        return
    bare = [sum(bool(cell.text) for cell in cells) == 1 for cells in rows]
    lines = [cells[columns.name].span.line for cells in rows]
    others = [cells for cells, is_bare in zip(rows, bare, strict=True) if not is_bare]
    others_are_full = len(others) > 1 and all(
        columns.copies is not None
        and cells[columns.copies].text
        and any(cells[i].text for i in columns.fields.values())
        for cells in others
    )
    for index, cells in enumerate(rows[:-1]):
        if not bare[index] or bare[index + 1]:
            continue
        name = cells[columns.name]
        after_gap = index > 0 and lines[index - 1] + 1 < lines[index] == lines[index + 1] - 1
        if others_are_full or after_gap or name.text.endswith(":") or boards.APART.search(key(name.text)):
            message = f'"{name.text}" is alone on its row, so it could be a piece or a subtitle'
            hint = "for a piece, fill in another cell, such as its copies; move a subtitle to a column that is not read"
            checker.error(name.span, "unclear-row", message, hint)


def _number(cell: Cell | None) -> int | None:
    with suppress(ValueError):
        return cell_values.number(cell.text) if cell else None
    return None


def _is_no(text: str) -> bool:
    with suppress(ValueError):
        return not cell_values.flag(text)
    return False
