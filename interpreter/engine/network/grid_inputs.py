"""Inputs for what lies beside a place in a row or grid, under keys that do not say which place that is."""

from interpreter.engine.machine.instructions.grids import SIDES, beside
from interpreter.engine.machine.state.layout import NOTHING, Piece, Zone, ZonePlan
from interpreter.engine.machine.state.zones import lies_in_a_row
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.network.keys import Tag, add_input, joined, relative
from interpreter.engine.network.layout import ONE, Grid, Plan
from interpreter.engine.network.piece_inputs import add_comparison, add_marks, add_row, is_known


@helper
def cell_at(plan: Cells, row: int, column: int) -> int:
    """The zone that two numbers may name, or NOTHING."""
    grid = plan[Plan.GRID]
    if grid == 0:
        return NOTHING
    row, column = row - plan[grid + Grid.LOWEST_ROW], column - plan[grid + Grid.LOWEST_COLUMN]
    is_within = 0 <= row < plan[grid + Grid.ROWS] and 0 <= column < plan[grid + Grid.COLUMNS]
    return plan[grid + Grid.FIRST] + (row * plan[grid + Grid.COLUMNS] + column) * Zone.SIZE if is_within else NOTHING


@helper
def add_neighbours(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, zone: int, subject: int) -> None:
    """The top piece on each side, and how it stands to the `subject`: the row of the piece in question, or negative."""
    is_placed = zone != NOTHING and code[cells[zone + Zone.PLAN] + ZonePlan.ROW] != NOTHING
    for side in range(SIDES if is_placed else 0):
        own, other = joined(joined(key, Tag.BESIDE), side), beside(code, cells, zone, side)
        group = cells[other + Zone.GROUP] if other != NOTHING else 0
        if cells[group] == 0:
            add_input(buffer, joined(own, Tag.EDGE if other == NOTHING else Tag.EMPTY), ONE)
            if other != NOTHING and subject >= 0:
                add_row(plan, buffer, joined(own, Tag.EMPTY), subject)
            continue
        piece, is_plain = cells[group + cells[group]], lies_in_a_row(code, cells, other)
        if is_plain:
            own = joined(own, relative(code, cells, cells[piece + Piece.APPARENT_OWNER]))
            add_marks(code, cells, plan, buffer, own, piece, False)
        add_input(buffer, own, ONE)
        if is_plain and is_known(cells, piece):
            add_row(plan, buffer, own, cells[piece + Piece.ROW])
            if subject >= 0:
                add_comparison(plan, buffer, own, subject, cells[piece + Piece.ROW])
