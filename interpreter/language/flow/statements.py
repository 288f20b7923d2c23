"""Follows statements without running them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from interpreter.language.flow import frames, moves
from interpreter.language.flow.expressions import assuming, is_possible, parts_meant, value
from interpreter.language.flow.findings import Ask
from interpreter.language.flow.values import (
    LOST,
    NONE,
    PLAIN,
    Cause,
    Key,
    Place,
    Secret,
    Secrets,
    Value,
    are_known,
    blurred,
    either,
    in_order,
)
from interpreter.language.model import nodes
from interpreter.language.model.at_once import own_locals
from interpreter.language.model.calls import rule_run
from interpreter.language.model.declarations import Track, Zone
from interpreter.language.model.nodes import Aggregate, Block, Expr, Local, Loop, Operator, Read
from interpreter.language.model.types import PLAYER

if TYPE_CHECKING:
    from interpreter.language.flow.frames import Frame

_EARLIER = "in an earlier pass"


def block(frame: Frame, lines: Block) -> None:
    outer = set(frame.locals)
    for line in lines:
        _line(frame, line)
    frame.locals = {local: held for local, held in frame.locals.items() if local in outer}


def _line(frame: Frame, line: nodes.Stmt) -> None:
    findings = frame.reading.findings
    match line:
        case nodes.Bind():
            found = value(frame, line.value)
            frame.bind(line.local, found if line.is_new else found._replace(secrets=found.secrets | frame.guard))
        case nodes.Give():
            found = value(frame, line.returned.value)
            frame.results.append(found._replace(secrets=found.secrets | frame.guard))
        case nodes.Expect() if frame.routine.result:
            frame.results.append(Value(value(frame, line.condition).secrets))
        case nodes.LeaveLoop() | nodes.EndRule():
            frame.left["loop" if isinstance(line, nodes.LeaveLoop) else "routine"] |= frame.control
        case nodes.Run(call=nodes.Call() as call):
            answer = frame.call(call)
            if line.answer:
                frame.bind(line.answer, answer)
        case nodes.Branch():
            _branch(frame, line)
        case Loop(form="at once"):
            frame.before_at_once = set(frame.locals)
            _loop(frame, line)
            frame.before_at_once = None
        case Loop():
            _loop(frame, line)
        case nodes.Choose() | nodes.Menu():
            _choice(frame, line)
        case nodes.Store():
            _store(frame, line)
        case nodes.SetOwner():
            picks = (each for each in frame.reach if each.cause is Cause.PICK)  # else the piece is soon seen to move
            findings.store(value(frame, line.owner).secrets.union(frame.guard, picks))
        case nodes.Lasting():
            _lasting(frame, line)
        case nodes.CopyEffects():
            _copy_effects(frame, line)
        case nodes.Create() | nodes.Move() | nodes.Draw():
            moves.travel(frame, line)
        case nodes.Shuffle():
            moves.shuffle(frame, value(frame, line.zone).zones)
        case nodes.Reveal():
            pieces = value(frame, line.pieces)
            if line.field is None and nodes.is_all_seats(line.audience, frame.reading.model.seats):
                moves.reveal(frame, pieces, nodes.local_in(line.pieces))
        case nodes.Say():
            for part in (each for each in line.text.parts if not isinstance(each, str)):
                value(frame, part)
                if isinstance(part, Read) and not part.type.holds_pieces:
                    frame.show(part.local)
        case nodes.Ending() | nodes.Sit():
            value(frame, line.players)


def _branch(frame: Frame, line: nodes.Branch) -> None:
    secrets, arms = NONE, list[tuple[Secrets, Callable[[], None]]]()

    def run(failed: Sequence[Expr], passed: Expr | None, body: Block) -> None:
        if failed or passed:
            with assuming(frame, failed[0] if failed else cast(Expr, passed), not failed):
                run(failed[1:], passed if failed else None, body)
        else:
            block(frame, body)

    tests = [test for test, _ in line.branches] if frame.reading.is_question else []
    for index, (test, body) in enumerate(line.branches):
        found = value(frame, test)
        secrets |= found.secrets
        arms += [(secrets, partial(run, tests[:index][-3:], test, body))] * is_possible(found, True)
        if not is_possible(found, False):
            break
    else:
        arms.append((secrets, partial(run, tests[-3:], None, line.otherwise)))
    frame.reading.note_guard(line, secrets)
    bodies = (each for body in nodes.blocks_of(line) for each in body)
    frame.fork(line, arms, any(isinstance(each, nodes.Ending | nodes.EndRule | nodes.LeaveLoop) for each in bodies))


def _loop(frame: Frame, line: Loop) -> None:
    outer, members, asks = frame.left["loop"], Local("members", line.operand.type), set(frame.asks)
    first = frame.locals[members] = value(frame, line.operand)
    if line.form == "turns":  # all see whose turn it is
        first = frame.locals[members] = PLAIN
    is_retested = _tests_players_in_secret(frame, line, first)
    follows_first = nodes.is_apply(line.operand, Operator.AROUND)
    is_announced = line.form != "at once" and _announces_each_pass(line)
    own = own_locals(line).union(nodes.declared_by(line))

    def earlier(key: Key) -> Key:
        if isinstance(key, tuple) and key[0] != _EARLIER:
            return (key[0], earlier(key[1])) if key[1] in own else key
        return (_EARLIER, key) if key in own else key

    def run() -> None:
        frame.left["loop"] = outer if is_announced else frame.left["loop"]
        block(frame, line.body)
        stacked.append(frame.table.stacked)

    before, stacked = None, list[frozenset[Zone]]()
    while before != (frame.locals, frame.left, frame.table):
        before = dict(frame.locals), dict(frame.left), frame.table
        given = value(frame, line.operand) if line.form == "while" or is_retested else first
        if not (line.form == "while" or is_retested or follows_first):
            frame.use(frame.locals[members])
        if not _only_adds_up(line):
            given = given._replace(secrets=in_order(given.secrets), whole=frozenset())
        if line.local:
            frame.bind(line.local, given._replace(key=None, is_counted=False))
        frame.reading.note_guard(line, given.secrets)
        frame.fork(None, [(NONE if follows_first or is_announced else given.secrets, run), (NONE, lambda: None)])
        frame.locals = {
            x: y.renamed(earlier) if y.secrets or y.places else y for x, y in frame.locals.items() if x not in own
        }
    del frame.locals[members]
    frame.table = frame.table._replace(stacked=stacked[-1])  # a loop that shuffles is taken to run
    frame.left["loop"] = outer
    _after_loop(frame, line, frame.asks - asks, is_retested)


def _announces_each_pass(loop: Loop) -> bool:
    """By a phase's heading, so that all can count the passes, whatever ends them."""
    for line in loop.body:
        if (rule := rule_run(line)) and rule.form == "phase":
            return not any(hook.when == "instead" for hook in rule.hooks)
        if any(isinstance(each, nodes.LeaveLoop) and each.verb == "skip" for each in nodes.statements_in((line,))):
            return False
    return False


