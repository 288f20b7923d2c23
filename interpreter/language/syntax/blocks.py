"""Reads the lines of a block one by one, so that a bad line spoils no other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from interpreter import limits
from interpreter.diagnostics import Diagnostic, Span
from interpreter.language.syntax import tree
from interpreter.language.syntax.expressions import ExpressionReader
from interpreter.language.syntax.grammar import Form, Parse
from interpreter.language.syntax.keywords import NAMING_WORDS
from interpreter.language.syntax.lexer import LineError, Token, within
from interpreter.language.syntax.lines import Line

T = TypeVar("T")


class TooManyErrors(Exception):
    """The file is not worth reading further."""


class BlockReader(ExpressionReader, ABC):
    def __init__(self, declared: frozenset[str]) -> None:
        super().__init__(declared)
        self.diagnostics: list[Diagnostic] = []
        self.strays: list[tree.Broken] = []  # for the names in bad rows and in declarations that are out of place
        self.description = ""  # of the line being read
        self._owner: Line | None = None  # the line being read, until its block has been taken
        self._nesting = 0

    @abstractmethod
    def build(self, form: Form, part: Parse) -> Any:
        """The node for one item of a line."""

    def report(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)
        if len(self.diagnostics) > limits.SYNTAX_ERRORS:
            message = f"there are more than {limits.SYNTAX_ERRORS} errors, so the rest was not read"
            self.diagnostics[-1] = Diagnostic(diagnostic.span, "too-many-errors", message, "is this a rule file?")
            raise TooManyErrors

    def read(self, lines: Iterable[Line], form: Form) -> list[Any]:
        """The nodes of these lines, with a Broken for each bad one."""
        nodes: list[Any] = []
        for line in lines:
            self._owner, self.description = line, line.description
            try:
                items = self._items(self._parse_line(line, form), form)
            except LineError as error:
                nodes += self._recover(line, form, error)
                continue
            if line.problem:
                self.report(line.problem)
            nodes += items
            if self._owner is line and (line.children or line.rows):
                nodes += self._unexpected_block(line, form)
            self._owner = None
        return nodes

    def block(self, colon: Token, inline: Parse | None, form: Form) -> list[Any]:
        """The nodes that follow a colon, on its line or under it."""
        self.description = ""
        if inline:
            return self._deeper(colon, lambda: self._items(inline, form))
        line = self.take_block()
        if line.rows:
            self.report(stray_table(line.rows[0]).diagnostic)
        elif not line.children:
            hint = "indent the lines that belong to it" + ', or write "do nothing"' * (form == "statement")
            raise LineError(colon.span, "missing-block", "nothing is indented under this line", hint)
        nodes = self._deeper(colon, lambda: self.read(line.children, form))
        self._owner = None
        return nodes

    def good_nodes(self, colon: Token, inline: Parse | None, form: Form) -> tuple[Any, ...]:
        """A block in which the tree has no place for a bad line."""
        return tuple(node for node in self.block(colon, inline, form) if not isinstance(node, tree.Broken))

    @property
    def owner(self) -> Line:
        assert self._owner
        return self._owner

    def take_block(self) -> Line:
        """The line being read, whose indented lines are now the caller's to deal with."""
        line, self._owner = self.owner, None
        return line

    def _parse_line(self, line: Line, form: Form) -> Parse:
        try:
            parsed = self.parse(line.tokens, form)
        except LineError:
            if not line.unclosed or any(token.kind == "BAD" for token in line.tokens):
                raise
            hint = f'add a "{")" if line.unclosed.text == "(" else "]"}"'
            raise LineError(line.unclosed.span, "unclosed-bracket", "this bracket is never closed", hint) from None
        assert isinstance(parsed, Parse)
        return parsed

    def _items(self, part: Parse, form: Form) -> list[Any]:
        nodes = []
        while part.rule == "sequence":
            first, _, part = part.children
            nodes.append(self.build(form, first))
            if part.rule == "else":
                raise misplaced_else(part.children[0])
        return [*nodes, self.build(form, part)]

    def _deeper(self, token: Token, read: Callable[[], T]) -> T:
        if self._nesting >= limits.BLOCK_NESTING:
            self._owner = None
            message = f"blocks are nested more than {limits.BLOCK_NESTING} deep here"
            raise LineError(token.span, "nested-too-deeply", message, "move the inner lines to a rule of their own")
        self._nesting += 1
        try:
            return read()
        finally:
            self._nesting -= 1

    def _recover(self, line: Line, form: Form, error: LineError) -> list[Any]:
        from interpreter.language.syntax.errors import recovery

        self.report(line.problem or error.diagnostic)
        inner = recovery.form_under(line, form)
        if self._owner is line and inner:
            self._read_anyway(line.children, inner)
        self._owner = None
        if form != "declaration" and line.tokens[0].word in NAMING_WORDS:
            self.strays.append(tree.Broken(line.span, recovery.probable_names(line, "declaration")))
        return [tree.Broken(line.span, recovery.probable_names(line, form))]

    def _unexpected_block(self, line: Line, form: Form) -> list[Any]:
        from interpreter.language.syntax.errors import recovery

        if line.rows:
            self.report(stray_table(line.rows[0]).diagnostic)
        if not line.children:
            return []
        first = line.children[0]
        first.problem = first.problem or recovery.unexpected_block(line)
        return self._read_anyway(line.children, recovery.form_under(line, form) or form, beside=form)

    def _read_anyway(self, lines: Sequence[Line], form: Form, beside: Form | None = None) -> list[Any]:
        """Checks lines that have no proper place. They are kept if they are of the form of those `beside` them."""
        if not lines or self._nesting >= limits.BLOCK_NESTING:
            return []
        nodes = self._deeper(lines[0].tokens[0], lambda: self.read(lines, form))
        return nodes if form == beside else []


def misplaced_else(token: Token) -> LineError:
    hint = 'start a new line with it, in the same column as its "if"'
    return LineError(token.span, "misplaced-else", 'this "else" does not follow an "if"', hint)


def missing_colon(after: Token) -> LineError:
    return LineError(within(after.origin, after.end, 0), "missing-colon", 'a ":" is missing here', 'add ":"')


def stray_table(row: Span) -> LineError:
    hint = 'a table goes under a line such as "deck pack of Card:"'
    return LineError(row, "misplaced-table", "this table belongs to no deck", hint)
