"""The small things that a state hands out, and the errors that it raises."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

import attrs

from interpreter.diagnostics import Span, located, printable

if TYPE_CHECKING:
    from interpreter.game.state import State


@attrs.frozen
class Choice:
    label: str
    probability: float | None = None  # only where chance chooses


@attrs.frozen
class Result:
    outcome: Literal["win", "tie", "loss", "unfinished"]
    winners: tuple[int, ...]
    payoffs: Mapping[int, int]
    reason: str


class IllegalChoice(ValueError):
    """What was chosen is not on offer. The state is as it was."""


class RuleFailure(Exception):
    """The rules broke while a game was being played."""

    def __init__(
        self, span: Span, id: str, message: str, chain: tuple[str, ...] = (), state: State | None = None
    ) -> None:
        super().__init__(span, id, message, chain)
        self.span = span
        self.file = span.file
        self.line = span.line
        self.id = id
        self.message = message
        self.chain = chain  # the rules and cards that led here, innermost first
        self.state = state  # as it stood when they broke

    def __str__(self) -> str:
        chain = "".join(f"\n      {link}" for link in self.chain)
        return located(self.span, f"failure[{self.id}]: {self.message}") + printable(chain)