def _after_loop(frame: Frame, line: Loop, asks: set[Ask], is_retested: bool) -> None:
    findings = frame.reading.findings
    findings.retested |= {line} if is_retested and asks else set()
    for ask in asks if line.form == "each" else ():
        if ask.doubt in frame.doubts and ask.chooser is not line.local:  # in which pass it is asked is a secret
            findings.wait(ask.span, False, ask.secrets)
    are_all_in = nodes.is_apply(line.operand, Operator.PLAYERS) and frame.reading.all_stay_in
    is_everyone = are_all_in or nodes.is_all_seats(line.operand, frame.reading.model.seats)
    for each in line.body if is_everyone and line.local and all(isinstance(x, nodes.Reveal) for x in line.body) else ():
        assert line.local
        frame.locals[line.local] = Value(key=line.local)
        _line(frame, each)
        del frame.locals[line.local]
        shown = (Place(place.zone) if place.key is line.local else place for place in frame.table.shown)
        frame.table = frame.table._replace(shown=frozenset(shown))


def _tests_players_in_secret(frame: Frame, line: Loop, members: Value) -> bool:
    """A bot's world can then put the test to each player afresh, and need not know who really passed it."""
    group = line.operand
    if not (isinstance(group, Aggregate) and group.operator == "where" and group.type.member == PLAYER):
        return False
    return line.form == "each" and bool(members.secrets) and not value(frame, group.source).secrets


