"""Hover, go to definition and the outline."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from lsprotocol import types
from lsprotocol.types import SymbolKind

from interpreter.diagnostics import Span
from interpreter.language.checker.code.built_ins import FUNCTIONS
from interpreter.language.model.declarations import Declared
from interpreter.language.project.paths import RULES_SUFFIX, Finder
from interpreter.language.sheets import sheet_reader
from interpreter.language.syntax import tree
from interpreter.language.syntax.lexer import LineError, Token, tokenize
from interpreter.lsp import descriptions
from interpreter.lsp.positions import Text
from interpreter.lsp.project import Project

_KINDS = {
    tree.Option: SymbolKind.Constant,
    tree.Variant: SymbolKind.Boolean,
    tree.Values: SymbolKind.Enum,
    tree.Kind: SymbolKind.Struct,
    tree.Field: SymbolKind.Field,
    tree.Deck: SymbolKind.Array,
    tree.Zone: SymbolKind.Namespace,
    tree.Track: SymbolKind.Variable,
    tree.Routine: SymbolKind.Function,
    tree.Strategy: SymbolKind.Object,
}


def hover(project: Project, path: Path, position: types.Position) -> types.Hover | None:
    text, game = project.text(path), project.game_of(path)
    if mention := game.at(path, *text.place(position)):
        meaning = mention.meaning
        signature = descriptions.signature(game.model, meaning, mention.span.text)
        code = [signature, *descriptions.details(game.model, meaning)]
        about = meaning.description if isinstance(meaning, Declared) else ""
        return types.Hover(descriptions.markdown(code, about), text.range(mention.span))
    token = _token_at(text, path, position)
    if token is None or token.word not in descriptions.ABOUT_BUILT_INS:
        return None
    is_called = token.origin.quote[token.end :].lstrip().startswith("(")
    if is_called != (token.word in FUNCTIONS) or (token.start == 0 and not is_called):
        return None
    code = [descriptions.built_in_signature(token.word)]
    return types.Hover(descriptions.markdown(code, descriptions.ABOUT_BUILT_INS[token.word]), text.range(token.span))


def definition(project: Project, path: Path, position: types.Position) -> types.Location | None:
    text, game = project.text(path), project.game_of(path)
    if mention := game.at(path, *text.place(position)):
        origin = game.origin(mention)
        return project.location(origin) if origin else None
    token = _token_at(text, path, position)
    if token is None or token.kind != "TEXT":
        return None
    finder = Finder(game.main, project.files.allow, project.opened)
    try:
        named = finder.find(token.content, token.span, path, [RULES_SUFFIX, *sheet_reader.SUFFIXES]).real
    except LineError:
        return None
    start = types.Position(0, 0)
    return types.Location(project.uri(named), types.Range(start, start))


def outline(project: Project, path: Path) -> list[types.DocumentSymbol]:
    text, game = project.text(path), project.game_of(path)
    nodes = [node for node in game.source.declarations if game.path_of(node.span.file) == path]
    lines = text.lines
    starts = sorted({node.span.line for node in nodes if node.span.start == 0} | {len(lines) + 1})
    following = dict(pairwise(starts))
    symbols: list[types.DocumentSymbol] = []
    for node in nodes:
        last = following.get(node.span.line, node.span.line + 1) - 1
        while last > node.span.line and (not lines[last - 1].strip() or lines[last - 1].startswith("#")):
            last -= 1
        symbols += _symbol(text, node, text.position(last, len(lines[last - 1])))
    return symbols


def _symbol(text: Text, node: tree.Node, end: types.Position | None = None) -> Iterator[types.DocumentSymbol]:
    children: tuple[tree.Node, ...] = ()
    match node:
        case tree.Name(span, name):
            kind = SymbolKind.EnumMember
        case tree.Card(name=tree.Constant(span, value)):
            name, kind = f'"{value}"', SymbolKind.String
        case tree.Example(span=span, title=title):
            name, kind = f'"{title}"', SymbolKind.Method
        case tree.Hook(span):
            name, kind = span._replace(length=0).through(node.target.span).text, SymbolKind.Event
        case _ if type(node) in _KINDS:
            written: tree.Name = getattr(node, "name")  # noqa: B009
            span, name, kind = written.span, written.text, _KINDS[type(node)]
        case _:
            return
    match node:
        case tree.Values(members=inner) | tree.Variant(changes=inner) | tree.Kind(lines=inner) | tree.Card(lines=inner):
            children = inner
    whole, selected = text.range(node.span), text.range(span)
    keyword = node.span.text[: span.start - node.span.start].strip().lower()
    yield types.DocumentSymbol(
        name,
        kind,
        types.Range(whole.start, max(end or whole.end, selected.end)),
        selected,
        detail=keyword or None,
        children=[symbol for child in children for symbol in _symbol(text, child)],
    )


def _token_at(text: Text, path: Path, position: types.Position) -> Token | None:
    number, index = text.place(position)
    line = text.lines[number - 1]
    tokens, _ = tokenize(line, Span(str(path), number, 1, line, 0, len(line)))
    return next((each for each in tokens if each.kind in ("NAME", "TEXT") and each.start <= index <= each.end), None)
