"""Checks choices, menus and rolls."""

from collections.abc import Iterator

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.language.checker.code import actions, expressions, names, statements
from interpreter.language.checker.code.conversions import mismatch
from interpreter.language.checker.context import Scope, past_limit
from interpreter.language.model import nodes
from interpreter.language.model.nodes import (
    Aggregate,
    Choose,
    Chooser,
    Const,
    Entry,
    Expr,
    Local,
    Menu,
    Operator,
    Part,
    Stmt,
)
from interpreter.language.model.types import FLAG, NUMBER, PLAYER
from interpreter.language.syntax import tree


def check(scope: Scope, node: tree.Choose | tree.Menu | tree.Roll) -> Stmt:
    if isinstance(node, tree.Roll) or node.chooser.player is None:
        scope.model.chance_names.add("" if isinstance(node, tree.Menu) else node.name.text)
    if isinstance(node, tree.Menu):
        return Menu(node.span, _chooser(scope, node.chooser), tuple(_entry(scope, each) for each in node.entries))
    earlier = len(scope.diagnostics)
    source = expressions.group(scope, node.source, node.name)
    if source.type.is_nested and (isinstance(node, tree.Roll) or node.amount):
        source = mismatch(scope, source, "a group of single values", "groups can be chosen only one at a time")
    if isinstance(node, tree.Roll):
        chooser = Chooser(node.span, None, actions.audience(scope, node.span, node.audience), None)
        count = expressions.optional(scope, node.count, NUMBER)
        local = scope.bind(node.name, source.type if count else source.type.member)
        return Choose(node.span, chooser, local, source, most=count, puts_back=True)
    chooser, amount = _chooser(scope, node.chooser), node.amount
    if amount is None:
        _refuse_one_for_several(scope, node.name, source)
        local = scope.bind(node.name, source.type.member)
        return Choose(node.span, chooser, local, source, node.may, more=_more(scope, node.more))
    if node.more:
        message = "a choice of several things picks one of each"
        scope.error(amount.span, "misplaced", message, f"leave this out, or choose {node.name.text} from subsets(…)")
    least, most = expressions.optional(scope, amount.least, NUMBER), expressions.optional(scope, amount.most, NUMBER)
    if scope.model.edition >= 3:
        _refuse_whole_test(scope, node, source, earlier)
    if most is None:
        least, most = Const(amount.span, NUMBER, 0), Const(amount.span, NUMBER, limits.LARGEST_NUMBER)
    local = scope.bind(node.name, source.type)
    _more(scope, node.more)
    return Choose(node.span, chooser, local, source, node.may, least, most, amount.exactly)


def _refuse_whole_test(scope: Scope, node: tree.Choose, source: Expr, earlier: int) -> None:
    """In `chooses 3 cards from G where C`, C tests each candidate alone, so it must not take `cards` for the group."""
    assert node.amount
    name, tests = node.name.text, []
    while isinstance(source, Aggregate) and source.operator == "where":
        tests.append((source.member, source.body))
        source = source.source
    mistyped = [x for x in scope.diagnostics[earlier:] if x.span.text == name and "a group is needed" in x.message]
    scope.diagnostics[earlier:] = [each for each in scope.diagnostics[earlier:] if each not in mistyped]
    as_groups = (span for member, test in tests for span in _as_a_group(member, test) if span.text == name)
    for span in [*(each.span for each in mistyped), *as_groups][:1]:
        group = source.span.text
        sizes = " to ".join(x.span.text for x in (node.amount.least, node.amount.most) if x) or f"0 to count({group})"
        message = f'"where" tests each candidate alone here, so "{name}" is one of them, and not all that are picked'
        whole = f"chooses {name} from subsets({group}, {sizes}) where …"
        scope.error(span, "tests-each", message, f'to test the whole pick, write "{whole}"; else write "it"')


def _refuse_one_for_several(scope: Scope, name: tree.Name, source: Expr) -> None:
    """`cards from p.hand where legal(cards)` would offer only single cards."""
    is_plural = name.text.endswith("s") and not name.text.endswith("ss")
    if is_plural and isinstance(source, Aggregate) and source.operator == "where" and scope.model.edition >= 3:
        for span in [each for each in _as_a_group(source.member, source.body) if each.text == name.text][:1]:
            whole = f"{name.text} from subsets({source.source.span.text}, 1 to 5) where …"
            hint = f'to pick several, write "{whole}"; for one, write [{name.text}] here'
            scope.error(span, "tests-each", f'this picks only one, so "{name.text}" is never several', hint)


def _as_a_group(member: Local, test: Expr) -> Iterator[Span]:
    asked = {each.operands[1] for each in nodes.walk(test) if nodes.is_apply(each, Operator.KNOWS)}
    for each in nodes.walk(test):
        if nodes.is_apply(each, Operator.SINGLE) and each not in asked and nodes.local_in(each) is member:
            yield each.operands[0].span


def _more(scope: Scope, written: tuple[tree.Part, ...]) -> tuple[Part, ...]:
    if len(written) >= limits.CHOICE_PARTS:
        raise past_limit(written[-1].span, f"one choice may pick at most {limits.CHOICE_PARTS} things")
    parts = []
    for node in written:
        scope.checker.check_text(node.span, node.word)
        source = expressions.group(scope, node.source, node.name)
        parts.append(Part(node.span, scope.bind(node.name, source.type.member), source, node.word.strip()))
    return tuple(parts)


def _chooser(scope: Scope, node: tree.Chooser) -> Chooser:
    player = expressions.optional(scope, node.player, PLAYER)
    audience = Const(node.span, actions.PLAYERS, ()) if node.secretly else names.all_seats(scope, node.span)
    return Chooser(node.span, player, audience, expressions.text(scope, node.asking) if node.asking else None)


def _entry(scope: Scope, node: tree.Entry) -> Entry:
    source, condition = entry_header(scope, node)
    with scope.level():
        local = scope.bind(node.name, source.type.member) if node.name and source else None
        more = _more(scope, node.more)
        return Entry(node.span, node.label, local, source, condition, statements.block(scope, node.body), more)


def entry_header(scope: Scope, node: tree.Entry) -> tuple[Expr | None, Expr | None]:
    """An entry's candidates and its condition."""
    scope.checker.check_text(node.span, node.label)
    if not node.label.strip():
        scope.error(node.span, "no-label", "an entry needs a label that players can read")
    source = expressions.group(scope, node.source, node.name) if node.source and node.name else None
    if source and node.name:
        _refuse_one_for_several(scope, node.name, source)
    errors = len(scope.diagnostics)
    condition = expressions.optional(scope, node.condition, FLAG)
    picked = {name.text for name in (node.name, *(part.name for part in node.more)) if name}
    if span := next((each.span for each in scope.diagnostics[errors:] if each.span.text in picked), None):
        del scope.diagnostics[errors:]
        message = f'"if" decides the whole entry, so it cannot use "{span.text}"'
        scope.error(span, "unknown-name", message, 'use "where" to test each candidate')
    return source, condition
