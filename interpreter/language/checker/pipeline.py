"""The checker's steps, in order."""

from itertools import pairwise
from typing import Any

from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.language.checker import options
from interpreter.language.checker.code import adjustments, at_once, bodies, expressions, hooks, statements
from interpreter.language.checker.code.conversions import zone_as_group
from interpreter.language.checker.context import Checker, EditorListener, Scope
from interpreter.language.checker.declarations import components, displays, routines, symbol_table
from interpreter.language.checker.lints import conditions, player_loops, warnings
from interpreter.language.checker.rulebook_phrases import explained
from interpreter.language.checker.tables import card_text, decks, overrides
from interpreter.language.model.at_once import lines_in_turn
from interpreter.language.model.declarations import Deck, Kind, Model, Routine, Settings, Variant
from interpreter.language.model.nodes import Menu, statements_in
from interpreter.language.project.loader import Source
from interpreter.language.sheets.table import Cell, Table
from interpreter.language.syntax import tree
from interpreter.language.syntax.parser import parse_expression
from interpreter.support.english import a

Pairs = list[tuple[Any, Any]]


def check(source: Source, settings: Settings, listener: EditorListener | None = None) -> Checker:
    """Raises UsageError if the settings do not fit. Errors in the rules are in the checker's `diagnostics`."""
    checker = Checker(source, Model(Span(str(source.path)), settings.edition), listener or EditorListener())
    try:
        _check(checker, settings)
    except RulesError as last_straw:
        checker.diagnostics += [each for scope in checker.scopes.values() for each in scope.diagnostics]
        checker.diagnostics += last_straw.diagnostics
    errors = map(explained, [*source.diagnostics, *checker.diagnostics])
    checker.diagnostics = in_order([*errors, *checker.warnings], source)
    checker.model.warnings = [each for each in checker.diagnostics if each.severity == "warning"]
    return checker


def _check(checker: Checker, settings: Settings) -> None:
    source, model = checker.source, checker.model
    pairs = symbol_table.declare_all(checker)
    for node, deck in _of(pairs, tree.Deck):
        deck.kind = checker.constant_scope().find(node.kind, Kind, "kind")
    title = _latest(checker, tree.Title, "game")
    model.title, model.description = (title.text, title.description) if title else (source.path.stem, "")
    options.settle_players(checker, _latest(checker, tree.Players, "players"), settings)
    if order := _latest(checker, tree.HookOrder, "order hooks"):
        model.hooks_go_by_holder, model.hooks_go_by_choice = order.by != "owner", order.by_choice
        model.one_orders_all = order.by == "choice"
    for node, option in _of(pairs, tree.Option):
        options.check_option(checker, node, option)
    changes = _set_lines(checker, pairs)
    deck_files = options.settle(checker, [each for each in changes if type(each[1]) is tree.Setting], settings)
    cells = overrides.gather([(v, node) for v, node in changes if isinstance(node, tree.CellSetting)], settings)
    for sort, step in (
        (tree.Zone, components.check_zone),
        (tree.Zone, components.check_refill),
        (tree.Track, components.check_track),
        (tree.Kind, components.check_kind),
        (tree.Routine, routines.define_routine),
        (tree.Strategy, routines.define_strategy),
    ):
        for node, declared in _of(pairs, sort):
            step(checker, node, declared)
    components.check_count(checker)
    texts = decks.load(checker, _tables(checker, pairs, deck_files))
    overrides.change_fields(checker, cells, texts)
    _define_unnamed(checker, pairs)
    card_text.define(checker, texts, source.every(tree.Card))
    bodies.check_all(checker)
    displays.check_values(checker)
    _link(checker)
    at_once.check_calls(checker)
    if model.play and not source.every(tree.Players) and not checker.has_errors():
        checker.error(model.play.span, "incomplete", "the file does not say how many play", 'add "players 2"')
    overrides.change_copies(checker, cells)
    if not checker.has_errors() and model.edition >= 3:
        player_loops.settle(checker)
        adjustments.refuse_double_counting(checker)
    conditions.check(checker)
    warnings.warn(checker)


def check_question(checker: Checker, text: str, origin: str) -> Routine:
    """A formula made from an expression that a run asks about."""
    span = Span(origin, quote=text, length=len(text))
    node, problems = parse_expression(Cell(text.strip(), span), checker.source.declared)
    formula = Routine(text, span, "formula")
    checker.start_afresh()
    scope = Scope(checker, formula, diagnostics=list(problems))
    if node:
        value = zone_as_group(scope, expressions.check(scope, node))
        formula.body, formula.result = (statements.give(scope, value, span),), value.type
    if scope.diagnostics:
        raise RulesError(scope.diagnostics)
    return formula


