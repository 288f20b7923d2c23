"""How an editor learns what the checker took each name for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from interpreter.checker.code import Local
    from interpreter.checker.context import Scope
    from interpreter.checker.model import Declared
    from interpreter.diagnostics import Span


class Listener:
    """This one ignores it all. A body that is checked again is heard again, with new locals."""

    def meant(self, span: Span, meaning: Declared | Local) -> None:
        """A use of a name, or the place where a local gets one."""

    def missed(self, span: Span, scope: Scope, noun: str, known: Iterable[str]) -> None:
        """An unknown name, with those that would have done."""
