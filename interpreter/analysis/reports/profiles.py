"""Where the time goes, for a terminal and as JSON."""

import os
import textwrap
from collections.abc import Iterator
from typing import Any

from interpreter.analysis.balance.runs.profiles import Profile
from interpreter.analysis.reports.numbers import amount
from interpreter.diagnostics import Span
from interpreter.support.english import counted

_MOST_LINES = 12
_LEAST_SHARE = 0.01
_QUOTE_WIDTH = 80


def as_json(profile: Profile) -> dict[str, Any]:
    lines = [
        {"file": span.file, "line": span.line, "cell": span.cell or None, "text": span.quote.strip(), "share": share}
        for span, share in profile.lines
    ]
    return {"lines": lines} | {name: getattr(profile, name) for name in ("elsewhere", "samples", "games", "seconds")}


def as_lines(profile: Profile, rule_file: str) -> Iterator[str]:
    each = amount(1000 * profile.seconds / profile.games, False)
    pace = (
        f"{each} ms" if profile.seconds * 1000 >= profile.games else f"{1e6 * profile.seconds / profile.games:.0f} µs"
    )
    yield f"\nWhere the time goes: {pace} a game on one core, over {counted(profile.games, 'game')}"
    shown = [(span, share) for span, share in profile.lines[:_MOST_LINES] if share >= _LEAST_SHARE]
    places = [_place(span, rule_file) for span, _ in shown]
    for (span, share), place in zip(shown, places, strict=True):
        quote = textwrap.shorten(span.quote, _QUOTE_WIDTH, placeholder=" …")
        yield f"{share:6.0%}  {place:{max(map(len, places))}}  {quote}"
    if rest := profile.lines[len(shown) :]:
        yield f"{sum(share for _, share in rest):6.0%}  {counted(len(rest), 'other line')}"
    yield f"{profile.elsewhere:6.0%}  outside the rules: the bots' own work, and starting each game"
    yield "A line's share includes the times that bots try it out, but not the rules and formulas that it calls."


def _place(span: Span, rule_file: str) -> str:
    file = span.file.removeprefix(os.path.join(os.path.dirname(rule_file), ""))
    return f"{file}, {span.cell}" if span.cell else f"{file}:{span.line}"
