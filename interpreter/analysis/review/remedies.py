"""Looks for settings that mend a problem, and tries the best with bots that have learned the changed game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from interpreter.analysis.balance.cards.action_study import study_actions
from interpreter.analysis.balance.cards.card_advice import excess
from interpreter.analysis.balance.cards.card_study import CardStudy, study
from interpreter.analysis.balance.cards.trial_runs import Budget, every_seat
from interpreter.analysis.balance.decks.contenders import deck_option
from interpreter.analysis.balance.runs.metrics import Topic
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.simulation import Simulation, simulate_with
from interpreter.analysis.review.knobs import Knob, card_knobs, option_knobs, search
from interpreter.analysis.review.problems import Problem, Remedy
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.batch import batch_of
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game, model_of, ruleset_of, with_settings
from interpreter.language.model.declarations import Deck, Settings

_SCREENING, _CONFIRMING = 0.03, 0.1  # of the budget for cards
_SCREENING_GAMES, _CONFIRMING_GAMES, _CHOICES_A_GAME = 2_000, 6_000, 30  # fewer games, if they are longer than that
_MOST_TRIES, _MOST_TRIES_OF_A_SIDE = 8, 20
_CLOSE, _HELPS = 0.15, 0.6  # of a problem's size: near enough to stop looking, and little enough to be a remedy
_CARDS_OF_A_DECK, _PROBING_GAMES = 3, 1_000
_WORSE, _NO_ROOM = 0.15, 0.03  # as shares of the games

Measured = dict[str, tuple[float, float | None]]  # by subject: the problem's size, and a side's figure


@attrs.frozen
class Workshop:
    game: Game
    arrange: Callable[[Game], list[Seating]]
    panel: Panel
    cards: CardStudy | None
    budget: Budget
    usual: Simulation
    seed: int
    pool: WorkerPool

    def mended(self, problems: Sequence[Problem]) -> list[Problem]:
        """They are of one kind, and are mended together: two cards that are too good would hide each other."""
        problems = [attrs.evolve(each, was_searched=True) for each in problems]
        settings = self._best_settings(problems)
        taken_out = {f"{x.subject}.copies": 0 for x in problems if x.card and x.subject not in settings}
        kept, found = [x for x in problems if x.subject in settings], None
        for options in [dict(settings.values()) | taken_out, *[dict(settings.values())] * bool(taken_out)]:
            if options and not self.pool.stopped and (game := self._changed(options)):
                found = self._measure(game, kept, self.panel.adapted(self.arrange(game), self.pool), True)
            if found is not None:
                break
        if found is None or self.pool.stopped:
            return problems

        def with_remedy(problem: Problem) -> Problem:
            size, figure = found.get(problem.subject, (None, None))
            helps = f"{problem.subject}.copies" in options if size is None else abs(size) < _HELPS * abs(problem.size)
            return attrs.evolve(problem, remedy=Remedy(tuple(options.items()), size, figure)) if helps else problem

        return list(map(with_remedy, problems))

    def _best_settings(self, problems: Sequence[Problem]) -> dict[str, tuple[str, Any]]:
        """By subject. The bots are not trained for these tries, which is why the best must be confirmed."""
        searches = {
            each.subject: search(list(filter(self._has_bearing, self._knobs(each))), each.size) for each in problems
        }
        trying = {subject: first for subject, each in searches.items() if (first := next(each, None))}
        sizes, best = {each.subject: abs(each.size) for each in problems}, dict[str, tuple[str, Any]]()
        least = {subject: _HELPS * size for subject, size in sizes.items()}
        for _ in range(_MOST_TRIES if problems[0].card else _MOST_TRIES_OF_A_SIDE):
            if not trying or self.pool.stopped:
                break
            game, due = self._changed(dict((best | trying).values())), [x for x in problems if x.subject in trying]
            found = (self._measure(game, due, self.panel, False) if game else None) or {}
            for subject, setting in list(trying.items()):
                size = found[subject][0] if subject in found else None
                if size is not None and abs(size) < least[subject]:
                    least[subject], best[subject] = abs(size), setting
                del trying[subject]
                with suppress(StopIteration):
                    trying |= (
                        {subject: searches[subject].send(size)} if least[subject] > _CLOSE * sizes[subject] else {}
                    )
        return best

    def _changed(self, options: Mapping[str, Any]) -> Game | None:
        try:
            game = with_settings(self.game, Settings(options=dict(options)))
            ruleset_of(game).compile_play()
            self.arrange(game)
        except (RulesError, UsageError):
            return None
        return game

    def _has_bearing(self, knob: Knob) -> bool:
        """A cell that the rules never read would seem to help, when it is tried along with one that does."""
        changed = self._changed(dict([knob.setting(knob.first)])) if "." in knob.name else None
        if changed is None:
            return True
        seeds, bots = range(self.seed, self.seed + _PROBING_GAMES), ["random"] * self.game.players
        pairs = zip(self.arrange(self.game), self.arrange(changed), strict=True)
        played = ([batch_of(each.game, bots).records(seeds) for each in pair] for pair in pairs)
        return any((a.choices != b.choices).any() or (a.won != b.won).any() for a, b in played)

    def _knobs(self, problem: Problem) -> Iterator[Knob]:
        if problem.card and problem.card.advice:
            yield from card_knobs(problem.card.row, problem.card.advice.beside, problem.size > 0)
        elif problem.kind == "deck" and problem.side and self.cards:
            yield from self._knobs_of_a_deck(problem.side.metric.subject.removeprefix("Deck "), problem.size > 0)
        else:
            yield from option_knobs(self.game)
            yield from self._knobs_of_the_best_cards() if problem.side else ()

    def _knobs_of_the_best_cards(self) -> Iterator[Knob]:
        """A seat may owe its edge to having the first chance at one."""
        cards = self.cards.cards if self.cards else ()
        needed = sorted((x for x in cards if x.verdict == "needed"), key=lambda each: -(each.merit or 0))
        for card in needed[:_CARDS_OF_A_DECK]:
            beside = [x.row for x in cards if x.row.kind is card.row.kind and x is not card]
            yield from card_knobs(card.row, beside, True)[:1]

    def _knobs_of_a_deck(self, name: str, weakens: bool) -> Iterator[Knob]:
        """Of its best cards, or of its worst. One that other decks have too would change little."""
        assert self.cards
        option = deck_option(self.game)
        decks = {x.name: x for x in (*(option.allowed or ()), *option.value) if isinstance(x, Deck)}
        own, shared = (
            {row.name for key, x in decks.items() if (key == name) == it for row, _ in x.rows} for it in (1, 0)
        )
        cards = sorted((x for x in self.cards.cards if x.row.name in own), key=lambda x: x.merit or 0, reverse=weakens)
        for card in sorted(cards, key=lambda each: each.row.name in shared)[:_CARDS_OF_A_DECK]:
            beside = [x.row for x in self.cards.cards if x.row.name in shared and x.row.kind is card.row.kind]
            yield from card_knobs(card.row, card.stand_ins or beside, weakens)[:2]

    def _measure(self, game: Game, problems: Sequence[Problem], panel: Panel, confirms: bool) -> Measured | None:
        """None if the change spoils the game. A confirmation is on deals that nothing else has used."""
        seatings, seed, pool = self.arrange(game), self.seed + 1 + confirms, self.pool
        budget, subjects = self.budget.share(_CONFIRMING if confirms else _SCREENING), every_seat(*seatings)
        games = (_CONFIRMING_GAMES if confirms else _SCREENING_GAMES) / max(
            1, (self.usual.value("choices") or 1) / _CHOICES_A_GAME
        )
        if confirms or not problems[0].card:
            run = simulate_with(
                panel, seatings, max(1, int(min(games, self.budget.games or games))), seed, pool, "Trying a change"
            )
            if _is_spoiled(run, self.usual):
                return None
            if not problems or problems[0].side:
                sides = (run.figures[each.subject] for each in problems)
                return {x.metric.name: (x.edge.value, run.value(x.metric.name)) for x in sides if x.edge}
        if problems[0].action:
            actions = study_actions(subjects, [each.subject for each in problems], panel, budget, seed, pool)
            return {
                x.label: (x.forced.firm.value - x.without.firm.value, None) for x in actions if x.forced and x.without
            }
        assert self.cards
        earlier = {card.row.name: card for card in self.cards.cards}
        beside = {x.subject: [row.name for row in x.card.advice.beside] for x in problems if x.card and x.card.advice}
        named = {*beside, *(name for names in beside.values() for name in names if earlier[name].how == "barred")}
        stand_ins = {name: [row.name for row in earlier[name].stand_ins] for name in named}
        again = study(subjects, panel, budget, seed, pool, named & model_of(game).rows.keys(), stand_ins=stand_ins)
        now = {card.row.name: card for card in again.cards if card.without}
        return (
            None
            if again.failures
            else {
                name: (excess(now[name], [now.get(other, earlier[other]) for other in others]), None)
                for name, others in beside.items()
                if name in now
            }
        )


def _is_spoiled(run: Simulation, usual: Simulation) -> bool:
    """Nothing is uneven in a game that is always tied or over at once, and no card matters if one seat always wins."""

    def worst(of: Simulation, topic: Topic) -> float:
        return max((abs(each.edge.value) for each in of.about(topic) if each.edge), default=0)

    rises = [(run.value("ties") or 0) - (usual.value("ties") or 0)]
    rises += [worst(run, topic) - worst(usual, topic) for topic in ("seat", "first", "deck")]
    has_no_room = (run.value("losses") or 0) > 1 - _NO_ROOM or min(
        run.value(x.metric.name) or 0 for x in run.about("seat")
    ) > 1 - _NO_ROOM
    is_broken = any((run.value(name) or 0) > 2 * (usual.value(name) or 0) for name in ("failures", "unfinished"))
    return (
        is_broken
        or has_no_room
        or max(rises) > _WORSE
        or 2 * (run.value("choices") or 0) < (usual.value("choices") or 0)
    )
