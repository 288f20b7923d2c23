"""Tries every card, in rounds that double. Each round plays only for the cards whose verdict is still open."""

import math
from collections.abc import Collection, Mapping, Sequence
from statistics import median

import attrs

from interpreter.analysis.balance.cards.card_advice import advised
from interpreter.analysis.balance.cards.card_peers import Peers
from interpreter.analysis.balance.cards.card_trials import Subject, Test
from interpreter.analysis.balance.cards.card_verdicts import Worth, with_twin, worth
from interpreter.analysis.balance.cards.trial_runs import Budget, TrialRun
from interpreter.analysis.balance.runs.commands import Commands
from interpreter.analysis.balance.runs.panels import Panel, together
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.runs.trust import Trust
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.game.game import Game, model_of
from interpreter.game.state import RuleFailure
from interpreter.language.model.declarations import Row
from interpreter.support.english import counted

_ROUNDS, _ROUNDS_TO_TURN_UP = 10, 3
_SURVEY_DEALS, _FIRST_DEALS, _PAIR_DEALS = 240, 360, 1_500  # by all members together
_FOR_SURVEYS, _FOR_A_ROUND = 0.15, 0.85  # of what is left of the budget
_OFTEN_TAKEN, _MOST_PAIRS = 0.15, 4


@attrs.frozen
class CardStudy:
    game: Game
    bots: tuple[str, ...]
    seed: int
    cards: tuple[Worth, ...]
    scale: Scale
    games: int
    trainings: int  # whose differences the intervals allow for; 0 for bots that are not trained
    failures: int  # of the games that were played as usual
    failure: RuleFailure | None  # the first
    trust: Trust = attrs.Factory(Trust)
    commands: Commands = attrs.Factory(Commands)
    # In place of `cards`: one card, at each value of one of its cells
    cell: str = ""
    by_value: tuple[tuple[object, Worth], ...] = ()


def study(
    subjects: Sequence[Subject], panel: Panel, budget: Budget, seed: int, pool: WorkerPool,
    only: Collection[str] | None = None, studies: int = 1, stand_ins: Mapping[str, Sequence[str]] | None = None,
) -> CardStudy:  # fmt: skip
    """Of all cards, or `only` those named. The intervals of so many `studies` hold together.

    An earlier study may have found the `stand_ins` for the cards that are swapped.
    """
    first, run = subjects[0].seating, TrialRun(subjects, panel, budget, seed, pool)
    model = model_of(first.game)
    every, rows = list(model.rows.values()), [row for row in model.rows.values() if only is None or row.name in only]
    in_play = _in_play(every, run)
    peers = Peers(model, in_play)
    if stand_ins is None:
        tests = _first_tests(run, rows, in_play, peers)
    else:
        given = {row: tuple(model.rows[name].index for name in stand_ins.get(row.name, ())) for row in rows}
        tests = {row: Test((row.index,), stand_ins=each) for row, each in given.items()}
    found = {row: Worth(row, "swapped" if test.stand_ins else "barred") for row, test in tests.items()}
    size, at_once = _FIRST_DEALS, studies * 2 * _ROUNDS * max(1, len({*rows} & {*in_play}))
    for number in range(1, _ROUNDS + 1):
        waiting = [row for row in rows if not found[row].is_settled]
        are_absent = number > _ROUNDS_TO_TURN_UP and all(found[row].doubt == "never tried" for row in waiting)
        task, due = f"Round {number}: {counted(len(waiting), 'card')} to judge", [tests[row] for row in waiting]
        if not waiting or are_absent or not run.play(due, size, task, _FOR_A_ROUND, follows_shifts=number == 1):
            break
        for row, test in zip(waiting, due, strict=True):
            card = worth(row, found[row].how, run.evidence(test), panel, run.scale, at_once)
            found[row] = attrs.evolve(
                card,
                stand_ins=tuple(every[index] for index in test.stand_ins),
                reach=card.deals / max(1, run.dealt(test)),
            )
        size = max(map(run.dealt, due))
    found |= _with_twins(run, tests, found, at_once)
    cards = [attrs.evolve(card, chances=int(run.total.chances[row.index])) for row, card in found.items()]
    cards = advised(cards, peers, run.scale.margin)
    total, trainings = run.total, panel.size * (panel.size > 1)
    return CardStudy(
        first.game, first.bots, seed, tuple(cards), run.scale, total.games, trainings, total.failures, run.failure()
    )


