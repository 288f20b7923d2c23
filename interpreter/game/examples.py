"""Runs a file's examples."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from interpreter.diagnostics import RulesError, Span, UsageError
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import BY_SEED, CHANCE, WAITING, Cell
from interpreter.game.failures import cause_of
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.position import Position
from interpreter.game.results import IllegalChoice
from interpreter.game.state import RuleFailure, State, index_of
from interpreter.language.model.declarations import Example, Settings
from interpreter.language.syntax import tree

_MOST_LOADED = 8


@attrs.frozen
class ExampleResult:
    title: str
    span: Span
    failure: RuleFailure | None
    state: State | None  # where it ended; None if its settings could not be loaded


class _Cue(NamedTuple):
    verb: str
    label: str
    span: Span


def run_examples(game: Game) -> Iterator[ExampleResult]:
    loaded: dict[str, Game] = {}
    for index in range(len(model_of(game).examples)):
        yield run_example(game, index, loaded)


def run_example(game: Game, index: int, loaded: dict[str, Game] | None = None) -> ExampleResult:
    """`loaded` keeps the game under each set of settings that examples have asked for."""
    example, loaded = model_of(game).examples[index], {} if loaded is None else loaded
    span, key = example.routine.span, repr(example.settings)
    try:
        if key not in loaded:
            if len(loaded) >= _MOST_LOADED:
                del loaded[next(iter(loaded))]
            loaded[key] = _under(game, example.settings)
    except (RulesError, UsageError) as error:
        failure = RuleFailure(span, "settings", f"its settings do not load: {cause_of(error)}")
        return ExampleResult(example.title, span, failure, None)
    runner = _Runner(loaded[key], next(each for each in model_of(loaded[key]).examples if each.routine.span == span))
    try:
        runner.run()
    except RuleFailure as broken:
        return ExampleResult(example.title, span, broken, runner.state)
    return ExampleResult(example.title, span, None, runner.state)


def _under(game: Game, settings: Settings) -> Game:
    """The game under these settings. Only the examples that ask for them are checked again."""
    ruleset = ruleset_of(game)
    source, merged = ruleset.source, ruleset.settings.with_more(settings)
    if merged == ruleset.settings:
        return game
    wanted = {example.routine.span for example in model_of(game).examples if example.settings == settings}
    kept = (node for node in source.declarations if not isinstance(node, tree.Example) or node.span in wanted)
    return Game(attrs.evolve(source, declarations=tuple(kept)), merged, ruleset.limits)


class _Runner:
    def __init__(self, game: Game, example: Example) -> None:
        ruleset = ruleset_of(game)
        self._cells, self._program = ruleset.empty_table(example.seed, example.routine), ruleset.program
        self._position = Position(ruleset, self._cells, ruleset.empty_log[:])
        self.state = State(game, example.seed, self._position)
        self._for_players: deque[_Cue] = deque()
        self._for_chance: deque[_Cue] = deque()
        self._last_offered: list[str] = []

    def run(self) -> None:
        cells, pick = self._cells, WAITING
        cells[Cell.IN_EXAMPLE] = 1
        while True:
            cells[Cell.MANUAL] = bool(self._for_chance)
            if not self._position.advance(pick):
                raise RuleFailure(*self._position.failure(), self.state)
            if cells[Cell.STATUS] == Status.CUE:
                verb, label = self._program.image.meanings[cells[Cell.DETAIL]].parts
                queue = self._for_chance if verb == "answer chance" else self._for_players
                queue.append(_Cue(verb, label, self._program.image.spans[cells[Cell.PC] - Op.CUE.size]))
                pick = WAITING
            elif cells[Cell.STATUS] == Status.CHOOSING:
                pick = self._chance_pick() if self.state.player == CHANCE else self._player_pick()
            else:
                break
        if cells[Cell.STATUS] == Status.OVER:
            raise self._failure(self._program.image.spans[cells[Cell.PC]], "the example passed the limit on choices")
        self._check_offers()
        for cue in (*self._for_players, *self._for_chance):
            raise self._failure(cue.span, f'the answer "{cue.label}" is left over: no choice came for it')

    def _failure(self, span: Span, message: str) -> RuleFailure:
        return RuleFailure(span, "answer", message, state=self.state)

    def _offered(self) -> str:
        return ", ".join(f'"{label}"' for label in self._last_offered) or "none"

    def _check_offers(self) -> None:
        while self._for_players and self._for_players[0].verb != "answer":
            cue = self._for_players.popleft()
            if not self._last_offered:
                raise self._failure(cue.span, f'no choice came in which "{cue.label}" could be offered')
            if (cue.label in self._last_offered) != (cue.verb == "offered"):
                problem = "is not offered" if cue.verb == "offered" else "is offered"
                raise self._failure(cue.span, f'"{cue.label}" {problem}; the choices are {self._offered()}')

    def _take(self, cue: _Cue) -> int:
        try:
            return index_of(self.state, cue.label)
        except IllegalChoice as error:
            raise self._failure(cue.span, str(error)) from None

    def _player_pick(self) -> int:
        self._last_offered = [choice.label for choice in self.state.choices]
        self._check_offers()
        if self._for_players:
            return self._take(self._for_players.popleft())
        if self._cells[Cell.CHECKING]:  # the example is running `play`, which stops where its answers do
            self._cells[Cell.PC] = self._program.leaving
            return WAITING
        message = (
            f"Player {self.state.player} must choose here, and no answer is left; the choices are {self._offered()}"
        )
        raise self._failure(self._program.image.spans[self._cells[Cell.PC]], message)

    def _chance_pick(self) -> int:
        if not self._for_chance:
            return BY_SEED
        if self._cells[Cell.UNSHUFFLED] and self._for_chance[0].label not in [
            choice.label for choice in self.state.choices
        ]:
            return BY_SEED
        return self._take(self._for_chance.popleft())
