"""The cards that differ between two versions of a game, and how."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from interpreter.language.model.declarations import Deck, Model, Routine, format_value
from interpreter.language.model.nodes import walk

_RULES = "its rules"


def card_edits(before: Model, after: Model) -> dict[str, str]:
    """What changed in each, as in "cost 2 → 7"."""
    old, new = _described(before), _described(after)
    edits = {name: "removed" for name in old if name not in new}
    for name, parts in new.items():
        changed = list(_changes(old[name], parts)) if name in old else ["added"]
        edits |= {name: ", ".join(changed)} if changed else {}
    return edits


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    for part in old | new:
        # A field or deck that only one version has is no change to each card.
        if part in old and part in new and old[part] != new[part]:
            is_brief = part != _RULES and len(f"{old[part]}{new[part]}") < 40
            yield f"{part} {old[part]} → {new[part]}" if is_brief else f"{part} changed"


def _described(model: Model) -> dict[str, dict[str, Any]]:
    code = defaultdict[str, list[str]](list)
    for hook in model.hooks:
        if hook.row:
            lines = walk(hook.condition, hook.routine.body, hook.action and hook.action.body)
            code[hook.row.name] += [hook.when, hook.target.name, *(node.span.text for node in lines)]
    decks = [(deck, Counter[str]()) for deck in model.every(Deck)]
    for deck, copies in decks:
        for row, count in deck.rows:
            copies[row.name] += count
    found = {}
    for name, row in model.rows.items():
        parts: dict[str, Any] = {}
        for field in row.kind.fields.values():
            value = field.column.values.get(row.index)
            if field.form == "value":
                parts[field.name] = format_value(model.plain(value, field.type)) or "none"
            elif isinstance(value, Routine):
                code[name] += [field.name, *(node.span.text for node in walk(value.body))]
        for deck, copies in decks:
            parts["copies" if deck is row.deck else f"copies in {deck.name}"] = copies[name]
        found[name] = parts | {_RULES: code[name]}
    return found
