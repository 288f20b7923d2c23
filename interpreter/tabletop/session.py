"""One game with people in it: who has each seat, the choices so far, and going back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import attrs

from interpreter.bots import bot
from interpreter.bots.background import BACKGROUND, is_ready
from interpreter.bots.names import check_name, needs_training
from interpreter.diagnostics import UsageError
from interpreter.game.game import Game, in_edition, ruleset_of
from interpreter.game.replays.fitting import left_out_since
from interpreter.game.replays.replays import Replay, follow, picks_for
from interpreter.game.results import IllegalChoice
from interpreter.game.state import RuleFailure, State, position_of
from interpreter.language.model.declarations import Settings
from interpreter.limits import Limits
from interpreter.support.english import listed
from interpreter.support.threads import HAS_THREADS

HUMAN = "human"
OPPONENT = "greedy"

_BEST_ADVISER = "learned:400"
_ADVISER = "search"
_SEEDS_A_GAME = 1 << 31


class Session:
    def __init__(self, game: Game, seats: Sequence[str], seed: int, labels: Iterable[str] = ()) -> None:
        """`seats` has HUMAN or a bot's name for each. The labels are followed for as long as they fit."""
        for name in set(seats) - {HUMAN}:
            check_name(game, name)
            if needs_training(game, name):
                BACKGROUND.start(game)
        self.game, self.seats, self.seed = game, tuple(seats), seed
        self.failure: RuleFailure | None = None
        self.away = set[int]()  # people for whom OPPONENT plays until they are back
        # The game as it was played, if the rules no longer allow all of its settings or choices. Until a person
        # chooses otherwise, that is the game that is saved, and taking the edit back restores it.
        self.as_played: Replay | None = None
        self.left_out: list[str] = []  # a sentence on each of its settings that the rules do not allow
        self._asked = ruleset_of(game).settings
        self._follow(labels)
        self.fitted = len(self.labels)
        # Whose choices those were. In a saved game, the one that did not fit is taken to be the present player's.
        self.authors = {self.fitted: self.state.player or 0}
        self._start = Replay.of(follow(game, seed, ()).state, seats)

    @classmethod
    def resumed(
        cls,
        game: Game,
        replay: Replay,
        seats: Sequence[str],
        left_out: Sequence[str] = (),
        asked: Settings | None = None,
    ) -> Session:
        """`left_out` is what `fit` said of the settings that were `asked` for, which are otherwise the replay's."""
        if replay.manual:
            raise UsageError('chance was chosen by hand in this replay, so it cannot be resumed; "replay" shows it')
        game = in_edition(game, replay.version)
        misfits = {name: misfit for name in _filled(seats, game.players) if (misfit := _misfit(game, name))}
        seated = [OPPONENT if name in misfits else name for name in _filled(seats, game.players)]
        session = cls(game, seated, replay.seed, replay.labels)
        session.left_out = [*left_out, *misfits.values()]
        if session.left_out or session.fitted < len(replay.labels):
            bots = _filled(seats, replay.players)
            session.as_played = attrs.evolve(replay, rules=session._start.rules, bots=bots, file=None)
        if left_out:
            session._asked = asked or replay.settings
        return session

    def under(self, game: Game, left_out: Sequence[str] = ()) -> Session:
        """The same game under edited rules, as far as it still fits."""
        played = self._whole()
        session = Session.resumed(game, played, played.bots, left_out, self.settings)
        session.away = self.away
        session.authors = self.authors if self.script else dict(self._answers)
        if session.as_played and self.as_played and len(self.labels) < session.fitted <= self.fitted:
            session.rewind(len(self.labels))  # an edit that brings nothing back leaves an undo alone
        return session

    @property
    def settings(self) -> Settings:
        """As asked for, though an edit may rule some out. A game that has begun keeps its number of players."""
        played = self._whole()
        return attrs.evolve(self._asked, players=played.players) if played.labels else self._asked

    @property
    def script(self) -> tuple[str, ...]:
        """All the labels, if some did not fit."""
        return self.as_played.labels if self.as_played and self.fitted < len(self.as_played.labels) else ()

    @property
    def people(self) -> list[int]:
        return [seat for seat, name in enumerate(self.seats, 1) if name == HUMAN]

    @property
    def humans(self) -> list[int]:
        """Those of them who make their own choices."""
        return [seat for seat in self.people if seat not in self.away]

    @property
    def stand_ins(self) -> list[int]:
        """The seats that OPPONENT plays until `learned` is trained."""
        waiting = [seat for seat, name in enumerate(self.seats, 1) if needs_training(self.game, name)]
        return [] if not waiting or is_ready(self.game) else waiting

    @property
    def is_bots_turn(self) -> bool:
        return not self.state.over and self.state.player not in self.humans

    @property
    def must_pass(self) -> bool:
        return must_pass(self.state)

    @property
    def needs_answer(self) -> bool:
        return self.state.player in self.humans and not self.must_pass

    @property
    def can_undo(self) -> bool:
        return bool(self._answers)

    def choose(self, index: int) -> None:
        if not 0 <= index < len(self.state.choices):
            raise IllegalChoice("that is not on offer")
        if self.needs_answer and self.as_played:
            made = (*self.labels, self.state.choices[index].label)
            if self.left_out or made != self.script[: len(made)]:
                self.as_played, self.left_out, self._asked = None, [], ruleset_of(self.game).settings
        self._take(index)

    def bots_choice(self, state: State) -> int:
        """It depends on the game so far and nothing else, so undoing and resuming do not change what bots do."""
        assert state.player
        name = OPPONENT if state.player in (*self.stand_ins, *self.away) else self.seats[state.player - 1]
        return bot(name, self.seed * _SEEDS_A_GAME + len(position_of(state).picks)).choose(state)

    def undo(self) -> None:
        """Back to the last choice that a person made."""
        if not self._answers:
            raise IllegalChoice("there is nothing to undo")
        self.rewind(max(self._answers))

    def last_answer(self, seat: int | None = None) -> int | None:
        """Where that person's last choice is among the labels; or anyone's."""
        return max((step for step, chooser in self._answers.items() if seat in (None, chooser)), default=None)

    def answers_from(self, step: int) -> Counter[int]:
        """How many choices each person has made from there on."""
        return Counter(chooser for at, chooser in self._answers.items() if at >= step)

    def rewind(self, step: int) -> None:
        self._follow(self.labels[:step])

    def state_at(self, step: int) -> State:
        if step >= len(self.labels):
            return self.state
        state = follow(self.game, self.seed, ()).state
        for pick in position_of(self.state).picks[:step]:
            state.choose(pick)
        return state

    def replay(self) -> Replay:
        """With all that an edit has ruled out. A game between bots has nothing to lose, so it is the one on show."""
        return self.as_played if self.as_played and HUMAN in self.as_played.bots else self._present()

    def _whole(self) -> Replay:
        return self.as_played or self._present()

    def _present(self) -> Replay:
        return attrs.evolve(self._start, labels=tuple(self.labels))

    def _take(self, index: int) -> None:
        if self.needs_answer:
            self._answers[len(self.labels)] = self.state.player or 0
        self.labels.append(self.state.choices[index].label)
        try:
            self.state.choose(index)
        except RuleFailure as failure:
            self.failure = failure

    def _follow(self, labels: Iterable[str]) -> None:
        start = follow(self.game, self.seed, ())
        self.state, self.failure = start.state, start.failure
        self.labels: list[str] = []
        self._answers: dict[int, int] = {}  # where people's choices are among the labels, and whose they are
        for pick in picks_for(labels, self.state):
            self._take(pick)


