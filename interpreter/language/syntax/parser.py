"""Rule text to nodes: a whole file, or one cell of a table."""

from typing import Any, NamedTuple

from interpreter.diagnostics import Diagnostic, Span
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import tree
from interpreter.language.syntax.blocks import TooManyErrors
from interpreter.language.syntax.declarations import Reader
from interpreter.language.syntax.grammar import Form
from interpreter.language.syntax.indentation import outline
from interpreter.language.syntax.keywords import declared_names
from interpreter.language.syntax.lexer import LineError, Token, plain_spaces
from interpreter.language.syntax.lines import Line, logical_lines


class ParsedFile(NamedTuple):
    declarations: list[tree.Declaration | tree.Broken]
    diagnostics: list[Diagnostic]
    sheets: dict[tree.Name, tuple[tree.Constant, str | None]]  # for decks still without a table: file and worksheet
    whole: bool  # False if there were too many errors to go on


def parse_file(lines: list[Line], declared: frozenset[str]) -> ParsedFile:
    reader = Reader(declared)
    try:
        declarations = reader.read(outline(lines), "declaration")
    except TooManyErrors:
        return ParsedFile([], reader.diagnostics, {}, False)
    diagnostics = sorted(reader.diagnostics, key=lambda diagnostic: diagnostic.line)
    return ParsedFile(declarations + reader.strays, diagnostics, reader.sheets, True)


def parse_statements(cell: Cell, declared: frozenset[str]) -> tuple[tree.Block, list[Diagnostic]]:
    return _parse_block(cell, _cell_lines(cell), declared, "statement")


def parse_abilities(
    cell: Cell, declared: frozenset[str]
) -> tuple[tuple[tree.Hook | tree.Active, ...], list[Diagnostic]]:
    nodes, diagnostics = _parse_block(cell, _cell_lines(cell), declared, "ability")
    return tuple(node for node in nodes if not isinstance(node, tree.Broken)), diagnostics


def parse_formula(cell: Cell, declared: frozenset[str]) -> tuple[tree.Expression | tree.Block, list[Diagnostic]]:
    """An expression, or statements that end in `give`. A bad expression gives a block of one Broken."""
    lines = _cell_lines(cell)
    tokens = [token for line in lines for token in line.tokens]
    if not tokens or _gives(tokens[0], declared) or any(token.kind in (":", ";") for token in tokens):
        return _parse_block(cell, lines, declared, "statement")
    expression, diagnostics = parse_expression(cell, declared)
    return expression or (tree.Broken(cell.span, ()),), diagnostics


def parse_expression(cell: Cell, declared: frozenset[str]) -> tuple[tree.Expression | None, list[Diagnostic]]:
    """One expression, however many lines it is spread over."""
    lines = _cell_lines(cell)
    if not lines:
        return None, [Diagnostic(cell.span, "missing-value", "a value is needed here")]
    reader = _cell_reader(lines, declared)
    try:
        return reader.expression(reader.parse([token for line in lines for token in line.tokens], "source")), []
    except LineError as error:
        return None, [error.diagnostic]


def _parse_block(
    cell: Cell, lines: list[Line], declared: frozenset[str], form: Form
) -> tuple[tuple[Any, ...], list[Diagnostic]]:
    reader = _cell_reader(lines, declared)
    try:
        return reader.join_branches(reader.read(outline(lines), form)), reader.diagnostics
    except TooManyErrors:
        return (tree.Broken(cell.span, ()),), reader.diagnostics


def _gives(first: Token, declared: frozenset[str]) -> bool:
    """Whether a formula starts as statements do. `give -1` would pass for a subtraction."""
    return first.word in ("give", "let") and (first.text == first.word or first.text not in declared)


def _cell_reader(lines: list[Line], declared: frozenset[str]) -> Reader:
    local = declared_names(lines)
    return Reader(declared if local <= declared else declared | local)


def _cell_lines(cell: Cell) -> list[Line]:
    span, texts = cell.span, plain_spaces(cell.text).split("\n")
    if not span.cell and len(texts) == 1 and span.text.replace("\\|", "|") == texts[0]:
        return logical_lines([span], texts, tables=False)
    origins = [
        Span(span.file, span.line if span.cell else span.line + index, span.column, text, 0, len(text), span.cell)
        for index, text in enumerate(texts)
    ]
    return logical_lines(origins, texts, tables=False)
