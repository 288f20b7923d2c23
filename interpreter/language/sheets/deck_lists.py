"""Deck lists: a card and its number of copies on each line, among comments and headings."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.language.sheets.cell_values import clean, key, trim
from interpreter.language.sheets.table import Cell, Table

# Wider than a whole number, so that `2.5 Robin` is refused as a count and not taken for a name.
_COPIES = r"(?P<copies>[-+−]?\d++(?:[.,]\d++)*+)"
_NAME = r"(?P<name>\S(?:.*\S)?)"
_BRACKETED = rf"{_NAME}\s*+\(\s*+{_COPIES}(?: cards?)?\s*+\)"
_BARE = _NAME
_USUAL_FORMS = (
    rf"{_COPIES}\s*+(?:[x*]\s|×)\s*+{_NAME}",
    rf"[x×]?{_COPIES}(?:\s++[-–—])?\s++{_NAME}",
    rf"{_NAME}(?:\s++x|\s*+×)\s*+{_COPIES}",
    rf"{_NAME}\s++{_COPIES}[x×]",
    rf"{_NAME}\s*+\((?:[x×]|(?=\d++[x×])){_COPIES}[x×]?\)",
    rf"{_NAME}(?= *+\t)\s++{_COPIES}",
    _BRACKETED,
    _BARE,
)
# These could as well be names, so they count only if they give a known card.
_RARE_FORMS = (
    rf"{_NAME}\s*+[-–—:,;=*]\s*+{_COPIES}",
    rf"{_NAME}\s++{_COPIES}",
    rf"{_COPIES}\s*+[x:,;]\s*+{_NAME}",
)
_BULLET = r"\s*+(?:[-*+–—]\s++(?:\[[ x]\]\s++)?|[•◦▪‣·●]\s*+|[-*](?=[^\W\d])|(?P<ordinal>\d{1,5})[.)]\s++)?"
_COMMENT = r"(?:^|(?<=\s))(?:#|//)"
_SURE_COMMENT = r"^(?:#|//)|(?<=\s)(?:#(?!\d)|//)"  # but not `Agent #7`
_RULE = r"[-=_*~—─ ]{3,}|```\w*"
_HEADING = r"\D.*:(?:\*\*)?|\[[^\[\]]*\](?:\s*+\(\d+\))?|=.*=|--.*--"
_LIST_TITLES = ("deck list", "decklist", "main deck", "maindeck", "mainboard")


class _Entry(NamedTuple):
    name: Cell
    copies: Cell
    form: str

    @property
    def amount(self) -> int:
        return int(self.copies.text) if self.copies.text.isdecimal() and len(self.copies.text) < 10 else 0


def read(text: str, file: str) -> Table:
    lines = text.rstrip().split("\n", limits.SHEET_ROWS)
    if len(lines) > limits.SHEET_ROWS:
        message = f"a deck list may have {limits.SHEET_ROWS:,} lines"
        raise RulesError([Diagnostic(Span(file, len(lines)), "sheet-too-large", message)])
    spans = [Span(file, number, 1, line) for number, line in enumerate(lines, 1)]
    if problems := [*_overlong_lines(spans), *_stray_ordinals(spans)]:
        raise RulesError(problems)
    entries = [next(_readings(span), None) for span in spans if not _is_heading(lines, span.line - 1)]
    cards = _without_totals([entry for entry in entries if entry])
    if not cards:
        raise RulesError([Diagnostic(Span(file), "empty-deck-list", "this deck list has no cards", "write `3 Robin`")])
    header = (Cell("name", Span(file)), Cell("copies", Span(file)))
    return Table(header, tuple((card.name, card.copies) for card in cards), from_sheet=True)


def reread(row: tuple[Cell, ...], known: Callable[[str], bool]) -> tuple[Cell, ...] | None:
    """For a row with an unknown name: a reading of its line that names a known card, else the row itself.

    None means that the line is a heading. A row that is not from a deck list comes back as it is.
    """
    span = row[0].span
    if span.cell or len(span.quote) > limits.DECK_LIST_LINE:
        return row
    readings = [(entry.name, entry.copies) for entry in _readings(span)]
    if not readings or readings[0] != row:
        return row
    fallback = None if key(row[0].text) in _LIST_TITLES else row
    return next((reading for reading in readings if known(reading[0].text)), fallback)


def _readings(line: Span) -> Iterator[_Entry]:
    """Every way to read a line as a card, the most usual first."""
    text = line.quote
    bullet = re.match(_BULLET, text)
    start = bullet.end() if bullet else 0
    if not _uncommented(text[start:]):
        return
    ends = [start + len(_uncommented(text[start:]))]
    ends += [len(text), *(comment.start() for comment in re.finditer(_COMMENT, text))][:4]
    for begin in dict.fromkeys([start, 0]):
        for end in dict.fromkeys(ends):
            body = trim(text[begin:end])
            offset = text.index(body, begin)
            for form in _USUAL_FORMS + _RARE_FORMS:
                if match := re.fullmatch(form, body, re.IGNORECASE):
                    name = _cell(line, offset + match.start("name"), match["name"])
                    if form == _BARE:
                        yield _Entry(name, Cell("1", name.span), form)
                    else:
                        yield _Entry(name, _cell(line, offset + match.start("copies"), match["copies"]), form)


def _cell(line: Span, start: int, text: str) -> Cell:
    return Cell(clean(text), Span(line.file, line.line, start + 1, line.quote, start, len(text)))


def _uncommented(text: str) -> str:
    before = re.split(_SURE_COMMENT, text, maxsplit=1)[0]
    return before if trim(before) else ""


def _is_heading(lines: list[str], index: int) -> bool:
    text = trim(_uncommented(trim(lines[index])))
    if not text or re.fullmatch(f"{_RULE}|{_HEADING}", text):
        return True
    starts_paragraph = index == 0 or not trim(lines[index - 1])
    below = trim(lines[index + 1]) if index + 1 < len(lines) else ""
    underlined = len(below) >= max(3, len(text) - 2) and set(below) in ({"-"}, {"="})
    return starts_paragraph and underlined and not re.search(r"^\W*[x×]?\d|\d[x×]?$", text, re.IGNORECASE)


def _without_totals(entries: list[_Entry]) -> list[_Entry]:
    """Take out `Characters (16)`, `16 characters:` and `Total: 60`, where the cards bear the number out."""
    total = re.fullmatch(r"(?i)total(?: cards)?:? +(\d{1,9})(?: cards)?", entries[-1].name.text) if entries else None
    cards = entries[:-1] if total else entries
    starts = [i for i, entry in enumerate(cards) if entry.form == _BRACKETED or entry.name.text.endswith(":")]
    sections = [cards[start:end] for start, end in zip(starts, [*starts[1:], len(cards)], strict=False)]
    # One sum could be chance, so the whole list must be laid out this way.
    if (
        sections
        and len(cards) - starts[0] > 2
        and all(entry.form == _BARE for entry in cards[: starts[0]])
        and all(heading.amount == sum(card.amount for card in below) for heading, *below in sections)
    ):
        cards = cards[: starts[0]] + [card for section in sections for card in section[1:]]
    return cards + entries[-1:] if total and int(total[1]) != sum(card.amount for card in cards) else cards


def _overlong_lines(lines: list[Span]) -> Iterator[Diagnostic]:
    for line in lines:
        if len(line.quote) > limits.DECK_LIST_LINE:
            message = f"a line of a deck list may have {limits.DECK_LIST_LINE:,} characters"
            yield Diagnostic(line, "sheet-too-large", message, "put each card on a line of its own")


def _stray_ordinals(lines: list[Span]) -> Iterator[Diagnostic]:
    """`3. Robin` is the third card of a numbered list, but out of order it may mean three copies."""
    previous = 0
    for line in lines:
        bullet = re.match(_BULLET, line.quote)
        if bullet and bullet["ordinal"]:
            ordinal = int(bullet["ordinal"])
            if ordinal not in (1, previous + 1):
                span = _cell(line, bullet.start("ordinal"), bullet["ordinal"]).span
                message = f"{ordinal} could be the number of the line or the number of copies"
                yield Diagnostic(span, "unclear-count", message, f"for {ordinal} copies, write `{ordinal}x`")
            previous = ordinal