def must_pass(state: State) -> bool:
    return len(state.choices) == 1 and state.choices[0].label == "Pass"


def _filled(seats: Sequence[str], players: int) -> tuple[str, ...]:
    return (*seats, *[OPPONENT] * players)[:players]


def _misfit(game: Game, name: str) -> str:
    """An edit may have taken a strategy away, or a bot's file may be gone."""
    try:
        if name != HUMAN:
            check_name(game, name)
    except UsageError as error:
        return left_out_since(f'The bot "{name}"', error) + f" In its place, {OPPONENT} plays."
    return ""


def roomier(first: Limits, second: Limits) -> Limits:
    return Limits(*map(max, attrs.astuple(first), attrs.astuple(second)))


def one_human(game: Game, opponent: str = OPPONENT) -> list[str]:
    return [HUMAN, *[opponent] * (game.players - 1)]


def hint(state: State) -> int:
    """The game's seed plays no part, since the seat does not know it."""
    adviser = _BEST_ADVISER if is_ready(state.game) else _ADVISER
    return bot(adviser, len(position_of(state).picks)).choose(state)


def shortfall(session: Session, seat: int | None = 0) -> str:
    """Says how much of the game was lost. It names the choice only to its own seat, or to the designer, who is None."""
    fitted, wanted = session.fitted, len(session.script)
    if not wanted:
        return ""
    name = f", “{session.script[fitted]}”," * (seat is None or 0 != seat == session.authors.get(fitted))
    return f"Choice {fitted + 1} of {wanted}{name} no longer fits, so the game goes on from there."


def training_note(session: Session) -> str:
    waiting = listed([f"Player {seat}" for seat in session.stand_ins])
    if waiting and not HAS_THREADS:
        return f"No bot has been trained for these rules, so {OPPONENT} plays for {waiting}."
    return waiting and f"The learned bot is still training. Until it is ready, {OPPONENT} plays for {waiting}."
