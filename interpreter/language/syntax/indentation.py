"""Logical lines to an outline, in which each line holds those indented under it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from interpreter.diagnostics import Diagnostic
from interpreter.language.syntax.lines import Line

_TAB_WIDTHS = (4, 8, 2)


class _Layout(NamedTuple):
    depths: list[int]
    crooked: list[Line]  # those that line up with no block
    tidy: bool  # nothing is crooked, and just the lines that end in a colon have blocks


def outline(lines: list[Line]) -> list[Line]:
    """The outermost lines. A line that fits nowhere gets a `problem`, and the place that upsets the fewest others."""
    outermost: list[Line] = []
    for section in _sections(lines):
        blocks = [outermost]
        for line, depth in zip(section, _depths(section), strict=True):
            del blocks[depth + 1 :]
            blocks[depth].append(line)
            blocks.append(line.children)
    return outermost


def _sections(lines: list[Line]) -> list[list[Line]]:
    margin = min((line.indent for line in lines), key=len, default="")
    starts = [index for index, line in enumerate(lines) if index == 0 or line.indent == margin]
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _depths(section: Sequence[Line]) -> list[int]:
    """Where tabs and spaces are mixed, all widths of tab that make sense must give the same blocks."""
    mixed = {"\t"} < set("".join(line.indent for line in section))
    layouts = [_layout(section, width) for width in (_TAB_WIDTHS if mixed else _TAB_WIDTHS[:1])]
    best, *others = [layout for layout in layouts if layout.tidy] or layouts[:1]
    disputed = [
        line for other in others for line, a, b in zip(section, best.depths, other.depths, strict=True) if a != b
    ]
    for line in best.crooked or disputed[:1]:
        if mixed:
            message = "tabs and spaces are mixed here, so it is not clear which block this line is in"
            line.problem = Diagnostic(line.tokens[0].span, "mixed-indentation", message, "indent with spaces only")
        else:
            message = "this line does not line up with the lines above it"
            hint = "start it in the same column as the other lines of its block"
            line.problem = Diagnostic(line.tokens[0].span, "bad-indentation", message, hint)
    return best.depths


def _layout(section: Sequence[Line], tab: int) -> _Layout:
    levels: list[list[int]] = []  # the widths seen in each open block: one, unless a line was crooked
    depths: list[int] = []
    crooked: list[Line] = []
    tidy, opens, previous = True, True, -1
    for line in section:
        width = len(line.indent.expandtabs(tab))
        deeper = width > previous and (opens or width not in levels[-1])
        tidy = tidy and deeper == opens
        if deeper:
            levels.append([width])
        else:
            while len(levels) > 1 and _nearer(width, levels[-2], levels[-1]):
                levels.pop()
            if width not in levels[-1]:
                levels[-1].append(width)
                crooked.append(line)
        depths.append(len(levels) - 1)
        opens, previous = line.opens_block, width
    return _Layout(depths, crooked, tidy and not crooked)


def _nearer(width: int, outer: list[int], inner: list[int]) -> bool:
    """Whether a line is nearer to the outer block than to the inner one."""
    return width not in inner and (width in outer or width - outer[0] < inner[0] - width)
