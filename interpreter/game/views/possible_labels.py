"""Finds, without playing, the labels that a game's choices can have."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path

from interpreter.engine.compiler.optimise.optimizer import Optimizer
from interpreter.engine.compiler.program import Program
from interpreter.game.story.log_reader import Namer, tuple_label
from interpreter.language.model.declarations import Deck, Row, Zone, format_value
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Choose,
    Const,
    Entry,
    Expr,
    Menu,
    Operator,
    Part,
    statements_in,
)

_USUAL_NUMBERS = range(51)  # for a choice among numbers that are only known in play
_MOST_CANDIDATES = 1_000  # of one range
_MOST_LABELS = 100_000


class Labels:
    """Those of the players' choices, or of chance's, in the order of the file."""

    def __init__(self, program: Program, by_chance: bool) -> None:
        model = self._model = program.model
        self._optimizer, self._namer = Optimizer(), Namer(program, None)
        self.known: dict[str, None] = {}
        self.complete = True  # no other label can come up
        self.has_groups = False  # a whole group may be chosen, and those are too many to list
        if by_chance and model.rows:
            self._add(model.rows)  # what a shuffle offers
            self.complete = False
        for routine in sorted(model.routines, key=lambda each: (Path(each.span.file).name, each.span.line)):
            for node in statements_in(routine.body) if routine.form != "example" else ():
                if isinstance(node, Choose | Menu) and (node.chooser.player is None) == by_chance:
                    self._add_choice(node)
        if model.hooks_go_by_choice and not by_chance:
            self._add(hook.row.name for hook in model.hooks if hook.row and hook.when in ("before", "after"))
            self.complete = False
        for hook in model.hooks:
            if hook.entry:
                self._add(self._of_entry(hook.entry, hook.row))
                self.complete = False

    def _add(self, labels: Iterable[str]) -> None:
        for label in labels:
            if len(self.known) >= _MOST_LABELS:
                self.complete = False
                return
            self.known[label] = None

    def _add_choice(self, node: Choose | Menu) -> None:
        if isinstance(node, Choose):
            labels = [*self._picks(node.parts), *["Pass"] * node.may, *["Done"] * (node.least is not None)]
        else:
            labels = [label for entry in node.entries for label in self._of_entry(entry, None)]
        self._add(labels)
        self.complete &= len(set(labels)) == len(labels)  # the second of two is given a number in brackets

    def _of_entry(self, entry: Entry, row: Row | None) -> Iterator[str]:
        start = f"{row.name}: {entry.label}" if row else entry.label
        for candidate in self._picks(entry.parts) if entry.source else [""]:
            yield f"{start} {candidate}" if candidate else start

    def _picks(self, parts: tuple[Part, ...]) -> list[str]:
        ways = product(*(self._candidates(part.source) for part in parts))
        labels = [tuple_label([part.word for part in parts], names) for names in islice(ways, _MOST_LABELS)]
        self.complete &= len(labels) < _MOST_LABELS
        return labels

    def _candidates(self, source: Expr) -> list[str]:
        model, of = self._model, source.type.member
        if of.is_group:
            self.complete, self.has_groups = False, True
            return []
        if of.form == "player":
            return [f"Player {seat}" for seat in range(1, model.seats + 1)]
        if of.form == "value":
            return model.values[of.name].members
        if of.form == "flag":
            return [format_value(False), format_value(True)]
        if of.form == "piece":
            self.complete = False  # a piece may have a namesake, or be known only by its place
            return [row.name for row in model.rows.values() if row.kind.type == of]
        if of.form == "zone":
            self.complete = False
            zones = (each for each in model.every(Zone) if each.type == of)  # those on pieces have no keys
            return [self._namer.part(zone, key) for zone in zones for key in zone.keys]
        if (constants := self._constants(self._optimizer.simplify(source, {}))) is not None:
            return [format_value(model.plain(each, of)) for each in constants]
        self.complete = False
        if of.form == "deck":
            return [deck.name for deck in model.every(Deck)]
        return list(map(str, _USUAL_NUMBERS)) if of.form == "number" else []

    def _constants(self, source: Expr) -> list[object] | None:
        """Values that the members of a group are among, if the file fixes them."""
        match source:
            case Aggregate(operator="where" | "highest" | "lowest" | "sorted"):
                return self._constants(source.source)
            case Apply(operator=Operator.RANGE, operands=(Const(value=int(low)), Const(value=int(high)))):
                return list(range(low, high + 1)) if high - low < _MOST_CANDIDATES else None
            case Const(value=tuple(members)) if source.type.member.form != "zone":
                return list(dict.fromkeys(member for member in members if member is not None))
        return None
