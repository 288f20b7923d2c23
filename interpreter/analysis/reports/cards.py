"""What each card causes, in plain words, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from typing import get_args

import attrs

from interpreter.analysis.balance.cards.card_study import CardStudy
from interpreter.analysis.balance.cards.card_verdicts import Doubt, Verdict, Worth
from interpreter.analysis.reports import card_charts, panels
from interpreter.analysis.reports.findings import Finding
from interpreter.analysis.reports.numbers import columns, gap, percent, quoted, with_interval
from interpreter.analysis.reports.simulation import Data, bounds, finding_lines, settings_json
from interpreter.display.story import heading
from interpreter.game.game import model_of
from interpreter.language.model.declarations import format_value
from interpreter.support.english import counted, listed

_DOUBTS: dict[Doubt, tuple[str, str]] = {
    "not needed": (
        "can be done without",
        "It is too close to call whether having {them} moves a player's share of wins by as much as {margin}.",
    ),
    "": ("cannot be judged yet", "More games may settle {them}; try --games {more:,}. If not, the bots disagree."),
    "breaks": ("cannot be judged", "The rules break when a player does without {them}, or is made to take {them}."),
    "one-sided": ("cannot be judged", "The player nearly always wins, or nearly never, either way."),
    "never tried": (
        "could not be tried",
        "A card is tried only if players take it by a choice, start with it, or get it with draw.",
    ),
    "payoff": ("cannot be judged", "Who wins hardly depends on {them}, but the payoffs may."),
    "both ways": ("cannot be judged", "It hurts to be barred from {them}, and hurts more to be made to take {them}."),
}
_FEWEST_ALIKE = 3
_MOST_NAMED = 8


def in_order(cards: Sequence[Worth]) -> list[Worth]:
    """By verdict, and then by how much they matter."""
    order = get_args(Verdict)
    return sorted(cards, key=lambda card: (order.index(card.verdict), not card.without, -abs(_effect(card))))


def _effect(card: Worth) -> float:
    """The change that its verdict rests on."""
    without, forced = (each.value if each else 0.0 for each in (card.without, card.forced))
    return {"harmful": min(forced, -without), "underrated": forced}.get(card.verdict, without)


def how(card: Worth) -> str:
    return "" if card.doubt == "never tried" else card.how


def _more_games(study: CardStudy) -> int:
    return int(float(f"{4 * study.games:.1g}"))


def _names(cards: Sequence[Worth]) -> str:
    return quoted([card.row.name for card in cards], _MOST_NAMED)


def sizes(cards: Sequence[Worth], most: int | None = _MOST_NAMED) -> str:
    return listed([f"“{card.row.name}” ({gap(_effect(card))})" for card in cards], most)


def findings(study: CardStudy) -> Iterator[Finding]:
    return panels.framed(study, _varied_verdicts(study) if study.cell else _verdicts(study))


def _verdicts(study: CardStudy) -> Iterator[Finding]:
    cards, margin = in_order(study.cards), gap(study.margin).replace(".0 ", " ")
    needed, underrated, harmful, even, unsure = ([x for x in cards if x.verdict == each] for each in get_args(Verdict))
    if needed:
        headline = f"A player cannot do without {counted(len(needed), 'card')}."
        yield Finding("warning", headline, f"Their share of wins falls without {sizes(needed)}.")
    if underrated:
        headline = f"{counted(len(underrated), 'card')} did better than the bots expect."
        yield Finding("warning", headline, f"A player gains by being made to take {sizes(underrated)}.")
    for is_taken, lead in ((True, "A player loses by being made to take"), (False, "A player does better without")):
        some = [x for x in harmful if is_taken == (x.forced is not None and _effect(x) == x.forced.value)]
        if some:
            who = "the taker" if is_taken else "the player who has " + ("them" if some[1:] else "it")
            headline = f"{counted(len(some), 'card')} {'harm' if some[1:] else 'harms'} {who}."
            yield Finding("warning", headline, f"{lead} {sizes(some)}.")
    if even:
        headline = f"{counted(len(even), 'card')} {'make' if even[1:] else 'makes'} little or no difference."
        yield Finding(
            "good", headline, f"A player's share of wins probably moves by under {margin} for {_names(even)}."
        )
    yield from _on_deck_sizes(study)
    for doubt, (state, reason) in _DOUBTS.items():
        if some := [card for card in unsure if card.doubt == doubt]:
            why = reason.format(them="them" if some[1:] else "it", more=_more_games(study), margin=margin)
            yield Finding("note", f"{counted(len(some), 'card')} {state}: {_names(some)}.", why)


def _on_deck_sizes(study: CardStudy) -> Iterator[Finding]:
    """A card that is removed also leaves its deck with fewer cards of its sort."""
    held = [card for card in study.cards if card.how == "removed" and card.without]
    for verdict, size, more in (("needed", "larger", "more"), ("harmful", "smaller", "fewer")):
        if 2 * sum(card.verdict == verdict for card in held) > max(4, len(held)):
            detail = "Most cards that a deck starts with point the same way, so compare them with each other."
            yield Finding("note", f"A {size} deck may simply do better.", detail)
            continue
        for field, groups in card_charts.groupings(model_of(study.game), held):
            for group in groups:
                if len(group.cards) >= _FEWEST_ALIKE and all(card.verdict == verdict for card in group.cards):
                    yield Finding(
                        "note",
                        f"A deck may simply do better with {more} cards whose {field} is {group.name}.",
                        f"All {len(group.cards)} of them point the same way, so compare them with each other.",
                    )


def card_json(card: Worth) -> Data:
    is_take = how(card) == "barred"
    return {
        "name": card.row.name,
        "way": "take" if is_take else "hold",
        "without": bounds(card.without),
        "forced": bounds(card.forced) if is_take else None,
        "verdict": card.verdict,
        "how": how(card) or None,
        "doubt": card.doubt or None,
        "deals": card.deals,
        "taken": card.taken,
    }


def as_json(study: CardStudy) -> Data:
    varied = [card_json(card) | {"cell": study.cell, "value": value} for value, card in study.by_value]
    return settings_json(study.game) | {
        "seed": study.seed,
        "bots": list(study.bots),
        "games": study.games,
        "failures": study.failures,
        "trusted": study.trust.holds,
        "findings": list(map(attrs.asdict, findings(study))),
        "cards": varied or list(map(card_json, in_order(study.cards))),
    }


def named(study: CardStudy) -> list[tuple[str, Worth]]:
    """Each line of its table, with what to call it."""
    varied = [(format_value(value), card) for value, card in study.by_value]
    return varied or [(card.row.name, card) for card in in_order(study.cards) if card.without]


def table(title: str, cards: Sequence[tuple[str, Worth]]) -> Iterator[str]:
    """Each card comes with what to call its line."""
    takes = any(card.forced for _, card in cards)
    rows = [(), (title, "verdict", "without", "interval", *("forced", "interval", "taken") * takes, "deals", "")]
    for name, card in cards:
        forced = (*with_interval(card.forced, True, "+"), percent(card.taken)) * takes
        without = with_interval(card.without, True, "+")
        rows.append((f"  {name}", card.verdict, *without, *forced, f"{card.deals:,}", how(card)))
    yield from columns(rows)
    yield "\nFigures are changes in a player's share of wins, in points. Each very likely lies in its interval."


def as_lines(study: CardStudy) -> Iterator[str]:
    yield f"{heading(study.game, study.seed)}, {counted(study.games, 'game')}, {panels.bots_in_words(study.bots)}\n"
    yield from finding_lines(list(findings(study)))
    if cards := named(study):
        yield from table(study.cell or "Cards", cards)


def _varied_verdicts(run: CardStudy) -> Iterator[Finding]:
    cards, field = named(run), run.cell.rpartition(".")[2]
    if not cards:
        return
    name, needed = cards[0][1].row.name, [value for value, card in cards if card.verdict == "needed"]
    spare = [value for value, card in cards if card.is_spare]
    doubts = {doubt: [x for x, card in cards if (card.verdict, card.doubt) == ("unsure", doubt)] for doubt in _DOUBTS}
    detail = " ".join(
        f"It {state} at {field} {listed(doubts[doubt])}. {reason.format(them='it', more=_more_games(run))}"
        for doubt, (state, reason) in _DOUBTS.items()
        if doubts[doubt] and doubt != "not needed"
    )
    if needed and spare:
        headline = f"“{name}” is a must at {field} {listed(needed)}, and stops being one at {listed(spare)}."
    elif needed:
        headline = f"“{name}” is a must at {field} {listed(needed)}."
    else:
        headline = (
            f"“{name}” is not a must at {field} {listed(spare, last='or')}." if spare else f"“{name}” cannot be judged."
        )
    yield Finding("warning" if needed else "note", headline, detail)
    for verdict, words in (("harmful", "harms whoever has it"), ("underrated", "does better than the bots expect")):
        if values := [value for value, card in cards if card.verdict == verdict]:
            yield Finding("note", f"It {words} at {field} {listed(values)}.", "")
