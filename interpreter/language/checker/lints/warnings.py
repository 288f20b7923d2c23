"""Warns of likely mistakes. Each warning keeps quiet where it cannot be fairly sure."""

from collections.abc import Iterator

from interpreter.language.checker.context import Checker
from interpreter.language.checker.lints import shuffles
from interpreter.language.flow.values import Secret
from interpreter.language.model import nodes
from interpreter.language.model.calls import rule_run
from interpreter.language.model.declarations import Deck, Hook, Kind, Option, Routine, Row, Value, Variant, Zone
from interpreter.language.model.nodes import Block, Const, Operator, Stmt, blocks_of, statements_in, walk
from interpreter.language.model.types import PLAYER
from interpreter.support.english import counted

_SECRET = ("private", "hidden")


def warn(checker: Checker) -> None:
    """A file with no `play:` is a part of some other game, and is mostly judged there."""
    model = checker.model
    if checker.has_errors() or model.play is None:
        return
    lines = [line for each in model.routines if each.form != "example" for line in statements_in(each.body)]
    in_play = _rows_in_play(checker, lines)
    _unused(checker, in_play)
    _unheard(checker)
    _never_active(checker, lines, in_play)
    if model.edition >= 3:
        shuffles.check(checker, lines)
        shuffles.check_refills(checker, lines)
    if model.seat_range[-1] > 1:
        _telling_choices(checker, lines, in_play)


def _rows_in_play(checker: Checker, lines: list[Stmt]) -> set[Row]:
    """A run may set a deck option to any pieces of its kind."""
    model = checker.model
    listable = {option.type.name for option in model.every(Option) if option.type.form == "deck"}
    decks = {deck for deck in checker.used if isinstance(deck, Deck)}
    created = (line.deck for line in lines if isinstance(line, nodes.Create))
    decks.update(deck.value for deck in created if isinstance(deck, Const) and deck.value)
    listed = {row for deck in (*decks, *checker.sideboards.values()) for row, _ in deck.rows}
    return listed | {row for row in model.rows.values() if row.kind.name in listable}


def _unheard(checker: Checker) -> None:
    """A designer may take `give` for a way to hand something over."""
    model = checker.model
    lines = [line for each in model.routines for line in statements_in(each.body)]
    heard = {rule_run(line) for line in lines if isinstance(line, nodes.Run) and line.answer}
    for rule in model.every(Routine):
        if rule.answer and rule in checker.used and rule not in heard and rule.span.file == model.span.file:
            given = next(line for line in statements_in(rule.body) if isinstance(line, nodes.Give))
            message = f'"give" only ends "{rule.name}" with an answer, and no line uses that answer'
            checker.warn(given.span, "never-read", message, 'to hand something over, write "move" or "add"')


def _unused(checker: Checker, in_play: set[Row]) -> None:
    model = checker.model
    used = checker.used | {value.of for value in checker.used if isinstance(value, Value)}
    used.update(deck for deck in model.every(Deck) if not in_play.isdisjoint(row for row, _ in deck.rows))
    candidates = [each for each in model.names.values() if not isinstance(each, Value | Variant)]
    # A field that holds a value is on show wherever its piece is, which may be all that it is for.
    candidates += [f for kind in model.every(Kind) for f in kind.fields.values() if f.form in ("rule", "formula")]
    for each in candidates:
        if each in used or each.span.file != model.span.file:
            continue
        if each in checker.changed:
            message = f'the track "{each.name}" is set and never read, so it has no effect on the game'
            hint = "read it in a rule; or, if it is only there to be seen or measured, in a show line or an example"
            checker.warn(each.span, "never-read", message, hint)
        else:
            checker.warn(each.span, "unused", f'the {each.noun} "{each.name}" is never used', "use it, or take it out")


def _never_active(checker: Checker, lines: list[Stmt], in_play: set[Row]) -> None:
    targets = [line.zone for line in lines if isinstance(line, nodes.Create | nodes.Move | nodes.Draw)]
    filled = checker.model.zones_meant(targets) | {zone for zone in checker.model.every(Zone) if zone.refill}
    idle: dict[object, dict[Row, Hook]] = {}  # one missing line is one warning, however many pieces it affects
    for hook in checker.model.hooks:
        if (row := hook.row) and row in in_play and (row.active is None or filled.isdisjoint(row.active.zones)):
            idle.setdefault(row.active or row.kind, {}).setdefault(row, hook)
    for rows in idle.values():
        row, hook = next(iter(rows.items()))
        whose = f'"{row.name}"' + (f" and {counted(len(rows) - 1, 'other piece')}" if len(rows) > 1 else "")
        if row.active:
            hint = "no line puts a piece in " + " or ".join(dict.fromkeys(f'"{x.name}"' for x in row.active.zones))
        else:
            hint = f'add "active in ZONE" to "kind {row.kind.name}:"'
        report = checker.warn if row.active or checker.model.edition < 3 else checker.error
        report(hook.routine.span, "never-active", f"the hooks of {whose} can never be active", hint)


def _telling_choices(checker: Checker, lines: list[Stmt], in_play: set[Row]) -> None:
    guarded = [(line, choice) for line in lines if _is_lone_test(line) for choice in _offer_in(blocks_of(line)[0])]
    telling = [
        choice for line, choice in guarded if any(map(_is_a_hand, checker.knowledge.findings.guards.get(line, ())))
    ]
    for hook in checker.model.hooks:
        row = hook.row
        if row and row in in_play and row.active and all(zone.visibility in _SECRET for zone in row.active.zones):
            telling += [] if _is_about_itself(hook) else _offer_in(hook.routine.body)
    for span in dict.fromkeys(choice.span for choice in telling):
        message = "only a player who holds a certain hidden piece is asked this, so being asked gives it away"
        hint = 'ask whether they hold it or not: "p may choose card from p.hand where …"'
        checker.warn(span, "telling-choice", message, hint)


def _is_lone_test(line: Stmt) -> bool:
    if isinstance(line, nodes.Branch):
        return len(line.branches) == 1 and not line.otherwise
    return isinstance(line, nodes.Loop) and line.form == "each" and line.operand.type.member == PLAYER


def _is_a_hand(secret: Secret) -> bool:
    """All see how many pieces a zone holds, so only a search of the pieces themselves counts."""
    return isinstance(secret.of, Zone) and secret.of.visibility == "private" and bool(secret.among)


def _offer_in(block: Block) -> Iterator[Stmt]:
    """The first choice, if a player could turn it down, and nothing that gives the piece away anyhow comes before."""
    for line in block:
        if isinstance(line, nodes.Choose | nodes.Menu) and line.chooser.player:
            if isinstance(line, nodes.Menu) or line.may or line.source.type.member.form == "flag":
                yield line
            return
        if isinstance(line, nodes.Action | nodes.Branch | nodes.Loop):
            return


def _is_about_itself(hook: Hook) -> bool:
    """As in `after play_card(c) if c is this`, by when the piece is on show."""
    tests = (node for node in walk(hook.condition) if nodes.is_apply(node, Operator.IS, Operator.IN))
    return any(nodes.is_read(side, hook.routine.parameters[0]) for test in tests for side in test.operands)
