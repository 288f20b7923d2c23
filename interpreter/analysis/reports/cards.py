"""What each card causes, in plain words, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from typing import get_args

import attrs

from interpreter.analysis.balance.cards.card_study import CardStudy
from interpreter.analysis.balance.cards.card_verdicts import Doubt, Verdict, Worth
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.reports import panels
from interpreter.analysis.reports.findings import Finding
from interpreter.analysis.reports.numbers import columns, gap, percent, quoted, with_interval
from interpreter.analysis.reports.simulation import Data, bounds, finding_lines, settings_json
from interpreter.display.story import heading
from interpreter.language.model.declarations import format_value
from interpreter.support.english import counted, listed

_DOUBTS: dict[Doubt, tuple[str, str]] = {
    "not needed": (
        "can be done without",
        "It is too close to call whether having {them} moves a player's {figure} by as much as {margin}.",
    ),
    "": ("cannot be judged yet", "{remedy}"),
    "breaks": ("cannot be judged", "The rules break when a player does without {them}, or is made to take {them}."),
    "one-sided": ("cannot be judged", "The player nearly always wins, or nearly never, either way."),
    "never tried": (
        "could not be tried",
        "A card is tried only if a player gains it by a choice, or gets it and there is another to put in its place.",
    ),
    "both ways": ("cannot be judged", "It hurts to be barred from {them}, and hurts more to be made to take {them}."),
}
_MOST_NAMED = 8
_OF_WINS = Scale.of_wins(2)


def in_order(cards: Sequence[Worth]) -> list[Worth]:
    """Those to weaken and to strengthen; then by verdict, and by how much they matter."""

    def place(card: Worth) -> tuple[float, ...]:
        if card.advice:
            return -1, card.advice.excess < 0, -abs(card.advice.excess)
        return get_args(Verdict).index(card.verdict), not card.without, -abs(_effect(card))

    return sorted(cards, key=place)


def figure_of(scale: Scale) -> str:
    return "share of wins" if scale.is_share else "payoff"


def by_so_much(change: float, scale: Scale) -> str:
    """What a player does, as in "wins 12 more games in 100"."""
    if scale.is_share:
        return f"wins {abs(100 * change):.0f} {'more' if change > 0 else 'fewer'} games in 100"
    return f"gets a payoff that is {gap(change, False)} {'higher' if change > 0 else 'lower'}"


def on_advice(card: Worth, scale: Scale) -> Finding:
    assert card.advice
    name, excess, others = (
        card.row.name,
        card.advice.excess,
        quoted([x.name for x in card.advice.beside[:3]], last="or"),
    )
    if card.how == "swapped":
        detail = f"A player who has it {by_so_much(excess, scale)} than with a card such as {others} in its place."
    else:
        detail = f"A player who takes it {by_so_much(excess, scale)} than one who takes a card such as {others}."
    if card.twin:
        detail += f" “{card.twin.name}” can stand in for it, so change both."
    headline = f"“{name}” is too good: weaken it." if excess > 0 else f"“{name}” is too weak: strengthen it."
    return Finding("warning", headline, detail)


def _effect(card: Worth) -> float:
    """The change that its verdict rests on."""
    without, forced = (each.value if each else 0.0 for each in (card.together or card.without, card.forced))
    return {"harmful": min(forced, -without), "underrated": forced}.get(card.verdict, without)


def how(card: Worth) -> str:
    return "" if card.doubt == "never tried" else card.how


def _remedy(study: CardStudy, cards: Sequence[Worth]) -> str:
    if all(card.is_settled for card in cards):
        return "The figures lie right at the line, or the bots disagree. More games would not settle that."
    return f"More games may settle that; try --games {int(float(f'{4 * study.games:.1g}')):,}."


def _names(cards: Sequence[Worth]) -> str:
    return quoted([card.row.name for card in cards], _MOST_NAMED)


def sizes(cards: Sequence[Worth], most: int | None = _MOST_NAMED, is_share: bool = True) -> str:
    return listed([f"“{card.row.name}” ({gap(_effect(card), is_share)})" for card in cards], most)


def findings(study: CardStudy) -> Iterator[Finding]:
    return panels.framed(study, _varied_verdicts(study) if study.cell else _verdicts(study))


def _verdicts(study: CardStudy) -> Iterator[Finding]:
    scale, cards, figure = study.scale, in_order(study.cards), figure_of(study.scale)
    margin, is_share = gap(scale.margin, scale.is_share).replace(".0 ", " "), scale.is_share
    advised, rest = [card for card in cards if card.advice], [card for card in cards if not card.advice]
    yield from (on_advice(card, scale) for card in advised[:_MOST_NAMED])
    if more := advised[_MOST_NAMED:]:
        yield Finding("warning", f"{counted(len(more), 'more card')} could be changed.", f"See {_names(more)} below.")
    if not advised and any(card.without for card in cards):
        yield Finding("good", "No card stands out.", "None is clearly better or worse than others of its cost or sort.")
    needed, underrated, harmful, even, unsure = ([x for x in rest if x.verdict == each] for each in get_args(Verdict))
    if needed:
        detail = f"Their {figure} falls without {sizes(needed, is_share=is_share)}. That alone is no fault."
        yield Finding("note", f"A player needs {counted(len(needed), 'other card' if advised else 'card')}.", detail)
    if underrated:
        headline = f"{counted(len(underrated), 'card')} did better than the bots expect."
        yield Finding("note", headline, f"A player gains by being made to take {sizes(underrated, is_share=is_share)}.")
    for is_taken, lead in ((True, "by being made to take"), (False, "by having, in place of a middling card,")):
        if some := [card for card in harmful if is_taken == (card.forced is not None)]:
            headline = f"{counted(len(some), 'card')} {'are' if some[1:] else 'is'} second best."
            yield Finding("note", headline, f"A player loses {lead} {sizes(some, is_share=is_share)}.")
    if even:
        headline = (
            f"{counted(len(even), 'card')} {'are' if even[1:] else 'is'} as good as what a player would have instead."
        )
        yield Finding("good", headline, f"A player's {figure} probably moves by under {margin} for {_names(even)}.")
    for doubt, (state, reason) in _DOUBTS.items():
        if some := [card for card in unsure if card.doubt == doubt]:
            why = reason.format(
                them="them" if some[1:] else "it", remedy=_remedy(study, some), margin=margin, figure=figure
            )
            yield Finding("note", f"{counted(len(some), 'card')} {state}: {_names(some)}.", why)


def card_json(card: Worth) -> Data:
    is_take = how(card) == "barred"
    return {
        "name": card.row.name,
        "way": "take" if is_take else "hold",
        "without": bounds(card.without),
        "forced": bounds(card.forced) if is_take else None,
        "verdict": card.verdict,
        "advice": card.advice and card.advice.verb,
        "beside": [row.name for row in (card.advice.beside if card.advice else card.stand_ins)],
        "twin": card.twin and {"name": card.twin.name, "without_both": bounds(card.together)},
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
        "figure": "wins" if study.scale.is_share else "payoff",
        "findings": list(map(attrs.asdict, findings(study))),
        "cards": varied or list(map(card_json, in_order(study.cards))),
    }


def named(study: CardStudy) -> list[tuple[str, Worth]]:
    """Each line of its table, with what to call it."""
    varied = [(format_value(value), card) for value, card in study.by_value]
    return varied or [(card.row.name, card) for card in in_order(study.cards) if card.without]


def table(title: str, cards: Sequence[tuple[str, Worth]], scale: Scale = _OF_WINS) -> Iterator[str]:
    """Each card comes with what to call its line."""
    takes, advises = any(card.forced for _, card in cards), any(card.advice for _, card in cards)
    headings = "verdict", "without", "range", *("forced", "range", "taken") * takes, "deals", ""
    rows = [(), (title, *["advice"] * advises, *headings)]
    for name, card in cards:
        forced = (*with_interval(card.forced, scale.is_share, "+"), percent(card.taken)) * takes
        without, advice = with_interval(card.without, scale.is_share, "+"), [card.advice.verb if card.advice else ""]
        rows.append((f"  {name}", *advice * advises, card.verdict, *without, *forced, f"{card.deals:,}", how(card)))
    yield from columns(rows)
    yield f"\n{on_figures(scale)}"


def on_figures(scale: Scale) -> str:
    unit = ", in points" * scale.is_share
    return f"Figures are changes in a player's {figure_of(scale)}{unit}. Each very likely lies in its range."


def as_lines(study: CardStudy) -> Iterator[str]:
    yield f"{heading(study.game, study.seed)}, {counted(study.games, 'game')}, {panels.bots_in_words(study.bots)}\n"
    yield from finding_lines(list(findings(study)))
    if cards := named(study):
        yield from table(study.cell or "Cards", cards, study.scale)


def _varied_verdicts(run: CardStudy) -> Iterator[Finding]:
    cards, field = named(run), run.cell.rpartition(".")[2]
    if not cards:
        return
    name, needed = cards[0][1].row.name, [value for value, card in cards if card.verdict == "needed"]
    spare = [value for value, card in cards if card.is_spare]
    doubts = {doubt: [x for x, card in cards if (card.verdict, card.doubt) == ("unsure", doubt)] for doubt in _DOUBTS}
    remedy = _remedy(run, [card for _, card in cards if card.verdict == "unsure"])
    detail = " ".join(
        f"It {state} at {field} {listed(doubts[doubt])}. {reason.format(them='it', remedy=remedy)}"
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
