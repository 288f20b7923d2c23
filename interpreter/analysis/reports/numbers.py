"""Figures as a designer reads them, and columns of them for a terminal."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from interpreter.analysis.balance.statistics.intervals import Estimate
from interpreter.support.english import listed

NO_FIGURE = "–"


def amount(value: float | None, is_share: bool, sign: str = "") -> str:
    """A figure that is not quite none, or not quite all, never reads as if it were."""
    if value is None:
        return NO_FIGURE
    if not is_share:
        return f"{value:{sign}z,.{0 if abs(value) >= 1000 else 1 if abs(value) >= 10 else 2}f}"
    if sign:
        return f"{100 * value:+z.1f}"
    return "<0.1%" if 0 < value < 0.0005 else ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"


def percent(value: float | None) -> str:
    return amount(value, True)


def gap(value: float, is_share: bool = True) -> str:
    """The size of a difference; between shares, in percentage points."""
    return f"{abs(100 * value):.1f} points" if is_share else amount(abs(value), False)


def interval(estimate: Estimate | None, is_share: bool, sign: str = "") -> str:
    if estimate is None or estimate.low is None:
        return NO_FIGURE
    return f"{amount(estimate.low, is_share, sign)} to {amount(estimate.high, is_share, sign)}"


def likely(estimate: Estimate | None, is_share: bool, sign: str = "") -> str:
    """Its interval, to follow it in a sentence."""
    return "" if estimate is None or estimate.low is None else f" (very likely {interval(estimate, is_share, sign)})"


def with_interval(estimate: Estimate | None, is_share: bool, sign: str = "") -> tuple[str, str]:
    """Two cells of a table."""
    return amount(estimate.value if estimate else None, is_share, sign), interval(estimate, is_share, sign)


def quoted(names: Sequence[str], most: int = 5, last: str = "and") -> str:
    return listed([f"“{name}”" for name in names], most, last)


def columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first column to the left and the others to the right. An empty row is an empty line."""
    rows = [[" ".join(cell.splitlines()) for cell in row] for row in rows]
    widths = [max(cell_len(row[at]) for row in rows if at < len(row)) for at in range(max(map(len, rows), default=0))]
    for row in rows:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)]
        yield "   ".join(pads[at] + cell if at else cell + pads[at] for at, cell in enumerate(row)).rstrip()
