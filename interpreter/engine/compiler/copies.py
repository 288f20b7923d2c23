"""Works out where the rules can tell identical copies apart, so that a choice must not merge them."""

from collections.abc import Hashable, Iterable, Iterator

from interpreter.engine.compiler.piece_flow import PieceFlow, Use, callees, has_pieces, is_open, is_private
from interpreter.engine.machine.layout import Fate, Held, Ordering
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Model, Routine, Track, Zone
from interpreter.language.model.nodes import Apply, Block, Choose, Const, Expr, Local, Menu, Read, Stmt, ZoneOrTrack

Locals = frozenset[Local]

_DEEPEST_CALL = 4  # that a chosen piece is followed into
_DISTURBING = nodes.Move | nodes.Draw | nodes.Shuffle | nodes.Create | nodes.Run | Choose | Menu


class Copies:
    def __init__(self, model: Model) -> None:
        self._model, self._flow = model, PieceFlow(model.every(Zone), model.seats)
        self._held: dict[Stmt | Routine, Locals] = {}
        self._fates: dict[Local, int] = {}
        self._secret: set[Hashable] = set()  # the locals of choices that some seat cannot follow
        self._telling: set[Hashable] = set()
        self._moved: set[Hashable] = set()
        self._hooked: dict[Routine, Locals] = {}
        self._followers: dict[Local, int] = {}

    def study_game(self) -> dict[Zone, int]:
        """Gives the Ordering of zones. Examples and strategies are left out, since they must not change the game."""
        model = self._model
        parts = [each for each in model.routines if each.form != "example" and (each.on_piece or not model.play)]
        self.study([*filter(None, [model.play, model.special("payoff")]), *parts])
        return self._orderings()

    def study(self, roots: list[Routine]) -> None:
        """Takes in these routines and all that they run. What was found of other routines stays as it is."""
        new = self._flow.add(roots)
        if new:
            self._telling, self._moved = self._flow.sources(Use.IDENTITY), self._flow.sources(Use.MOVING)
        for routine in new:
            inner = [each for hook in routine.hooks for each in (hook.routine, hook.action) if each]
            pairs = (pair for each in inner for pair in zip(routine.parameters, each.parameters[1:], strict=False))
            hooked = self._hooked[routine] = frozenset(own for own, theirs in pairs if theirs in self._telling)
            self._held[routine] = self._live(routine.body, hooked, frozenset())
            if routine.hook and routine is routine.hook.action:
                this, *_, candidate = routine.parameters
                self._fates[this] = Fate.KEPT if this in self._telling else Fate.READ
                self._fates[candidate] = self._fate(candidate, routine.body)

    def held(self, during: Stmt | Routine) -> list[Local]:
        """The locals whose pieces the rules will go on to treat as particular copies. For a routine, at its start."""
        return _in_order(self._held.get(during, frozenset()))

    def hooked(self, routine: Routine) -> list[Local]:
        """The parameters that its hooks treat so."""
        return _in_order(self._hooked.get(routine, frozenset()))

    def awaited(self, loop: nodes.Loop) -> list[Local]:
        """Its local, if the loop will treat each piece so."""
        return [loop.local] if loop.local and loop.local.type.form == "piece" and loop.local in self._fates else []

    def fate(self, local: Local | None) -> int:
        return self._fates.get(local, Fate.READ) if local else Fate.READ

    def followers(self, local: Local) -> int:
        """Players cannot follow a piece that was singled out unseen, unless it is then moved by itself."""
        if local not in self._followers:
            sources = self._flow.sources(local)
            unseen = {each.visibility for each in sources if isinstance(each, Zone)} - {"public", "top only"}
            is_followed = not unseen or any(isinstance(each, Local) for each in sources & self._moved)
            self._followers[local] = (
                Held.EVERYONE if is_followed else Held.HOLDER if unseen == {"private"} else Held.NOBODY
            )
        return self._followers[local]

    def _uses(self, line: Stmt) -> Locals:
        reads = self._flow.reads[line]
        return frozenset(local for local, sinks in reads if any(sink in self._telling for sink, _ in sinks))

    def _live(self, lines: Block, live: Locals, in_loop: Locals) -> Locals:
        """Goes backwards from the locals that are needed after the lines, and gives those needed before them."""
        for index in reversed(range(len(lines))):
            line = lines[index]
            match line:
                case nodes.Branch():
                    bodies = (*(body for _, body in line.branches), line.otherwise)
                    live = frozenset().union(*(self._live(body, live, in_loop) for body in bodies))
                case nodes.Loop():
                    inner = list(nodes.statements_in(line.body))
                    again = frozenset().union(*map(self._uses, inner), self._uses(line) if line.form == "while" else ())
                    live |= again - {line.local, *(local for each in inner for local in _declared(each))}
                    self._live(line.body, live, live)
                    if line.local and line.local in self._telling:
                        self._fates[line.local] = Fate.KEPT
                case Menu():
                    after = live
                    for entry in line.entries:
                        live |= self._live(entry.body, after, in_loop) - {entry.local}
                        self._note_choice(line, entry.local, entry.source, entry.body, lines[index + 1 :])
                case Choose():
                    self._note_choice(line, line.local, line.source, lines[index + 1 :], ())
                case nodes.Bind():
                    live -= {line.local}
                case nodes.LeaveLoop():
                    live |= in_loop
            live -= set(_declared(line))
            if isinstance(line, Choose | Menu | nodes.Run | nodes.Shuffle):
                self._held[line] = live
            live |= self._uses(line)
        return live

    def _note_choice(
        self, line: Choose | Menu, local: Local | None, source: Expr | None, scope: Block, then: Block
    ) -> None:
        if local is None or source is None:
            return
        if local in self._telling:
            fate = (
                Fate.KEPT
                if local.changes or (isinstance(line, Choose) and line.puts_back)
                else self._fate(local, scope)
            )
            self._fates[local] = Fate.SHUFFLED if fate == Fate.MOVED and _is_shuffled(source, scope + then) else fate
        stays = not has_pieces(local.type) or (self.fate(local) == Fate.KEPT and not _is_own(source, line.chooser))
        if stays and not is_open(line.chooser, self._model.seats):
            self._secret.add(local)

    def _fate(self, local: Local, lines: Block, depth: int = 0) -> int:
        """MOVED if the piece leaves its place before anything else can depend on which copy it is."""
        for index, line in enumerate(lines):
            inner = list(nodes.statements_in((line,)))
            if not any(local in self._uses(each) for each in inner):
                if any(isinstance(each, _DISTURBING) for each in inner):
                    return Fate.KEPT if self._is_used(local, lines[index:]) else Fate.READ
                continue
            match line:
                case nodes.Move() if _is_just(line.pieces, local):
                    return Fate.MOVED
                case nodes.Run(call=nodes.Call(routine=Const()) as call) if depth < _DEEPEST_CALL:
                    (rule,) = callees(call)
                    given = [
                        own for own, each in zip(rule.parameters, call.arguments, strict=True) if _is_just(each, local)
                    ]
                    is_plain = len(given) == 1 and all(hook.when == "after" for hook in rule.hooks)
                    if is_plain and self._fate(given[0], rule.body, depth + 1) == Fate.MOVED:
                        return Fate.MOVED
                case nodes.Branch() if local not in self._uses(line):
                    bodies = (*(body for _, body in line.branches), line.otherwise)
                    fates = {self._fate(local, body, depth) for body in bodies}
                    if fates == {Fate.MOVED} or (
                        Fate.KEPT not in fates and not self._is_used(local, lines[index + 1 :])
                    ):
                        return Fate.MOVED
            return Fate.KEPT
        return Fate.READ

    def _is_used(self, local: Local, lines: Block) -> bool:
        return any(local in self._uses(each) for each in nodes.statements_in(lines))

    def _orderings(self) -> dict[Zone, int]:
        flow, model = self._flow, self._model
        shown = [zone for zone in model.every(Zone) if zone.visibility == "top only"]
        hooking = [zone for hook in model.hooks if hook.row and hook.row.active for zone in hook.row.active.zones]
        holders = {*filter(is_private, model.every(Track)), *self._secret}.union(*self._held.values())
        found: dict[int, Iterable[Hashable]] = {
            Ordering.FELT: flow.sources(
                Use.POSITION, Use.SEQUENCE, *shown, *hooking, in_order=True, through_zones=True
            ),
            Ordering.READ: flow.sources(Use.POSITION, in_order=True) | set(shown),
            Ordering.SECRET: {zone for holder in holders for zone in self._marked_in_secret(holder)},
        }
        return {zone: order for order, zones in found.items() for zone in zones if isinstance(zone, Zone)}

    def _marked_in_secret(self, holder: Hashable) -> set[Zone]:
        """Its zones, if a secret decides which of their pieces it holds. To offer just that copy apart would tell."""
        zones = {each for each in self._flow.sources(holder) if isinstance(each, Zone)}
        if is_private(holder) and any(zone.visibility != "private" for zone in zones):
            return zones
        seen, waiting = {holder}, [holder] * bool(zones)
        while waiting:
            part = waiting.pop()
            code = part.body if isinstance(part, Routine) else self._flow.definitions.get(part, [])
            if part in self._secret or None in code:
                return zones
            for other in _named_in(code):
                is_unseen = isinstance(other, Zone) and other.visibility != "public" and other not in zones
                if is_unseen or (is_private(other) and other is not holder):
                    return zones
                if other not in seen and isinstance(other, Local | Routine):
                    seen.add(other)
                    waiting.append(other)
        return set()


