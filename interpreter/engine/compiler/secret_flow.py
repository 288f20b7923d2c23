"""Finds whether a game keeps secrets other than the names of its hidden pieces.

If it keeps none, a bot needs only to deal those names afresh, which is quick. Otherwise it runs the game again. To be
wrong in that direction costs only time, so where this is unsure it says that there is a secret.
"""

from collections.abc import Container, Hashable, Iterable
from typing import NamedTuple, cast

from interpreter.diagnostics import Span
from interpreter.engine.compiler.knowers import (
    ALL,
    NOBODY,
    Effects,
    Value,
    Who,
    both,
    face_of,
    holds_pieces,
    is_in_a_row,
    joined,
)
from interpreter.language.checker.leaks import loops_over_holders
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Hook, Model, Routine, Track, Zone
from interpreter.language.model.nodes import Apply, Block, Const, Expr, Local, Operator, Read, ZoneOrTrack

_MOST_STEPS = 300_000
_DEEPEST = 200
_COUNTING = (Operator.IS, Operator.IS_NOT, Operator.COUNT, Operator.ANY)


class Secrets(NamedTuple):
    of_choices: bool  # some pick or roll is not shown to all
    of_pieces: bool  # a value that comes of a hidden piece may still be kept when another player chooses
    shuffles: bool
    held_at: frozenset[Span]  # the choices at which the chooser may have such a value


class _TooBig(Exception):
    pass


class _Game:
    def __init__(self, model: Model) -> None:
        self.model, self.steps, self.depth = model, 0, 0
        self.has_secret_choices = self.has_shuffles = False
        self.kept: set[Span] = set()  # the lines at which another player could gain by a secret
        self.held_at: set[Span] = set()
        self.face_down: set[Zone] = set()
        self.shuffled: set[Zone] = set()
        self.tracks: dict[Track, Value] = {}
        self.effects: dict[Hashable, Effects] = {}
        self.warned_of = loops_over_holders(model)
        self._begun: set[Hashable] = set()

    def study(self, play: Routine) -> None:
        """What one line finds may bear on those before it, so the game is read until nothing is new."""
        before = None
        while before != (now := (set(self.face_down), set(self.shuffled), dict(self.tracks), dict(self.effects))):
            before, self._begun = now, set()
            self.call(play, (), ALL)

    def seer(self, zone: Zone, holder: Who) -> Who:
        if zone.visibility == "private":
            return holder
        return ALL if zone.visibility == "public" and zone not in self.face_down else NOBODY

    def call(self, routine: Routine, given: tuple[Value, ...], control: Who) -> Effects:
        key = routine, given, control
        if key not in self._begun:
            self._begun.add(key)
            self.depth += 1
            frame = _Frame(self, dict(zip(routine.parameters, given, strict=False)), control)
            if routine.hook and routine.hook.when == "was":
                frame.remember(routine.body)
            if routine.hook and routine.hook.condition and routine is routine.hook.routine:
                frame.control = frame.value(routine.hook.condition).knower
                frame.result = Value(frame.control)
            for hook in routine.hooks:
                if hook.when != "so_far":
                    frame.run_hook(hook, given)
            frame.order_hooks(routine)
            frame.block(routine.body)
            # Twice, since any of them may come after any other.
            for hook in [hook for hook in routine.hooks if hook.when == "so_far"] * 2:
                frame.run_hook(hook, (*given, frame.result))
            ends = [None if each.changes else frame.locals.get(each) for each in routine.parameters]
            shown = tuple(each is not None and each.knower == each.seer == ALL for each in ends)
            self.effects[key] = Effects(frame.result, frozenset(frame.asks), frozenset(frame.shuffled), shown)
            self.depth -= 1
        return self.effects.get(key, Effects())


