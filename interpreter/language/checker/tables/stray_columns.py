"""Refuses a column of a sheet that is not read, but may have been meant to be. Any other holds the designer's notes."""

import re

from interpreter.language.checker.context import Checker
from interpreter.language.checker.tables.columns import PRINTED_COLUMNS, Columns
from interpreter.language.checker.tables.sheet_rows import is_reserved
from interpreter.language.model.declarations import Deck, Option
from interpreter.language.sheets import boards, count_headings
from interpreter.language.sheets.cell_values import is_dash, key
from interpreter.language.sheets.table import Table

_NOTES = re.compile(r"\b(?:notes?|comments?|remarks?)\b")
_TO_KEEP = 'if it is only for people, add "notes" to its heading'
_COUNT = re.compile(r"[xX×]? ?\d{1,3}(?:[.,]0+)? ?[xX×]?")
_NEAR_MISS = 0.75
_OTHER_WORDS = ("quantity", "count")  # these must be nearer, since "quality" and "counter" are ordinary headings
_MANY_ROWS = 8  # more than have each a different number of copies


def refuse(checker: Checker, deck: Deck, table: Table, columns: Columns, defines: bool) -> bool:
    """Whether a field seems to have lost its column, so that the rows are not worth reading."""
    assert deck.kind
    absent = [name for name, field in deck.kind.fields.items() if defines and field not in columns.fields]
    rows, lacks_field = [row for row in table.rows if not is_reserved(table, columns, row)], False
    has_copies = columns.copies is not None and any(row[columns.copies].text for row in rows)
    for index in columns.unread if table.from_sheet else ():
        cell, words = table.header[index], count_headings.words(table.header[index].text)
        filled = [text for row in rows if (text := row[index].text) and not is_dash(text)]
        if not filled or cell.text in checker.excused or key(cell.text) in PRINTED_COLUMNS:
            continue
        meant = _near_miss(checker, words, absent)
        if _NOTES.search(words) and not _NOTES.fullmatch(meant):
            continue
        if meant:
            doubt, fix, lacks_field = f'it looks like the field "{meant}"', f'head it "{meant}"', True
        elif _may_keep_apart(words, filled):
            doubt = "it may keep cards out of the deck"
            fix = 'give such cards rows of their own, with "side" or "maybe" in a column headed "board"'
        elif not has_copies and _may_be_copies(checker, cell.text, filled, defines):
            doubt, fix = "it may be the number of copies", 'head it "copies"'
        else:
            continue
        message = f'the column "{cell.text}" would not be read, but {doubt}'
        checker.error(cell.span, "stray-column", message, f"{fix}; {_TO_KEEP}")
    return lacks_field


def _near_miss(checker: Checker, words: str, names: list[str]) -> str:
    within = (name for name in names if f" {count_headings.words(name)} " in f" {words} ")
    return next(within, "") or checker.closest(words, names, _NEAR_MISS)


def _may_keep_apart(heading: str, texts: list[str]) -> bool:
    keys = set(map(key, texts))
    return bool(keys - {"0", "no", "false"} if boards.APART.search(heading) else keys & {"sideboard", "maybeboard"})


def _may_be_copies(checker: Checker, heading: str, texts: list[str], defines: bool) -> bool:
    if all(text == "1" for text in texts):
        return False
    if count_headings.is_count(heading):
        return True
    if count_headings.may_be_numbering(heading):
        return any(map(_COUNT.fullmatch, texts)) and not _is_numbering(texts)
    is_misspelt = checker.closest(heading, ["copies"], _NEAR_MISS) or checker.closest(heading, _OTHER_WORDS, 0.85)
    if is_misspelt or count_headings.may_be_count(heading):
        return any(_COUNT.fullmatch(text) or isinstance(checker.model.names.get(text), Option) for text in texts)
    # A list has little use for other small numbers, whatever the language of its heading.
    return not defines and all(map(_COUNT.fullmatch, texts)) and not _is_numbering(texts)


def _is_numbering(texts: list[str]) -> bool:
    """Such as 1, 2, 3, or 007 and 104, which tell the cards apart."""
    if len(set(texts)) < len(texts):
        return False
    if len(texts) >= _MANY_ROWS or not all(map(_COUNT.fullmatch, texts)):
        return True
    numbers = [int(re.findall(r"\d+", text)[0]) for text in texts]
    is_run = len(texts) > 1 and numbers == list(range(numbers[0], numbers[0] + len(texts)))
    return is_run or min(numbers) >= 100 or any(re.match(r"0\d", text) for text in texts)
