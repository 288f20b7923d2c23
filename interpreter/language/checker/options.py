"""Settles the number of players, the variants and the options: the file's, and then the run's."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from interpreter import limits
from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.language.checker.code.constants import constant
from interpreter.language.checker.context import Checker, Scope
from interpreter.language.model.declarations import (
    Deck,
    DeckList,
    Kind,
    Model,
    Option,
    Settings,
    Values,
    Variant,
    format_value,
    names_a_cell,
)
from interpreter.language.model.nodes import Unseated
from interpreter.language.model.types import FLAG, NOTHING, NUMBER, UNKNOWN, Type
from interpreter.language.sheets import cell_values
from interpreter.language.syntax import tree
from interpreter.support.english import counted


def settle_players(checker: Checker, node: tree.Players | None, settings: Settings) -> None:
    model, asked = checker.model, settings.players
    if node and 1 <= node.least <= node.most <= limits.SEATS:
        model.seat_range = range(node.least, node.most + 1)
    elif node:
        message = f"a game has from 1 to {limits.SEATS} players, and the smaller number comes first"
        checker.error(node.span, "limit", message)
    model.seats = model.seat_range[0]
    if asked is not None and not checker.has_errors():
        if type(asked) is not int or asked not in model.seat_range:
            raise UsageError(f"this game is for {describe_seats(model)}, not {asked!r}")
        model.seats = asked


def describe_seats(model: Model) -> str:
    seats = model.seat_range
    return counted(seats[0], "player") if len(seats) == 1 else f"{seats[0]} to {seats[-1]} players"


def describe_allowed(model: Model, option: Option) -> str:
    if isinstance(option.allowed, range):
        return f"{option.allowed[0]} to {option.allowed[-1]}"
    if option.type.form == "deck":
        of_its_kind = (deck for deck in model.every(Deck) if deck.kind and deck.kind.name == option.type.name)
        return ", ".join(deck.name for deck in option.allowed or of_its_kind) + ", or the file of a deck list"
    if option.allowed:
        return ", ".join(format_value(model.plain(value, option.type)) for value in option.allowed)
    return ", ".join(model.values[option.type.name].members) if option.type.form == "value" else str(option.type)


def check_option(checker: Checker, node: tree.Option, option: Option) -> None:
    scope = checker.constant_scope()
    for index, per in enumerate(node.per):
        if index or not (isinstance(per, tree.Name) and per.text.lower() == "player"):
            scope.error(per.span, "misplaced", 'an option can only be "per player"')
    option.type = constant(scope, node.defaults[0]).type
    if option.type == NOTHING or option.type.form in ("group", "player"):
        message = "an option is a number, yes or no, text, a named value or a deck"
        option.type = scope.error(node.defaults[0].span, "wrong-type", message).type
    if option.type.is_unknown:
        return
    match node.allowed:
        case (tree.Operation(operator="to") as span,):
            ends = [constant(scope, end, option.type).value for end in span.operands]
            if option.type != NUMBER:
                scope.error(span.span, "wrong-type", 'only numbers go "from … to …"', "list the values, with commas")
            elif None not in ends and ends[0] > ends[1]:
                scope.error(span.span, "bad-value", "the smaller number comes first")
            elif None not in ends:
                option.allowed = range(ends[0], ends[1] + 1)
        case (tree.Name() as name,) if isinstance(values := scope.declared(name.text), Values):
            scope.note(name, values)
            constant(scope, node.defaults[0], Type("value", values.name))
        case (_, *_):
            listed = [constant(scope, each, option.type).value for each in node.allowed]
            option.allowed = None if None in listed else tuple(dict.fromkeys(listed))
    option.default = values_of(scope, option, node.defaults)


def values_of(scope: Scope, option: Option, nodes: Sequence[tree.Expression]) -> tuple[Any, ...]:
    """What a line of the file sets an option to: one value for each seat, or just one; or none after an error."""
    if len(nodes) > 1 and not option.per_player:
        scope.error(nodes[1].span, "bad-value", f'"{option.name}" has one value', 'for one a seat, add "per player"')
        return ()
    values = [constant(scope, node, option.type) for node in nodes]
    for value in values:
        if value.type.is_unknown or option.type.is_unknown:
            return ()
        if value.value is None or (option.allowed is not None and value.value not in option.allowed):
            allowed = describe_allowed(scope.model, option)
            scope.error(value.span, "bad-value", f'"{option.name}" cannot be {value.span.text}', f"it can be {allowed}")
            return ()
    return _round_the_table(scope.model, option, [value.value for value in values])


def settle(checker: Checker, changes: Sequence[tuple[Variant | None, tree.Setting]], settings: Settings) -> list[Deck]:
    """Later wins: default, top level, variants in file order, the run. Gives the deck lists that the run names."""
    model, scope, is_valid = checker.model, checker.constant_scope(), not checker.has_errors()
    variants = {variant.name: variant for variant in model.every(Variant)}
    for name in settings.variants if is_valid else ():
        _named(variants, name, "variant").on = True
    chosen: dict[Option, tuple[Any, ...]] = {}
    for variant, change in changes:
        option = scope.find(change.name, Option, "option")
        checker.used.discard(option)  # setting an option is not using it
        values = values_of(scope, option, change.values) if option else ()
        if option and values and variant is None:
            option.default = values
        elif option and values and variant and variant.on:
            chosen[option] = values
    options = {option.name: option for option in model.every(Option)}
    for name, given in settings.options.items() if not checker.has_errors() else ():
        if not names_a_cell(name):
            option = _named(options, name, "option")
            chosen[option] = _asked(checker, option, given, settings.reads_files)
    for option in options.values():
        option.value = chosen.get(option, option.default)
        option.type = option.type if option.value else UNKNOWN
    decks = [value for values in chosen.values() for value in values if isinstance(value, Deck)]
    return list(dict.fromkeys(deck for deck in decks if model.names.get(deck.name) is not deck))


def _named(known: dict[str, Any], name: str, noun: str) -> Any:
    if name not in known:
        listed = f"the {noun}s are {', '.join(known)}" if known else f"this game has no {noun}s"
        raise UsageError(f'there is no {noun} called "{name}"; {did_you_mean(str(name), known) or listed}')
    return known[name]


def _round_the_table(model: Model, option: Option, values: list[Any]) -> tuple[Any, ...]:
    return tuple(values[seat % len(values)] for seat in range(model.seats if option.per_player else 1))


def _asked(checker: Checker, option: Option, given: Any, reads_files: bool) -> tuple[Any, ...]:
    model, items = checker.model, [given]
    if isinstance(given, Unseated):
        return Unseated(_parsed(checker, option, item, reads_files) for item in given)
    if option.per_player and isinstance(given, list | tuple):
        items = list(given)
    elif option.per_player and isinstance(given, str) and not (reads_files and os.path.isfile(given)):
        items = given.split(",")
    if len(items) not in (1, model.seats):
        raise UsageError(f'"{option.name}" takes one value for all seats, or one for each of the {model.seats}')
    values: dict[str, Any] = {}
    for item in items:
        if repr(item) not in values:
            values[repr(item)] = _parsed(checker, option, item, reads_files)
    return _round_the_table(model, option, [values[repr(item)] for item in items])


def _parsed(checker: Checker, option: Option, given: Any, reads_files: bool) -> Any:
    model, form = checker.model, option.type.form
    text = given.name if isinstance(given, DeckList) else format_value(given).strip()
    value: Any = None
    if form == "deck":
        return _deck(checker, option, given if isinstance(given, DeckList) else text, reads_files)
    if option.type == NUMBER and re.fullmatch(r"[-+]?[0-9]{1,10}", text) and abs(int(text)) <= limits.LARGEST_NUMBER:
        value = int(text)
    elif option.type == FLAG:
        value = {"yes": 1, "true": 1, "on": 1, "1": 1, "no": 0, "false": 0, "off": 0, "0": 0}.get(text.lower())
    elif form == "value":
        value = find_value(model.values[option.type.name].members, text)
    elif form == "text":
        value = text
    if value is None or (option.allowed is not None and value not in option.allowed):
        raise UsageError(f'"{option.name}" cannot be "{text}"; it can be {describe_allowed(model, option)}')
    return value


def find_value(members: Sequence[str], text: str) -> int | None:
    """The very spelling, or else the only one that differs from it in letter case and spacing alone."""
    if text in members:
        return members.index(text)
    matches = [index for index, member in enumerate(members) if cell_values.key(member) == cell_values.key(text)]
    return matches[0] if len(matches) == 1 else None


def _deck(checker: Checker, option: Option, text: str | DeckList, reads_files: bool) -> Deck:
    model = checker.model
    kind = model.names[option.type.name]
    assert isinstance(kind, Kind)
    if isinstance(text, DeckList):
        return Deck(text.name, option.span, kind, file=Path(text.name), table=text.table())
    deck = model.names.get(text)
    if isinstance(deck, Deck) and deck.kind is kind and (option.allowed is None or deck in option.allowed):
        return deck
    for path in (Path(text), checker.source.path.parent / text) if reads_files else ():
        if os.path.isfile(path):
            return Deck(text, option.span, kind, file=path)
    message = f'"{option.name}" cannot be "{text}", which is no such deck and no file'
    raise UsageError(f"{message}; it can be {describe_allowed(model, option)}")
