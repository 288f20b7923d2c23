"""What a name is, in a few words: for hover and completion."""

import re

from lsprotocol import types

from interpreter.diagnostics import printable
from interpreter.language.checker.code import built_ins
from interpreter.language.checker.code.names import SEAT_GROUPS, SO_FAR
from interpreter.language.model.declarations import (
    Declared,
    Field,
    Kind,
    Model,
    Option,
    Routine,
    Row,
    Track,
    Value,
    Zone,
    format_value,
)
from interpreter.language.model.nodes import Local

_MOST_FIELDS = 30

ABOUT_BUILT_INS = {name: function.about for name, function in built_ins.FUNCTIONS.items()} | SEAT_GROUPS
ABOUT_BUILT_INS["so_far"] = SO_FAR


def built_in_signature(word: str) -> str:
    if word in built_ins.FUNCTIONS:
        return built_ins.signature(word)
    return f"{word}: group of player" if word in SEAT_GROUPS else word


def signature(model: Model, meaning: Declared | Local, written: str) -> str:
    match meaning:
        case Local():
            return f"{written}: {meaning.type.spelling}"
        case Routine():
            given = meaning.result if meaning.form == "formula" else meaning.answer
            result = f": {given.spelling}" if given else ""
            parameters = [f"{each.name}: {each.type.spelling}" for each in meaning.parameters]
            return f"{meaning.form} {meaning.name}{_bracketed(parameters)}{result}"
        case Field(form="value"):
            return f"{meaning.name}: {meaning.type.spelling}"
        case Field():
            parameters = [f"{name}: {of.spelling}" for name, of in meaning.parameters]
            return f"{meaning.name}: {meaning.form}{_bracketed(parameters)}"
        case Zone() | Track():
            per = "".join(f" per {each.key.spelling}" for each in meaning.written_keys)
            holds = f"{meaning.visibility} {meaning.type.name}" if isinstance(meaning, Zone) else meaning.type.spelling
            return f"{meaning.noun} {meaning.name}{per}: {holds}"
        case Option():
            value = format_value([model.plain(each, meaning.type) for each in meaning.value])
            return f"option {meaning.name}{' per player' * meaning.per_player}: {meaning.type.spelling} = {value}"
        case Value():
            return f"{meaning.name}: {meaning.of.name}"
        case Row():
            return f'"{meaning.name}": {meaning.kind.name}'
    return meaning.span.quote.strip()


def details(model: Model, meaning: Declared | Local) -> list[str]:
    """The lines that go under the signature."""
    if isinstance(meaning, Kind):
        return [f"    {signature(model, field, '')}" for field in meaning.fields.values()][:_MOST_FIELDS]
    if not isinstance(meaning, Row):
        return []
    values = {
        name: format_value(model.plain(field.column.values.get(meaning.index), field.type))
        if field.form == "value"
        else meaning.texts.get(name, "")
        for name, field in meaning.kind.fields.items()
    }
    return [f"    {name}: {' '.join(value.split())}" for name, value in values.items() if value][:_MOST_FIELDS]


def markdown(code: list[str], description: str) -> types.MarkupContent:
    """The designer's words stay words: no links, pictures or markup."""
    text = "\n".join(code)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    plain = re.sub(r"([\\`*_\[\]<>&#|~]|:(?=//))", r"\\\1", description)
    value = f"{fence}run-ruleset\n{text}\n{fence}\n{plain}".rstrip()
    return types.MarkupContent(types.MarkupKind.Markdown, printable(value))


def _bracketed(parameters: list[str]) -> str:
    return f"({', '.join(parameters)})" if parameters else ""
