"""Finds what each `always` line reads, so that it runs only after a change that could break it."""

from collections.abc import Iterator

from interpreter.engine.compiler.layout.state_plan import Plan, per_of
from interpreter.engine.compiler.optimise.facts import OF_A_PIECE
from interpreter.engine.machine.state.layout import Per, TrackPlan, ZonePlan
from interpreter.language.model.calls import all_reached, code_of
from interpreter.language.model.declarations import Model, Routine, Track, Zone
from interpreter.language.model.nodes import Aggregate, Apply, Code, Const, Expr, Operator, Read, ZoneOrTrack

ALWAYS_DUE = 1 << 30  # the bit of those that run every time

# What these give changes only with their operands, or by an instruction that makes every line due.
_STEADY = set(Operator) - OF_A_PIECE - {Operator.CONTENTS, Operator.EVERY, Operator.KNOWS, Operator.WAS_TOLD}


def watch(model: Model, plan: Plan, words: list[int]) -> dict[Routine, int]:
    """Gives each line its bit of `Cell.CHANGED`, and writes that into the plans of what it reads."""
    bits = {}
    for index, line in enumerate(model.always):
        routines = all_reached(line)
        # The order of a piece's hooks depends on whose turn it is, which is no part of the table.
        is_hooked = any(hook.is_carried for routine in routines for hook in routine.hooks)
        bits[line] = ALWAYS_DUE if is_hooked else 1 << index % 30
        for part in {part for routine in routines for part in _parts_read(model, list(code_of(routine)))}:
            words[plan.plans[part] + (ZonePlan if isinstance(part, Zone) else TrackPlan).READERS] |= bits[line]
    return bits


def _parts_read(model: Model, code: list[Code]) -> Iterator[Zone | Track]:
    counted = {node.operands[0] for node in code if isinstance(node, Apply) and node.operator is Operator.COUNT}
    # Such a member can change places only by leaving its zone, which the line reads anyway.
    settled = {node.member for node in code if isinstance(node, Aggregate) and _is_fixed_zones(node.source)}

    def is_settled(piece: Expr | None) -> bool:
        return isinstance(piece, Read) and piece.local in settled

    for node in code:
        if isinstance(node, ZoneOrTrack):
            yield from node.parts
            if isinstance(node.of, Track) and (node.of.resets or node.of.leaving) and not is_settled(node.key):
                yield from model.every(Zone)
        elif isinstance(node, Apply) and node.operator not in _STEADY:
            is_read_anyway = node.operator in OF_A_PIECE and is_settled(node.operands[0])
            yield from () if is_read_anyway else _zones_read(model, node, node in counted)


def _is_fixed_zones(group: Expr) -> bool:
    """Whether it is the pieces of zones that no piece carries."""
    match group:
        case (
            Apply(operator=Operator.CONTENTS, operands=(ZoneOrTrack(of=Zone() as zone),))
            | Apply(operator=Operator.EVERY, operands=(Const(value=Zone() as zone),))
        ):
            return per_of(zone) != Per.PIECE
    return False


def _zones_read(model: Model, node: Apply, is_counted: bool) -> list[Zone]:
    match node.operator, node.operands:
        case Operator.CONTENTS, (ZoneOrTrack(of=Zone() as zone) as part,):
            return zone.namesakes if part.second else [zone]
        case Operator.EVERY, (Const(value=Zone() as zone),):
            return [zone] if is_counted or per_of(zone) != Per.PIECE else model.every(Zone)
        case Operator.EVERY, _ if is_counted:  # only `create` changes how many of a kind there are
            return []
    return model.every(Zone)
