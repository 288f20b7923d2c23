"""One game with people in it: who has each seat, the choices so far, and going back."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from interpreter.bots import bot
from interpreter.bots.background import BACKGROUND, is_ready
from interpreter.bots.names import check_name, needs_training
from interpreter.diagnostics import UsageError
from interpreter.game import RUNTIME
from interpreter.game.game import Game, in_edition
from interpreter.game.replays import Replay, follow
from interpreter.game.results import IllegalChoice, RuleFailure
from interpreter.game.state import State, position_of
from interpreter.support.english import listed

HUMAN = "human"
OPPONENT = "greedy"

_BEST_ADVISER = "learned:400"
_ADVISER = "search"
_QUICK_ADVISER = "search:20"  # while the machine runs as plain Python
_HEAD_START_SECONDS = 1.0  # for the compiler to say what it is doing, before the first prompt
_SEEDS_A_GAME = 1 << 31


def warm_up() -> None:
    """Lets play begin at once, as plain Python, while the machine is compiled in the background."""
    if not RUNTIME.is_cached:
        RUNTIME.never_wait()
        compiling = threading.Thread(target=RUNTIME.compile, daemon=True)
        compiling.start()
        compiling.join(_HEAD_START_SECONDS)


class Session:
    def __init__(self, game: Game, seats: Sequence[str], seed: int, labels: Iterable[str] = ()) -> None:
        """`seats` has HUMAN or a bot's name for each. The labels are followed for as long as they fit."""
        for name in set(seats) - {HUMAN}:
            check_name(game, name)
            if needs_training(game, name):
                BACKGROUND.start(game)
        self.game, self.seats, self.seed = game, tuple(seats), seed
        self.failure: RuleFailure | None = None
        # All the labels, if some did not fit. Until a person chooses otherwise, taking an edit back restores them.
        self.script: list[str] = []
        self._follow(list(labels))

    @classmethod
    def resumed(cls, game: Game, replay: Replay, seats: Sequence[str]) -> Session:
        if replay.manual:
            raise UsageError('chance was chosen by hand in this replay, so it cannot be resumed; "replay" shows it')
        seats = (*seats, *[OPPONENT] * game.players)[: game.players]
        return cls(in_edition(game, replay.version), seats, replay.seed, replay.labels)

    def under(self, game: Game) -> Session:
        """The same game under edited rules, as far as it still fits."""
        seats = [name if _is_there(game, name) else OPPONENT for name in (*self.seats, *[OPPONENT] * game.players)]
        seats = seats[: game.players]
        session = Session(game, seats, self.seed, self.script or self.labels)
        session.authors = self.authors if self.script else dict(self._answers)
        return session

    @property
    def humans(self) -> list[int]:
        return [seat for seat, name in enumerate(self.seats, 1) if name == HUMAN]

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
        return len(self.state.choices) == 1 and self.state.choices[0].label == "Pass"

    @property
    def needs_answer(self) -> bool:
        return self.state.player in self.humans and not self.must_pass

    @property
    def can_undo(self) -> bool:
        return bool(self._answers)

    def choose(self, index: int) -> None:
        if not 0 <= index < len(self.state.choices):
            raise IllegalChoice("that is not on offer")
        if self.needs_answer:
            self._answers[len(self.labels)] = self.state.player or 0
            self.script = []
        self.labels.append(self.state.choices[index].label)
        try:
            self.state.choose(index)
        except RuleFailure as failure:
            self.failure = failure

    def bots_choice(self, state: State) -> int:
        """It depends on the game so far and nothing else, so undoing and resuming do not change what bots do."""
        assert state.player
        name = OPPONENT if state.player in self.stand_ins else self.seats[state.player - 1]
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
        return Replay.of(self.state, self.seats)

    def whole_replay(self) -> Replay:
        """With the choices that an edit has ruled out, which come back if it is undone."""
        return attrs.evolve(self.replay(), labels=tuple(self.script or self.labels))

    def keep_if_in_progress(self) -> Path | None:
        """Gives where in the cache it went."""
        is_in_progress = self.script or (self.can_undo and not self.state.over)
        return self.whole_replay().save_in_cache() if is_in_progress else None

    def _follow(self, labels: list[str]) -> None:
        start = follow(self.game, self.seed, ())
        self.state, self.failure = start.state, start.failure
        self.labels: list[str] = []
        self._answers: dict[int, int] = {}  # where people's choices are among the labels, and whose they are
        for label in labels:
            offered = [choice.label for choice in self.state.choices]
            if label not in offered:
                break
            self.choose(offered.index(label))
        self.fitted = len(self.labels)
        # Whose choices the script has. In a saved game, the one that did not fit is taken to be the present player's.
        self.authors = {self.fitted: self.state.player or 0}
        self.script = labels if self.fitted < len(labels) else []


def _is_there(game: Game, name: str) -> bool:
    """An edit may have taken a strategy away."""
    with suppress(UsageError):
        if name != HUMAN:
            check_name(game, name)
        return True
    return False


def one_human(game: Game, opponent: str = OPPONENT) -> list[str]:
    return [HUMAN, *[opponent] * (game.players - 1)]


def hint(state: State) -> int:
    """The game's seed plays no part, since the seat does not know it."""
    adviser = (_BEST_ADVISER if is_ready(state.game) else _ADVISER) if RUNTIME.compiled else _QUICK_ADVISER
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
    return waiting and f"The learned bot is still training. Until it is ready, {OPPONENT} plays for {waiting}."
