"""Checks the declarations that hold code: rules and formulas, play, legal, always, examples and strategies."""

import re
from typing import Any

import attrs

from interpreter.diagnostics import where_is
from interpreter.language.checker import options
from interpreter.language.checker.code import answers, bodies, statements
from interpreter.language.checker.code.constants import constant
from interpreter.language.checker.context import Checker, Scope
from interpreter.language.checker.declarations import components
from interpreter.language.checker.tables import overrides
from interpreter.language.model.declarations import (
    Deck,
    DeckList,
    Example,
    Option,
    Preference,
    Routine,
    Settings,
    Strategy,
    Variant,
)
from interpreter.language.model.nodes import Local
from interpreter.language.model.types import FLAG, NUMBER, PLAYER, UNKNOWN
from interpreter.language.syntax import tree

_SEED = re.compile("-?[0-9]{1,100}")


def define_routine(checker: Checker, node: tree.Routine, routine: Routine) -> Routine:
    declared = components.parameters(checker.constant_scope(), node.parameters)
    routine.parameters = tuple(Local(name, of) for name, of in declared)
    for written, local in zip(node.parameters, routine.parameters, strict=True):
        checker.listener.meant(written.name.span, local)
    if routine.form in ("rule", "phase") and isinstance(node.body, tuple) and answers.gives(node.body):
        routine.answer = UNKNOWN
    if routine.form != "formula" or routine.name not in ("payoff", "standing"):
        return bodies.define(checker, routine, node.body)
    checker.used.add(routine)
    if [of for _, of in declared if not of.is_unknown] != [PLAYER] and not checker.has_errors():
        checker.error(routine.span, "arguments", f'"{routine.name}" is special', f"write {routine.name}(p: player)")
    return bodies.define(checker, routine, node.body, lambda _: NUMBER)


def define_script(checker: Checker, node: tree.Routine) -> None:
    model = checker.model
    routine = define_routine(checker, node, Routine(node.form, node.span, node.form, description=node.description))
    if node.form == "legal":
        model.legal.append(routine)
    elif model.play:
        message = f'there is already a "play:", at {where_is(model.play.span, node.span)}'
        checker.error(
            node.span, "duplicate-name", message, 'house rules change a game with "instead of" and other hooks'
        )
    else:
        model.play = routine


def define_always(checker: Checker, node: tree.Always) -> None:
    routine = Routine("always", node.span, "always", description=node.description)

    def check(scope: Scope) -> None:
        routine.body = tuple(statements.expectations(scope, node.check))

    checker.bodies[routine] = check
    checker.model.always.append(routine)


def define_example(checker: Checker, node: tree.Example) -> None:
    scope, model = checker.constant_scope(), checker.model
    variants, chosen, numbers = [], {}, {}
    for setting in node.settings:
        name = setting.name
        if isinstance(setting, tree.CellSetting):
            cell = overrides.written(setting, is_on=False)
            overrides.change_fields(checker, [cell], {})
            chosen[f"{cell.piece.text}.{cell.field.text}"] = cell.value.text
        elif not setting.values:
            variants += [variant.name for variant in [scope.find(name, Variant, "variant")] if variant]
        elif name.text in ("players", "seed") and not isinstance(model.names.get(name.text), Option):
            numbers[name.text] = _number(scope, setting)
        elif option := scope.find(name, Option, "option"):
            chosen[option.name] = _option_value(scope, option, setting.values[0])
    routine = bodies.define(checker, Routine(node.title, node.span, "example"), node.body)
    settings = Settings(numbers.get("players"), tuple(variants), chosen)
    model.examples.append(Example(node.title, routine, settings, numbers.get("seed") or 0))


def define_strategy(checker: Checker, node: tree.Strategy, strategy: Strategy) -> None:
    for line in node.lines:
        if isinstance(line, tree.Preference):
            condition = _condition(checker, line.condition) if line.condition else None
            strategy.preferences += [Preference(line.verb, str(label.value), condition) for label in line.labels]
        elif line.name.text != "standing" or strategy.standing:
            message = 'the one formula that a strategy may have is "standing(p: player)"'
            checker.error(line.name.span, "misplaced", message, "declare others outside it")
        else:
            strategy.standing = define_routine(checker, line, Routine("standing", line.name.span, "formula"))


def _condition(checker: Checker, node: tree.Expression) -> Routine:
    formula = Routine("condition", node.span, "formula", (Local("you", PLAYER),))
    return bodies.define(checker, formula, node, lambda _: FLAG)


def _option_value(scope: Scope, option: Option, node: tree.Expression) -> Any:
    """`[a, b]` gives one a seat. As a run may set a deck option to any list, an example may set it to any deck."""
    by_seat = option.per_player and isinstance(node, tree.Operation) and node.operator == "list"
    any_deck = attrs.evolve(option, allowed=None) if option.type.form == "deck" else option
    values = []
    for each in node.operands if by_seat and isinstance(node, tree.Operation) else [node]:
        value = next(iter(options.values_of(scope, any_deck, [each])), None)
        is_unlisted = isinstance(value, Deck) and option.allowed is not None and value not in option.allowed
        values.append(DeckList.of(value) if value and is_unlisted else scope.model.plain(value, option.type))
    return values if by_seat else values[0]


def _number(scope: Scope, setting: tree.Setting) -> int | None:
    written = setting.values[0]
    # A seed may be larger than the language's numbers, and is then written in quotes.
    if setting.name.text == "seed" and isinstance(written, tree.Constant) and _SEED.fullmatch(str(written.value)):
        return int(str(written.value))
    value = constant(scope, setting.values[0], NUMBER)
    if setting.name.text == "players" and value.value is not None and value.value not in scope.model.seat_range:
        scope.error(value.span, "bad-value", f"this game is for {options.describe_seats(scope.model)}")
    number: int | None = value.value
    return number
