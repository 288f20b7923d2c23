"""Completion. A made-up name is put at the cursor, and the checker says which names would have done there."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Icon

from interpreter.diagnostics import Span
from interpreter.language.checker.code.names import PIECE_PROPERTIES
from interpreter.language.checker.context import Scope
from interpreter.language.model.declarations import Declared, Kind, Model, Option
from interpreter.language.model.nodes import Local
from interpreter.language.model.types import FLAG, NUMBER
from interpreter.language.project.dependents import NearbyFiles
from interpreter.language.project.paths import RULES_SUFFIX, files_in
from interpreter.language.sheets import sheet_reader
from interpreter.language.sheets.cell_values import key
from interpreter.language.syntax.grammar import Form
from interpreter.lsp import descriptions, line_repair
from interpreter.lsp.analysis import Analysis
from interpreter.lsp.cursor import BLANK, Cursor
from interpreter.lsp.project import Project
from interpreter.support import folders

Offers = Mapping[str, Declared | Local | Icon]  # each word with its meaning, if it has one in the game

_CELL_FORMS: dict[str, list[Form]] = {"rule": ["statement"], "formula": ["source", "statement"], "ability": ["ability"]}
# Where two sorts of name fit, the checker takes an unknown one for the first.
_ALSO_FITS = {"variant": "option", "zone or kind": "kind"}
_ICONS = {
    "field": Icon.Field, "value": Icon.EnumMember, "list of values": Icon.Enum, "kind": Icon.Struct,
    "option": Icon.Constant, "variant": Icon.Constant, "zone": Icon.Property, "track": Icon.Property,
    "deck": Icon.Module, "piece": Icon.Value,
}  # fmt: skip


class _Probe(Analysis):
    def __init__(self, main: Path, files: NearbyFiles) -> None:
        self.noun = ""  # stays empty if the checker looks nothing up at the blank
        self.known: list[str] = []
        self.in_reach: Offers = {}
        super().__init__(main, files)

    def missed(self, span: Span, scope: Scope, noun: str, known: Iterable[str]) -> None:
        if span.text == BLANK:
            self.noun, self.known = noun, list(known)
            self.in_reach = {name: local for name in scope.local_names()[::-1] if name and (local := scope.local(name))}


def complete(project: Project, path: Path, position: types.Position) -> list[types.CompletionItem]:
    text, model = project.text(path), project.game_of(path).model
    number, index = text.place(position)
    cursor = Cursor(text.lines, number, index)
    if cursor.in_comment or (cursor.in_template and not cursor.in_braces):
        return []
    if cursor.in_quotes:
        offers = _in_quotes(model, path, cursor)
    elif cursor.in_table:
        offers = _in_table(project, path, cursor)
    else:
        offers = _in_code(project, path, cursor, [cursor.form()])
    replaced = types.Range(text.position(number, index - len(cursor.typed)), text.position(number, index))
    return [_item(model, *offer, replaced, order) for order, offer in enumerate(offers.items())]


def _in_quotes(model: Model, path: Path, cursor: Cursor) -> Offers:
    words = cursor.before[:-1].lower().split()
    if words == ["use"] or (words[:1] == ["deck"] and words[-1] == "from"):
        suffixes = [RULES_SUFFIX] if words == ["use"] else sheet_reader.SUFFIXES
        inside = cursor.typed[: cursor.typed.rfind("/") + 1]
        near = [name for name in files_in(path.parent / inside, suffixes) if inside + name != path.name]
        return {inside + name: Icon.File for name in near + files_in(folders.shipped("rulesets") / inside, suffixes)}
    if words in (["game"], ["example"], []):
        return {}
    return {name.replace("\\", "\\\\").replace('"', '\\"'): row for name, row in model.rows.items()}


def _in_table(project: Project, path: Path, cursor: Cursor) -> Offers:
    model, header = project.game_of(path).model, cursor.header
    kind = next((model.names.get(token.text) for token in line_repair.tokens_of(cursor.deck_line)[3:4]), None)
    if not isinstance(kind, Kind) or (header and cursor.column >= len(header)):
        return {}
    if not header:
        return {"name": Icon.Field, "copies": Icon.Field, **kind.fields}
    column = key(header[cursor.column])
    field = next((field for field in kind.fields.values() if key(field.name) == column), None)
    if column == "name":
        is_list = {key(each) for each in header} <= {"name", "copies"} and not cursor.before
        return kind.fields if cursor.in_braces else model.rows if is_list else {}
    if field and field.form != "value":
        return _in_code(project, path, cursor, _CELL_FORMS[field.form])
    wanted = (field.type.of or field.type) if field else NUMBER
    if wanted.form == "value":
        values = model.values[wanted.name]
        whole = {values.name: values} if cursor.before.lower().split() == ["each"] else {}
        return {**whole, **{name: model.names[name] for name in values.members}}
    options = {option.name: option for option in model.every(Option) if option.type == wanted}
    return {**dict.fromkeys(("yes", "no") if wanted == FLAG else (), Icon.Keyword), **options}


def _in_code(project: Project, path: Path, cursor: Cursor, forms: Sequence[Form]) -> Offers:
    game = project.game_of(path)
    declared = game.source.declared
    before = cursor.before.rpartition("{")[2] if cursor.in_template else cursor.before
    here: Sequence[Form] = ["source"] if cursor.in_template else forms
    following = {word for form in here for word in line_repair.expected(before, form, declared)}
    keywords = dict.fromkeys(sorted(word for word in following if word.islower()), Icon.Keyword)
    if "NAME" not in following:
        return keywords
    probe = _Probe(game.main, project.edited({path: cursor.file_with_blank(forms, declared)}).files)
    names = probe.model.names
    if before.rstrip().endswith("."):
        kinds = [kind for kind in probe.model.every(Kind) if kind.fields.keys() <= set(probe.known)]
        fields = max(kinds, key=lambda kind: len(kind.fields)).fields if kinds else {}
        meanings = {**names, **dict.fromkeys(PIECE_PROPERTIES if kinds else ()), **fields}
        return {name: meanings.get(name) or Icon.Field for name in probe.known}
    if "INTEGER" in following and probe.noun != "zone or kind":  # any value fits where a number does
        return _first_wins(probe.in_reach, names, dict.fromkeys(descriptions.ABOUT_BUILT_INS, Icon.Function), keywords)
    others = [name for name, each in names.items() if each.noun == _ALSO_FITS.get(probe.noun)]
    fitting = {name: names.get(name, Icon.Keyword) for name in probe.known + others}
    return fitting if probe.noun == "zone or kind" else _first_wins(fitting, keywords)


def _first_wins(*groups: Offers) -> Offers:
    merged: dict[str, Declared | Local | Icon] = {}
    for group in groups:
        merged |= {word: meaning for word, meaning in group.items() if word not in merged}
    return merged


def _item(
    model: Model, word: str, meaning: Declared | Local | Icon, replaced: types.Range, order: int
) -> types.CompletionItem:
    item = types.CompletionItem(word, text_edit=types.TextEdit(replaced, word), sort_text=f"{order:05}")
    if not isinstance(meaning, Icon):
        item.kind = Icon.Variable if isinstance(meaning, Local) else _ICONS.get(meaning.noun, Icon.Function)
        item.detail = descriptions.signature(model, meaning, word)
        item.documentation = meaning.description or None if isinstance(meaning, Declared) else None
    elif meaning is Icon.Function:
        item.kind, item.detail = meaning, descriptions.built_in_signature(word)
        item.documentation = descriptions.ABOUT_BUILT_INS[word]
    else:
        item.kind = meaning
    return item
