"""A table, apart from how its pages reach it: it does what they ask, and keeps the result."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from interpreter.tabletop.web.actions import ACTIONS, LOOKING, THINKING, past_game
from interpreter.tabletop.web.requests import Request
from interpreter.tabletop.web.shared_session import SharedSession


def perform(shared: SharedSession, name: str, data: dict[str, Any], guest: int | None, keep: Callable[[], None]) -> Any:
    """Raises UsageError, RulesError or IllegalChoice if it is refused."""
    request = Request(shared, data, guest)
    if name in LOOKING and guest is None and request.optional("game", str) is not None:
        with shared.lock:
            past = past_game(shared, request)
            return ACTIONS[name](past, Request(past, data))
    with nullcontext() if name in THINKING else shared.lock:
        result = ACTIONS[name](shared, request)
    if name not in LOOKING:
        keep()
    return result
