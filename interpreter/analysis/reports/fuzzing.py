"""What the fuzzer found, in words and as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from interpreter.analysis.fuzzing.findings import Fault, Findings
from interpreter.display import story
from interpreter.display.table import whole_table_lines
from interpreter.game import Site, Sort
from interpreter.game.replays import replay_format
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.replays import Replay
from interpreter.game.state import position_of
from interpreter.language.model.declarations import DeckList, format_value
from interpreter.support.english import counted

_SORTS: dict[Sort, tuple[str, str]] = {
    "line": ("lines", "never run"),
    "entry": ("entries", "never offered"),
    "card": ("cards", "never played"),
    "hook": ("hooks", "never fired"),
    "ending": ("endings", "never reached"),
}
_MOST_LISTED = 12
_LINES_OF_OPENING, _LINES_OF_ENDING = 12, 48


def fault_lines(fault: Fault, number: int) -> Iterator[str]:
    replay, state = fault.replay, fault.failure.state
    yield f"\nFault {number}"
    yield str(fault.failure)
    yield f"\nSettings: {', '.join(_settings(replay))}"
    for value in dict.fromkeys(each for given in replay.options.values() for each in _each(given)):
        if isinstance(value, DeckList):
            yield f"  {value.name}: {', '.join(' × '.join(row[:2]) for row in value.rows[1:])}"
    if state is None:
        yield "The rules do not load with these settings."
        return
    yield f"The shortest game found has {counted(len(replay.labels), 'choice')}, with seed {replay.seed}:"
    lines = list(story.story_lines(position_of(state).lines(None)))
    if (hidden := len(lines) - _LINES_OF_OPENING - _LINES_OF_ENDING) > 1:
        lines[_LINES_OF_OPENING:-_LINES_OF_ENDING] = [f"  … {hidden:,} lines, which the replay shows …"]
    yield from lines
    yield "\nThe table then"
    yield from (f"  {line}" for line in whole_table_lines(state))


def example_of(fault: Fault) -> str | None:
    """None where no example could pass once the rules are mended, or none could load."""
    failure = fault.failure
    if failure.state is None or failure.id == "unfinished":
        return None
    return as_example(failure.state, f"Found by fuzz: {failure.message.split(' (expected ')[0][:80]}")


def coverage_lines(findings: Findings) -> Iterator[str]:
    yield "\nCoverage"
    for sort, (plural, verb) in _SORTS.items():
        sites, missed = _once_a_line(findings.sites(sort)), _once_a_line(findings.missed(sort))
        if sites:
            yield f"  {plural.capitalize()} {verb}: {len(missed) or 'none'} of {len(sites):,}"
        yield from (f"    {site.span.file}:{site.span.line}: {_text(site)[:100]}" for site in missed[:_MOST_LISTED])
        if len(missed) > _MOST_LISTED:
            yield f"    … and {len(missed) - _MOST_LISTED:,} more, which --json lists"
    if findings.stalls:
        yield "\nNot a fault: players who all insist on it can keep a game going for ever, at"
        yield from (
            f"    {span.file}:{span.line}: {span.quote.strip()[:100]}" for span in findings.stalls[:_MOST_LISTED]
        )


def summary(findings: Findings) -> str:
    faults = counted(len(findings.faults), "fault") if findings.faults else "No faults"
    games, settings = counted(findings.games, "game"), f"{counted(findings.settings, 'combination')} of settings"
    refused = f"; the rules refused {findings.refused:,} more" if findings.refused else ""
    return f"{faults} in {games}, under {settings}{refused}"


def as_json(findings: Findings) -> dict[str, Any]:
    return {
        "games": findings.games,
        "settings": findings.settings,
        "refused_settings": findings.refused,
        "faults": [_fault_as_json(fault) for fault in findings.faults],
        "coverage": {
            f"{plural} {verb}".replace(" ", "_"): [
                {"file": site.span.file, "line": site.span.line, "text": _text(site)}
                for site in _once_a_line(findings.missed(sort))
            ]
            for sort, (plural, verb) in _SORTS.items()
        },
        "stalls": [{"file": span.file, "line": span.line} for span in findings.stalls],
    }


def _fault_as_json(fault: Fault) -> dict[str, Any]:
    failure, replay = fault.failure, fault.replay
    return {
        "file": failure.file,
        "line": failure.line,
        "id": failure.id,
        "message": failure.message,
        "players": replay.players,
        "options": json.loads(replay_format.as_json(replay.options)),
        "variants": replay.variants,
        "seed": replay.seed,
        "choices": replay.labels,
        "replay": fault.saved_as and str(fault.saved_as),
        "example": example_of(fault),
    }


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _settings(replay: Replay) -> Iterator[str]:
    yield counted(replay.players, "player")
    yield from replay.variants
    for name, value in replay.options.items():
        yield f"{name} = " + " and ".join(
            each.name if isinstance(each, DeckList) else format_value(each) for each in _each(value)
        )


def _once_a_line(sites: list[Site]) -> list[Site]:
    """Of several statements in one line or cell, the first."""
    places: dict[object, Site] = {}
    for site in sites:
        places.setdefault((site.span.file, site.span.line, site.span.quote) if site.sort == "line" else site, site)
    return list(places.values())


def _text(site: Site) -> str:
    return site.name if site.sort in ("card", "entry") else site.span.quote[site.span.start :].strip(" |")
