"""Refuses a pile that is drawn from and never shuffled, or that is said to refill and is never drawn from."""

from collections.abc import Iterator

from interpreter.language.checker.context import Checker
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Model, Zone
from interpreter.language.model.nodes import Const, Expr, Stmt, statements_in


def check(checker: Checker, lines: list[Stmt]) -> None:
    """Only a zone that a deck is created in, or moved to whole: one that is dealt to is as mixed as its source."""
    model, too_soon = checker.model, set(_before_any_piece(checker.model))
    shuffles = [line.zone for line in lines if isinstance(line, nodes.Shuffle) and line not in too_soon]
    shuffles += [line.zone for line in lines if isinstance(line, nodes.Move) and line.shuffled]
    moves = [(line, nodes.part_named(line.zone)) for line in lines if isinstance(line, nodes.Move)]
    arranged = {target for line, target in moves if target is _whole_zone(line.pieces)}
    mixed = model.zones_meant(shuffles) | arranged
    created = (line.zone for line in lines if isinstance(line, nodes.Create) and _has_several(line.deck))
    ordered = set(map(nodes.part_named, created)) - mixed - {None}
    fed_otherwise = {target for line, target in moves if _whole_zone(line.pieces) not in ordered}
    ordered |= {target for _, target in moves} - fed_otherwise - mixed
    for line in lines:
        zone = nodes.part_named(line.origin) if isinstance(line, nodes.Draw) else None
        if isinstance(line, nodes.Draw) and isinstance(zone, Zone) and zone in ordered and zone.visibility == "hidden":
            ordered.remove(zone)
            written = line.origin.span.text
            message = f'"{zone.name}" is drawn from and never shuffled, so its order is the same in every game'
            fixed = f"move top({written}, {line.count.span.text}) to {line.zone.span.text}"
            hint = (
                f'add "shuffle {written}" after its pieces are put there; or, if that order is meant, write "{fixed}"'
            )
            checker.error(line.origin.span, "never-shuffled", message, hint)


def check_refills(checker: Checker, lines: list[Stmt]) -> None:
    """A designer may expect a market or a hand to keep itself full."""
    model = checker.model
    drawn = model.zones_meant([line.origin for line in lines if isinstance(line, nodes.Draw)])
    picked_from = {_whole_zone(part.source) for line in lines for part in nodes.parts_of(line)}
    for zone in model.every(Zone):
        if zone.refill and zone in picked_from and zone not in drawn and zone.visibility != "hidden":
            message = f'"{zone.name}" would never refill: that happens only when a "draw" finds it empty'
            filling = f"draw 3 - count({zone.name}) from {zone.refill.name} to {zone.name}"
            hint = f'take "refills from" out; to keep it full, write "{filling}"'
            checker.error(zone.span, "never-refilled", message, hint)


def _has_several(deck: Expr) -> bool:
    """A copy of one piece is a Lookup."""
    if isinstance(deck, Const):
        return len({row for row, _ in deck.value.rows}) > 1
    return not isinstance(deck, nodes.Lookup)


def _whole_zone(pieces: Expr) -> object:
    return nodes.part_named(nodes.source_zone(pieces))


def _before_any_piece(model: Model) -> Iterator[Stmt]:
    """The shuffles with which `play:` begins."""
    for line in model.play.body if model.play else ():
        if any(isinstance(each, nodes.Create | nodes.Run) for each in statements_in((line,))):
            return
        yield from statements_in((line,))