def _in_order(locals_: Locals) -> list[Local]:
    return sorted((each for each in locals_ if each.type.form != "zone"), key=lambda local: local.name)


def _named_in(code: Iterable[object]) -> Iterator[Hashable]:
    for node in nodes.walk(*code):
        if isinstance(node, Read | ZoneOrTrack):
            yield node.local if isinstance(node, Read) else node.of
        elif isinstance(node, Const) and isinstance(node.value, Routine | Zone):
            yield node.value


def _declared(line: Stmt) -> list[Local | None]:
    if isinstance(line, Choose | nodes.Loop) or (isinstance(line, nodes.Bind) and line.is_new):
        return [line.local]
    if isinstance(line, Menu):
        return [entry.local for entry in line.entries]
    return [line.arrivals] if isinstance(line, nodes.Create | nodes.Draw) else []


def _is_just(value: Expr, local: Local) -> bool:
    value = value.operands[0] if isinstance(value, Apply) and value.operator is nodes.Operator.SINGLE else value
    return isinstance(value, Read) and value.local is local


def _zone_of(source: Expr) -> Expr:
    while isinstance(source, nodes.Aggregate):
        source = source.source
    return source.operands[0] if isinstance(source, Apply) and source.operator is nodes.Operator.CONTENTS else source


def _is_own(source: Expr, chooser: nodes.Chooser) -> bool:
    zone = _zone_of(source)
    if not (isinstance(zone, ZoneOrTrack) and isinstance(zone.of, Zone) and zone.key and chooser.player):
        return False
    return zone.of.visibility == "private" and zone.key.span.text == chooser.player.span.text


def _is_shuffled(source: Expr, lines: Block) -> bool:
    """Whether the zone is shuffled before its order can matter, as after a search of a deck."""
    zone = _zone_of(source)
    for line in lines if isinstance(zone, ZoneOrTrack) else ():
        if isinstance(line, nodes.Shuffle) and line.zone.span.text == zone.span.text:
            return True
        if not isinstance(line, nodes.Move | nodes.Reveal | nodes.Say):
            break
        if any(isinstance(each, Routine) or each is getattr(zone, "of", None) for each in _named_in([line])):
            break
    return False