def _only_adds_up(line: Loop) -> bool:
    """Whether the order of its members can make no difference."""
    lines = list(nodes.statements_in(line.body))
    sums = [each for each in lines if isinstance(each, nodes.Bind) and not each.is_new]
    if line.form != "each" or not all(isinstance(each, nodes.Bind | nodes.Branch) for each in lines):
        return False
    totals = {each.local for each in sums}
    reads = [each for each in nodes.walk(line.body) if isinstance(each, Read) and each.local in totals]
    added = [x.value.operands[0] for x in sums if nodes.is_apply(x.value, Operator.ADD, Operator.SUBTRACT)]
    return len(added) == len(sums) and set(reads) == set(added)


def _choice(frame: Frame, line: nodes.Choose | nodes.Menu) -> None:
    chooser, audience, findings = line.chooser.player, line.chooser.audience, frame.reading.findings
    key = value(frame, chooser or audience).key
    secrets = NONE if nodes.is_all_seats(audience, frame.reading.model.seats) else frozenset([Secret(Cause.PICK, key)])
    if isinstance(chooser, Read):
        frame.show(chooser.local)
    if chooser:
        # Any other seat imagines a pass of an `at once` loop from its start, and so without the chooser's secrets.
        inner = set() if frame.before_at_once is None else frame.locals.keys() - frame.before_at_once
        own = {local for local in inner if are_known(frame.locals[local].secrets, key)}
        frame.go_through(frames.Effects(asks=frozenset([Ask(line.span, key, line, frame.routine.name)])), own)
        findings.stacked |= frame.table.stacked
        frame.table = frame.table._replace(mixed=frozenset())
    offered = NONE
    for each in [line] if isinstance(line, nodes.Choose) else line.entries:
        limit = each.most if isinstance(each, nodes.Choose) else each.condition
        offered |= value(frame, limit).secrets if limit else NONE
        for part in each.parts:
            source = value(frame, part.source)
            offered |= source.read()
            in_hand = part.local.type.holds_pieces and any(zone.visibility == "private" for zone in source.zones)
            picked = secrets | (source.faces if in_hand else NONE)
            frame.bind(part.local, Value(picked, source.places, source.faces, is_counted=not secrets))
    findings.picks_see_pieces |= bool(secrets) and any(each.cause is Cause.FACE for each in offered)
    if isinstance(line, nodes.Menu):
        frame.fork(line, [(secrets, partial(block, frame, entry.body)) for entry in line.entries])
        for local in nodes.declared_by(line):
            del frame.locals[local]


def _store(frame: Frame, line: nodes.Store) -> None:
    track, stored, findings = cast(Track, line.place.of), value(frame, line.value), frame.reading.findings
    owner, traffic = value(frame, line.place.key) if line.place.key else PLAIN, frame.reading.traffic
    parts, which = parts_meant(frame, line.place)
    is_seen = not track.private and (not owner.faces or owner.lies_in_a_row)
    if not is_seen:
        findings.store(stored.secrets | which | owner.read() | frame.reach | frame.guard)
    if track.type.form == "piece":
        findings.store(stored.secrets | (LOST if stored.zones & traffic.lost_in else NONE))
    if track.type.form in ("piece", "zone"):
        anyones = Value(places=stored.places, faces=stored.faces).renamed(lambda _: None)
        for each in cast(Sequence[Track], parts):
            traffic.tracks[each] = either([traffic.tracks.get(each, PLAIN), anyones])
    elif isinstance(line.value, Read) and is_seen:
        frame.show(line.value.local)


def _copy_effects(frame: Frame, line: nodes.CopyEffects) -> None:
    original, copy, lastings = value(frame, line.original), value(frame, line.copy), frame.reading.traffic.lastings
    secrets = blurred(original.secrets | frame.reach | frame.guard)
    frame.reading.findings.store(secrets)
    anyones = Value(secrets, copy.places, copy.faces).renamed(lambda _: None)
    lastings |= {each: either([kept, anyones]) for each, kept in lastings.items() if each.subjects}


def _lasting(frame: Frame, line: nodes.Lasting) -> None:
    kept, lastings = either(frame.locals.get(each, PLAIN) for each in line.kept), frame.reading.traffic.lastings
    secrets = blurred(kept.secrets | frame.reach | frame.guard)
    frame.reading.findings.store(secrets)
    anyones = Value(secrets, kept.places, kept.faces).renamed(lambda _: None)
    lastings[line] = either([lastings.get(line, PLAIN), anyones])
