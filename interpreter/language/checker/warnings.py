"""Warns of likely mistakes. Each warning keeps quiet where it cannot be fairly sure."""

from collections.abc import Iterator

from interpreter.language.checker import adjustments, display_leaks, passing, two_keys
from interpreter.language.checker.context import Checker
from interpreter.language.checker.leaks import leak_warnings
from interpreter.language.model import nodes
from interpreter.language.model.declarations import (
    Deck,
    Declared,
    Hook,
    Kind,
    Option,
    Routine,
    Row,
    Track,
    Value,
    Values,
    Zone,
)
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Block,
    Const,
    Expr,
    Operator,
    Read,
    Stmt,
    ZoneOrTrack,
    statements_in,
    walk,
)
from interpreter.language.model.types import PLAYER
from interpreter.support.english import counted

_SECRET = ("private", "hidden")


def warn(checker: Checker) -> None:
    """A file with no `play:` is a part of some other game, and is mostly judged there."""
    model = checker.model
    if checker.has_errors():
        return
    checker.warnings += adjustments.warnings(model)
    if model.play is None:
        return
    lines = [line for each in model.routines if each.form != "example" for line in statements_in(each.body)]
    in_play = _rows_in_play(checker, lines)
    _unused(checker, in_play)
    _never_active(checker, lines, in_play)
    _never_shuffled(checker, lines)
    if model.seat_range[-1] > 1:
        _losing_in_turn(checker, lines)
        _telling_choices(checker, lines, in_play)
        checker.warnings += [
            *leak_warnings(model),
            *passing.warnings(lines),
            *display_leaks.warnings(checker, _face_down(checker, lines)),
        ]


def _rows_in_play(checker: Checker, lines: list[Stmt]) -> set[Row]:
    """A run may set a deck option to any pieces of its kind."""
    model = checker.model
    listable = {option.type.name for option in model.every(Option) if option.type.form == "deck"}
    decks = {deck for deck in checker.used if isinstance(deck, Deck)}
    decks.update(deck for line in lines if isinstance(line, nodes.Create) and (deck := _deck(line)))
    return {row for deck in (*decks, *checker.sideboards.values()) for row, _ in deck.rows} | {
        r for r in model.rows.values() if r.kind.name in listable
    }


def _deck(create: nodes.Create) -> Deck | None:
    return create.deck.value if isinstance(create.deck, Const) else None


def _unused(checker: Checker, in_play: set[Row]) -> None:
    model = checker.model
    used = checker.used | {value.of for value in checker.used if isinstance(value, Value)}
    used.update(deck for deck in model.every(Deck) if not in_play.isdisjoint(row for row, _ in deck.rows))
    candidates: list[Declared] = [
        each
        for each in model.names.values()
        if isinstance(each, Option | Values | Kind | Deck | Zone | Track | Routine)
    ]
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


def _zones(checker: Checker, given: list[Expr]) -> set[Zone]:
    """The zones that these may stand for. One that is worked out may be any of its type."""
    named = {zone for each in given if (written := two_keys.named(each)) for zone in written.namesakes}
    types = {each.type for each in given if not two_keys.named(each)}
    return {zone for zone in checker.model.every(Zone) if zone in named or zone.type in types}


def _face_down(checker: Checker, lines: list[Stmt]) -> set[Zone]:
    """The zones that pieces may be laid in so."""
    return _zones(
        checker, [x.zone for x in lines if isinstance(x, nodes.Create | nodes.Move | nodes.Draw) and x.face_down]
    )


def _never_active(checker: Checker, lines: list[Stmt], in_play: set[Row]) -> None:
    targets = [line.zone for line in lines if isinstance(line, nodes.Create | nodes.Move | nodes.Draw)]
    filled = _zones(checker, targets) | {zone for zone in checker.model.every(Zone) if zone.refill}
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
        checker.warn(hook.routine.span, "never-active", f"the hooks of {whose} can never be active", hint)


