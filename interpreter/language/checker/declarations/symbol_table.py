"""Enters every declared name, before anything is checked, so that declarations may come in any order."""

from typing import Any

from interpreter import limits
from interpreter.diagnostics import where_is
from interpreter.language.checker.context import Checker, past_limit
from interpreter.language.model.declarations import (
    Deck,
    Declared,
    Kind,
    Option,
    Routine,
    Strategy,
    Track,
    Value,
    Values,
    Variant,
    Zone,
)
from interpreter.language.syntax import tree
from interpreter.support.english import a


def declare_all(checker: Checker) -> list[tuple[Any, Any]]:
    """Each declaration that has a name, with what it declares."""
    pairs = []
    for node in checker.source.declarations:
        if isinstance(node, tree.Broken):
            checker.excused.update(node.names)
        elif declared := _declared(node):
            declared.description = node.description
            if _enter(checker, declared):
                pairs.append((node, declared))
                if isinstance(node, tree.Values) and isinstance(declared, Values):
                    _add_values(checker, declared, list(node.members))
    _declare_option_values(checker, [node for node, _ in pairs if isinstance(node, tree.Option)])
    return pairs


def _declared(node: tree.Declaration) -> Declared | None:
    match node:
        case tree.Option(name=name):
            return Option(name.text, name.span, per_player=bool(node.per))
        case tree.Zone(name=name):
            return Zone(name.text, name.span, node.visibility)
        case tree.Track(name=name):
            return Track(name.text, name.span, node.private, node.resets)
        case tree.Routine(name=name, form="rule" | "phase" | "formula"):
            return Routine(name.text, name.span, node.form)
        case tree.Values() | tree.Variant() | tree.Kind() | tree.Deck() | tree.Strategy():
            sorts = {tree.Values: Values, tree.Variant: Variant, tree.Kind: Kind, tree.Deck: Deck}
            declared: Declared = sorts.get(type(node), Strategy)(node.name.text, node.name.span)
            return declared
    return None


def _enter(checker: Checker, declared: Declared) -> bool:
    model = checker.model
    first = (model.bot_names if isinstance(declared, Strategy) else model.names).setdefault(declared.name, declared)
    if len(model.names) + len(model.bot_names) > limits.NAMES:
        raise past_limit(declared.span, f"a game may declare at most {limits.NAMES:,} names")
    checker.check_name(declared.span, declared.name)
    if first is not declared:
        message = f'"{declared.name}" is already {a(first.noun)}, from {where_is(first.span, declared.span)}'
        is_routine = isinstance(first, Routine) and first.span.file != declared.span.file
        hint = 'change it with "instead of" or "adjust"' if is_routine else "give one of them another name"
        checker.error(declared.span, "duplicate-name", message, hint)
    return first is declared


def _add_values(checker: Checker, values: Values, members: list[tree.Name]) -> None:
    checker.model.values[values.name] = values
    for member in members:
        if _enter(checker, Value(member.text, member.span, values, len(values.members))):
            values.members.append(member.text)


def _declare_option_values(checker: Checker, options: list[tree.Option]) -> None:
    """`option ties = stand from stand, both_fall` declares its words. Options that share a word share one list."""
    lists: list[tuple[tree.Name, dict[str, tree.Name]]] = []
    for option in options:
        words = {each.text: each for each in option.allowed if isinstance(each, tree.Name)}
        checker.spend(option.span, len(lists) + len(words) + sum(len(each) for _, each in lists) // 10)
        are_new = not any(isinstance(checker.model.names.get(word), Value | Values | Deck) for word in words)
        if not (words and len(words) == len(option.allowed) and are_new):
            continue
        sharing = [each for each in lists if each[1].keys() & words.keys()]
        merged = {word: name for _, earlier in sharing for word, name in earlier.items()}
        lists = [each for each in lists if each not in sharing]
        merged |= {word: name for word, name in words.items() if word not in merged}
        lists.append((sharing[0][0] if sharing else option.name, merged))
    for name, words in lists:
        _add_values(checker, Values(f"setting of {name.text}", name.span), list(words.values()))
