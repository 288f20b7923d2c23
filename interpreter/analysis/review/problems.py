"""What a review finds wrong with a game's balance, and how much each thing matters."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import attrs

from interpreter.analysis.balance.cards.action_study import ActionWorth
from interpreter.analysis.balance.cards.card_study import CardStudy
from interpreter.analysis.balance.cards.card_verdicts import Worth
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.runs.simulation import Figure, Simulation
from interpreter.analysis.review.traces import Traces
from interpreter.game.batches.actions import DECLINING
from interpreter.game.game import model_of, ruleset_of

Kind = Literal["weaken", "strengthen", "seat", "deck", "action"]

_LEAST_EDGE = 1.6  # margins between a side and the rest, as at 54% to 46%
_SELDOM = 0.1  # of the choices at which an action is on offer
# An uneven side or an idle action is often only the sign of a card that is too good, so it counts for less.
_WEIGHTS: dict[Kind, float] = {"weaken": 1, "strengthen": 0.8, "seat": 0.3, "deck": 0.3, "action": 0.4}


@attrs.frozen
class Remedy:
    """Settings that were tried on fresh deals, with bots that had learned them."""

    settings: tuple[tuple[str, object], ...]
    size: float | None  # of the problem, with them; None if they take its card out
    figure: float | None = None  # a side's share of wins or payoff, with them


@attrs.frozen
class Problem:
    kind: Kind
    subject: str  # the card, the action, or the name of a side's figure
    size: float  # how far it is from even, and which way
    importance: float
    card: Worth | None = None
    side: Figure | None = None
    action: ActionWorth | None = None
    remedy: Remedy | None = None
    was_searched: bool = False  # for a remedy


def uneven_sides(run: Simulation, scale: Scale) -> Iterator[Problem]:
    if not ruleset_of(run.game).has_rivals():
        return
    by_payoff, wins = bool(model_of(run.game).special("payoff")), Scale.of_wins(run.game.players)
    groups: dict[Kind, list[Figure]] = {
        "seat": run.about("payoff") if by_payoff else run.about("seat", "first"),
        "deck": run.about("deck"),
    }
    for kind, figures in groups.items():
        margin = (scale if kind == "seat" else wins).margin
        edges = {
            x: x.edge.value for x in figures if x.is_uneven and x.edge and abs(x.edge.value) > _LEAST_EDGE * margin
        }
        if edges:
            # Of two sides, the one that is ahead; and a seat before "whoever chooses first", if they are the same.
            side = max(edges, key=lambda each: (round(abs(edges[each]), 6), edges[each] > 0))
            yield Problem(kind, side.metric.name, edges[side], _WEIGHTS[kind] * abs(edges[side]) / margin, side=side)


def odd_cards(study: CardStudy) -> Iterator[Problem]:
    """A card that seldom turns up matters less."""
    for card in study.cards:
        if advice := card.advice:
            importance = _WEIGHTS[advice.verb] * abs(advice.excess) * math.sqrt(card.reach) / study.scale.margin
            yield Problem(advice.verb, card.row.name, advice.excess, importance, card=card)


def idle_actions(actions: Sequence[ActionWorth], traces: Traces, scale: Scale) -> Iterator[Problem]:
    """Not one that is there for when nothing else can be done."""
    for action in actions:
        label, without, forced = action.label, action.without, action.forced
        is_seldom = traces.picked[label] < _SELDOM * traces.offered[label]
        if not (is_seldom and without and forced) or label in traces.needed or label in DECLINING:
            continue
        is_missed = (without.firm.high or 0) < 0 or not without.is_above(-scale.margin / 2)
        if forced.falls(scale.margin / 4) and not is_missed:
            importance = _WEIGHTS["action"] * abs(forced.firm.value) / scale.margin
            yield Problem("action", label, forced.firm.value, importance, action=action)
