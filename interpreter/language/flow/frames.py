"""Follows one routine, with its hooks, from what is known of its arguments."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

from interpreter.language.flow import expressions, statements
from interpreter.language.flow.findings import Ask, by_look
from interpreter.language.flow.values import (
    APART,
    LOST,
    NONE,
    PLAIN,
    Secrets,
    Table,
    Value,
    are_known,
    blurred,
    either,
    held_by,
)
from interpreter.language.model import nodes
from interpreter.language.model.calls import callees
from interpreter.language.model.declarations import Hook, Routine, Zone
from interpreter.language.model.nodes import Expr, Local, Operator, Read

if TYPE_CHECKING:
    from interpreter.language.flow.reading import Reading


class Effects(NamedTuple):
    """What a call gives and does."""

    result: Value = PLAIN
    asks: frozenset[Ask] = frozenset()
    shuffled: frozenset[Zone] = frozenset()  # those in which players lose track of pieces
    table: Table = Table()
    ends: tuple[Value | None, ...] = ()  # what is then known of each argument
    waited: tuple[bool, ...] = ()  # for each, whether someone chose while it was a secret


class Frame:
    def __init__(self, reading: Reading, routine: Routine, reach: Secrets, table: Table) -> None:
        self.reading, self.routine = reading, routine
        self.locals: dict[Local, Value] = {}
        self.reach = reach  # what decides whether the routine is running
        self.control = NONE  # and, given that, whether this line is
        self.left = {"loop": NONE, "routine": NONE}  # whether those have been left
        self.table = table
        self.vouched: dict[Hashable, Secrets] = {}
        self.before_at_once: set[Local] | None = None  # within such a loop, the locals from before it
        self.results: list[Value] = []
        self.asks: set[Ask] = set()
        self.doubts: set[Hashable] = set()  # those that arise here
        self._shuffled: set[Zone] = set()
        self._waited: set[Local] = set()

    @property
    def guard(self) -> Secrets:
        return self.control | self.left["loop"] | self.left["routine"]

    def run(self, given: Sequence[Value]) -> Effects:
        routine, hook, shown = self.routine, self.routine.hook, self.table.shown
        for local, value in zip(routine.parameters, given, strict=False):
            self.bind(local, value)
        if hook and hook.lasting and hook.lasting in self.reading.traffic.lastings:
            kept = self.reading.traffic.lastings[hook.lasting]
            self.locals |= dict.fromkeys(hook.lasting.kept, kept)
            self.results.append(Value(kept.secrets))
        if not hook or self._applies(hook):
            self._with_hooks([self.locals.get(each, PLAIN) for each in routine.parameters])
        self._settle_doubts()
        ends = tuple(None if each.changes else self.locals.get(each) for each in routine.parameters)
        keys = {None, *(each.key for each in given)}
        result = either(self.results)
        still_shown = (x for x in self.table.shown if x in shown or x.key in keys or isinstance(x.key, int))
        return Effects(
            result if result.key in keys or isinstance(result.key, int | str) else result._replace(key=None),
            frozenset(ask._replace(doubt=None) if routine.form == "phase" else ask for ask in self.asks),
            frozenset(self._shuffled),
            self.table._replace(shown=frozenset(still_shown)),
            ends,
            tuple(each in self._waited for each in routine.parameters),
        )

    def _applies(self, hook: Hook) -> bool:
        if hook.when == "was":  # what it holds is not followed to where it is used
            for line in self.routine.body:
                held = expressions.value(self, line.value) if isinstance(line, nodes.Bind) else PLAIN
                self.reading.findings.store(held.read())
        if hook.condition is None or self.routine is not hook.routine:
            return True
        test = expressions.value(self, hook.condition)
        self.control = test.secrets
        self.results.append(Value(test.secrets))
        return expressions.is_possible(test, True)

    def _with_hooks(self, given: Sequence[Value]) -> None:
        routine = self.routine
        for hook in routine.hooks:
            if hook.when not in ("after", "so_far"):
                self._run_hook(hook, given)
        has_triggers = any(hook.row and hook.when in ("before", "after") for hook in routine.hooks)
        if has_triggers and self.reading.model.hooks_go_by_choice:
            self.go_through(Effects(asks=frozenset([Ask(routine.span, None)])))
        statements.block(self, routine.body)
        self.left["routine"], answer = NONE, routine.answer and Local("answer", routine.answer)
        if answer:  # it is `nothing` if the rule is cut short, and it waits while the `after` hooks run
            self.locals[answer], self.results = either([*self.results, PLAIN]), []
        for when in ("after", "so_far", "so_far"):  # twice, since any of those may come after any other
            for hook in (each for each in routine.hooks if each.when == when):
                self._run_hook(hook, [*given, either(self.results)] if when == "so_far" else given)
        self.results = [self.use(self.locals.pop(answer))] if answer else self.results

    def _run_hook(self, hook: Hook, given: Sequence[Value]) -> None:
        reading, given = self.reading, [each._replace(asked=frozenset()) for each in given]
        this, active = self._carrier(hook, given), hook.row.active if hook.row else None
        secrets = reading.read(this, hook.routine.span)

        def run() -> None:
            effects = self._enter(hook.routine, [this, *given])
            if hook.action:
                effects = self._enter(hook.action, [this, *given, effects.result])
            tested = self._enter(active.condition, [this]).result.secrets if active and active.condition else NONE
            own = effects.result.secrets | tested
            if reading.is_question and hook.row:
                own = frozenset(x if x.carrier or x == APART else x._replace(carrier=hook.row) for x in own)
            if own or effects.result.places or hook.target.form == "formula" or hook.routine.answer:
                self.results.append(effects.result._replace(secrets=own | secrets, key=None))
            self.go_through(effects)
            self.table = self.table if hook.target.result else effects.table

        self.fork(hook, [(secrets, run), (secrets, lambda: None)])

    def _carrier(self, hook: Hook, given: Sequence[Value]) -> Value:
        """Only a piece that the chooser knows adds an entry, and one that lies face down does nothing."""
        if not (hook.row and hook.row.active):
            return PLAIN
        this, holder = hook.routine.parameters[0], None
        arguments = dict(zip(hook.routine.parameters[1:], given, strict=False))
        for one, other in nodes.equalities(hook.condition):
            named = arguments.get(other.local) if isinstance(other, Read) else None
            if nodes.is_read(one, this) and named:
                return named
            if _holder_of(one) is this:
                holder = named.key if named else arguments.get(_holder_of(other) or this, PLAIN).holder
        places = held_by(this if holder is None else holder, hook.row.active.zones)
        hidden = frozenset(place for place in places if place.zone.visibility != "public" and hook.when != "offer")
        return Value(NONE, places, expressions.contents(self, hidden).faces)

    def _enter(self, routine: Routine, given: Sequence[Value]) -> Effects:
        if routine.result and not (routine.hook and routine.hook.when in ("offer", "was")):
            return self.reading.call(routine, given, NONE, Table(self.table.shown))
        return self.reading.call(routine, given, self.reach | blurred(self.guard), self.table)

    def call(self, node: nodes.Call) -> Value:
        given = [expressions.value(self, each) for each in node.arguments]
        which, results = expressions.value(self, node.routine).secrets, []

        def run(routine: Routine) -> None:
            effects = self._enter(routine, given)
            results.append(effects.result)
            if not routine.result:
                self._come_back(node, effects)

        if node.named:
            run(node.named)
        else:
            arms = [(which, partial(run, each)) for each in callees(node)]
            self.fork(node, [*arms, (which, lambda: None)], leaves=True)
        found = either(results)
        return found._replace(secrets=found.secrets | which)

    def _come_back(self, node: nodes.Call, effects: Effects) -> None:
        if self.before_at_once is not None:  # the other players' picks are waiting meanwhile
            waiting = self.guard.union(*(x.secrets for y, x in self.locals.items() if y not in self.before_at_once))
            for ask in effects.asks:
                self.reading.findings.wait(ask.span, False, waiting)
        passed = [
            (local, end, waited)
            for argument, end, waited in zip(node.arguments, effects.ends, effects.waited, strict=False)
            if (local := nodes.local_in(argument)) in self.locals and local and end
        ]
        for local, end, waited in passed:
            if not (waited or end.secrets):
                self.locals[local] = self.locals[local]._replace(secrets=NONE)
        self.go_through(effects)
        self.table = effects.table
        for local, end, _ in passed:
            held = self.locals[local]
            secrets, asked = (held.secrets, held.asked) if end.secrets else (NONE, frozenset())
            self.locals[local] = held._replace(secrets=secrets, places=end.places, faces=end.faces, asked=asked)

    def go_through(self, effects: Effects, but: Collection[Local] = ()) -> None:
        """The locals live through these choices and shuffles."""
        self.asks |= effects.asks
        self._shuffled |= effects.shuffled
        for local, held in self.locals.items() if effects.asks or effects.shuffled else ():
            if local.type.holds_pieces and not held.zones.isdisjoint(effects.shuffled):
                held = held._replace(secrets=held.secrets | LOST)
            if held.secrets and effects.asks and local not in but:
                self._waited.add(local)
                held = held._replace(
                    asked=held.asked.union((x.span, are_known(held.secrets, x.chooser)) for x in effects.asks)
                )
            self.locals[local] = held

    def use(self, held: Value) -> Value:
        for asked_at, is_by_knower in held.asked:
            self.reading.findings.wait(asked_at, is_by_knower, held.secrets)
            self.reading.findings.singled_out_in |= held.zones if held.secrets >= LOST else set()
        return held._replace(asked=frozenset()) if held.asked else held

    def bind(self, local: Local, value: Value) -> None:
        """A player or an index with no key yet is named after the local."""
        key = None if local.changes else local if value.key is None else value.key
        if local.type.form == "player" and self.reading.model.seats == 1:
            key = 1
        self.locals[local] = value._replace(key=key if self.reading.follows_keys(local.type) else None)

    def show(self, local: Local) -> None:
        self.locals[local] = self.locals.get(local, PLAIN)._replace(secrets=NONE, faces=NONE, asked=frozenset())

    def fork(self, at: Hashable, arms: Iterable[tuple[Secrets, Callable[[], None]]], leaves: bool = False) -> None:
        """Runs each arm from the same start, under the secrets that choose it. One that `leaves` skips what follows."""
        start, control, earlier = (self.locals, self.table), self.control, self.asks
        ends, asks, secrets = [], [], NONE
        for own, run in arms:
            self.locals, self.table = dict(start[0]), start[1]
            self.control, self.asks, secrets = control | own, set(), secrets | own
            run()
            ends.append((self.locals, self.table))
            asks.append(self.asks)
        locals_, tables = zip(*(ends or [start]), strict=True)
        self.locals = {local: either(end[local] for end in locals_) for local in start[0]}
        self.table = reduce(Table.either, tables)
        self.control, self.asks = control, earlier
        earlier.update(self._in_doubt(at, asks, secrets, leaves) if secrets and at else (x for y in asks for x in y))

    def _in_doubt(self, at: Hashable, arms: list[set[Ask]], secrets: Secrets, leaves: bool) -> list[Ask]:
        """That a player is asked at all is plain to see. Which of several lines is asking need not be."""
        findings, found = self.reading.findings, []
        askers: dict[Hashable, set[int]] = {}
        for number, asks in enumerate(arms):
            for ask in asks:
                askers.setdefault(ask.chooser, set()).add(number)
                askers.setdefault((ask.look,), set()).add(number)
        for number, asks in enumerate(arms):
            for ask in asks:
                is_known, has_rival = are_known(secrets, ask.chooser), len(askers[ask.chooser]) > 1
                has_lookalike = len(askers[(ask.look,)]) > 1
                if leaves or has_rival or (has_lookalike and ask.chooser is None):
                    findings.wait(ask.span, is_known, secrets)
                findings.disguise([ask] * has_lookalike)
                is_sure = all(each.is_known_to(ask.chooser) for each in secrets)
                found.append(ask if is_sure else ask._replace(doubt=(at, number), secrets=blurred(secrets)))
            self.doubts.add((at, number))
        return found

    def _settle_doubts(self) -> None:
        """A line that a secret leads to may be taken for one like it nearby, or one that another secret leads to."""
        for alike in by_look(self.asks) if any(ask.doubt for ask in self.asks) else ():
            doubtful = [ask for ask in alike if ask.doubt]
            suspects = alike if any(ask.doubt in self.doubts for ask in doubtful) else doubtful
            if len({ask.doubt for ask in suspects}) > 1:
                self.reading.findings.disguise(suspects)
                for ask in suspects:
                    self.reading.findings.wait(ask.span, False, NONE.union(*(each.secrets for each in doubtful)))


def _holder_of(node: Expr) -> Local | None:
    return nodes.local_in(node.operands[0]) if nodes.is_apply(node, Operator.HOLDER) else None