class _Frame:
    def __init__(self, game: _Game, locals_: dict[Local, Value], control: Who) -> None:
        self.game, self.locals = game, locals_
        self._called = control  # who knows that the routine is running
        self.control: Who = ALL  # and, given that, who knows that this line is
        self.result = Value()
        self.asks: set[tuple[Span, Who]] = set()
        self.shuffled: set[Zone] = set()
        self._outside: set[Local] | None = None  # within an `at once` loop, the locals from before it
        self._left: dict[str, Who] = {"loop": ALL, "routine": ALL}  # who knows whether it has been left

    @property
    def _reached(self) -> Who:
        return both(self._called, self._reached_here)

    @property
    def _reached_here(self) -> Who:
        return both(self.control, both(self._left["loop"], self._left["routine"]))

    def _keep(self, span: Span, *knowers: Who) -> None:
        if any(knower != ALL for knower in knowers):
            self.game.kept.add(span)

    def _pass(self, effects: Effects, but: Container[Local] = ()) -> None:
        """The locals live through these choices and shuffles."""
        self.asks |= effects.asks
        self.shuffled |= effects.shuffled
        for local, held in self.locals.items() if effects.asks or effects.shuffled else ():
            if holds_pieces(local) and held.zones & effects.shuffled:
                held = held._replace(knower=NOBODY)  # which place it points to
            if held.knower != ALL and local not in but:
                asked = {(span, who == held.knower != NOBODY) for span, who in effects.asks}
                self.locals[local] = held._replace(asked=held.asked | asked)

    def _use(self, span: Span, held: Value) -> Value:
        for asked_at, by_knower in held.asked:
            if by_knower:
                self.game.held_at.add(asked_at)
            else:
                self.game.kept.add(span)
        return held._replace(asked=frozenset())

    def _bind(self, local: Local, value: Value) -> None:
        is_nameless = local.type.form == "player" and value.player == NOBODY
        self.locals[local] = value._replace(player=NOBODY if local.changes else local if is_nameless else value.player)

    def run_hook(self, hook: Hook, given: tuple[Value, ...]) -> None:
        if _is_never(hook.condition):
            return
        zones = hook.row.active.zones if hook.row and hook.row.active else ()
        this = joined(Value(), *(Value(seer=self.game.seer(zone, NOBODY)) for zone in zones))
        # Only a piece that the chooser knows adds an entry, and one that lies face down does nothing.
        if hook.when == "offer" or all(zone.visibility == "public" for zone in zones):
            this = Value()
        effects = self.game.call(hook.routine, (this, *given), both(self._reached, this.seer))
        if hook.action:
            effects = self.game.call(hook.action, (this, *given, effects.result), self._reached)
        self.result = joined(self.result, effects.result, face_of(this))
        self._pass(effects)

    def order_hooks(self, routine: Routine) -> None:
        if self.game.model.hooks_go_by_choice and any(x.row and x.when in ("before", "after") for x in routine.hooks):
            self._pass(Effects(asks=frozenset([(routine.span, NOBODY)])))

    def remember(self, lines: Block) -> None:
        """What `was` holds is not followed to where it is used."""
        for line in lines:
            held = self.value(cast(nodes.Bind, line).value)
            self._keep(line.span, held.knower, held.seer)

    def _call(self, node: nodes.Call, control: Who) -> Value:
        given, which = tuple(map(self.value, node.arguments)), self.value(node.routine).knower
        if isinstance(node.routine, Const):
            routines = [node.routine.value]
        elif isinstance(node.routine, nodes.Lookup):
            routines = list(dict.fromkeys(node.routine.column.values.values()))
        else:
            routines = [each for each in self.game.model.routines if each.on_piece]
        called = [self.game.call(each, given, both(control, which)) for each in routines if each]
        asks = frozenset[tuple[Span, Who]]().union(*(each.asks for each in called))
        self._pass(Effects(asks=asks, shuffled=frozenset[Zone]().union(*(each.shuffled for each in called))))
        self._ask_under(which, asks)
        if asks and self._outside is not None:  # the other players' picks are waiting meanwhile
            self._keep(node.span, *(held.knower for local, held in self.locals.items() if local not in self._outside))
        for argument, is_shown in zip(node.arguments, called[0].shown if len(called) == 1 else (), strict=False):
            if is_shown and isinstance(argument, Read) and self.locals.get(argument.local, Value()).knower != ALL:
                self._show(argument.local)
        results = [each.result for each in called] or [Value()]
        return joined(*results)._replace(knower=joined(Value(which), *results).knower, player=NOBODY)

    def _ask_under(self, knower: Who, asks: Iterable[tuple[Span, Who]]) -> None:
        """Which line asks is itself a secret."""
        for span, who in asks if knower != ALL else ():
            self._use(span, Value(asked=frozenset([(span, who == knower != NOBODY)])))

    def value(self, node: Expr) -> Value:
        game = self.game
        game.steps += 1
        if game.steps > _MOST_STEPS or game.depth > _DEEPEST:
            raise _TooBig
        match node:
            case Const():
                return Value(player=node.value if node.type.form == "player" else NOBODY)
            case Read():
                return self._use(node.span, self.locals.get(node.local, Value()))
            case nodes.Lookup():
                return face_of(self.value(node.piece))
            case nodes.Let():
                self._bind(node.local, self.value(node.value))
                return self.value(node.body)
            case nodes.Call():
                return self._call(node, ALL)
            case ZoneOrTrack():
                key = self.value(node.key) if node.key else Value()
                if isinstance(node.of, Zone):
                    return Value(
                        key.knower, game.seer(node.of, node.of.holder or key.player), zones=frozenset([node.of])
                    )
                held = game.tracks.get(node.of, Value())
                is_lost = bool(held.zones & game.shuffled)
                return held._replace(knower=NOBODY if is_lost else face_of(key).knower)
            case nodes.Aggregate():
                source = self.value(node.source)
                self._bind(node.member, source._replace(player=NOBODY))
                body = self.value(node.body)
                knower = both(source.knower, NOBODY if body.knower == node.member else body.knower)
                return (source if node.type == node.source.type else Value())._replace(knower=knower, player=NOBODY)
        return self._operation(node, [self.value(each) for each in node.operands])

    def _operation(self, node: Apply, given: list[Value]) -> Value:
        whole = joined(*given)._replace(player=NOBODY)
        if node.operator is Operator.EVERY and not whole.zones:
            named = [each.value for each in node.operands if isinstance(each, Const) and isinstance(each.value, Zone)]
            zones = named or [zone for zone in self.game.model.every(Zone) if zone.type.name == node.type.member.name]
            seers = (Value(seer=self.game.seer(zone, NOBODY)) for zone in zones)
            return joined(Value(zones=frozenset(zones)), *seers)
        if node.operator in _COUNTING and given[0].is_counted and all(map(_is_nothing, node.operands[1:])):
            return Value()
        if node.operator is Operator.OWNER:
            return Value(whole.knower) if is_in_a_row(whole) else face_of(whole)
        if node.operator is Operator.HOST:
            return Value(whole.knower)
        is_top = node.operator is Operator.LAST and isinstance(node.operands[0], Apply)
        if is_top and cast(Apply, node.operands[0]).operator is Operator.CONTENTS:
            is_shown = all(zone.visibility == "top only" and zone not in self.game.face_down for zone in whole.zones)
            return whole._replace(seer=ALL) if is_shown else whole
        return whole if node.type.form in ("piece", "group", "zone") else Value(whole.knower)

    def block(self, lines: Block) -> None:
        outer = set(self.locals)
        for line in lines:
            self._line(line)
        self.locals = {local: held for local, held in self.locals.items() if local in outer}

    def _line(self, line: nodes.Stmt) -> None:
        match line:
            case nodes.Bind():
                value = self.value(line.value)
                knower = value.knower if line.is_new else both(value.knower, self._reached_here)
                self._bind(line.local, value._replace(knower=knower))
            case nodes.Give():
                self.result = joined(self.result, self.value(line.returned.value), Value(self._reached_here))
            case nodes.LeaveLoop() | nodes.EndRule():
                what = "loop" if isinstance(line, nodes.LeaveLoop) else "routine"
                self._left[what] = both(self._left[what], self.control)
            case nodes.Run(call=nodes.Call() as call):
                self._call(call, self._reached)
            case nodes.Branch():
                self._branch(line)
            case nodes.Loop(form="at once"):
                self._outside = set(self.locals)
                self._loop(line)
                self._outside = None
            case nodes.Loop():
                self._loop(line)
            case nodes.Choose() | nodes.Menu():
                self._choice(line)
            case nodes.Store():
                self._store(line)
            case nodes.SetOwner():
                self._keep(line.span, self.value(line.owner).knower)
            case nodes.Lasting():
                self._keep(line.span, self._reached, *(self.locals.get(each, Value()).knower for each in line.kept))
            case nodes.Create() | nodes.Move() | nodes.Draw():
                self._travel(line)
            case nodes.Shuffle():
                zones = frozenset(zone for zone in self.value(line.zone).zones if self.game.seer(zone, NOBODY) != ALL)
                self.game.shuffled |= zones
                self.game.has_shuffles = True
                self._pass(Effects(shuffled=zones))
            case nodes.Reveal():
                self.value(line.pieces)
                if line.field is None and self._is_everyone(line.audience) and (local := _local_in(line.pieces)):
                    self._show(local)
            case nodes.Say():
                for part in line.text.parts:
                    if not isinstance(part, str):
                        self.value(part)
                        if isinstance(part, Read) and not holds_pieces(part.local):
                            self._show(part.local)
            case nodes.Ending() | nodes.Sit():
                self.value(line.players)

    def _show(self, local: Local) -> None:
        self.locals[local] = self.locals.get(local, Value())._replace(knower=ALL, seer=ALL, asked=frozenset())

    def _is_everyone(self, audience: Expr) -> bool:
        return isinstance(audience, Const) and len(set(audience.value)) == self.game.model.seats

    def _alternatives(self, blocks: Iterable[tuple[Who, Block]]) -> list[set[tuple[Span, Who]]]:
        """Runs each from the same start, and gives the choices that each makes."""
        start, control, earlier, ends, asks = self.locals, self.control, self.asks, [], []
        for knower, lines in blocks:
            self.locals, self.control, self.asks = dict(start), both(control, knower), set()
            self.block(lines)
            ends.append(self.locals)
            asks.append(self.asks)
        self.locals = {local: joined(*(end[local] for end in ends)) for local in start} if ends else start
        self.control, self.asks = control, earlier.union(*asks)
        return asks

    def _branch(self, line: nodes.Branch) -> None:
        knower, blocks = cast(Who, ALL), []
        for test, body in line.branches:
            knower = both(knower, self.value(test).knower)
            blocks.append((knower, body))
        blocks.append((knower, line.otherwise))
        asks = self._alternatives(blocks)
        for mine, (_, body) in zip(asks, blocks, strict=True):
            # That a player is asked at all is plain to see. Which of two lines is asking need not be.
            rivals = {who for other in asks if other is not mine for _, who in other}
            leaves = any(isinstance(each, nodes.Ending | nodes.EndRule | nodes.LeaveLoop) for each in body)
            self._ask_under(knower, (ask for ask in mine if leaves or ask[1] in rivals))

    def _loop(self, line: nodes.Loop) -> None:
        outer, held = self._left["loop"], Local("members", line.operand.type)
        self.locals[held], before = self.value(line.operand), None
        first, rest_follows = self.locals[held], _follows_from_first(line.operand, self.game.model.seats)
        rest_follows = rest_follows or line in self.game.warned_of
        while before != (self.locals, self._left):
            before = dict(self.locals), dict(self._left)
            given = self.value(line.operand) if line.form == "while" else first
            if line.form != "while" and not rest_follows:
                self._use(line.span, self.locals[held])
            if line.local:
                self._bind(line.local, given._replace(player=NOBODY))
            self._alternatives([(given.knower, line.body), (ALL, ())])
            if line.local:
                del self.locals[line.local]
                # In the next pass, the loop's local is another player.
                for local, value in self.locals.items():
                    knower, seer = (NOBODY if who == line.local else who for who in (value.knower, value.seer))
                    self.locals[local] = value._replace(knower=knower, seer=seer)
        del self.locals[held]
        self._left["loop"] = outer

    def _choice(self, line: nodes.Choose | nodes.Menu) -> None:
        chooser = self.value(line.chooser.player).player if line.chooser.player else NOBODY
        is_open = self._is_everyone(line.chooser.audience)
        self.game.has_secret_choices |= not is_open
        if isinstance(line.chooser.player, Read):
            self._show(line.chooser.player.local)
        if line.chooser.player:
            # Any other seat imagines a pass of an `at once` loop from its start, and so without the chooser's secrets.
            inner = set() if self._outside is None else self.locals.keys() - self._outside
            own = {local for local in inner if self.locals[local].knower == chooser != NOBODY}
            self._pass(Effects(asks=frozenset([(line.span, chooser)])), own)
        offered: list[tuple[Local | None, Expr | None, Expr | None]] = []
        for each in [line] if isinstance(line, nodes.Choose) else line.entries:
            offered.append((each.local, each.source, each.most if isinstance(each, nodes.Choose) else each.condition))
            offered += [(part.local, part.source, None) for part in each.more]
        for local, source, condition in offered:
            value = self.value(source) if source else Value()
            limit = self.value(condition) if condition else Value()
            if not is_open:  # the offers of a secret choice would hint at the real pieces
                self._keep(line.span, value.knower, value.seer, limit.knower)
            if local:
                in_hand = any(zone.visibility == "private" for zone in value.zones)
                knower = value.seer if in_hand and holds_pieces(local) else ALL
                self._bind(local, value._replace(knower=knower, player=NOBODY, is_counted=True))
        if isinstance(line, nodes.Menu):
            self._alternatives((ALL, entry.body) for entry in line.entries)
            for local in nodes.declared_by(line):
                del self.locals[local]

    def _store(self, line: nodes.Store) -> None:
        track, value = cast(Track, line.place.of), self.value(line.value)
        key = self.value(line.place.key) if line.place.key else Value()
        is_seen = not track.private and (key.seer == ALL or is_in_a_row(key))
        if not is_seen:
            self._keep(line.span, value.knower, face_of(key).knower, self._reached)
        if track.type.form in ("piece", "zone"):
            self._keep(line.span, value.knower if track.type.form == "piece" else ALL)
            self._keep(line.span, NOBODY if track.type.form == "piece" and value.zones & self.game.shuffled else ALL)
            stored = Value(seer=ALL if value.seer == ALL else NOBODY, zones=value.zones)
            self.game.tracks[track] = joined(self.game.tracks.get(track, Value()), stored)
        elif isinstance(line.value, Read) and is_seen:
            self._show(line.value.local)

    def _travel(self, line: nodes.Create | nodes.Move | nodes.Draw) -> None:
        game, target = self.game, self.value(line.zone)
        source = line.pieces if isinstance(line, nodes.Move) else line.origin if isinstance(line, nodes.Draw) else None
        moved = self.value(source) if source else Value()
        stays_down = moved.seer != ALL and any(zone in game.face_down for zone in moved.zones)
        if line.face_down or stays_down:
            game.face_down |= {zone for zone in target.zones if zone.visibility in ("public", "top only")}
        shown = not (line.face_down or stays_down) and all(zone.visibility == "public" for zone in target.zones)
        seer = ALL if shown else target.seer if target.seer != ALL else NOBODY
        if isinstance(line, nodes.Create) and not shown:
            self._keep(line.span, self.value(line.deck).knower, self._reached)
        if isinstance(line, nodes.Draw):
            self.value(line.count)
            game.has_shuffles |= any(zone.refill for zone in moved.zones)
        self._follow(moved.zones, target.zones)
        if not isinstance(line, nodes.Move):
            if line.arrivals:
                self.locals[line.arrivals] = Value(seer=seer, zones=target.zones)
        elif local := _local_in(line.pieces):
            # All saw where it went, and can point to it there, unless that is in a hand.
            in_hand = any(zone.visibility == "private" for zone in target.zones)
            is_known = moved.seer == ALL and not in_hand
            knower = moved.knower if in_hand else ALL
            self.locals[local] = Value(knower, ALL if is_known else seer, zones=target.zones)

    def _follow(self, origins: frozenset[Zone], targets: frozenset[Zone]) -> None:
        """Any piece there that a local or a track names may be among those that move."""
        for local, held in self.locals.items():
            if holds_pieces(local) and held.zones & origins:
                self.locals[local] = held._replace(zones=held.zones | targets)
        for track, held in self.game.tracks.items():
            if track.type.form == "piece" and held.zones & origins:
                self.game.tracks[track] = held._replace(zones=held.zones | targets)


