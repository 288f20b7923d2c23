"""The words by which lists and sheets say that a card is in the deck, in its sideboard, or only being thought about."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Literal, NamedTuple

from interpreter.diagnostics import Span
from interpreter.language.sheets.cell_values import key, trim
from interpreter.language.sheets.table import Table

Board = Literal["deck", "sideboard", "maybeboard"]

_BOARDS: dict[str, Board] = {
    **dict.fromkeys(("deck", "deck list", "decklist", "main", "main deck", "maindeck", "mainboard"), "deck"),
    **dict.fromkeys(("main board", "commander", "commanders"), "deck"),
    **dict.fromkeys(("sideboard", "side board", "side deck", "sidedeck", "side", "sb"), "sideboard"),
    **dict.fromkeys(("maybeboard", "maybe board", "maybe", "considering"), "maybeboard"),
}
# These could as well be a card's name, a note or one of the designer's own categories.
ORDINARY_WORDS = ("main", "commander", "commanders", "side", "sb", "maybe", "considering")
APART = re.compile(r"\b(?:side|maybe) ?(?:board|deck)|\bextra deck")
_APART_WORDS = ("sideboard", "maybeboard", "reserve")

# Archidekt ends a line with `[Ramp,Draw]`, and then with labels such as `^Have,#37d67a^`.
_CATEGORIES = re.compile(r" \[(?P<first>[^\[\],]++)[^\[\]]*+\](?: \^[^^]*+\^)*+$|(?: \^[^^]*+\^)++$")


class Category(NamedTuple):
    name: str
    board: Board


def named(text: str) -> Board | None:
    return _BOARDS.get(words_of(text))


def hints_at_apart(words: str) -> bool:
    """Whether they may be meant to keep cards out of the deck, though they name no board."""
    return bool(APART.search(words) or get_close_matches(words, _APART_WORDS, cutoff=0.8))


def words_of(text: str) -> str:
    """Of a heading, without its signs and its count: `== Sideboard (15 cards) ==` gives "sideboard"."""
    return key(re.sub(r"(?i)[\W\d_]+|\bcards?\b", " ", text))


def heading_of(line: Span) -> str:
    """The words of a line that is marked as a heading or a comment, without a comment after them."""
    return words_of(re.split(r"(?<=[^\s#/])\s++(?:#|//)", line.quote, maxsplit=1)[0])


def category(listed: str) -> Category:
    """Of `Ramp,Draw`, the first decides. `{noDeck}` after it says that it is no part of the deck."""
    first = listed.partition(",")[0]
    name = trim(first.partition("{")[0])
    board = named(name)
    return Category(name, board if board and board != "deck" else "maybeboard" if "{noDeck}" in first else "deck")


def category_of(line: Span) -> Category | None:
    """After `//` it is part of a comment, unless the line is as Archidekt writes one with two halves."""
    text = trim(line.quote)
    found = _CATEGORIES.search(text)
    if not found or not found["first"] or " # " in text or (" // " in text and not re.match(r"\d+x ", text)):
        return None
    return category(found["first"])


def without_categories(name: str) -> str:
    return _CATEGORIES.sub("", name, count=1)


def marks(table: Table) -> Iterator[str]:
    """What a deck list says of its boards outside its cells, each with the number of cards' lines above it."""
    lines = sorted([*((span.line, span, False) for span in table.headings), *_card_lines(table)])
    above, is_apart = 0, False
    for _, span, is_card in lines:
        listed = category_of(span) if is_card else None
        board = listed.board if listed else None if is_card else named(heading_of(span))
        is_apart |= board not in (None, "deck")
        if board and is_apart:
            yield f"{above} {board}"
        above += is_card


def _card_lines(table: Table) -> Iterator[tuple[int, Span, bool]]:
    return ((name.span.line, name.span, True) for name, *_ in table.rows if table.is_list)
