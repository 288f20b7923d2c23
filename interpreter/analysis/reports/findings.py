"""What many games showed, in plain words. Nothing is claimed that luck could explain."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Literal

import attrs

from interpreter.analysis.balance.runs.metrics import Topic
from interpreter.analysis.balance.runs.simulation import Figure, Simulation
from interpreter.analysis.reports.numbers import amount, gap, interval, percent, quoted
from interpreter.game.game import model_of, ruleset_of
from interpreter.support.english import counted, listed

Tone = Literal["fault", "warning", "good", "note"]

_SLIGHT = 0.04  # between two sides' shares of the wins: 52% to 48%
_TOO_VAGUE = 0.15
_MANY_TIES = 0.1


@attrs.frozen
class Finding:
    tone: Tone
    headline: str
    detail: str


def findings(run: Simulation) -> Iterator[Finding]:
    """Other than the odd games, and those between bots."""
    yield from common_ties(run)
    if run.games > run.failures:
        yield from _fairness(run)
        yield from _endings(run)
        yield from _length(run)


def common_ties(run: Simulation) -> Iterator[Finding]:
    if (ties := run.figures["ties"].estimate) and (ties.low or 0) > _MANY_TIES:
        yield Finding("warning", "Ties are common.", f"{percent(ties.value)} of games are tied.")


def is_cooperative(run: Simulation) -> bool:
    """Whether all seats won and lost together. Games that nobody won or lost show nothing either way."""
    won = run.games - sum(figure.amount for figure in run.about("outcome"))
    return run.game.players == 1 or (_is_decided(run) and {figure.amount for figure in run.about("seat")} == {won})


def _is_decided(run: Simulation) -> bool:
    return any(figure.amount for figure in (*run.about("seat"), run.figures["losses"]))


def has_fixed_opener(run: Simulation) -> bool:
    return len(run.tally.openers) < 2


def is_informative(run: Simulation, figure: Figure) -> bool:
    """Whether a figure is worth a line."""
    match figure.metric.topic:
        case "outcome":
            return figure.amount > 0 or (figure.metric.name == "ties" and not is_cooperative(run))
        case "seat":
            return figure.metric.name == "seat_1_wins" or not is_cooperative(run)
        case "first":
            return not (has_fixed_opener(run) or is_cooperative(run))
        case "card":
            return figure.amount > 0
        case "payoff":
            return model_of(run.game).special("payoff") is not None
    return figure.metric.topic != "race"


def odd_games(run: Simulation) -> Iterator[Finding]:
    """Those that broke, or did not finish."""

    def how_many(name: str) -> str:
        return f"{run.figures[name].amount:,} of {run.figures[name].count:,} games"

    if run.value("failures"):
        places = [PurePath(place).name for kind, place in sorted(run.tally.firsts) if kind == "failure"]
        detail = f"They broke at {listed(places, 4)}. Every other figure leaves those games out."
        yield Finding("fault", f"The rules broke in {how_many('failures')}.", detail)
    if run.value("unfinished"):
        detail = f"They were stopped after {ruleset_of(run.game).limits.choices:,} choices."
        yield Finding("warning", f"{how_many('unfinished')} did not finish.", detail)


def _length(run: Simulation) -> Iterator[Finding]:
    unfinished = run.figures["unfinished"]
    if unfinished.amount == unfinished.count:
        return
    low, high = run.length_at(0.05), run.length_at(0.95)
    middle = f"nine in ten take {f'{low:,}' if low == high else f'from {low:,} to {high:,}'}"
    is_fixed = len(run.tally.lengths) == 1 and not unfinished.amount
    typical = f"A game takes {'' if is_fixed else 'about '}{counted(run.length_at(0.5) or 0, 'choice')}."
    spread = f"The mean is {amount(run.value('choices'), False)}, and {middle}."
    if unfinished.amount:
        spread += " Unfinished games count only as far as they got, so the true figures are higher."
    yield Finding("note", typical, "Every game took the same number." if is_fixed else spread)


def _fairness(run: Simulation) -> Iterator[Finding]:
    if not (model_of(run.game).special("payoff") and ruleset_of(run.game).has_rivals()):
        yield from _by_wins(run)
        return
    yield _by_payoff(run.about("payoff"))
    for found in _by_wins(run) if _is_decided(run) else ():
        yield attrs.evolve(found, tone="note", headline=f"Counting only wins, {in_mid_sentence(found.headline)}")


def in_mid_sentence(sentence: str) -> str:
    return sentence if sentence.startswith("Player ") else sentence[:1].lower() + sentence[1:]


def _by_payoff(figures: list[Figure]) -> Finding:
    ranked = sorted(figures, key=lambda figure: figure.amount / figure.count, reverse=True)
    best, worst = (f"{amount(x.amount / x.count, False)} for {x.metric.subject}" for x in (ranked[0], ranked[-1]))
    shown = f"The mean payoff is {best}, and {worst}."
    for figure in ranked:
        if figure.is_uneven and figure.edge:
            standing = "an edge" if figure.edge.value > 0 else "an uphill task"
            return Finding("warning", f"{figure.metric.subject} has {standing} in payoff.", shown)
    widest = gap(max(map(_widest_edge, figures)), False)
    return Finding("note", "No seat has a clear edge in payoff.", f"{shown} Any edge is likely under {widest}.")


def _by_wins(run: Simulation) -> Iterator[Finding]:
    if not _is_decided(run):
        yield Finding("note", "No game was won or lost.", "So these games cannot tell how fair or how hard it is.")
        return
    if is_cooperative(run):
        wins = run.figures["seat_1_wins"].estimate
        headline = f"The game is won {percent(run.value('seat_1_wins'))} of the time."
        yield Finding("note", headline, f"Over many more games, that would very likely be from {interval(wins, True)}.")
        return
    seatings = run.experiment.seatings
    seated: dict[Topic, set[tuple[str, ...]]] = {
        "deck": {seating.decks for seating in seatings},
        "bot": {seating.bots for seating in seatings},
    }
    stuck = [topic for topic, orders in seated.items() if run.about(topic) and len(orders) == 1]
    if stuck:
        flags = listed(["--rotate-decks" if topic == "deck" else "--rotate" for topic in stuck])
        caveat = f"Each seat kept its {listed(stuck)}, so the cause may be either; {flags} will tell."
        sides = _sides(run.about("seat"), "seat")
        yield attrs.evolve(sides, detail=f"{sides.detail} {caveat}")
    else:
        yield _sides(run.about("seat"), "seat")
    if not has_fixed_opener(run):
        yield _going_first(run.figures["first_player_wins"])
    if run.about("deck") and "deck" not in stuck:
        yield _sides(run.about("deck"), "deck")


def between_bots(run: Simulation) -> Iterator[Finding]:
    """Where different bots took turns in the seats."""
    is_rotated = len({seating.bots for seating in run.experiment.seatings}) > 1
    if is_rotated and _is_decided(run) and not is_cooperative(run):
        yield _sides(run.about("bot"), "bot")


def _sides(figures: list[Figure], noun: str) -> Finding:
    ranked = sorted(figures, key=lambda figure: figure.amount / figure.count, reverse=True)
    best, worst = ranked[0], ranked[-1]
    shares = [f"{each.metric.subject} wins {percent(each.amount / each.count)}" for each in (best, worst)]
    shown = f"{shares[0]}, and {shares[1][0].lower() + shares[1][1:] if noun != 'seat' else shares[1]}."
    if uneven := [figure for figure in ranked if figure.is_uneven and figure.edge]:
        odd = uneven[0]
        assert odd.edge
        is_slight = best.amount / best.count - worst.amount / worst.count < _SLIGHT
        standing = f"has {'a slight' if is_slight else 'an'} {'edge' if odd.edge.value > 0 else 'uphill task'}"
        return Finding("note" if is_slight or noun == "bot" else "warning", f"{odd.metric.subject} {standing}.", shown)
    widest = max(map(_widest_edge, figures))
    if widest > _TOO_VAGUE:
        headline = f"These games cannot tell whether the {noun}s are even."
        if best.edge and (best.edge.low or 0) > 0:
            headline = f"{best.metric.subject} may have an edge."
        return Finding("note", headline, f"{shown} {_to_settle(figures)}")
    return Finding("good", f"No {noun} has a clear edge.", f"{shown} Any edge is likely under {gap(widest)}.")


def _going_first(first: Figure) -> Finding:
    assert first.edge
    share = first.amount / first.count
    shown = f"Whoever makes the first choice wins {percent(share)}, against {percent(share - first.edge.value)}."
    if first.is_uneven:
        is_slight = abs(first.edge.value) < _SLIGHT
        headline = f"Going first {'helps' if first.edge.value > 0 else 'hurts'}{' a little' * is_slight}."
        return Finding("note" if is_slight else "warning", headline, shown)
    if _widest_edge(first) > _TOO_VAGUE:
        headline = "These games cannot tell whether going first helps."
        if not (first.edge.low or 0) <= 0 <= (first.edge.high or 0):
            headline = f"Going first may {'help' if first.edge.value > 0 else 'hurt'}."
        return Finding("note", headline, f"{shown} {_to_settle([first])}")
    return Finding("good", "Going first makes no clear difference.", shown)


def _to_settle(figures: list[Figure]) -> str:
    if any(each.is_disputed for each in figures):
        return "The bots that were trained apart differ on it, so it may take a longer training to tell."
    return "Playing ten times the games may settle it."


def _widest_edge(figure: Figure) -> float:
    return max(abs(figure.edge.low or 0), abs(figure.edge.high or 0)) if figure.edge else 1.0


def _endings(run: Simulation) -> Iterator[Finding]:
    endings = run.about("ending")
    if never := [figure.metric.subject for figure in endings if not figure.amount]:
        headline = f"{len(never)} of the {len(endings)} endings never came up." if endings[1:] else "No game ended."
        test = "If a player could aim for that, these figures leave it out. Write the plan as a strategy, to test it."
        yield Finding(
            "note", headline, f"No game ended by {quoted(never, last='or')}. {test * bool(endings[1:])}".strip()
        )
    elif len(endings) > 1:
        most = max(endings, key=lambda figure: figure.amount)
        detail = f"The commonest is “{most.metric.subject}”, in {percent(most.amount / most.count)} of games."
        yield Finding("good", "Every ending comes up.", detail)
