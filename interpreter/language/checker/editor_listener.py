"""How an editor learns what the checker took each name for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from interpreter.diagnostics import Span
    from interpreter.language.checker.context import Scope
    from interpreter.language.model.declarations import Declared
    from interpreter.language.model.nodes import Local


class EditorListener:
    """This one ignores it all. A body that is checked again is heard again, with new locals."""

    def meant(self, span: Span, meaning: Declared | Local) -> None:
        """A use of a name, or the place where a local gets one."""

    def missed(self, span: Span, scope: Scope, noun: str, known: Iterable[str]) -> None:
        """An unknown name, with those that would have done."""
