"""Refuses a new piece that seems to be a misspelling, in a table that picks its other pieces from another deck."""

import re
from collections.abc import Iterator, Sequence

from interpreter.language.checker.context import Checker
from interpreter.language.checker.tables.columns import Columns
from interpreter.language.model.declarations import Deck, Kind, Row
from interpreter.language.sheets.cell_values import key

# A number, a letter or a Roman numeral tells pieces apart on purpose.
_WORD = re.compile(r"\b(?![ivx]+\b)[^\W\d]{3,}\b")
_LONGEST_NAME = 60


def refuse(checker: Checker, decks: Sequence[tuple[Deck, Columns]]) -> None:
    """Takes the decks whose tables define pieces, in the order in which they did."""
    kinds: dict[Kind | None, list[tuple[dict[Row, None], Columns]]] = {}
    for deck, columns in decks:
        rows = dict.fromkeys(row for row, _ in deck.rows + deck.sideboard)
        kinds.setdefault(deck.kind, []).append((rows, columns))
    for tables in (each for each in kinds.values() if len(each) > 1):
        known: set[Row] = set()
        catalogue: set[Row] = set()  # those of the tables that give no copies
        by_slip: dict[str, Row] = {}
        for rows, columns in tables:
            new = [row for row in rows if row not in known]
            near = {row: by_slip[slip] for row in new for slip in _slips(row.name) if slip in by_slip}
            near = {row: meant for row, meant in near.items() if _agree(row, meant, columns)}
            only_counts = not columns.fields and columns.copies is not None
            is_list = only_counts and len(rows) <= len(catalogue) and not catalogue.isdisjoint(rows)
            picks = len(new) < len(rows) or (not columns.fields and len(near) == len(new) < len(known))
            for row in new if is_list else near if picks else ():
                message = f'this table picks pieces from an earlier deck, which has none called "{row.name}"'
                hint = f'did you mean "{near[row].name}"? ' if row in near else ""
                checker.error(row.span, "unknown-piece", message, f"{hint}If it is new, list it there too")
            known.update(new)
            catalogue.update(new if columns.copies is None else ())
            by_slip.update((slip, row) for row in new for slip in _slips(row.name))


def _agree(first: Row, second: Row, columns: Columns) -> bool:
    return all(first.texts.get(field.name) == second.texts.get(field.name) for field in columns.fields)


def _slips(name: str) -> Iterator[str]:
    """Two names have one of these in common if a letter was added, dropped, changed or moved."""
    plain = key(name)
    yield plain.replace(" ", "")
    for word in _WORD.finditer(plain) if len(plain) <= _LONGEST_NAME else ():
        yield from ((plain[:at] + plain[at + 1 :]).replace(" ", "") for at in range(*word.span()))
