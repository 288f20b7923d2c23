"""What a deck list says, once the game's cards are known: which lines are cards, and which are in the sideboard.

A line that names a card is always that card. Only other lines can be headings or totals.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import attrs

from interpreter.diagnostics import Diagnostic, Span
from interpreter.language.sheets import deck_lists
from interpreter.language.sheets.card_names import CardNames
from interpreter.language.sheets.cell_values import key
from interpreter.language.sheets.table import Cell, Table

Title = Literal["deck", "sideboard", "companion", "about"]

_TITLES: dict[str, Title] = {
    **dict.fromkeys(("deck", "deck list", "decklist", "main", "main deck", "maindeck", "mainboard"), "deck"),
    **dict.fromkeys(("sideboard", "side board", "side deck"), "sideboard"),
    "commander": "deck",
    "companion": "companion",
    "about": "about",
}
_COUNTED = re.compile(r"(?P<title>\D+?)(?: ?[:-] |: ?| \(|(?<=(?i:total)) )(?P<count>\d{1,9})(?: cards?)?\)?")
_TOTAL = re.compile(r"(?i)total\b")


@attrs.define
class Entry:
    name: Cell
    copies: Cell | None
    card: str | None  # None if the game has no such card
    in_sideboard: bool = False
    hint: str = ""  # why a line that looks like a heading or a total is not taken for one
    title: Title | None = None  # of the part of the list that this line starts

    @property
    def starts_with_count(self) -> bool:
        return self.copies is not None and self.copies.span.start < self.name.span.start

    @property
    def may_be_heading(self) -> bool:
        has_count = self.copies is not None and self.copies.span != self.name.span
        return not (self.card or self.in_sideboard or has_count)


class Listing(NamedTuple):
    entries: list[Entry]
    warnings: list[Diagnostic]
    mixed_sideboard: Span | None  # a heading such as `Sideboard:`, whose cards are in the deck


def from_row(name: Cell, copies: Cell | None, names: CardNames) -> Entry:
    """A row of a table of names and copies."""
    mark = re.match(deck_lists.SIDEBOARD_MARK, name.text)
    if mark and not names.find(name.text):
        name = name.part(mark.end(), len(name.text))
        return Entry(name, copies, names.find(name.text), in_sideboard=True)
    return Entry(name, copies, names.find(name.text))


def from_list(table: Table, names: CardNames) -> Listing:
    entries = [_from_line(name, copies, names) for name, copies in table.rows]
    for index, entry in enumerate(entries):
        entry.title = _title(entry, entries[index + 1 : index + 2])
    lines: list[Entry | Span] = [*_without_counts(entries), *table.headings]
    cards: list[Entry] = []
    companions: list[Entry] = []
    title: Title | None = None  # of the line above
    in_sideboard, marked, mixed = False, None, None
    for line in sorted(lines, key=lambda line: line.line if isinstance(line, Span) else line.name.span.line):
        if isinstance(line, Span):
            says = _TITLES.get(key(re.sub(r"[\W\d_]+|\bcards\b", " ", line.quote)))
            in_sideboard &= says != "deck"
            marked = line if says == "sideboard" else None if says else marked
            continue
        if line.title:
            in_sideboard, marked = line.title == "sideboard", None
        elif title == "companion":
            line.in_sideboard = True
            companions.append(line)
        elif title != "about":
            line.in_sideboard |= in_sideboard
            cards.append(line)
            mixed = mixed or (None if line.in_sideboard else marked)
        title = line.title
    # Arena lists a companion again in the sideboard.
    apart = {card.card for card in cards if card.in_sideboard and card.card}
    cards += [card for card in companions if card.card not in apart]
    return Listing(cards, [warning for card in cards if (warning := _unclear_half(card, names))], mixed)


def _from_line(name: Cell, copies: Cell, names: CardNames) -> Entry:
    """The longest reading of the line that names a card, so that `2 Ebb // Flow` is not two of "Ebb"."""
    if not deck_lists.has_comment(name.span) and (card := names.find(name.text)):
        return Entry(name, copies, card)
    for marked in (False, True):
        for readings in deck_lists.readings(name.span, marked=marked):
            entries = [Entry(each.name, each.copies, names.find(each.name.text), marked) for each in readings]
            for entry in entries if not any(entry.card for entry in entries) else ():
                # In `Crow (BRD) 12`, the 12 could be a count.
                entry.card = names.find_exported(entry.name.text, with_set=entry.starts_with_count)
            if found := next((entry for entry in entries if entry.card), None):
                return found
    usual = deck_lists.usual_reading(name.span, marked=True)
    return Entry(usual.name, usual.copies, None, in_sideboard=True) if usual else Entry(name, copies, None)


def _title(line: Entry, after: Sequence[Entry]) -> Title | None:
    if not line.may_be_heading:
        return None
    counted = _COUNTED.fullmatch(line.name.text)
    word = key(counted["title"] if counted else line.name.text)
    if word == "about":
        return "about" if after and not after[0].card and after[0].name.span.quote.startswith("Name ") else None
    # These could be cards that the game has lost, unless the list is laid out as a deck builder's is.
    if word in ("commander", "companion", "main") and not (after and after[0].starts_with_count):
        return None
    return _TITLES.get(word)


def _amount(lines: Sequence[Entry]) -> int:
    texts = (line.copies.text for line in lines if line.copies)
    return sum(int(text) for text in texts if text.isdecimal() and len(text) < 10)


def _without_counts(lines: list[Entry]) -> list[Entry]:
    """Takes out `Trainer: 12` and `Total Cards: 60`, where the cards bear the number out."""
    counts = {
        index: int(counted["count"])
        for index, line in enumerate(lines)
        if line.may_be_heading and not line.title and (counted := _COUNTED.fullmatch(line.name.text))
    }
    starts = [index for index, line in enumerate(lines) if index in counts or line.title]
    cards = [line for index, line in enumerate(lines) if index not in counts and not line.title]
    # Alone, or among lines such as `Robin: 3`, it is more likely a misspelt card.
    has_headings = len(counts) > 1 and all(line.starts_with_count for line in cards)
    dropped = set()
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        line, below = lines[start], lines[start + 1 : end]
        if start not in counts:
            continue
        if start == len(lines) - 1 and _TOTAL.match(line.name.text):
            sizes, line.hint = [_amount(cards)], f"if this is the total, it should be {_amount(cards)}"
        elif has_headings:
            sizes = [_amount(below), len(below)]  # Pokémon TCG Live counts the lines
            line.hint = f"if this is a heading, its number should be {_amount(below)}"
        else:
            continue
        if counts[start] in sizes:
            dropped.add(start)
    return [line for index, line in enumerate(lines) if index not in dropped]


def _unclear_half(entry: Entry, names: CardNames) -> Diagnostic | None:
    span = entry.name.span
    whole = names.starting_with_half(entry.card or "")
    if not whole or not span.quote[span.start + span.length :].lstrip().startswith("//"):
        return None
    message = f'this is read as "{entry.card}" and a comment'
    return Diagnostic(span, "unclear-name", message, f'did you mean "{whole}"? If not, start it with "#"', "warning")
