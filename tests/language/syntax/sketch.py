"""Trees as short text, without their spans, for tests to compare."""

from pathlib import Path

import attrs

from interpreter.language.project.loader import read_source
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import tree
from tests.paths import TESTS

LANGUAGE_FILES = sorted((TESTS / "language").rglob("*.rules"))


def sketch(node):
    match node:
        case tree.Name():
            return node.text
        case tree.Constant():
            return repr(node.value)
        case Cell():
            return repr(node.text)
        case tree.Operation():
            return f"({node.operator} {' '.join(map(sketch, node.operands))})"
        case tree.Action():
            return f"{node.rule}({' '.join(map(sketch, node.parts))})"
        case tuple() | list():
            return f"[{' '.join(map(sketch, node))}]"
        case None:
            return "_"
        case _ if attrs.has(type(node)):
            values = {field.name: getattr(node, field.name) for field in attrs.fields(type(node))}
            shown = [value for name, value in values.items() if name != "span" and (name, value) != ("description", "")]
            return f"{type(node).__name__}({' '.join(map(sketch, shown))})"
    return str(node)


def read(text):
    return read_source(Path("game.rules"), text=text)


def declarations(text):
    source = read(text)
    assert not source.diagnostics, "\n".join(map(str, source.diagnostics))
    return source.declarations


def in_play(text):
    return "play:\n" + "".join(f"    {line}\n" for line in text.split("\n"))


def steps(text, before=""):
    return declarations(f"{before}\n{in_play(text)}")[-1].body


def errors(text):
    return [(diagnostic.line, diagnostic.id) for diagnostic in read(text).diagnostics]
