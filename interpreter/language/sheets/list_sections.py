"""What a deck list says, once the game's cards are known: which lines are cards, and which are in the sideboard.

A line that names a card is always that card. Only other lines can be headings or totals.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import attrs

from interpreter.diagnostics import Diagnostic, Span
from interpreter.language.sheets import boards, deck_lists
from interpreter.language.sheets.boards import Board
from interpreter.language.sheets.card_names import CardNames
from interpreter.language.sheets.cell_values import key
from interpreter.language.sheets.table import Cell, Table

Title = Board | Literal["companion", "about"]

_COUNTED = re.compile(r"(?P<title>\D+?)(?: ?[:-] |: ?| \(|(?<=(?i:total)) )(?P<count>\d{1,9})(?: cards?)?\)?")
_TOTAL = re.compile(r"(?i)total\b")
_EARLIER_DECK_TITLE = re.compile(r"deck(?: ?list)?|main(?: ?deck|board)?|commander")
_SAY_WHICH = 'head them with just "Deck:", "Sideboard:" or "Maybeboard:"'
_SMALLEST_DECKS, _LARGEST_SIDEBOARD = (40, 60), 15  # of Magic, whose programs part the two by an empty line alone


@attrs.define
class Entry:
    name: Cell
    copies: Cell | None
    card: str | None  # None if the game has no such card
    board: Board = "deck"
    hint: str = ""  # why a line that looks like a heading or a total is not taken for one
    title: Title | None = None  # of the part of the list that this line starts

    @property
    def starts_with_count(self) -> bool:
        return self.copies is not None and self.copies.span.start < self.name.span.start

    @property
    def as_heading(self) -> str:
        """Its text, if the line could be a heading or a total."""
        if self.card or self.board != "deck":
            return ""
        if self.copies is None or self.copies.span == self.name.span:
            return self.name.text
        is_bracketed = self.copies.span.quote[: self.copies.span.start].endswith("(")
        return f"{self.name.text} ({self.copies.text})" * is_bracketed


class Listing(NamedTuple):
    entries: list[Entry]
    doubts: list[Diagnostic]  # lines that could be meant in two ways


def from_row(name: Cell, copies: Cell | None, board: Board, names: CardNames) -> Entry:
    """A row of a table of names and copies."""
    mark = re.match(deck_lists.SIDEBOARD_MARK, name.text)
    if mark and not names.find(name.text):
        name, board = name.part(mark.end(), len(name.text)), "sideboard"
    return Entry(name, copies, names.find(name.text), board)


def from_list(table: Table, names: CardNames, *, only_bare_titles: bool = False) -> Listing:
    """With `only_bare_titles`, neither a heading such as `Sideboard:` nor a category takes a card out of the deck."""
    entries = [_from_line(name, copies, names) for name, copies in table.rows]
    for index, entry in enumerate(entries):
        entry.title = _title(entry, entries[index + 1 : index + 2])
    lines: list[Entry | Span] = [*_without_counts(entries, table.headings), *table.headings]
    cards: list[Entry] = []
    companions: list[Entry] = []
    title: Title | None = None  # of the line above
    part, doubts = _Part(), list(_unheaded_sideboard(table, entries))
    filled = {entry.name.span.line for entry in entries} | {span.line for span in table.headings}
    for line in sorted(lines, key=lambda line: line.line if isinstance(line, Span) else line.name.span.line):
        if isinstance(line, Span):
            if not only_bare_titles:
                part = part.after(line, line.line - 1 not in filled, names, doubts)
            elif _EARLIER_DECK_TITLE.fullmatch(key(re.sub(r"[\W\d_]+|\bcards\b", " ", line.quote))):
                part = _Part()
            continue
        if line.title:
            part = _Part(line.title) if line.title in ("sideboard", "maybeboard") else _Part()
        elif title == "companion":
            line.board = "sideboard"
            companions.append(line)
        elif title != "about":
            if line.board == "deck":
                line.board = (None if only_bare_titles else _own_board(line, doubts)) or part.take(doubts)
            cards.append(line)
        title = line.title
    # Arena lists a companion again in the sideboard.
    apart = {card.card for card in cards if card.board == "sideboard" and card.card}
    cards += [card for card in companions if card.card not in apart]
    if cards and all(card.board != "deck" for card in cards):
        hint = "if they are the deck, take out the heading above them"
        doubts.append(Diagnostic(cards[0].name.span, "unclear-board", "no card of this list is in the deck", hint))
    return Listing(cards, doubts + [doubt for card in cards if (doubt := _unclear_half(card, names))])


@attrs.define
class _Part:
    """The stretch of a list that belongs to one board."""

    board: Board = "deck"
    is_by_comment: bool = False
    has_cards: bool = False
    has_subheadings: bool = False
    unclear: Span | None = None  # a later heading, which may have been meant to end it

    def after(self, line: Span, starts_paragraph: bool, names: CardNames, doubts: list[Diagnostic]) -> "_Part":
        words, is_comment = boards.heading_of(line), deck_lists.is_comment(line)
        board = None if is_comment and names.find(words) and re.search(r"\d", line.quote) else boards.named(words)
        if board == "deck" or (board and not (is_comment and words in boards.ORDINARY_WORDS)):
            return _Part(board, is_comment)
        # A comment counts only by its first word, as in "# sideboard against aggro".
        telling = (words.partition(" ")[0] if self.board == "deck" else "") if is_comment else words
        if board or boards.hints_at_apart(telling):
            message = "it is not clear whether the cards under this line are in the deck"
            doubts.append(Diagnostic(line, "unclear-board", message, _SAY_WHICH))
        elif words and self.board != "deck" and (not is_comment or (self.is_by_comment and starts_paragraph)):
            self.has_subheadings |= not self.has_cards
            self.unclear = None if self.has_subheadings else line
        return self

    def take(self, doubts: list[Diagnostic]) -> Board:
        if self.unclear:
            message = f"the cards under this heading could be in the deck, or still in the {self.board}"
            hint = f'put a line "Deck:" or "{self.board.title()}:" above it'
            doubts.append(Diagnostic(self.unclear, "unclear-board", message, hint))
        self.has_cards, self.unclear = True, None
        return self.board


def _own_board(line: Entry, doubts: list[Diagnostic]) -> Board | None:
    category, span = boards.category_of(line.name.span), line.name.span
    if boards.named(span.quote[span.start + span.length :]) in ("sideboard", "maybeboard") and category is None:
        message = "it is not clear whether this card is in the deck"
        doubts.append(Diagnostic(span, "unclear-board", message, 'start the line with "SB:", or take the comment out'))
    if category is None or (line.card and key(f"[{category.name}]") in key(line.card)):
        return None
    if category.board == "deck" and boards.APART.search(key(category.name)):
        message = "it is not clear whether this card is in the deck"
        doubts.append(Diagnostic(line.name.span, "unclear-board", message, "write [Deck], [Sideboard] or [Maybeboard]"))
    return None if category.board == "deck" else category.board


def _unheaded_sideboard(table: Table, entries: list[Entry]) -> Iterator[Diagnostic]:
    starts = [n for n, (a, b) in enumerate(pairwise(entries), 1) if b.name.span.line > a.name.span.line + 1]
    if len(starts) == 1 and not table.headings and all(e.starts_with_count and e.board == "deck" for e in entries):
        first, rest = _amount(entries[: starts[0]]), _amount(entries[starts[0] :])
        if (first == _SMALLEST_DECKS[0] or first >= _SMALLEST_DECKS[1]) and rest <= _LARGEST_SIDEBOARD:
            message = f"the cards after the empty line could be a sideboard, since {first} come before it"
            hint = 'write "Sideboard:" or "Deck:" on the empty line'
            yield Diagnostic(entries[starts[0]].name.span, "unclear-board", message, hint)


def _from_line(name: Cell, copies: Cell, names: CardNames) -> Entry:
    """The longest reading of the line that names a card, so that `2 Ebb // Flow` is not two of "Ebb"."""
    if not deck_lists.has_comment(name.span) and (card := names.find(name.text)):
        return Entry(name, copies, card)
    for marked in (False, True):
        board: Board = "sideboard" if marked else "deck"
        for readings in deck_lists.readings(name.span, marked=marked):
            entries = [Entry(each.name, each.copies, names.find(each.name.text), board) for each in readings]
            for entry in entries if not any(entry.card for entry in entries) else ():
                # In `Crow (BRD) 12`, the 12 could be a count.
                entry.card = names.find_exported(entry.name.text, with_set=entry.starts_with_count)
            if found := next((entry for entry in entries if entry.card), None):
                return found
    usual = deck_lists.usual_reading(name.span, marked=True)
    return Entry(usual.name, usual.copies, None, "sideboard") if usual else Entry(name, copies, None)


def _title(line: Entry, after: Sequence[Entry]) -> Title | None:
    if not line.as_heading:
        return None
    below = boards.category_of(after[0].name.span) if after else None
    if below and key(below.name) == key(line.as_heading) and key(below.name) != "companion":
        return below.board
    counted = _COUNTED.fullmatch(line.as_heading)
    word = key(counted["title"] if counted else line.as_heading)
    if word == "about":
        return "about" if after and not after[0].card and after[0].name.span.quote.startswith("Name ") else None
    # These could be cards that the game has lost, unless the list is laid out as a deck builder's is.
    if word in (*boards.ORDINARY_WORDS, "companion") and not (after and after[0].starts_with_count):
        return None
    return "companion" if word == "companion" else None if re.search(r"\d", word) else boards.named(word)


def _amount(lines: Sequence[Entry]) -> int:
    texts = (line.copies.text for line in lines if line.copies)
    return sum(int(text) for text in texts if text.isdecimal() and len(text) < 10)


def _without_counts(lines: list[Entry], headings: Sequence[Span]) -> list[Entry]:
    """Takes out `Trainer: 12` and `Total Cards: 60`, where the cards bear the number out."""
    counts = {
        index: int(counted["count"])
        for index, line in enumerate(lines)
        if not line.title and (counted := _COUNTED.fullmatch(line.as_heading))
    }
    starts = [index for index, line in enumerate(lines) if index in counts or line.title]
    cards = [line for index, line in enumerate(lines) if index not in counts and not line.title]
    # Alone, or among lines such as `Robin: 3`, it is more likely a misspelt card.
    counted_titles = [line for line in lines if line.title and _COUNTED.fullmatch(line.as_heading)]
    marked = [span.line for span in headings if not deck_lists.is_comment(span)]
    has_headings = len(counts) + len(counted_titles) + len(marked) > 1 and all(line.starts_with_count for line in cards)
    dropped = set()
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        line, below = lines[start], lines[start + 1 : end]
        if start not in counts:
            continue
        if start == len(lines) - 1 and _TOTAL.match(line.name.text):
            sizes, line.hint = [_amount(cards)], f"if this is the total, it should be {_amount(cards)}"
        elif has_headings:
            ends_at = next((at for at in marked if at > line.name.span.line), None)
            below = [each for each in below if ends_at is None or each.name.span.line < ends_at]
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
    message = f'this could be "{entry.card}" and a comment, or a misspelt name'
    return Diagnostic(span, "unclear-name", message, f'did you mean "{whole}"? If not, write "#" for "//"')
