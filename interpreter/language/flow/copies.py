"""Works out where the rules can tell identical copies apart, so that a choice must not merge them."""

from collections.abc import Hashable, Iterable
from enum import Enum, auto

from interpreter.language.flow.knowledge import Knowledge
from interpreter.language.flow.local_uses import LocalUses
from interpreter.language.flow.piece_flow import PieceFlow, Use, has_pieces, is_private, shuffles, sole_part
from interpreter.language.flow.secret_holders import SecretHolders, named_by
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Model, Routine, Track, Zone
from interpreter.language.model.nodes import Block, Choose, Expr, Local, Menu, Stmt, blocks_of, declared_by

Locals = frozenset[Local]
Stretch = tuple[Block, int]  # the lines of a block from this index on

_DEEPEST_CALL = 4  # that a chosen piece is followed into
_SHUFFLING = (nodes.Draw, nodes.Move)
_CHOOSING = (Choose, Menu, nodes.Run, nodes.Shuffle)


class Fate(Enum):
    """What the rules do with a chosen piece."""

    READ = auto()  # only look at its fields
    SHUFFLED = auto()  # move it at once, and shuffle the zone that it left
    MOVED = auto()  # move it at once
    KEPT = auto()  # anything else


class Followers(Enum):
    """The players who can tell which pieces a local holds."""

    EVERYONE, HOLDER, NOBODY = auto(), auto(), auto()


class Ordering(Enum):
    """What the order of a zone's pieces means to the rules."""

    FELT = auto()  # it sets the order in which things happen
    READ = auto()  # pieces are taken or told by their places
    SECRET = auto()  # one of its pieces may be singled out in secret


