"""Deck lists: a card and its number of copies on each line, among comments and headings."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.language.sheets.cell_values import clean, trim
from interpreter.language.sheets.table import Cell, Table

SIDEBOARD_MARK = r"(?i:SB):\s*+(?=\S)"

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


class Reading(NamedTuple):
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
    entries = [usual_reading(span, marked=False) for span in spans if not _is_heading(lines, span.line - 1)]
    cards = _without_totals([entry for entry in entries if entry])
    if not cards:
        raise RulesError([Diagnostic(Span(file), "empty-deck-list", "this deck list has no cards", "write `3 Robin`")])
    header = (Cell("name", Span(file)), Cell("copies", Span(file)))
    rows, taken = tuple((card.name, card.copies) for card in cards), {card.name.span.line for card in cards}
    headings = tuple(span._replace(length=len(span.quote)) for span in spans if span.quote and span.line not in taken)
    return Table(header, rows, from_sheet=True, is_list=True, headings=headings)


def has_comment(line: Span) -> bool:
    return re.search(_COMMENT, line.quote) is not None


def is_comment(line: Span) -> bool:
    """And not a heading such as `## Fields`."""
    return re.match(r"#(?!#)|//", trim(line.quote)) is not None


def usual_reading(line: Span, *, marked: bool) -> Reading | None:
    """With `marked`, the line must start with `SB:`, and this reads what follows."""
    start = _start(line.quote, marked)
    text = _uncommented(line.quote[start:]) if start is not None else ""
    return next(_forms(line, start, start + len(text)), None) if start is not None and text else None


def readings(line: Span, *, marked: bool) -> Iterator[list[Reading]]:
    """The ways to read each stretch of a line as a card: the longest stretch first, and the usual way first."""
    text, start = line.quote, _start(line.quote, marked)
    if start is None:
        return
    comments = [comment.start() for comment in re.finditer(_COMMENT, text)][:3]
    ends = sorted({len(text), start + len(_uncommented(text[start:])), *comments}, reverse=True)
    for begin in dict.fromkeys([start] if marked else [start, 0]):
        for end in ends:
            yield list(_forms(line, begin, end))


def _start(text: str, marked: bool) -> int | None:
    before = re.match(_BULLET + SIDEBOARD_MARK * marked, text)
    return before.end() if before else None


def _forms(line: Span, begin: int, end: int) -> Iterator[Reading]:
    body = trim(line.quote[begin:end])
    offset = line.quote.index(body, begin)
    for form in _USUAL_FORMS + _RARE_FORMS:
        if match := re.fullmatch(form, body, re.IGNORECASE):
            name = _cell(line, offset + match.start("name"), match["name"])
            if form == _BARE:
                yield Reading(name, Cell("1", name.span), form)
            else:
                yield Reading(name, _cell(line, offset + match.start("copies"), match["copies"]), form)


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


def _without_totals(entries: list[Reading]) -> list[Reading]:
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
    # Whether `Trainer: 12` is a card or a heading, and so what the list comes to, is not yet known.
    unclear = [a for a, b in pairwise(cards) if a.form == _BARE != b.form and re.search(r":\s*\d+$", a.name.text)]
    fits = total and len(unclear) < 2 and int(total[1]) == sum(card.amount for card in cards)
    return cards + entries[-1:] if total and not fits else cards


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
