"""Checks `show` and `hide`, which say what is on display and what is mere bookkeeping. Neither changes the game."""

from interpreter.language.checker.code import bodies
from interpreter.language.checker.context import Checker, Scope
from interpreter.language.model.declarations import Display, Field, Kind, Routine, Track, Zone
from interpreter.language.model.nodes import Local
from interpreter.language.model.types import FLAG, NUMBER, PLAYER, Type
from interpreter.language.syntax import tree
from interpreter.support.english import counted


def define(checker: Checker, node: tree.Show) -> None:
    scope = checker.constant_scope()
    checker.check_name(node.label.span, str(node.label.value))
    subject, keys = _subject(scope, node.per) if node.per else (None, [])
    if keys is None:
        return
    if node.names and len(node.names) != len(keys):
        message = f'"{node.per.text if node.per else ""}" takes {counted(len(keys), "name")} after "as"'
        scope.error(node.names[0].span, "arguments", message, 'give one for each "per" of the zone')
        return
    names = [each.text for each in node.names] or ["it"] * len(keys)
    parameters = tuple(Local(name, of) for name, of in zip(names, keys, strict=True))
    for written, local in zip(node.names, parameters, strict=False):
        checker.listener.meant(written.span, local)

    def formula(body: tree.Expression, result: Type | None = None) -> Routine:
        routine = Routine("show", body.span, "formula", parameters, only_shows=True)
        return bodies.define(checker, routine, body, (lambda _: result) if result else None)

    most, condition = (formula(x, of) if x else None for x, of in ((node.most, NUMBER), (node.condition, FLAG)))
    audience = node.private, node.at_end, node.public
    display = Display(str(node.label.value), node.span, subject, formula(node.value), most, condition, *audience)
    if node.private and node.public:
        scope.error(node.span, "misplaced", "a display cannot be both private and public", "leave one of them out")
    if node.private and PLAYER not in keys and not isinstance(subject, Kind):
        hint = 'add "per player", or a zone or kind that players hold'
        scope.error(node.span, "misplaced", "this display belongs to no player, so it cannot be private", hint)
    checker.model.displays.append(display)


def _subject(scope: Scope, per: tree.Name) -> tuple[Kind | Zone | None, list[Type] | None]:
    """And the types of its keys; None for those after an error."""
    found = scope.model.names.get(per.text)
    if per.text.lower() == "player" and not isinstance(found, Kind | Zone):
        return None, [PLAYER]
    if not isinstance(found, Kind | Zone):
        scope.missing(per, "zone or kind", ["player", *scope.model.names_of(Kind, Zone)])
        return None, None
    scope.note(per, found)
    return found, [found.type] if isinstance(found, Kind) else [each.key for each in found.written_keys]


def check_values(checker: Checker) -> None:
    """Once their types are known."""
    for display in checker.model.displays:
        if (of := display.value.result) and of.form in ("group", "zone"):
            hint = "use count(…) or sum(…), or pick one with first(…)"
            checker.error(display.value.span, "wrong-type", f"a display shows a single value, and this is {of}", hint)
        elif display.most and of and not of.is_unknown and of != NUMBER:
            checker.error(display.most.span, "wrong-type", f'only a number can be "out of" something, and this is {of}')


def hide(checker: Checker, node: tree.Hide) -> None:
    scope, model = checker.constant_scope(), checker.model
    for name in node.names:
        found: list[Track | Field] = [each for each in model.every(Track) if each.name == name.text]
        found += [kind.fields[name.text] for kind in model.every(Kind) if name.text in kind.fields]
        if not found:
            fields = (field for kind in model.every(Kind) for field in kind.fields)
            scope.missing(name, "track or field", [*model.names_of(Track), *fields])
        scope.note(name, next(iter(found), None))
        model.bookkeeping.update(found)
