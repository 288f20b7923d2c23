"""Reads the value in a table's cell, or the several values that `each` asks for."""

import re
from typing import Any

from interpreter import limits
from interpreter.language.checker.code.constants import constant
from interpreter.language.checker.context import Checker
from interpreter.language.checker.options import find_value
from interpreter.language.model.declarations import Field, Option, Values, Variant
from interpreter.language.model.types import FLAG, NUMBER, TEXT, Type, group_of
from interpreter.language.sheets import cell_values
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import tree
from interpreter.language.syntax.parser import parse_expression

TOO_MANY = f"a game has at most {limits.PIECE_NAMES:,} different pieces"

_LIST_OF_NAMES = re.compile(r'each\s+"?\w+"?(,\s*"?\w+"?)+', re.IGNORECASE)
_EACH = re.compile(r"each\s+", re.IGNORECASE)
_ITEM = re.compile(r"[^,;\s](?:[^,;\n]*[^,;\s])?")
_WORD = re.compile(r"[^\W\d]\w*")
_WORK_OF_A_LETTER = 3  # that the parser reads


class BadCell(Exception):
    """Its error has been reported."""


def refuse(checker: Checker, cell: Cell, id: str, message: str, hint: str = "") -> BadCell:
    checker.error(cell.span, id, message, hint)
    return BadCell()


def values_in(checker: Checker, cell: Cell, wanted: Type) -> list[Any]:
    each = _EACH.match(cell.text)
    if wanted.is_unknown:
        raise BadCell
    if wanted == TEXT and _LIST_OF_NAMES.fullmatch(cell.text) and checker.model.edition >= 3:
        names = cell.text.split(maxsplit=1)[1]
        hint = f'declare "values Sort: {names}", and give this field the type Sort; for plain text, add a full stop'
        raise refuse(checker, cell, "wrong-type", '"each" makes several rows only of numbers or named values', hint)
    if wanted == TEXT or not each or _is_one_value(checker, cell, wanted):
        return [value_in(checker, cell, wanted)]
    checker.check_text(cell.span, cell.text)
    values: list[Any] = []
    for item in _items(cell, each.end()):
        several = _several(checker, item, wanted)
        checker.spend(cell.span, len(several))
        values += several
        if len(values) > limits.PIECE_NAMES:
            raise refuse(checker, cell, "limit", TOO_MANY)
    return values


def is_blank(cell: Cell, field: Field) -> bool:
    """A dash stands for an empty cell, except where it is text, or means no."""
    is_itself = field.form == "value" and field.type in (TEXT, FLAG)
    return not cell.text or (not is_itself and cell_values.is_dash(cell.text))


def _is_one_value(checker: Checker, cell: Cell, wanted: Type) -> bool:
    """As "each turn" is, where there is a value called each_turn."""
    members = checker.model.values[wanted.name].members if wanted.form == "value" else []
    checker.spend(cell.span, len(members))
    return find_value(members, cell.text) is not None


def value_in(checker: Checker, cell: Cell, wanted: Type) -> Any:
    text = cell.text
    checker.check_text(cell.span, text)
    checker.spend(cell.span, 1)
    if wanted == TEXT:
        return text
    if wanted.is_group:
        inside = Cell(text[:-1], cell.span) if text.startswith("[") and text.endswith("]") else cell
        members = (value_in(checker, item, wanted.member) for item in _items(inside, int(inside is not cell)))
        return tuple(member for member in members if member is not None)
    if wanted.form == "value":
        return _named_value(checker, cell, checker.model.values[wanted.name])
    if text.lower() == "nothing":
        return None
    uses_names = any(_is_setting(checker, word) for word in _WORD.findall(text))
    if wanted in (NUMBER, FLAG) and not uses_names:
        try:
            return cell_values.number(text) if wanted == NUMBER else int(cell_values.flag(text))
        except ValueError as problem:
            raise refuse(checker, cell, "bad-value", str(problem), checker.suggest(text, checker.model.names)) from None
    return _constant(checker, _parsed(checker, cell), wanted)


def _is_setting(checker: Checker, word: str) -> bool:
    """Other names cannot be meant, so "Yes" is yes even where it is a named value too."""
    declared = checker.model.names.get(word)
    if declared is None and word in checker.excused:
        return True
    return isinstance(declared, Option | Variant | Values) or word in ("seats", "players")


def _items(cell: Cell, start: int) -> list[Cell]:
    return [cell.part(*item.span()) for item in _ITEM.finditer(cell.text, start)]


def _named_value(checker: Checker, cell: Cell, values: Values) -> int | None:
    checker.spend(cell.span, len(values.members) // (100 if cell.text in values.members else 1))
    index = find_value(values.members, cell.text)
    if index is None and cell.text.lower() != "nothing":
        hint = checker.suggest(cell.text, values.members) or f"it can be {', '.join(values.members[:12])}"
        raise refuse(checker, cell, "bad-value", f'"{cell.text}" is not one of the values of {values.name}', hint)
    if index is not None:
        checker.listener.meant(cell.span, checker.model.names[values.members[index]])
    return index


def _several(checker: Checker, item: Cell, wanted: Type) -> list[Any]:
    if wanted.form == "value":
        values = checker.model.values[wanted.name]
        checker.spend(item.span, len(values.members))
        if find_value(values.members, item.text) is None and cell_values.key(item.text) == cell_values.key(values.name):
            checker.listener.meant(item.span, values)
            return list(range(len(values.members)))
        ends = re.split(r"\s+to\s+", item.text, maxsplit=1, flags=re.IGNORECASE)
        if len(ends) == 1 or find_value(values.members, item.text) is not None:
            return [_named_value(checker, item, values)]
        cells = item.part(0, len(ends[0])), item.part(len(item.text) - len(ends[1]), len(item.text))
        low, high = (_named_value(checker, end, values) for end in cells)
    elif wanted == NUMBER and isinstance(node := _parsed(checker, item), tree.Operation) and node.operator == "to":
        low, high = (_constant(checker, end, NUMBER) for end in node.operands)
    elif wanted.form == "player" and item.text in ("players", "seats"):
        return list(_constant(checker, _parsed(checker, item), group_of(wanted)))
    else:
        return [value_in(checker, item, wanted)]
    if low is None or high is None or low > high:
        raise refuse(checker, item, "bad-value", f'"{item.text}" has no values in it', "the smaller comes first")
    return list(range(low, min(high, low + limits.PIECE_NAMES) + 1))


def _parsed(checker: Checker, cell: Cell) -> tree.Expression:
    checker.spend(cell.span, _WORK_OF_A_LETTER * len(cell.text))
    node, problems = parse_expression(cell, checker.source.declared)
    checker.report(problems)
    if node is None:
        raise BadCell
    return node


def _constant(checker: Checker, node: tree.Expression, wanted: Type) -> Any:
    value = constant(checker.constant_scope(), node, wanted)
    if value.type.is_unknown:
        raise BadCell
    return value.value
