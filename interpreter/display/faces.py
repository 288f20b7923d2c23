"""What is written on a piece."""

from collections.abc import Iterator
from typing import Any

import attrs

from interpreter.language.model.declarations import Field, Model, Row, format_value


@attrs.frozen
class Face:
    name: str
    kind: str
    fields: dict[str, str]  # as a rule file spells them, without those that are left at a blank default
    text: str  # in the designer's words
    rules: str  # as written in the piece's cells


def face_of(model: Model, row: Row) -> Face:
    fields = [field for field in row.kind.fields.values() if field not in model.bookkeeping]
    values = {field: field.column.values[row.index] for field in fields if field.form == "value"}
    prose = [values.pop(field) for field in list(values) if field.type.form == "text" and field.name == "text"]
    plain = {field: model.plain(value, field.type) for field, value in values.items()}
    written = {field: row.texts[field.name] for field in fields if field.form != "value" and field.name in row.texts}
    plain |= {field: written.pop(field) for field in list(written) if written[field].isdecimal()}  # a formula's number
    return Face(
        row.name,
        row.kind.name,
        {field.name: format_value(value) for field, value in plain.items() if not _is_blank(field, value)},
        next(filter(None, [*prose, row.texts.get("text"), row.description]), "") or "",
        "\n".join(f"{field.name}: " * (field.form == "formula") + text for field, text in written.items()),
    )


def names_in(view: dict[str, Any]) -> list[str]:
    """The different pieces that a view names."""
    return list(dict.fromkeys(_names(view)))


def _names(holder: dict[str, Any]) -> Iterator[str]:
    for piece in (piece for zone in holder.get("zones", ()) for piece in zone["pieces"]):
        if piece["name"]:
            yield piece["name"]
        yield from _names(piece)


def _is_blank(field: Field, value: object) -> bool:
    """A zero says something where every piece must have a number."""
    return not value and (value != 0 or value is False or field.defaults == (0,))
