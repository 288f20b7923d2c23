"""The one way in from the page. The project's files are in the current folder."""

import importlib
import json
from collections.abc import Callable

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.results import IllegalChoice

_PARTS = "playing", "editing", "card_grids", "jobs"  # each is imported when it is first asked for


def answer(route: str, request: str, tell: Callable[[str], None]) -> str:
    """The route is a module and its function. A job may `tell` of its progress."""
    part, name = route.split(".")
    assert part in _PARTS
    more = {"tell": lambda **news: tell(json.dumps(news))} if part == "jobs" else {}
    try:
        function = getattr(importlib.import_module(f"{__package__}.{part}"), name)
        return json.dumps({"result": function(**json.loads(request), **more)})
    except (UsageError, RulesError, IllegalChoice) as error:
        return json.dumps({"refusal": str(error)})
