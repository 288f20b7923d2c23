"""What a page may ask for. Each action runs on a worker thread, and gives JSON-ready data."""

from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

import attrs

from interpreter.diagnostics import UsageError
from interpreter.engine.machine.chance import fresh_seed
from interpreter.game.example_export import as_example
from interpreter.game.game import Game
from interpreter.game.replays import Replay
from interpreter.limits import SEATS
from interpreter.tabletop import session as sittings
from interpreter.tabletop.session import Sitting, shortfall
from interpreter.tabletop.web import scenes
from interpreter.tabletop.web.scenes import Data
from interpreter.tabletop.web.shared_session import Desk

DESIGNER = "designer"

_MOST_AT_ONCE = 50  # so that a game between bots still shows its progress
_T = TypeVar("_T")


class Request:
    """A page's JSON, checked as it is read."""

    def __init__(self, desk: Desk, data: Data) -> None:
        self._desk, self._data = desk, data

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
        view, sitting = self._data.get("view"), self._desk.sitting
        is_gone = type(view) is int and sitting.game.players < view <= SEATS  # as after an edit to `players`
        return len(sitting.humans) < 2 or not (view is None or is_gone)

    @property
    def seat(self) -> int | None:
        """Whose view it asks for; None only if it asks for the designer's by name."""
        if self._data.get("view") == DESIGNER:
            return None
        seat, sitting = self.optional("view", int), self._desk.sitting
        if not self.is_seated or (seat is not None and not 1 <= seat <= SEATS):
            raise UsageError('"view" must be a seat, or "designer"')
        return seat if seat and seat <= sitting.game.players else next(iter(sitting.humans), 1)

    @property
    def step(self) -> int:
        step, last = self.optional("step", int), len(self._desk.sitting.labels)
        return last if step is None else max(0, min(step, last))

    @property
    def is_current(self) -> bool:
        return self.needed("revision", int) == self._desk.revision

    def insist_on_current(self) -> None:
        if not self.is_current:
            raise UsageError("The game has moved on since then.")

    def insist_on_chooser(self) -> None:
        self.insist_on_current()
        sitting = self._desk.sitting
        if self.seat not in (None, sitting.state.player) or sitting.state.player not in sitting.humans:
            raise UsageError("It is not your choice.")

    def insist_on_designer(self) -> None:
        if self.seat is not None:
            raise UsageError("Only the designer's view is sent this.")


def scene(desk: Desk, request: Request) -> Data:
    with desk.lock:
        return scenes.scene(desk, request.seat, request.step) if request.is_seated else scenes.lobby(desk, request.step)


def choose(desk: Desk, request: Request) -> None:
    with desk.lock:
        request.insist_on_chooser()
        desk.sitting.choose(request.needed("choice", int))
        desk.changed()


def advance(desk: Desk, request: Request) -> None:
    """Makes a bot's choice, or the asking seat's lone "Pass"; with `all`, a run of them. Pages set the pace."""
    with desk.lock:
        if not request.is_current:
            return
        revision, seat = desk.revision, request.seat
    for _ in range(_MOST_AT_ONCE if request.optional("all", bool) else 1):
        with desk.lock:
            sitting, state = desk.sitting, desk.sitting.state.copy()
            is_bot, passes = sitting.is_bots_turn, sitting.must_pass and seat in (None, state.player)
            if desk.revision != revision or desk.pondered == revision or not (is_bot or passes):
                return
            desk.pondered = revision
        choice = sitting.bots_choice(state) if is_bot else 0
        with desk.lock:
            if desk.revision != revision:
                return
            sitting.choose(choice)
            desk.changed()
            revision = desk.revision


def hint(desk: Desk, request: Request) -> Data:
    with desk.lock:
        request.insist_on_chooser()
        state = desk.sitting.state.copy()
    return {"choice": sittings.hint(state)}


def undo(desk: Desk, request: Request) -> None:
    with desk.lock:
        desk.sitting.undo()
        desk.changed()


def rewind(desk: Desk, request: Request) -> None:
    with desk.lock:
        request.insist_on_current()
        desk.sitting.rewind(request.step)
        desk.changed()


def new(desk: Desk, request: Request) -> None:
    with desk.lock:
        game, seats, seed = desk.sitting.game, request.texts("seats"), request.optional("seed", int)
        variants = request.texts("variants")
        settings = attrs.evolve(
            game._settings,
            players=len(seats) if seats and len(seats) != game.players else game._settings.players,
            variants=game._settings.variants if variants is None else tuple(variants),
        )
        game = game if settings == game._settings else Game(game._source, settings, game._limits)
        desk.changed(Sitting(game, seats or desk.sitting.seats, fresh_seed() if seed is None else seed))
        if desk.errors:  # the edit may have taken away only a variant, a seat or a bot of the game before
            desk.reload()


def open_replay(desk: Desk, request: Request) -> None:
    """Plays it under the rules that are being served, whichever it names."""
    replay = Replay.read("the saved game", request.needed("text", str).encode(errors="replace"))
    with desk.lock:
        game = Game(desk.sitting.game._source, replay.settings, desk.sitting.game._limits)
        sitting = Sitting.resumed(game, replay, replay.bots or sittings.one_human(game))
        edited = "" if replay.is_of(game) else "It was saved under other rules. "
        desk.changed(sitting, f"Opened. {edited}{shortfall(sitting)}".strip())


def replay(desk: Desk, request: Request) -> Data:
    with desk.lock:
        request.insist_on_designer()
        rules = desk.sitting.game._source.path
        return {"name": f"{rules.stem}-saved.json", "text": desk.sitting.replay().as_text(rules.parent)}


def example(desk: Desk, request: Request) -> Data:
    with desk.lock:
        request.insist_on_designer()
        sitting = desk.sitting
        return {"text": as_example(sitting.state_at(request.step), f"Seed {sitting.seed}, choice {request.step}")}


def cause(desk: Desk, request: Request) -> Data:
    """The rule behind a line of a seat's log. It may be a hidden card's, or tell which way a secret choice went."""
    with desk.lock:
        request.insist_on_designer()
        state, seat, number = desk.sitting.state, request.optional("seat", int), request.needed("line", int)
        lines = state._lines(seat if seat is None else state._seat(seat))
        line = next(islice(lines, number, None), None) if 0 <= number < len(state._log) else None
        if line is None:
            raise UsageError("The log has no such line.")
        return scenes.source(state.game, line.span)


ACTIONS: dict[str, Callable[[Desk, Request], Data | None]] = {
    "open": open_replay,
    **{each.__name__: each for each in (scene, choose, advance, hint, undo, rewind, new, replay, example, cause)},
}
