"""Runs a review's stages in order. After each, what it has so far can be shown."""

import functools
from collections.abc import Iterator, Sequence

import attrs

from interpreter.analysis.balance.cards.action_study import ActionWorth, study_actions
from interpreter.analysis.balance.cards.card_study import CardStudy, study
from interpreter.analysis.balance.cards.trial_runs import Budget, every_seat
from interpreter.analysis.balance.decks.tournaments import all_matches
from interpreter.analysis.balance.runs.commands import Commands
from interpreter.analysis.balance.runs.panels import Panel, cost_of_a_choice
from interpreter.analysis.balance.runs.played_games import play_one
from interpreter.analysis.balance.runs.samples import Sample, samples
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.runs.seatings import Seating, seatings
from interpreter.analysis.balance.runs.simulation import Simulation, simulate_with
from interpreter.analysis.balance.runs.strength import strengths
from interpreter.analysis.balance.runs.trained_bots import network_bots
from interpreter.analysis.balance.runs.trust import Trust, trust_in
from interpreter.analysis.fuzzing.findings import Findings
from interpreter.analysis.fuzzing.fuzzer import Fuzzer
from interpreter.analysis.review import problems
from interpreter.analysis.review.problems import Problem
from interpreter.analysis.review.remedies import Workshop
from interpreter.analysis.review.traces import Traces, trace
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.examples import ExampleResult, run_examples
from interpreter.game.game import Game, model_of, ruleset_of, with_settings
from interpreter.game.state import State
from interpreter.language.model.declarations import Settings

MOST_CHANGES = 5

_FUZZED_GAMES, _FUZZED_SECONDS = 2_000, 20
_WORK = 9_000_000  # for cards, in choices by the learned bot
_FOR_THE_RUN, _FOR_ACTIONS, _FOR_A_COUNT = 0.06, 0.15, 0.015  # of that
_FEW_GAMES, _MANY_GAMES = 40, 8_000
_MOST_ACTIONS, _MOST_MENDED = 12, 3  # the second counts kinds of problem


@attrs.frozen
class Review:
    """A stage that has not been finished has left nothing here."""

    game: Game
    bots: tuple[str, ...]
    seed: int
    commands: Commands
    examples: int = 0
    failed_examples: tuple[ExampleResult, ...] = ()
    fuzzed: Findings | None = None
    trust: Trust | None = None
    run: Simulation | None = None
    samples: tuple[Sample, ...] = ()  # of the run's odd games
    traces: Traces | None = None
    typical: State | None = None  # a game, at its end
    cards: CardStudy | None = None
    actions: tuple[ActionWorth, ...] = ()
    problems: tuple[Problem, ...] = ()  # the most important first
    counts: tuple[Simulation, ...] = ()  # with each other number of players
    is_whole: bool = False

    @property
    def games(self) -> int:
        return self.run.games if self.run else 0

    @property
    def is_trusted(self) -> bool:
        return bool(self.trust and self.trust.holds)

    @property
    def scale(self) -> Scale:
        if self.cards:
            return self.cards.scale
        payoffs = self.run.tally.sums["seat_1_payoff"] if self.run and self.run.games > self.run.failures else None
        return Scale.of(self.game, payoffs) if payoffs else Scale.of_wins(self.game.players)

    def with_problems(self, found: Iterator[Problem]) -> "Review":
        """Only trusted bots can show one."""
        every = [*self.problems, *found] if self.is_trusted else []
        return attrs.evolve(self, problems=tuple(sorted(every, key=lambda each: -each.importance)))


def stages(review: Review, games: int | None, pool: WorkerPool) -> Iterator[Review]:
    """With `games`, no experiment plays many more than that."""
    for later in _stages(review, Budget(games, _WORK), pool):
        if pool.stopped:
            return
        yield later


