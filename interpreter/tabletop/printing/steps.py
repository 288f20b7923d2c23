"""Puts the simple lines of a setup into words. Any other line has none, since a guess could mislead."""

from collections.abc import Mapping

from interpreter.language.model import nodes
from interpreter.language.model.declarations import Deck, Model, Zone, format_value
from interpreter.language.model.nodes import Apply, Const, Expr, Local, Operator, Read, Stmt, ZoneOrTrack
from interpreter.support.english import counted, listed
from interpreter.tabletop.printing.piece_counts import deck_name
from interpreter.tabletop.printing.settled import value_of
from interpreter.tabletop.printing.wording import words


class Unworded(Exception):
    """The line is not simple enough."""


class Steps:
    def __init__(self, model: Model, you: Local | None = None, bound: Mapping[Local, str] | None = None) -> None:
        self._model, self._you, self._bound = model, you, bound or {}

    def sentences(self, line: Stmt) -> list[str]:
        """Raises Unworded."""
        match line:
            case nodes.Create(deck=deck, count=Const(value=times), zone=zone):
                return [f"Put {self._pieces(deck, times)} in {self._place(zone)}{_down(line.face_down)}."]
            case nodes.Shuffle(zone=zone):
                return [f"Shuffle {self._place(zone)}."]
            case nodes.Draw():
                return [self._draw(line)]
            case nodes.Store(place=place, value=Read(local=local)) if words(local.name) == words(place.of.name):
                return []
            case nodes.Store(place=place, value=value) if value.type.form == "player":
                return [f"Make {self._value(value)} {self._place(place)}."]
            case nodes.Store(place=place, value=value):
                return [f"Set {self._place(place)} to {self._value(value)}."]
            case nodes.Choose(chooser=nodes.Chooser(player=None), most=None, more=()) if _is_players(line.source):
                return [f"Pick a player at random to be the {words(line.local.name)}."]
            case nodes.Bind(local=local, value=value) if value.type.form == "player":
                return [f"Make {self._value(value)} the {words(local.name)}."]
            case nodes.Bind(value=value) if isinstance(value, Const) or value_of(value, self._model) is not None:
                return []
            case nodes.Say() | nodes.Expect():
                return []
            case nodes.Loop(form="each", local=Local() as local):
                return self._each(line, local)
        raise Unworded

    def _each(self, loop: nodes.Loop, local: Local) -> list[str]:
        over = loop.operand
        if _is_players(over) and not self._you:
            opening, inner = "Each player", Steps(self._model, local, self._bound)
        elif isinstance(over, Const) and over.type.member.form == "value":
            noun = words(over.type.member.name).lower()
            opening = f"For each {noun} ({listed([words(each) for each in self._model.plain(over.value, over.type)])})"
            inner = Steps(self._model, self._you, {**self._bound, local: f"that {noun}"})
        else:
            raise Unworded
        said = " ".join(sentence for line in loop.body for sentence in inner.sentences(line))
        return [f"{opening}: {said[0].lower()}{said[1:]}"] if said else []

    def _draw(self, line: nodes.Draw) -> str:
        origin, zone, down = self._place(line.origin), self._place(line.zone), _down(line.face_down)
        if (count := value_of(line.count, self._model)) is not None:
            return f"Deal {counted(count, 'card')} from {origin} to {zone}{down}."
        match line.count:
            case Apply(operator=Operator.SUBTRACT, operands=(Const(value=full), Apply() as held)) if (
                held.operator is Operator.COUNT and self._place(held.operands[0]) == zone
            ):
                return f"Deal from {origin} to {zone}{down} until it has {counted(full, 'card')}."
            case Apply(
                operator=Operator.IF,
                operands=(
                    Apply(operator=Operator.IS, operands=(Read() as who, other)),
                    Const() as some,
                    Const() as usual,
                ),
            ) if who.local is self._you:
                unless = f"or {some.value} if you are {self._value(other)}"
                return f"Deal {counted(usual.value, 'card')} from {origin} to {zone}{down}, {unless}."
        raise Unworded

    def _pieces(self, given: Expr, times: int) -> str:
        match given:
            case Const(value=Deck() as deck):
                name = f"the {words(deck_name(deck))} deck"
                if len(deck.rows) == 1:
                    (row, copies), *_ = deck.rows
                    return f"{times * copies} × {row.name}"
            case Apply(operator=Operator.NTH, operands=(Const(value=decks), Read() as who)) if (
                who.local is self._you and all(isinstance(deck, Deck) for deck in decks)
            ):
                names = [words(deck_name(deck)) for deck in decks]
                seats = ", ".join(f"{name} for Player {seat}" for seat, name in enumerate(names, 1))
                name = f"the {names[0]} deck" if len(set(names)) == 1 else f"your cards ({seats})"
            case _:
                raise Unworded
        if self._you and name.startswith("the "):
            return f"{'a copy' if times == 1 else f'{times} copies'} of {name}"
        return name if times == 1 else f"{times} copies of {name}"

    def _place(self, given: Expr) -> str:
        match given:
            case Apply(operator=Operator.CONTENTS, operands=(zone,)):
                return self._place(zone)
            case ZoneOrTrack(of=part, key=key) if not part.family:
                name = words(part.name)
                if key is None:
                    return f"the {name}"
                if isinstance(key, Read) and key.local is self._you:
                    return f"your {name}"
                if isinstance(key, Const) and key.type.form == "number" and isinstance(part, Zone):
                    return f"{name} {key.value}"
                return f"the {name} of {self._value(key)}"
        raise Unworded

    def _value(self, given: Expr) -> str:
        value = value_of(given, self._model)
        if value is not None and given.type.form == "player":
            return f"Player {value}"
        if value is not None and given.type.form in ("number", "value", "flag"):
            return words(format_value(self._model.plain(value, given.type)))
        match given:
            case Read(local=local) if local is self._you:
                return "yourself"
            case Read(local=local) if local in self._bound or local.type.form == "player":
                return self._bound.get(local, f"the {words(local.name)}")
        raise Unworded


def _is_players(group: Expr) -> bool:
    return isinstance(group, Apply) and group.operator is Operator.PLAYERS


def _down(is_face_down: bool) -> str:
    return ", face down" if is_face_down else ""
