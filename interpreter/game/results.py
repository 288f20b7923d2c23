"""The small things that a state hands out."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import attrs

from interpreter.diagnostics import Span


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


class Failure(NamedTuple):
    """How the rules broke. A `RuleFailure` adds the state."""

    span: Span
    id: str
    message: str
    chain: tuple[str, ...] = ()  # the rules and cards that led here, innermost first