def _never_shuffled(checker: Checker, lines: list[Stmt]) -> None:
    """Only a zone that a deck is created in: one that is dealt to is as mixed as its source."""
    ordered = set()
    for line in lines:
        if isinstance(line, nodes.Create) and isinstance(zone := line.zone, ZoneOrTrack):
            deck = _deck(line)
            if deck is None or len({row for row, _ in deck.rows}) > 1:
                ordered.add(zone.of)
    ordered -= _zones(checker, [line.zone for line in lines if isinstance(line, nodes.Shuffle)])
    for line in lines:
        if isinstance(line, nodes.Draw) and isinstance(zone := line.origin, ZoneOrTrack) and zone.of in ordered:
            ordered.remove(zone.of)
            if isinstance(zone.of, Zone) and zone.of.visibility == "hidden":
                message = f'"{zone.of.name}" is drawn from and never shuffled, so its order is the same in every game'
                hint = f'add "shuffle {zone.span.text}"; or, if that order is meant, "move top({zone.span.text}) to …"'
                checker.warn(zone.span, "never-shuffled", message, hint)


def _losing_in_turn(checker: Checker, lines: list[Stmt]) -> None:
    for loop in lines:
        if not (isinstance(loop, nodes.Loop) and loop.form == "each" and loop.local and loop.local.type == PLAYER):
            continue
        losses = [
            line
            for line in statements_in(loop.body)
            if isinstance(line, nodes.Ending) and line.verb == "loses"
            if any(isinstance(node, Read) and node.local is loop.local for node in walk(line.players))
        ]
        spares_one = losses and any(isinstance(n, Apply) and n.operator is Operator.OTHERS for n in walk(loop.operand))
        # Where players choose, the loop is their turns, and they do go out one after another.
        if losses and not spares_one and not _asks_anyone(loop.body):
            message = "players lose one at a time here, so if all should lose, the last of them wins"
            checker.warn(losses[0].span, "loses-in-loop", message, 'put them out together: "(players where …) loses"')


def _asks_anyone(block: Block) -> bool:
    waiting, seen = [block], set()
    while waiting:
        for line in statements_in(waiting.pop()):
            if isinstance(line, nodes.Choose | nodes.Menu) and line.chooser.player:
                return True
            if isinstance(line, nodes.Run) and (call := line.call):
                if not isinstance(call.routine, Const):
                    return True  # a piece's own text may
                if call.routine.value not in seen:
                    seen.add(call.routine.value)
                    waiting.append(call.routine.value.body)
    return False


def _telling_choices(checker: Checker, lines: list[Stmt], in_play: set[Row]) -> None:
    guarded = [line.branches[0] for line in lines if isinstance(line, nodes.Branch) and _is_lone_if(line)]
    guarded += [(line.operand, line.body) for line in lines if isinstance(line, nodes.Loop) and line.form == "each"]
    telling = [choice for test, body in guarded for choice in _offer_in(body) if _searches_secrets(test)]
    for hook in checker.model.hooks:
        row = hook.row
        if row and row in in_play and row.active and all(zone.visibility in _SECRET for zone in row.active.zones):
            telling += [] if _is_about_itself(hook) else _offer_in(hook.routine.body)
    for span in dict.fromkeys(choice.span for choice in telling):
        message = "only a player who holds a certain hidden piece is asked this, so being asked gives it away"
        hint = 'ask whether they hold it or not: "p may choose card from p.hand where …"'
        checker.warn(span, "telling-choice", message, hint)


def _is_lone_if(branch: nodes.Branch) -> bool:
    return len(branch.branches) == 1 and not branch.otherwise


def _offer_in(block: Block) -> Iterator[Stmt]:
    """The first choice, if a player could turn it down, and nothing that gives the piece away anyhow comes before."""
    for line in block:
        if isinstance(line, nodes.Choose | nodes.Menu) and line.chooser.player:
            if isinstance(line, nodes.Menu) or line.may or line.source.type.member.form == "flag":
                yield line
            return
        if isinstance(line, nodes.Action | nodes.Branch | nodes.Loop):
            return


def _searches_secrets(test: Expr) -> bool:
    """All see how many pieces a zone holds, so only a look at the pieces themselves counts."""
    for node in walk(test):
        if isinstance(node, Aggregate) and isinstance(node.source, Apply) and node.source.operator is Operator.CONTENTS:
            zone = node.source.operands[0]
            if isinstance(zone, ZoneOrTrack) and isinstance(zone.of, Zone) and zone.of.visibility == "private":
                return True
    return False


def _is_about_itself(hook: Hook) -> bool:
    """As in `after play_card(c) if c is this`, by when the piece is on show."""
    this = hook.routine.parameters[0]
    tests = (
        node for node in walk(hook.condition) if isinstance(node, Apply) and node.operator in (Operator.IS, Operator.IN)
    )
    return any(isinstance(side, Read) and side.local is this for test in tests for side in test.operands)
