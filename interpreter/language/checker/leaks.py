"""Finds the lines at which a bot knows more than a person in its seat would.

There is one sort. A bot could keep it secret only by running the game again at every choice, which in a deck-builder
would cost far more than this slight leak is worth.
"""

from interpreter.diagnostics import Diagnostic
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Model, Routine, Zone, reached
from interpreter.language.model.nodes import Aggregate, Const, Expr, Loop, ZoneOrTrack, statements_in, walk
from interpreter.language.model.types import PLAYER


def loops_over_holders(model: Model) -> list[Loop]:
    """Those over players who are picked by their hands, where one may be asked while the next is still a secret."""
    lines = (line for each in model.routines if each.form != "example" for line in statements_in(each.body))
    loops = (line for line in lines if isinstance(line, Loop) and line.form in ("each", "at once") and model.seats > 2)
    return [loop for loop in loops if _picks_by_hand(loop.operand) and _asks(loop.body)]


def leak_warnings(model: Model) -> list[Diagnostic]:
    """They are also among the model's `warnings`."""
    message = "a bot that chooses in this loop knows which later players pass the test, although their hands are hidden"
    hint = 'loop over all of them, and test each with "if" inside the loop'
    return [Diagnostic(loop.span, "bots-see-secret", message, hint, "warning") for loop in loops_over_holders(model)]


def _with_calls(*code: object) -> list[nodes.Code]:
    called = [each.value for each in walk(*code) if isinstance(each, Const) and isinstance(each.value, Routine)]
    return list(walk(*code, *(routine.body for routine in reached(called))))


def _picks_by_hand(group: Expr) -> bool:
    if not (isinstance(group, Aggregate) and group.operator == "where" and group.type.member == PLAYER):
        return False
    searched = (part for each in _with_calls(group.body) if isinstance(each, Aggregate) for part in walk(each.source))
    return any(
        isinstance(part, ZoneOrTrack) and isinstance(part.of, Zone) and part.of.visibility == "private"
        for part in searched
    )


def _asks(block: nodes.Block) -> bool:
    return any(isinstance(each, nodes.Choose | nodes.Menu) and each.chooser.player for each in _with_calls(block))
