"""What differs between two versions of a game, for a terminal and as JSON."""

from collections.abc import Iterator

import attrs

from interpreter.analysis.balance.comparing.comparison import Change, Comparison
from interpreter.analysis.balance.runs.studies import Study
from interpreter.analysis.balance.statistics.intervals import furthest
from interpreter.analysis.reports import simulation, strength
from interpreter.analysis.reports.findings import Finding, in_mid_sentence, is_informative, odd_games
from interpreter.analysis.reports.numbers import amount, columns, gap, interval, quoted, with_interval
from interpreter.analysis.reports.simulation import Data, bots_in_words, finding_lines
from interpreter.display.story import changed_settings
from interpreter.support.english import counted

_MOST_FINDINGS = 6


def shown_changes(comparison: Comparison) -> list[Change]:
    """Without those that repeat another, or that neither version has."""
    runs = comparison.before, comparison.after

    def matters(change: Change) -> bool:
        name = change.metric.name
        if change.metric.topic == "ending" and {change.before, change.after} in ({0}, {1}):
            return False
        return any(name in run.figures and is_informative(run, run.figures[name]) for run in runs)

    return list(filter(matters, comparison.changes))


def findings(comparison: Comparison) -> Iterator[Finding]:
    trust = comparison.trust
    yield from _odd_games(comparison)
    yield from strength.doubts(trust, comparison.commands)
    yield from strength.qualified(_on_the_rules(comparison), trust)
    yield from strength.on_the_run(comparison.after)
    yield from strength.assurances(trust, comparison.commands)


def _odd_games(comparison: Comparison) -> Iterator[Finding]:
    for side, run in (("Before", comparison.before), ("After", comparison.after)):
        for odd in odd_games(run):
            yield attrs.evolve(odd, headline=f"{side}: {in_mid_sentence(odd.headline)}")


def _on_the_rules(comparison: Comparison) -> Iterator[Finding]:
    changes, deals = shown_changes(comparison), comparison.before.tally.deals
    if not deals:
        return
    yield from _on_cards(comparison.edits, changes)
    changes = [change for change in changes if change.metric.topic != "card"]
    if not comparison.differing:
        detail = f"If the two ever differ, it is likely in fewer than 1 deal in {deals // 3:,}." if deals >= 6 else ""
        yield Finding("note", f"Nothing changed: every figure was the same on all {deals:,} deals.", detail)
        return
    clear = sorted((each for each in changes if each.is_clear), key=lambda each: each.metric.name != "failures")
    # The figures of length move together, so the first speaks for them.
    pace = [change for change in clear if change.metric.topic == "length"]
    told = [change for change in clear if change not in pace[1:]][:_MOST_FINDINGS]
    for change in told:
        is_share, difference = change.metric.is_share, change.difference
        moved = f"{'up' if difference.value > 0 else 'down'} {gap(difference.value, is_share)}"
        ends = f"from {amount(change.before, is_share)} to {amount(change.after, is_share)}"
        detail = f"The true change is very likely from {interval(difference, is_share, '+')}."
        yield Finding("note", f"{change.metric.label}: {moved}, {ends}.", detail)
    seats = [change for change in changes if change.metric.topic == "seat"]
    if seats and not any(x.is_clear for x in seats) and (disputed := [x for x in seats if x.is_disputed]):
        most = max(disputed, key=lambda change: abs(change.difference.value))
        seen = f"{most.metric.label} went from {amount(most.before, True)} to {amount(most.after, True)}"
        step = "More games would not help. Train a bot on each version for longer, and simulate each with its own."
        yield Finding("warning", f"{seen}, but bots that were trained apart disagree on how far it moves.", step)
    elif seats and not any(change.is_clear for change in seats):
        widest = furthest(change.difference for change in seats)
        headline = f"These games cannot tell whether {'who wins' if clear else 'anything'} changed."
        detail = f"Any change in a seat's wins is likely under {gap(widest)}; four times the games would halve that."
        yield Finding("note", headline, detail)
    if untold := [change.metric.label for change in clear if change not in told]:
        yield Finding("note", f"{counted(len(untold), 'more figure')} changed.", f"See {quoted(untold)} below.")


def _on_cards(edits: dict[str, str], changes: list[Change]) -> Iterator[Finding]:
    for name, edit in list(edits.items())[:_MOST_FINDINGS]:
        own = [each for each in changes if each.metric.topic == "card" and each.metric.subject == name]
        moved = [
            f"{each.metric.label.removeprefix(f'{name}: ').capitalize()} went from "
            f"{amount(each.before, each.metric.is_share)} to {amount(each.after, each.metric.is_share)}."
            for each in own
            if each.is_clear
        ]
        detail = " ".join(moved) or ("No clear change showed in how often it is taken or played." if own else "")
        yield Finding("note", f"“{name}”: {edit}.", detail)
    if rest := list(edits)[_MOST_FINDINGS:]:
        detail = f"{'They are' if rest[1:] else 'It is'} {quoted(rest)}."
        yield Finding("note", f"{counted(len(rest), 'more card')} changed.", detail)


def verdict(change: Change) -> str:
    low, high = change.difference.low, change.difference.high
    if change.is_clear:
        return "up" if change.difference.value > 0 else "down"
    if low is not None and high is not None and not low <= 0 <= high:
        return "maybe up" if low > 0 else "maybe down"
    return "same" if low == high == 0 else "bots disagree" if change.is_disputed else "cannot tell"


def as_json(comparison: Comparison) -> Data:
    differences = [
        {
            "metric": change.metric.name,
            "before": change.before,
            "after": change.after,
            "low": change.difference.low,
            "high": change.difference.high,
            "clear": change.is_clear,
        }
        for change in comparison.changes
    ]
    summary = *_odd_games(comparison), *strength.qualified(_on_the_rules(comparison), comparison.trust)
    return {
        "seed": comparison.before.seed,
        "games": comparison.after.games,
        "deals": comparison.after.tally.deals,
        "differing_deals": comparison.differing,
        "trusted": comparison.trust.holds,
        "summary": " ".join(finding.headline for finding in summary),
        "findings": list(map(attrs.asdict, findings(comparison))),
        "differences": differences,
        "cards": [{"name": name, "change": edit} for name, edit in comparison.edits.items()],
        "before": simulation.as_json(Study(comparison.before)) | {"trusted": comparison.trust.holds},
        "after": simulation.as_json(Study(comparison.after, strengths=comparison.strengths)),
    }


def versions(comparison: Comparison, files: tuple[str, str]) -> dict[str, str]:
    runs = {"Before": comparison.before, "After": comparison.after}
    return {
        side: f"{file}, {', '.join(changed_settings(run.game)) or 'as written'}"
        for (side, run), file in zip(runs.items(), files, strict=True)
    }


def as_lines(comparison: Comparison, files: tuple[str, str]) -> Iterator[str]:
    run = comparison.after
    games = f"{run.games:,} games of each version on the same deals"
    yield f"{run.game.title}: {games}, seed {run.seed}, {bots_in_words(run)}"
    yield from (f"  {side + ':':<8}{version}" for side, version in versions(comparison, files).items())
    if not run.games:
        return
    yield ""
    yield from finding_lines(list(findings(comparison)))
    rows = [(), ("", "before", "after", "change", "95% interval", "")]
    for change in shown_changes(comparison):
        is_share = change.metric.is_share
        ends = amount(change.before, is_share), amount(change.after, is_share)
        moved = with_interval(change.difference, is_share, "+")
        rows.append((f"  {change.metric.label}", *ends, *moved, verdict(change)))
    yield from columns(rows)
