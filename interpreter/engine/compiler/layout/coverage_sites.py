"""The places in a game whose use can be recorded, for the fuzzer's account of what it never reached."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from interpreter.diagnostics import Span
from interpreter.language.model.calls import reached
from interpreter.language.model.declarations import Hook, Kind, Model, Routine, Row, Strategy
from interpreter.language.model.nodes import Choose, Ending, Entry, Give, Local, Menu, Stmt, declared_by, statements_in

Sort = Literal["line", "entry", "card", "hook", "ending"]


class Site(NamedTuple):
    """The same under any settings."""

    sort: Sort
    span: Span
    name: str = ""


def of_statement(node: Stmt) -> Site:
    return Site("ending" if isinstance(node, Ending) else "line", node.span)


def of_entry(entry: Entry) -> Site:
    return Site("entry", entry.span, entry.label)


def of_hook(hook: Hook) -> Site:
    return of_entry(hook.entry) if hook.entry else Site("hook", hook.routine.span, hook.routine.name)


def of_card(row: Row) -> Site:
    return Site("card", row.span, row.name)


def rows_with_rules(model: Model) -> set[int]:
    """These count as played when their rule runs. Others do when a player chooses them, or their hook fires."""
    fields = [field for kind in model.every(Kind) for field in kind.fields.values() if field.form == "rule"]
    return {row for field in fields for row, rule in field.column.values.items() if rule and rule.body}


def all_sites(model: Model) -> list[Site]:
    statements = [node for routine in _in_play(model) for node in statements_in(routine.body)]
    hooks = [hook for hook in model.hooks if hook.when != "was"]
    entries = [entry for node in statements if isinstance(node, Menu) for entry in node.entries]
    chosen = {
        local.type.member.name if local.type.is_group else local.type.name for local in _chosen(statements, hooks)
    }
    acting = rows_with_rules(model) | {hook.row.index for hook in hooks if hook.row}
    cards = [row for row in model.rows.values() if row.kind.name in chosen or row.index in acting]
    sites = [*map(of_statement, statements), *map(of_entry, entries), *map(of_hook, hooks), *map(of_card, cards)]
    return list(dict.fromkeys(sites))


def _chosen(statements: Iterable[Stmt], hooks: Iterable[Hook]) -> Iterator[Local]:
    yield from (hook.entry.local for hook in hooks if hook.entry and hook.entry.local)
    for node in statements:
        if isinstance(node, Choose | Menu) and node.chooser.player:
            yield from declared_by(node)


def _in_play(model: Model) -> list[Routine]:
    """Not what only examples, `legal:` or bots use; nor a formula of one line, which is written into its callers."""
    always_used = [each for each in model.routines if each.hook or each.on_piece or each.form in ("play", "always")]
    playing = reached([*always_used, *filter(None, [model.special("payoff")])])
    others = [each for each in model.routines if each.form in ("example", "legal") or each.name == "standing"]
    others += [condition for strategy in model.every(Strategy) for condition in strategy.conditions]
    aside = reached(others) - playing
    return [
        routine
        for routine in model.routines
        if routine not in aside and routine.body and routine.form != "always" and not isinstance(routine.body[0], Give)
    ]
