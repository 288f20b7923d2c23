"""Which cards are alike enough to be set beside each other: those of one kind, and of one cost or sort."""

import re
from collections import Counter
from collections.abc import Sequence

from interpreter.language.model.calls import code_of
from interpreter.language.model.declarations import Field, Model, Row
from interpreter.language.model.nodes import Lookup

_COST = re.compile(r"(^|_)(cost|price)s?($|_)", re.IGNORECASE)
_FEWEST_PEERS = 2


def value_of(row: Row, field: Field) -> object:
    return field.column.values.get(row.index)


def number_of(row: Row, field: Field | None) -> int | None:
    """A formula's cell may hold a plain number too."""
    if field is None or field.type.form != "number":
        return None
    value, text = value_of(row, field), row.texts.get(field.name, "")
    return value if isinstance(value, int) else int(text) if text.isdecimal() else None


def cost_field(row: Row) -> Field | None:
    return next((x for x in row.kind.fields.values() if _COST.search(x.name) and x.type.form == "number"), None)


class Peers:
    def __init__(self, model: Model, rows: Sequence[Row]) -> None:
        """Of the cards that are in play."""
        code = (node for routine in model.routines if routine.form != "example" for node in code_of(routine))
        uses = Counter(node.column for node in code if isinstance(node, Lookup))
        self._sorts = {}
        for kind in dict.fromkeys(row.kind for row in rows):
            alike = [row for row in rows if row.kind is kind]
            fields = [x for x in kind.fields.values() if x.form == "value" and x.type.form in ("value", "flag", "text")]
            fields = [x for x in fields if 1 < len({value_of(row, x) for row in alike}) <= len(alike) / 2]
            self._sorts[kind] = sorted(fields, key=lambda field: -uses[field.column])

    def sorts(self, row: Row) -> list[Field]:
        """The fields that put its kind into a few groups. Those that the rules read most come first."""
        return self._sorts.get(row.kind, [])

    def nearest(self, row: Row, among: Sequence[Row]) -> list[Row]:
        """Those of its kind that share its sorts and its cost, as far as that leaves a few."""
        found = [each for each in among if each.kind is row.kind and each is not row]
        for field in (*self.sorts(row)[:1], *filter(None, [cost_field(row)]), *self.sorts(row)[1:]):
            same = [each for each in found if value_of(each, field) == value_of(row, field)]
            found = same if len(same) >= _FEWEST_PEERS else found
        return found
