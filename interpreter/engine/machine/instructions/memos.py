"""While a bot rates every seat on one state, remembers what the formulas that `standing` calls have given.

Each seat's standing is usually its own worth less that of the others, so all seats need the same few values.
"""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.basics import put, room, value
from interpreter.engine.machine.state.layout import Cell
from interpreter.engine.machine.subset import Cells, helper

# A memo is how many cells are in use, and then triples: a formula, its argument and its result.
_SIZE = 1 + 3 * 16


@helper
def open_memo(cells: Cells) -> bool:
    """False if the state needs room. Until `close_memo`, nothing on the table may change."""
    if not room(cells, cells[Cell.PC], _SIZE):
        return False
    cells[Cell.MEMO], cells[cells[Cell.SP]] = cells[Cell.SP], 1
    cells[Cell.SP] += _SIZE
    return True


@helper
def close_memo(cells: Cells) -> None:
    cells[Cell.SP], cells[Cell.MEMO] = cells[Cell.MEMO], 0


@helper
def _is_open(cells: Cells) -> bool:
    """Only to the outermost call: inside an `adjust`, a formula may give something else."""
    return cells[Cell.MEMO] != 0 and cells[Cell.FP] == cells[Cell.MEMO] + _SIZE


@instruction(Op.RECALL)
def recall(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    memo = cells[Cell.MEMO]
    for at in range(memo + 1, memo + cells[memo] if _is_open(cells) else 0, 3):
        if cells[at] == value(code, cells, pc + 2) and cells[at + 1] == value(code, cells, pc + 3):
            put(code, cells, pc, cells[at + 2])
            return code[pc + 4]
    return pc + 5


@instruction(Op.REMEMBER)
def remember(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    memo = cells[Cell.MEMO]
    if _is_open(cells) and cells[memo] < _SIZE:
        for i in range(3):
            cells[memo + cells[memo] + i] = value(code, cells, pc + 1 + i)
        cells[memo] += 3
    return pc + 4