class Copies:
    def __init__(self, model: Model, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._model, self._flow = model, PieceFlow(model.every(Zone), model.seats)
        self._held: dict[Stmt | Routine, Locals] = {}
        self._refills = any(zone.refill for zone in model.every(Zone))  # so that a draw may shuffle
        self._at_once: set[Stmt] = set()  # the lines of such loops
        self._fates: dict[Local, Fate] = {}
        self._secret: set[Hashable] = set()  # the locals of choices that some seat cannot follow
        self._telling, self._uses = self._flow.telling, LocalUses(self._flow)
        self._passed: dict[tuple[Local, int], bool] = {}  # whether a parameter is moved at once, by depth of call
        self._quiet: dict[tuple[int, int], tuple[set[Hashable], Stmt | None]] = {}
        self._hooked: dict[Routine, Locals] = {}
        self._followers: dict[Local, Followers] = {}

    def study_game(self) -> dict[Zone, Ordering]:
        """Gives the Ordering of zones. Examples and strategies are left out, since they must not change the game."""
        model = self._model
        parts = [each for each in model.routines if each.form != "example" and (each.on_piece or not model.play)]
        self.study([*filter(None, [model.play, model.special("payoff")]), *parts])
        return self._orderings()

    def study(self, roots: list[Routine]) -> None:
        """Takes in these routines and all that they run. What was found of other routines stays as it is."""
        new = self._flow.add(roots)
        self._uses, self._passed = LocalUses(self._flow), {}
        for routine in new:
            inner = [each for hook in routine.hooks for each in hook.routines]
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

    def fate(self, local: Local | None) -> Fate:
        return self._fates.get(local, Fate.READ) if local else Fate.READ

    def followers(self, local: Local) -> Followers:
        """Players cannot follow a piece that was singled out unseen, unless it is then moved by itself."""
        if local not in self._followers:
            flow = self._flow
            seen = Followers.HOLDER if local in flow.from_hands else Followers.EVERYONE
            seen = Followers.NOBODY if local in flow.from_unseen else seen
            self._followers[local] = Followers.EVERYONE if local in flow.from_moved else seen
        return self._followers[local]

    def _live(self, lines: Block, live: Locals, in_loop: Locals) -> Locals:
        """Goes backwards from the locals that are needed after the lines, and gives those needed before them."""
        for index in reversed(range(len(lines))):
            line = lines[index]
            match line:
                case nodes.Branch():
                    live = frozenset().union(*(self._live(body, live, in_loop) for body in blocks_of(line)))
                case nodes.Loop():
                    self._at_once.update(nodes.statements_in(line.body) if line.form == "at once" else ())
                    inner = self._uses.in_block(line.body)
                    again = {*inner.using, *(self._uses.by_line(line) if line.form == "while" else ())}
                    live |= again - inner.declared - {line.local}
                    self._live(line.body, live, live)
                    if line.local and line.local in self._telling:
                        self._fates[line.local] = Fate.KEPT
                case Menu():
                    after = live
                    for entry in line.entries:
                        live |= self._live(entry.body, after, in_loop) - {part.local for part in entry.parts}
                        for part in entry.parts:
                            self._note_choice(line, part.local, part.source, (entry.body, 0), (lines, index + 1))
                case Choose():
                    for part in line.parts:
                        self._note_choice(line, part.local, part.source, (lines, index + 1))
                case nodes.Bind():
                    live -= {line.local}
                case nodes.LeaveLoop():
                    live |= in_loop
            new = declared_by(line)
            live = live.difference(new) if new else live
            may_refill = isinstance(line, nodes.Draw) and self._refills
            if isinstance(line, _CHOOSING) or may_refill or (isinstance(line, nodes.Move) and line.shuffled):
                self._held[line] = live
            if used := self._uses.by_line(line):
                live = live.union(local for local in used if local not in new)
        return live

    def _note_choice(self, line: Choose | Menu, local: Local, source: Expr, *after: Stretch) -> None:
        """`after` is what runs next. The first stretch is the local's scope."""
        if local in self._telling:
            is_kept = local.changes or (isinstance(line, Choose) and line.puts_back)
            fate = Fate.KEPT if is_kept else self._fate(local, *after[0])
            self._fates[local] = Fate.SHUFFLED if fate == Fate.MOVED and self._is_shuffled(source, after) else fate
        stays = not has_pieces(local.type) or (self.fate(local) == Fate.KEPT and not _is_own(source, line.chooser))
        is_veiled = line in self._at_once and line.chooser.player and has_pieces(local.type)
        if stays and (is_veiled or not nodes.is_all_seats(line.chooser.audience, self._model.seats)):
            self._secret.add(local)

    def _fate(self, local: Local, lines: Block, start: int = 0, depth: int = 0) -> Fate:
        """MOVED if the piece leaves its place before anything else can depend on which copy it is."""
        uses = self._uses.in_block(lines)
        index = uses.next_use(local, start)
        if index is None:
            return Fate.READ
        if uses.is_disturbed(start, index):
            return Fate.KEPT
        match line := lines[index]:
            case nodes.Move() if nodes.local_in(line.pieces) is local:
                return Fate.MOVED
            case nodes.Run(call=nodes.Call(named=Routine() as rule) as call) if depth < _DEEPEST_CALL:
                passed = zip(rule.parameters, call.arguments, strict=True)
                given = [own for own, each in passed if nodes.local_in(each) is local]
                if len(given) == 1 and self._moves_at_once(rule, given[0], depth + 1):
                    return Fate.MOVED
            case nodes.Branch() if local not in self._uses.by_line(line):
                fates = {self._fate(local, body, 0, depth) for body in blocks_of(line)}
                if fates == {Fate.MOVED} or (Fate.KEPT not in fates and uses.next_use(local, index + 1) is None):
                    return Fate.MOVED
        return Fate.KEPT

    def _moves_at_once(self, rule: Routine, parameter: Local, depth: int) -> bool:
        if (parameter, depth) not in self._passed:
            is_plain = all(hook.when == "after" for hook in rule.hooks)
            self._passed[parameter, depth] = is_plain and self._fate(parameter, rule.body, 0, depth) == Fate.MOVED
        return self._passed[parameter, depth]

    def _is_shuffled(self, source: Expr, after: Iterable[Stretch]) -> bool:
        """Whether the zone is shuffled before its order can matter, as after a search of a deck."""
        zone = nodes.source_zone(source)
        if not (zone and sole_part(zone)):
            return False
        for lines, start in after:
            if (id(lines), start) not in self._quiet:  # all the entries of a menu go on to the same lines
                self._quiet[id(lines), start] = _quiet_lines(lines, start)
            named, end = self._quiet[id(lines), start]
            if sole_part(zone) in named:
                return False
            if end:
                return shuffles(end, zone)
        return False

    def _orderings(self) -> dict[Zone, Ordering]:
        flow, model = self._flow, self._model
        shown = [zone for zone in model.every(Zone) if zone.visibility == "top only"]
        actives = {id(hook.row.active): hook.row.active for hook in model.hooks if hook.row and hook.row.active}
        hooking = [zone for active in actives.values() for zone in active.zones]
        held = (live for during, live in self._held.items() if not isinstance(during, _SHUFFLING))  # no player chooses
        holders = {*filter(is_private, model.every(Track)), *self._secret}.union(*held)
        face_down = self._knowledge.traffic.face_down if model.edition >= 3 else set()
        lost_in = self._knowledge.findings.singled_out_in if model.edition >= 3 else set()
        found: dict[Ordering, Iterable[Hashable]] = {
            Ordering.FELT: flow.order_sources(Use.POSITION, Use.SEQUENCE, *shown, *hooking, through_zones=True),
            Ordering.READ: flow.order_sources(Use.POSITION, *shown),
            Ordering.SECRET: [*SecretHolders(flow, self._secret, face_down).zones(holders), *lost_in],
        }
        return {zone: order for order, zones in found.items() for zone in zones if isinstance(zone, Zone)}


def _in_order(locals_: Locals) -> list[Local]:
    return sorted((each for each in locals_ if each.type.form != "zone"), key=lambda local: local.name)


def _is_own(source: Expr, chooser: nodes.Chooser) -> bool:
    zone = nodes.source_zone(source)
    if not (isinstance(zone, nodes.ZoneOrTrack) and zone.key and chooser.player):
        return False
    is_a_hand = isinstance(part := sole_part(zone), Zone) and part.visibility == "private"
    return is_a_hand and zone.key.span.text == chooser.player.span.text


def _quiet_lines(lines: Block, start: int) -> tuple[set[Hashable], Stmt | None]:
    """What the lines name while they only move, reveal and say; and the first line that may do more."""
    named: set[Hashable] = set()
    for index in range(start, len(lines)):
        line = lines[index]
        if not isinstance(line, nodes.Move | nodes.Reveal | nodes.Say):
            return named, line
        named.update(own := set(map(named_by, nodes.walk(line))))
        if any(isinstance(each, Routine) for each in own):
            return named, line
    return named, None