def _stages(review: Review, budget: Budget, pool: WorkerPool) -> Iterator[Review]:
    game, seed, arrange = review.game, review.seed, functools.partial(all_matches, bots=review.bots)
    tables = arrange(game)
    yield (review := _with_examples(review, pool))
    yield (review := attrs.evolve(review, fuzzed=_fuzzed(game, seed, pool)))

    panel = Panel.of(tables, pool)
    length = simulate_with(panel, tables, _FEW_GAMES, seed, pool, "Playing").value("choices") or 1

    def affordable(share: float) -> int:
        games = int(share * budget.work / length / cost_of_a_choice(panel.seated(tables)[0][0]))
        return min(max(games, _FEW_GAMES), budget.games or _MANY_GAMES)

    run = simulate_with(panel, tables, affordable(_FOR_THE_RUN), seed, pool, "Playing", keeps_stats=True)
    rated = strengths(run.game, network_bots(run.experiment), seed, pool) if run.games > run.failures else ()
    review = attrs.evolve(
        review, run=run, samples=tuple(samples(run)), trust=trust_in(run.experiment.seatings, rated, [run])
    )
    yield (review := review.with_problems(problems.uneven_sides(run, review.scale)))
    if run.games > 2 * (run.failures + run.figures["unfinished"].amount):
        traces, subjects = trace(run, pool), every_seat(*tables)
        yield (review := attrs.evolve(review, traces=traces, typical=_typical_game(run, traces)))
        if model_of(game).rows:
            cards = attrs.evolve(study(subjects, panel, budget, seed, pool), game=game)
            yield (review := attrs.evolve(review, cards=cards).with_problems(problems.odd_cards(cards)))
        labels = [label for label, _ in traces.offered.most_common() if label][:_MOST_ACTIONS]
        actions = study_actions(subjects, labels, panel, budget.share(_FOR_ACTIONS), seed, pool)
        review = attrs.evolve(review, actions=tuple(actions))
        yield (review := review.with_problems(problems.idle_actions(actions, traces, review.scale)))
        workshop, listed = Workshop(game, arrange, panel, review.cards, budget, run, seed, pool), review.problems
        for kind in list(dict.fromkeys(each.kind for each in listed[:MOST_CHANGES]))[:_MOST_MENDED]:
            mended = {x.subject: x for x in workshop.mended([x for x in listed[:MOST_CHANGES] if x.kind == kind])}
            every = (mended.get(each.subject, each) if each.kind == kind else each for each in review.problems)
            yield (review := attrs.evolve(review, problems=tuple(every)))
        others = _other_counts(game, review.bots)
        adapted = panel.adapted([each for some in others for each in some], pool) if others else panel
        counts = (
            simulate_with(adapted, some, affordable(_FOR_A_COUNT), seed, pool, f"With {some[0].game.players} players")
            for some in others
        )
        review = attrs.evolve(review, counts=tuple(counts))
    yield attrs.evolve(review, is_whole=True)


def _with_examples(review: Review, pool: WorkerPool) -> Review:
    failed, count = [], len(model_of(review.game).examples)
    for done, result in enumerate(run_examples(review.game)):
        pool.on_progress("Running the examples", done, count)
        failed += [result] * bool(result.failure)
        if pool.stopped:
            break
    return attrs.evolve(review, examples=count, failed_examples=tuple(failed))


def _fuzzed(game: Game, seed: int, pool: WorkerPool) -> Findings:
    fuzzer = Fuzzer(game, seed)
    for games, _ in fuzzer.run(_FUZZED_SECONDS, _FUZZED_GAMES, pool.local_workers):
        pool.on_progress("Trying to break the rules", min(games, _FUZZED_GAMES), _FUZZED_GAMES)
        if pool.stopped:
            break
    return fuzzer.findings()


def _typical_game(run: Simulation, traces: Traces) -> State | None:
    game = traces.typical()
    return play_one(run.panel.playing(run.experiment.seatings[game.seating], game.seed), game.seed)[0] if game else None


def _other_counts(game: Game, bots: Sequence[str]) -> list[list[Seating]]:
    """Those that can be played with the same settings and bots."""
    found = []
    for players in (n for n in model_of(game).seat_range if n != game.players and len(set(bots)) == 1):
        try:
            other = with_settings(game, Settings(players))
            ruleset_of(other).compile_play()
            tables = seatings(other, bots[:1])
            tables[0].check_names()
        except (RulesError, UsageError):
            continue
        found.append(tables)
    return found