def _in_play(rows: Sequence[Row], run: TrialRun) -> list[Row]:
    """Those that some player saw; or all of a kind that nobody ever sees."""
    kinds = {row.kind for row in rows if run.total.seen[row.index]}
    return [row for row in rows if run.total.seen[row.index] or row.kind not in kinds]


def _first_tests(run: TrialRun, rows: Sequence[Row], seen: Sequence[Row], peers: Peers) -> dict[Row, Test]:
    """A card that nobody can choose to gain is swapped for the middling ones of its peers. A survey finds those."""
    held = [row for row in seen if not run.total.tempted[row.index]]
    near = {row: peers.nearest(row, held) or peers.nearest(row, seen) for row in held}
    wanted = {each for row in rows if near.get(row) for each in (row, *near[row])}
    survey = {row: Test((row.index,), stand_ins=tuple(x.index for x in near[row])) for row in held if row in wanted}
    if survey:
        run.play(list(survey.values()), _SURVEY_DEALS, "Looking for middling cards", _FOR_SURVEYS)

    def loss(row: Row) -> tuple[float, float]:
        """And its variance."""
        sums = together(run.evidence(survey[row]).sums[0]) if row in survey else None
        return sums.weighed({0: 1, 1: -1}) if sums and sums.deals else (0.0, 0.0)

    tests = {row: Test((row.index,)) for row in rows}  # barring costs nothing until the card is on offer
    for row in (row for row in rows if row in survey and any(run.counted(survey[row]))):
        middle, counts = median(loss(each)[0] for each in (row, *near[row])), run.counted(survey[row])
        gaps = {each: abs(loss(each)[0] - middle) for each in near[row]}
        close = max(run.scale.margin, sorted(gaps.values())[len(gaps) // 3 - (len(gaps) > 2)])
        middling = [each for each, gap in gaps.items() if gap <= max(close, 2.5 * math.sqrt(loss(each)[1]))]
        is_in_decks = set(counts) == {0, run.dealt(survey[row]) // run.subjects}
        holders = frozenset(at for at, count in enumerate(counts) if count or not is_in_decks)
        tests[row] = Test((row.index,), "", tuple(each.index for each in middling), holders)
    return tests


def _with_twins(run: TrialRun, tests: Mapping[Row, Test], found: Mapping[Row, Worth], at_once: int) -> dict[Row, Worth]:
    """A card is not missed if another that is as good is taken in its place, so those two are barred together."""
    fair = {row.index: x for row, x in found.items() if x.forced and x.forced.value > -run.scale.margin}
    pairs: list[tuple[Worth, Worth]] = []
    for card in sorted(fair.values(), key=lambda each: -(each.taken or 0)):
        shifts = run.total.shifts.get(tests[card.row])
        if shifts is not None and (card.taken or 0) > _OFTEN_TAKEN and card.verdict != "needed":
            twin = fair.get(int(shifts.argmax()))
            is_free = not any(each is card or each is twin for pair in pairs for each in pair)
            if twin and is_free and 2 * shifts.max() >= -shifts[card.row.index] > 0:
                pairs.append((card, twin))
    joint = {Test(tuple(each.row.index for each in pair)): pair for pair in pairs[:_MOST_PAIRS]}
    if not (joint and run.play(list(joint), _PAIR_DEALS, "Barring cards that stand in for each other")):
        return {}
    return {
        card.row: with_twin(card, twin.row, run.evidence(test), run.panel, run.scale, at_once)
        for test, pair in joint.items()
        for card, twin in (pair, pair[::-1])
    }
