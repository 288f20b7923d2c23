"""What a page may ask for. Each action runs on a worker thread, and gives JSON-ready data."""

from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

import attrs

from interpreter.diagnostics import UsageError
from interpreter.game.example_export import as_example
from interpreter.game.game import Game, ruleset_of
from interpreter.game.replays import Replay
from interpreter.game.seeds import fresh_seed
from interpreter.game.state import position_of
from interpreter.limits import SEATS, STORY_LINES
from interpreter.tabletop import session as sessions
from interpreter.tabletop.session import Session, shortfall
from interpreter.tabletop.web import scenes
from interpreter.tabletop.web.scenes import Data
from interpreter.tabletop.web.shared_session import SharedSession

DESIGNER = "designer"

_MOST_AT_ONCE = 50  # so that a game between bots still shows its progress
_T = TypeVar("_T")


class Request:
    """A page's JSON, checked as it is read."""

    def __init__(self, shared: SharedSession, data: Data) -> None:
        self._shared, self._data = shared, data

    def optional(self, name: str, sort: type[_T]) -> _T | None:
        return None if self._data.get(name) is None else self.needed(name, sort)

    def needed(self, name: str, sort: type[_T]) -> _T:
        value = self._data.get(name)
        if not isinstance(value, sort) or type(value) is not sort:
            raise UsageError(f'"{name}" must be of type {sort.__name__}')
        return value

    def texts(self, name: str) -> list[str] | None:
        values: list[Any] | None = self.optional(name, list)
        if any(type(value) is not str for value in values or ()):
            raise UsageError(f'"{name}" must be a list of texts')
        return values

    @property
    def is_seated(self) -> bool:
        """False where several people share a screen, and none has said who is at it."""
        view, session = self._data.get("view"), self._shared.session
        is_gone = type(view) is int and session.game.players < view <= SEATS  # as after an edit to `players`
        return len(session.humans) < 2 or not (view is None or is_gone)

    @property
    def seat(self) -> int | None:
        """Whose view it asks for; None only if it asks for the designer's by name."""
        if self._data.get("view") == DESIGNER:
            return None
        seat, session = self.optional("view", int), self._shared.session
        if not self.is_seated or (seat is not None and not 1 <= seat <= SEATS):
            raise UsageError('"view" must be a seat, or "designer"')
        return seat if seat and seat <= session.game.players else next(iter(session.humans), 1)

    @property
    def step(self) -> int:
        step, last = self.optional("step", int), len(self._shared.session.labels)
        return last if step is None else max(0, min(step, last))

    @property
    def is_current(self) -> bool:
        return self.needed("revision", int) == self._shared.revision

    def insist_on_current(self) -> None:
        if not self.is_current:
            raise UsageError("The game has moved on since then.")

    def insist_on_chooser(self) -> None:
        self.insist_on_current()
        session = self._shared.session
        if self.seat not in (None, session.state.player) or session.state.player not in session.humans:
            raise UsageError("It is not your choice.")

    def insist_on_designer(self) -> None:
        if self.seat is not None:
            raise UsageError("Only the designer's view is sent this.")


def scene(shared: SharedSession, request: Request) -> Data:
    with shared.lock:
        return (
            scenes.scene(shared, request.seat, request.step)
            if request.is_seated
            else scenes.lobby(shared, request.step)
        )


def choose(shared: SharedSession, request: Request) -> None:
    with shared.lock:
        request.insist_on_chooser()
        shared.session.choose(request.needed("choice", int))
        shared.changed()


def advance(shared: SharedSession, request: Request) -> None:
    """Makes a bot's choice, or the asking seat's lone "Pass"; with `all`, a run of them. Pages set the pace."""
    with shared.lock:
        if not request.is_current:
            return
        revision, seat = shared.revision, request.seat
    for _ in range(_MOST_AT_ONCE if request.optional("all", bool) else 1):
        with shared.lock:
            session, state = shared.session, shared.session.state.copy()
            is_bot, passes = session.is_bots_turn, session.must_pass and seat in (None, state.player)
            if shared.revision != revision or shared.bot_revision == revision or not (is_bot or passes):
                return
            shared.bot_revision = revision
        choice = session.bots_choice(state) if is_bot else 0
        with shared.lock:
            if shared.revision != revision:
                return
            session.choose(choice)
            shared.changed()
            revision = shared.revision


def hint(shared: SharedSession, request: Request) -> Data:
    with shared.lock:
        request.insist_on_chooser()
        state = shared.session.state.copy()
    return {"choice": sessions.hint(state)}


def undo(shared: SharedSession, request: Request) -> None:
    with shared.lock:
        shared.session.undo()
        shared.changed()


def rewind(shared: SharedSession, request: Request) -> None:
    with shared.lock:
        request.insist_on_current()
        shared.session.rewind(request.step)
        shared.changed()


def new(shared: SharedSession, request: Request) -> None:
    with shared.lock:
        game, seats, seed = shared.session.game, request.texts("seats"), request.optional("seed", int)
        variants = request.texts("variants")
        settings = attrs.evolve(
            ruleset_of(game).settings,
            players=len(seats) if seats and len(seats) != game.players else ruleset_of(game).settings.players,
            variants=ruleset_of(game).settings.variants if variants is None else tuple(variants),
        )
        game = (
            game
            if settings == ruleset_of(game).settings
            else Game(ruleset_of(game).source, settings, ruleset_of(game).limits)
        )
        shared.changed(Session(game, seats or shared.session.seats, fresh_seed() if seed is None else seed))
        if shared.errors:  # the edit may have taken away only a variant, a seat or a bot of the game before
            shared.reload()


def open_replay(shared: SharedSession, request: Request) -> None:
    """Plays it under the rules that are being served, whichever it names."""
    replay = Replay.read("the saved game", request.needed("text", str).encode(errors="replace"))
    with shared.lock:
        game = Game(ruleset_of(shared.session.game).source, replay.settings, ruleset_of(shared.session.game).limits)
        session = Session.resumed(game, replay, replay.bots or sessions.one_human(game))
        edited = "" if replay.is_of(game) else "It was saved under other rules. "
        shared.changed(session, f"Opened. {edited}{shortfall(session)}".strip())


def replay(shared: SharedSession, request: Request) -> Data:
    with shared.lock:
        request.insist_on_designer()
        rules = ruleset_of(shared.session.game).source.path
        return {"name": f"{rules.stem}-saved.json", "text": shared.session.replay().as_text(rules.parent)}


def example(shared: SharedSession, request: Request) -> Data:
    with shared.lock:
        request.insist_on_designer()
        session = shared.session
        return {"text": as_example(session.state_at(request.step), f"Seed {session.seed}, choice {request.step}")}


def cause(shared: SharedSession, request: Request) -> Data:
    """The rule behind a line of a seat's log. It may be a hidden card's, or tell which way a secret choice went."""
    with shared.lock:
        request.insist_on_designer()
        state, seat, number = shared.session.state, request.optional("seat", int), request.needed("line", int)
        lines = position_of(state).lines(seat if seat is None else position_of(state).seat(seat))
        line = next(islice(lines, number, None), None) if 0 <= number <= STORY_LINES else None
        if line is None:
            raise UsageError("The log has no such line.")
        return scenes.source(state.game, line.span)


ACTIONS: dict[str, Callable[[SharedSession, Request], Data | None]] = {
    "open": open_replay,
    **{each.__name__: each for each in (scene, choose, advance, hint, undo, rewind, new, replay, example, cause)},
}
