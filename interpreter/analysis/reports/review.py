"""A review's three parts, for a terminal and as JSON."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from interpreter.analysis.balance.cards.action_study import ActionWorth
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.analysis.balance.runs.studies import Study
from interpreter.analysis.reports import cards, changes, findings, simulation, strength
from interpreter.analysis.reports.findings import Finding
from interpreter.analysis.reports.numbers import NO_FIGURE, amount, columns
from interpreter.analysis.reports.panels import bots_in_words
from interpreter.analysis.reports.simulation import Data, finding_lines, settings_json
from interpreter.analysis.review.reviewing import Review
from interpreter.analysis.review.traces import Move
from interpreter.display.story import heading
from interpreter.game.game import model_of, ruleset_of
from interpreter.support.english import counted

_MOST_MOVES, _MOST_HABITS = 14, 3
_SETTLED = 0.85  # how often the leader goes on to win
_LEAST_HABIT = 0.02  # of a player's choices
_WIDTH = 100


class Use(NamedTuple):
    """Times a game, for one player."""

    move: Move
    early: float
    late: float
    loss: float | None  # the change from never using it, or from never having the card
    give_or_take: float | None
    is_needed: bool  # the game breaks without it


def uses(review: Review) -> list[Use]:
    """Actions, and then the cards that are chosen most."""
    if not (review.traces and review.traces.games):
        return []
    traces, players = review.traces, len(review.traces.games) * review.game.players
    losses = {Move(x.label): x.without and x.without.firm for x in review.actions}
    losses |= {Move(x.row.name, True): x.without for x in (review.cards.cards if review.cards else ()) if x.without}
    is_sound = not (review.run and review.run.failures)  # or else it may break with the move too

    def use(move: Move) -> Use:
        early, late = (traces.uses[move, is_late] / players for is_late in (False, True))
        if loss := losses.get(move):
            return Use(move, early, late, loss.value, ((loss.high or 0) - (loss.low or 0)) / 2, False)
        return Use(move, early, late, None, None, is_sound and move in losses)

    moves = dict.fromkeys([*(move for move, _ in traces.uses), *(Move(label) for label in traces.offered if label)])
    found = map(use, moves)
    return sorted(found, key=lambda each: (each.move.is_card, -each.early - each.late, each.move))[:_MOST_MOVES]


def use_rows(review: Review) -> list[tuple[str, ...]]:
    """The headings first."""
    is_share = review.scale.is_share

    def loss(use: Use) -> tuple[str, str]:
        if use.loss is None or use.give_or_take is None:
            return "cannot" if use.is_needed else NO_FIGURE, NO_FIGURE
        if is_share:
            return f"{100 * use.loss:+z.0f}", f"{100 * use.give_or_take:.0f}"
        return amount(use.loss, False, "+"), amount(use.give_or_take, False)

    rows = [(each.move.name, f"{each.early:.1f}", f"{each.late:.1f}", *loss(each)) for each in uses(review)]
    return [("", "first half", "second half", "doing without", "give or take"), *rows] if rows else []


def on_uses(review: Review) -> str:
    unit = "in games won out of 100" if review.scale.is_share else "in payoff"
    cannot = " Where it says “cannot”, the game then breaks or goes on." * any(x.is_needed for x in uses(review))
    return f"How often a player uses each in a game, and what doing without it changes, {unit}.{cannot}"


def on_counts(review: Review) -> str:
    is_trained = bool(review.trust and review.trust.strengths)
    return "For the other numbers of players, the bots were trained only briefly." * is_trained


def habits(review: Review) -> Iterator[Finding]:
    """A habit is a cause only if an experiment points the same way."""
    tried = {each.label: each for each in review.actions}
    found = review.traces.habits() if review.traces and review.traces.games else {}
    for move, habit in [x for x in found.items() if abs(x[1].winners - x[1].losers) >= _LEAST_HABIT][:_MOST_HABITS]:
        is_more = habit.winners > habit.losers
        shares = f"It is {habit.winners:.0%} of their choices, and {habit.losers:.0%} of the losers'."
        headline = f"Winners use “{move.name}” {'more' if is_more else 'less'}."
        yield _habit(review, headline, shares, is_more, _harm_of(tried.get(move.name), is_more))
    worths = {card.row.name: card for card in review.cards.cards} if review.cards else {}
    edges = {
        card: card.edge.value for card in (review.run.cards if review.run else ()) if card.is_flagged and card.edge
    }
    for card in sorted(edges, key=lambda each: -abs(edges[each]))[:_MOST_HABITS]:
        is_more, worth, harm = edges[card] > 0, worths.get(card.name), None
        if worth and is_more and (without := worth.together or worth.without) and (without.high or 0) < 0:
            harm = without.value
        elif worth and not is_more and worth.verdict == "harmful":
            harm = worth.merit
        had = "began with" if card.by_opening else "had"
        shares = (
            f"Those who {had} it won {card.wins_with or 0:.0%} of games, and the rest {card.wins_without or 0:.0%}."
        )
        yield _habit(
            review, f"Winners have “{card.name}” {'more' if is_more else 'less'} often.", shares, is_more, harm
        )


def _harm_of(action: ActionWorth | None, is_more: bool) -> float | None:
    change = action and (action.without if is_more else action.forced)
    return change.firm.value if change and (change.firm.high or 0) < 0 else None


def _habit(review: Review, headline: str, shares: str, is_more: bool, harm: float | None) -> Finding:
    if harm is None:
        return Finding(
            "note", f"{headline[:-1]} (correlation).", f"{shares} That may only come of how a game is going."
        )
    trial = "kept from it" if is_more else "made to take it at the first chance"
    test = f"A player who is {trial} {cards.by_so_much(harm, review.scale)}."
    return Finding("note", f"{headline[:-1]} (cause).", f"{shares} {test}")


def on_winning(review: Review) -> list[Finding]:
    if not review.traces:
        return []
    return list(habits(review)) or [Finding("note", "Winners and losers make much the same choices.", "")]


def on_feel(review: Review) -> Iterator[Finding]:
    run = review.run
    if not run or run.games == run.failures:
        return
    turns, offers = run.value("turns") or 0, run.value("offers_per_choice")
    headline = f"A game takes about {counted(round(turns), 'turn')} and {counted(run.length_at(0.5) or 0, 'choice')}."
    short, long = run.length_at(0.05), run.length_at(0.95)
    spread = f"Nine games in ten take from {short:,} to {long:,} choices. " * (short != long)
    yield Finding("note", headline, f"{spread}A choice has {offers or 0:.1f} answers on average.")
    if findings.is_cooperative(run):
        yield Finding("note", f"The game is won {run.value('seat_1_wins') or 0:.0%} of the time.", "")
    else:
        shares = ", ".join(f"{x.metric.subject} {run.value(x.metric.name) or 0:.0%}" for x in run.about("seat"))
        yield Finding("note", f"The wins go to: {shares}.", f"{run.value('ties') or 0:.0%} of games are tied.")
        yield from _on_the_lead(run)
    for match in (x for each in (review.trust.strengths if review.trust else ()) for x in each.matches[:1]):
        is_share = review.scale.is_share
        own, theirs = (f"{x:.0%}" if is_share else amount(x, False) for x in (match.own, match.theirs))
        room = 1 - match.theirs if not ruleset_of(run.game).has_rivals() else match.own + match.theirs
        skill = (match.own - match.theirs) / max(room, 1e-9)
        mix = (
            "Skill matters more than luck."
            if skill > 0.7
            else "Luck and skill both count."
            if skill > 0.25
            else "Luck matters more than skill."
        )
        gets = "wins" if is_share else "gets a payoff of"
        detail = f"Good play {gets} {own}, where random play {gets} {theirs}."
        if match.opponent == "random":
            yield Finding("note", mix if is_share else "Skill against luck:", detail)


def _on_the_lead(run: Simulation) -> Iterator[Finding]:
    leaders = {tenths: run.value(f"leader_at_{tenths}0_wins") for tenths in range(1, 10)}
    if leaders[5] is None and leaders[9] is None:
        hint = "" if ruleset_of(run.game).lead else 'To follow it, add a "formula standing(p: player)".'
        yield Finding("note", "Nobody is seen to lead before the end.", hint)
        return
    least = _SETTLED * (1 - (run.value("ties") or 0))
    settled = next((at for at in leaders if all((leaders[x] or 0) >= least for x in range(at, 10))), None)
    headline = (
        f"The winner is mostly settled {settled}0% of the way through." if settled else "The game is open to the end."
    )
    seen = [
        f"{words} wins {leaders[at]:.0%}"
        for at, words in ((5, "half way"), (9, "90% of the way"))
        if leaders[at] is not None
    ]
    by = ' The lead is by your "standing".' * bool(model_of(run.game).special("standing"))
    yield Finding("note", headline, f"The leader at {', and the leader at '.join(seen)}.{by}")


def count_rows(review: Review) -> list[tuple[str, ...]]:
    """One for each number of players, after the headings."""
    rows = []
    for run in (
        sorted([review.run, *review.counts], key=lambda x: x.game.players) if review.run and review.counts else ()
    ):
        wins = {x.metric.subject: run.value(x.metric.name) or 0 for x in run.about("seat")}
        ends = [f"{who} {wins[who]:.0%}" for who in (max(wins, key=wins.__getitem__), min(wins, key=wins.__getitem__))]
        sides = [f"{max(wins.values()):.0%}"] if findings.is_cooperative(run) else ends
        lengths = (f"{run.value(name) or 0:,.0f}" for name in ("turns", "choices"))
        rows.append((str(run.game.players), *sides, f"{run.value('ties') or 0:.0%}", *lengths))
    sides = ["won"] if review.run and findings.is_cooperative(review.run) else ["wins most", "wins least"]
    return [("Players", *sides, "ties", "turns", "choices"), *rows] if rows else []


def on_checks(review: Review) -> Iterator[Finding]:
    if review.fuzzed:
        passed, warnings = review.examples - len(review.failed_examples), len(review.game.warnings)
        examples = f"Examples passed: {passed} of {review.examples}" if review.examples else "There are no examples"
        broke = counted(len(review.fuzzed.faults), "fault") if review.fuzzed.faults else "no fault"
        fuzzed = f"{counted(review.fuzzed.games, 'game')} that tried to break the rules found {broke}."
        yield Finding(
            "note", f"{examples}.", fuzzed + f" The file has {counted(warnings, 'warning')}." * bool(warnings)
        )
        for span in review.fuzzed.stalls[:1]:
            yield Finding(
                "note", "Players who all insist on it can keep a game going for ever.", f"See line {span.line}."
            )
    if review.trust:
        yield from strength.assurances(review.trust, review.commands)


def _of_the_bots(review: Review, found: Iterator[Finding] | Sequence[Finding]) -> list[Finding]:
    return list(strength.qualified(found, review.trust) if review.trust else found)


def parts(review: Review) -> dict[str, list[Finding]]:
    return {
        "winning": _of_the_bots(review, on_winning(review)),
        "feel": _of_the_bots(review, on_feel(review)),
        "checks": list(on_checks(review)),
    }


def change_lines(found: Sequence[changes.Change]) -> Iterator[str]:
    for number, change in enumerate(found, 1):
        yield from textwrap.wrap(
            f"{number}. {change.headline} {change.detail}", _WIDTH, subsequent_indent="   ", break_on_hyphens=False
        )
        yield from [f"   Try: {change.flags}"] * bool(change.set)
        yield from textwrap.wrap(change.outcome, _WIDTH, initial_indent="   ", subsequent_indent="   ")


def as_lines(review: Review) -> Iterator[str]:
    found, told = changes.changes(review), parts(review)
    yield f"{heading(review.game, review.seed)}, {bots_in_words(review.bots)}\n\nWhat to change"
    yield from change_lines(found)
    yield from finding_lines(list(changes.caveats(review, found)))
    for title, part, rows, about in (
        ("How the game is won", "winning", use_rows(review), on_uses(review)),
        ("How it feels", "feel", count_rows(review), on_counts(review)),
        ("What was checked", "checks", [], ""),
    ):
        yield from [f"\n{title}", *finding_lines(told[part])] * bool(told[part])
        yield from ["", *(f"  {line}" for line in columns(rows)), *[f"  {about}"] * bool(about)] * bool(rows)


def as_json(review: Review) -> Data:
    found, told = changes.changes(review), parts(review)
    runs = sorted([review.run, *review.counts], key=lambda each: each.game.players) if review.run else []
    return settings_json(review.game) | {
        "seed": review.seed,
        "bots": list(review.bots),
        "trusted": review.is_trusted,
        "figure": "wins" if review.scale.is_share else "payoff",
        "changes": list(map(changes.as_json, found)),
        "findings": [attrs.asdict(x) for some in (changes.caveats(review, found), *told.values()) for x in some],
        "uses": [
            {"name": x.move.name, "is_card": x.move.is_card, "early": x.early, "late": x.late, "without": x.loss}
            for x in uses(review)
        ],
        "cards": list(map(cards.card_json, cards.in_order(review.cards.cards))) if review.cards else [],
        "runs": [_run_json(run) for run in runs],
    }


def _run_json(run: Simulation) -> Data:
    whole = simulation.as_json(Study(run))
    return {name: whole[name] for name in ("players", "games", "wins", "length", "metrics")}
