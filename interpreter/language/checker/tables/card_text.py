"""Gives each row its rule text, from its cells and from its `card` block."""

from collections.abc import Sequence

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.language.checker.code import bodies, hooks, names, operators
from interpreter.language.checker.context import Checker, past_limit
from interpreter.language.checker.tables.decks import TextCells
from interpreter.language.model.declarations import Field, Routine, Row
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import parser, tree
from interpreter.support.english import a

_WORK_OF_A_CELL = 10


def define(checker: Checker, texts: TextCells, cards: Sequence[tree.Card]) -> None:
    _check_size(checker, texts)
    shared: dict[Cell, Routine] = {}  # the rows of one `each` line share their text
    for row, cells in texts.items():
        for field, cell in cells.items():
            if field.form == "ability":
                lines, problems = parser.parse_abilities(cell, checker.source.declared)
                checker.report(problems)
                _add_lines(checker, row, lines)
                continue
            if cell not in shared:
                parse = parser.parse_statements if field.form == "rule" else parser.parse_formula
                body, problems = parse(cell, checker.source.declared)
                checker.report(problems)
                body = (tree.Broken(cell.span, ()),) if problems else body
                shared[cell] = _routine(checker, row, field, cell.span, body)
            field.column.values[row.index] = shared[cell]
    for card in cards:
        name = str(card.name.value)
        if operators.check_piece_name(checker.constant_scope(), card.name.span, name):
            row = checker.model.rows[name]
            row.description = card.description or row.description
            _add_lines(checker, row, card.lines)
    for row in texts:
        row.active = row.active or row.kind.active
        for field in row.kind.fields.values():
            if field.form == "formula" and row.index not in field.column.values:
                _take_default(checker, row, field)


def _check_size(checker: Checker, texts: TextCells) -> None:
    """Before any is parsed. The rows of an `each` line have hooks of their own, but share all other text."""
    size, seen = 0, set()
    for cells in texts.values():
        for field, cell in cells.items():
            if field.form == "ability" or cell not in seen:
                seen.add(cell)
                size += len(cell.text)
                checker.spend(cell.span, _WORK_OF_A_CELL + len(checker.source.declared) // 200)
            if size > limits.CELL_RULE_TEXT:
                message = f"the cells of a game may hold at most {limits.CELL_RULE_TEXT:,} characters of rule text"
                raise past_limit(cell.span, message, "move what many cards share to a rule")


def _routine(checker: Checker, row: Row, field: Field, span: Span, body: bodies.Body) -> Routine:
    parameters = bodies.piece_parameters(row.kind, field.parameters)
    routine = Routine(field.name, span, "rule" if field.form == "rule" else "formula", parameters, on_piece=True)
    return bodies.define(checker, routine, body, lambda scope: names.field_result(scope, field))


def _take_default(checker: Checker, row: Row, field: Field) -> None:
    if field.defaults:
        field.column.values[row.index] = field.defaults[0]
    else:
        hint = f'fill it in, or give the field a default: "{field.name}: formula(…) = 0"'
        checker.error(row.span, "bad-value", f'"{row.name}" has no "{field.name}"', hint)


def _add_lines(checker: Checker, row: Row, lines: Sequence[tree.Hook | tree.Active | tree.CardField]) -> None:
    for line in lines:
        if isinstance(line, tree.Hook):
            hooks.define(checker, line, row=row)
        elif isinstance(line, tree.CardField):
            _add_field(checker, row, line)
        elif row.active:
            checker.error(line.span, "duplicate-name", f'"{row.name}" already says where it is active')
        else:
            row.active = hooks.active(checker, line, row.kind)


def _add_field(checker: Checker, row: Row, line: tree.CardField) -> None:
    name, field = line.name, row.kind.fields.get(line.name.text)
    checker.constant_scope().note(name, field)
    if field is None:
        checker.constant_scope().missing(name, "field", row.kind.fields)
    elif field.form not in ("rule", "formula"):
        what = a(field.form) if field.form == "ability" else field.type
        hint = "write its hooks straight under the card" if field.form == "ability" else "set it in the table"
        checker.error(name.span, "misplaced", f'"{field.name}" is {what}, not a rule or a formula', hint)
    elif (row, field) in checker.replaced:
        return
    elif row.index in field.column.values:
        message = f'"{row.name}" already has its "{field.name}"'
        checker.error(name.span, "duplicate-name", message, "empty the cell, or take this out")
    else:
        field.column.values[row.index] = _routine(checker, row, field, line.span, line.body)