def _follows_from_first(group: Expr, seats: int) -> bool:
    """Whether a loop's later players are known once its first is."""
    while isinstance(group, nodes.Aggregate) and group.operator == "where" and seats == 2:
        group = group.source
        if isinstance(group, Apply) and group.operator is Operator.OTHERS:
            return True
    return isinstance(group, Apply) and group.operator is Operator.AROUND


def _is_never(test: Expr | None) -> bool:
    """As with an option that is off."""
    if isinstance(test, Apply) and test.operator is Operator.AND:
        return any(map(_is_never, test.operands))
    if isinstance(test, Apply) and test.operator is Operator.IS:
        left, right = test.operands
        return isinstance(left, Const) and isinstance(right, Const) and left.value != right.value
    return isinstance(test, Const) and test.value == 0


def _is_nothing(node: Expr) -> bool:
    return isinstance(node, Const) and node.value is None


def _local_in(pieces: Expr) -> Local | None:
    inner = pieces.operands[0] if isinstance(pieces, Apply) and pieces.operator is Operator.SINGLE else pieces
    return inner.local if isinstance(inner, Read) and holds_pieces(inner.local) else None


def find_secrets(model: Model) -> Secrets:
    game = _Game(model)
    try:
        if model.play:
            game.study(model.play)
    except (_TooBig, RecursionError):
        return Secrets(True, True, True, frozenset())
    return Secrets(game.has_secret_choices, bool(game.kept), game.has_shuffles, frozenset(game.held_at))
