"""While players choose at once, each person's picks wait here. They are made in seat order once all are in."""

from collections import Counter
from typing import NamedTuple

from interpreter.game.batches.actions import cards_named
from interpreter.game.replays.replays import picks_for
from interpreter.game.results import IllegalChoice
from interpreter.game.state import RuleFailure, State, in_pass_of, position_of
from interpreter.tabletop.session import Session


class Pass(NamedTuple):
    """One seat's part. Once it is done, `state` is at its first choice again, so that the seat can change its mind."""

    state: State
    labels: list[str]
    cards: list[str]  # that those name
    is_done: bool


class Drafts:
    def __init__(self) -> None:
        self.picks: dict[int, list[str]] = {}
        self.changes = Counter[int]()  # by seat

    def pass_of(self, session: Session, seat: int) -> Pass | None:
        first = in_pass_of(session.state, seat) if seat in session.humans else None
        if first is None:
            return None
        state, own, labels, cards = first.copy(), position_of(first).own_pass, list[str](), list[str]()
        for pick in picks_for(self.picks.get(seat, ()), state):
            labels.append(state.choices[pick].label)
            cards += cards_named(position_of(state), pick)
            try:
                state.choose(pick)
            except RuleFailure:  # the game itself will tell of it
                return Pass(first, labels, cards, True)
            if position_of(state).own_pass != own:
                return Pass(first, labels, cards, True)
        return Pass(state, labels, cards, False)

    def passes(self, session: Session) -> dict[int, Pass]:
        return {seat: found for seat in session.humans if (found := self.pass_of(session, seat))}

    def add(self, own: Pass, index: int) -> None:
        if not 0 <= index < len(own.state.choices):
            raise IllegalChoice("that is not on offer")
        self.put(own.state.player or 0, [*own.labels * (not own.is_done), own.state.choices[index].label])

    def put(self, seat: int, labels: list[str]) -> None:
        self.picks[seat] = labels
        self.changes[seat] += 1

    def due(self, session: Session) -> list[str]:
        """The picks of the seat that the game has come to, if everyone is done."""
        passes = self.passes(session)
        own = passes.get(session.state.player or 0)
        return own.labels if own and all(each.is_done for each in passes.values()) else []
