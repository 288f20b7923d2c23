"""The rules as a player reads them at the table, made of the designer's own comments."""

from collections.abc import Iterable
from typing import Any

from interpreter.language.model.calls import code_of
from interpreter.language.model.declarations import Declared, Kind, Model, Routine, Track, Values, Variant, Zone
from interpreter.language.model.nodes import Call, Const


def rulebook(model: Model) -> dict[str, Any]:
    fields = [x for kind in model.every(Kind) for x in kind.fields.values() if x.form == "value" and x.name != "text"]
    own_text = [each for each in model.routines if each.on_piece and not each.hook]
    used = {
        x.value for each in own_text for x in code_of(each) if isinstance(x, Const) and isinstance(x.value, Routine)
    }
    used |= {node.named for each in own_text for node in code_of(each) if isinstance(node, Call) and node.named}
    parts: list[Zone | Track] = [*model.every(Zone), *model.every(Track)]
    sections = {
        "How it goes": _described(each for each in model.every(Routine) if each.form == "phase"),
        "On the cards": _described([*(x for x in model.every(Routine) if x in used and x.form == "rule"), *fields]),
        "On the table": _described([*model.every(Values), *(x for x in parts if x not in model.bookkeeping)]),
        "Variants in this game": _described(each for each in model.every(Variant) if each.on),
    }
    goal = [each.description for each in (model, model.play) if each and each.description]
    return {"goal": goal, "sections": [[title, entries] for title, entries in sections.items() if entries]}


def _described(declared: Iterable[Declared]) -> list[tuple[str, str]]:
    return list(dict.fromkeys((each.name, each.description) for each in declared if each.description))