def in_order(diagnostics: list[Diagnostic], source: Source) -> list[Diagnostic]:
    """Each once, the main file's first, by line."""
    files = list(dict.fromkeys([str(source.path), *(each.file for each in diagnostics)]))
    once: dict[tuple[Span, str], Diagnostic] = {}
    for each in diagnostics:
        once.setdefault((each.span, each.message), each)
    return sorted(once.values(), key=lambda each: (files.index(each.file), each.line, each.column))


def _of(pairs: Pairs, sort: type) -> Pairs:
    return [pair for pair in pairs if isinstance(pair[0], sort)]


def _latest(checker: Checker, sort: type[tree.Declaration], word: str) -> Any:
    """A file's own line wins over that of a file it uses."""
    nodes, article = checker.source.every(sort), a(word).split()[0]
    for earlier, node in pairwise(nodes):
        if earlier.span.file == node.span.file:
            message = f'there is already {article} "{word}" line, at line {earlier.span.line}'
            checker.error(node.span, "duplicate-name", message)
    return nodes[-1] if nodes else None


def _set_lines(checker: Checker, pairs: Pairs) -> list[tuple[Variant | None, tree.Setting]]:
    """Later wins: those at the top level, and then those of the variants in file order."""
    changes: list[tuple[Variant | None, tree.Setting]] = [(None, node) for node in checker.source.every(tree.Setting)]
    for node, variant in _of(pairs, tree.Variant):
        changes += [(variant, change) for change in node.changes if isinstance(change, tree.Setting)]
    return changes


def _tables(checker: Checker, pairs: Pairs, deck_files: list[Deck]) -> dict[Deck, Table]:
    tables = {deck: node.table for node, deck in _of(pairs, tree.Deck) if node.table}
    broken = any("deck" in node.span.quote.lower() for node in checker.source.every(tree.Broken))
    broken = broken or any("{" in name for name in checker.excused)
    checker.rows_complete = len(tables) == len(checker.source.every(tree.Deck)) and not broken
    from_files = [deck for deck, table in tables.items() if table.header[0].span.file != deck.span.file]
    from_files += [deck for deck in deck_files if deck.table is None]
    for deck in deck_files:
        from interpreter.language.sheets.sheet_reader import read_table

        assert deck.file
        try:
            tables[deck] = deck.table = deck.table or read_table(deck.file, deck.name)
        except RulesError as error:
            checker.diagnostics += error.diagnostics
    for deck in from_files:
        if (table := tables.get(deck)) and not table.rows:
            checker.error(table.header[0].span, "empty-deck", "this file lists no pieces", "was all of it saved?")
            checker.rows_complete = False
    return tables


def _define_unnamed(checker: Checker, pairs: Pairs) -> None:
    for node in checker.source.declarations:
        match node:
            case tree.Routine(form="play" | "legal"):
                routines.define_script(checker, node)
            case tree.Always():
                routines.define_always(checker, node)
            case tree.Show():
                displays.define(checker, node)
            case tree.Hide():
                displays.hide(checker, node)
            case tree.Example():
                routines.define_example(checker, node)
            case tree.Hook():
                hooks.define(checker, node)
    for variant_node, variant in _of(pairs, tree.Variant):
        for change in variant_node.changes:
            if isinstance(change, tree.Hook):
                hooks.define(checker, change, variant=variant)


def _link(checker: Checker) -> None:
    model = checker.model
    offered_in = {hook.target for hook in model.hooks if hook.when == "offer" and not checker.has_errors()}
    menuless = {rule for rule in offered_in if not any(isinstance(x, Menu) for x in lines_in_turn(rule.body))}
    for hook in list(model.hooks):
        if memory := hook.memory:
            memory.variant, memory.lasting = hook.variant, hook.lasting
            model.hooks.append(memory)
    for hook in model.hooks:
        if hook.variant is None or hook.variant.on:
            hook.target.hooks.append(hook)
        if hook.when == "offer" and hook.target in menuless:
            message = f'"{hook.target.name}" has no menu of its own to add this entry to'
            hint = 'name the rule in which "p chooses:" is written'
            if any(isinstance(line, Menu) for line in statements_in(hook.target.body)):
                message = 'a hook cannot add to a menu in an "at once" loop'
                hint = 'write the entry there, with an "if"'
            checker.error(hook.routine.span, "no-menu", message, hint)
