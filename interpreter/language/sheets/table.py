"""A table of pieces, whether it was written in a rule file, a sheet or a deck list."""

import attrs

from interpreter.diagnostics import Span

# A later one serves only where there is no earlier one.
NAME_HEADINGS = ("name", "card name", "cardname", "title", "card title", "card")


@attrs.frozen
class Cell:
    text: str  # without the spaces round it; lines end in "\n"
    span: Span
    shown: str | None = None  # what a workbook shows, if its format makes that differ: "50%" for 0.5

    def part(self, start: int, end: int) -> "Cell":
        """A stretch of the text. It has a span of its own if the cell is written on one line, just as it reads."""
        span = self.span
        if span.text.startswith(self.text):
            span = span._replace(start=span.start + start, length=end - start)
        return Cell(self.text[start:end], span)


@attrs.frozen
class Table:
    """Every row is as long as the header. No row is wholly empty."""

    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]
    from_sheet: bool = False  # a sheet may have columns of its own, such as notes
    pictures: tuple[Span, ...] = ()  # the cells of a workbook that hold one; they read as empty
    is_list: bool = False  # a deck list, whose lines can be read for sure only once the cards are known
    headings: tuple[Span, ...] = ()  # the lines of a deck list that are marked as headings or comments
    earlier: "Table | None" = None  # as editions before 3 read a workbook, if that differs

    def in_edition(self, edition: int) -> "Table":
        return self.earlier if self.earlier and edition < 3 else self
