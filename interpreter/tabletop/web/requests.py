"""A page's request: who it is from, and what it may ask."""

from typing import Any, TypeVar

from interpreter.diagnostics import UsageError
from interpreter.game.state import State, position_of
from interpreter.limits import SEATS
from interpreter.tabletop.web.shared_session import SharedSession

DESIGNER, ONLOOKER = "designer", "onlooker"  # views
WATCHER = 0

_T = TypeVar("_T")


class Request:
    """Its JSON is checked as it is read."""

    def __init__(self, shared: SharedSession, data: dict[str, Any], guest: int | None = None) -> None:
        """`guest` is the seat of its link, or WATCHER. With none, it is the designer's, and may have any view."""
        self._shared, self._data, self._guest = shared, data, guest

    @property
    def guest(self) -> int | None:
        """The link of a seat that a bot now has is good only for watching."""
        return self._guest if self._guest is None or self._guest in self._shared.session.people else WATCHER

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
    def _view(self) -> Any:
        """None where its seat is gone, or where a page that sat in a person's seat would now see a bot's hand."""
        view, session = self._data.get("view"), self._shared.session
        if type(view) is not int or not 1 <= view <= SEATS:
            return view
        is_gone = view > session.game.players or (self.optional("human", bool) and view not in session.people)
        return None if is_gone else view

    @property
    def is_seated(self) -> bool:
        """False where several people share a screen, and none has said who is at it."""
        is_shared_screen = len(self._shared.session.humans) > 1 and not self._shared.is_past
        return self.guest is not None or not is_shared_screen or self._view is not None

    @property
    def seat(self) -> int | None:
        """Whose view it gets; None only if it may have the designer's, and asks for that by name."""
        if self.guest is not None:
            return self.guest
        view = self._view
        if view in (DESIGNER, ONLOOKER):
            return None if view == DESIGNER else WATCHER
        if not self.is_seated or (view is not None and not (type(view) is int and 1 <= view <= SEATS)):
            raise UsageError('"view" must be a seat, or "designer"')
        return view or next(iter(self._shared.session.humans or self._shared.session.people), 1)

    @property
    def revision(self) -> int:
        return self._shared.revision_for(self.guest)

    @property
    def steps(self) -> int:
        """How many choices it may know of."""
        session = self._shared.session
        return len(session.labels) if self.guest is None else position_of(session.state).choices_known_to(self.guest)

    @property
    def step(self) -> int:
        """The moment that it asks for. A guest cannot look into the middle of a choice that was made at once."""
        step, session = self.optional("step", int), self._shared.session
        if step is None or step >= self.steps:
            return len(session.labels)
        step = max(0, step)
        return step if self.guest is None else position_of(session.state_at(step)).choices_known_to(WATCHER)

    @property
    def chooser(self) -> int:
        """The seat that it chooses for. The designer's view has the first that is still thinking."""
        return next(iter(self._shared.thinking), WATCHER) if self.seat is None else self.seat

    @property
    def asked(self) -> State | None:
        """Where that seat has a choice to make, or to change."""
        session, seat = self._shared.session, self.chooser
        own = self._shared.drafts.pass_of(session, seat)
        is_asked = session.state.player == seat and seat in session.humans
        return None if self._shared.is_past else own.state if own else session.state if is_asked else None

    @property
    def moment(self) -> str:
        if not self.is_seated:
            return self._shared.moment_for(WATCHER)
        return self._shared.moment_for(self.chooser) + f".{self.chooser}" * (self.seat is None)

    def insist_on_current(self) -> None:
        if self.needed("moment", str) != self.moment:
            raise UsageError("The game has moved on since then.")

    def insist_on_chooser(self) -> State:
        self.insist_on_current()
        if (state := self.asked) is None:
            raise UsageError("It is not your choice.")
        return state

    def insist_on_designer(self) -> None:
        if self.seat is not None:
            raise UsageError("Only the designer's view is sent this.")
