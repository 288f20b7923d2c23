"""The loop that runs instructions until the machine stops."""

from interpreter.engine.machine import (
    choices,
    endings,
    events,
    frames,
    groups,
    hooks,
    knowledge,
    offers,
    pieces,
    queries,
    scalars,
    seats,
    secrets,
    shuffling,
    tracks,
    zones,
)
from interpreter.engine.machine.basics import fail, put, step, stop, value
from interpreter.engine.machine.codes import Op, Status
from interpreter.engine.machine.layout import F_FLOOR, FP, PC, PICK, SP, STATUS, STOP
from interpreter.engine.machine.subset import Cells, helper


@helper
def run(code: Cells, cells: Cells, log: Cells, pick: int) -> int:
    """Goes on from where the state stopped, with the index of an offer or WAITING. Gives the Status."""
    cells[PICK] = pick
    pc = cells[PC]
    while pc != STOP:
        # Plain Python tries the cases in turn, so the commonest come first.
        match code[pc]:
            case Op.JUMP_UNEQUAL:
                pc = code[pc + 3] if value(code, cells, pc + 1) != value(code, cells, pc + 2) else pc + 4
            case Op.JUMP_EQUAL:
                pc = code[pc + 3] if value(code, cells, pc + 1) == value(code, cells, pc + 2) else pc + 4
            case Op.JUMP_COUNT:
                pc = scalars.jump_by_count(code, cells, pc)
            case Op.COPY:
                put(code, cells, pc, value(code, cells, pc + 2))
                pc += 3
            case Op.NEXT:
                pc = scalars.next_member(code, cells, pc)
            case Op.LOOP:
                pc = step(cells, pc, code[pc + 1])
            case Op.JUMP:
                pc = code[pc + 1]
            case Op.INDEX_LOAD:
                pc = scalars.index(code, cells, pc, True)
            case Op.LOAD:
                pc = scalars.load(code, cells, pc)
            case Op.ADD:
                pc = scalars.add(code, cells, pc, 1)
            case Op.LOOKUP:
                pc = scalars.lookup(code, cells, pc)
            case Op.RELEASE:
                cells[SP] = cells[cells[FP] + F_FLOOR]
                pc += 1
            case Op.CALL:
                pc = frames.call(code, cells, pc)
            case Op.RETURN:
                pc = frames.leave(code, cells, value(code, cells, pc + 1))
            case Op.JUMP_LESS:
                pc = scalars.jump_by_order(code, cells, pc, True)
            case Op.JUMP_AT_LEAST:
                pc = scalars.jump_by_order(code, cells, pc, False)
            case Op.INDEX:
                pc = scalars.index(code, cells, pc, False)
            case Op.PART_LOAD:
                pc = scalars.part(code, cells, pc, True)
            case Op.COUNT_UP:
                pc = scalars.count_up(code, cells, pc)
            case Op.SUBTRACT:
                pc = scalars.add(code, cells, pc, -1)
            case Op.STORE:
                pc = tracks.store(code, cells, log, pc)
            case Op.FILTER:
                pc = queries.filter_by_table(code, cells, pc)
            case Op.FIRST:
                pc = queries.end_member(code, cells, pc, False)
            case Op.SINGLE:
                pc = groups.single(code, cells, pc)
            case Op.MOVE_ONE:
                pc = pieces.move_one(code, cells, log, pc)
            case Op.MOVE:
                pc = pieces.move(code, cells, log, pc)
            case Op.OFFER:
                pc = offers.offer(code, cells, pc)
            case Op.ASK:
                pc = choices.ask(code, cells, log, pc)
            case Op.APPEND:
                pc = groups.append(code, cells, pc)
            case Op.RESERVE:
                pc = groups.reserve(code, cells, pc)
            case Op.MARK:
                put(code, cells, pc, cells[SP])
                pc += 2
            case Op.RESTORE:
                cells[SP] = value(code, cells, pc + 1)
                pc += 2
            case Op.NEIGHBOUR:
                pc = seats.neighbour(code, cells, pc)
            case Op.SEATS:
                pc = seats.list_seats(code, cells, pc)
            case Op.KEEP:
                pc = frames.keep(code, cells, pc)
            case Op.JOIN:
                pc = groups.join(code, cells, pc)
            case Op.ACTIVE:
                pc = hooks.active(code, cells, pc)
            case Op.HOOKS:
                pc = hooks.order_hooks(code, cells, pc)
            case Op.SUM_LOOKUP:
                pc = queries.total(code, cells, pc, True)
            case Op.SUM:
                pc = queries.total(code, cells, pc, False)
            case Op.EVERY:
                pc = zones.every(code, cells, pc)
            case Op.TELL:
                pc = events.tell(code, cells, log, pc)
            case Op.RETURN_GROUP:
                pc = frames.leave_with_group(code, cells, pc)
            case Op.PART:
                pc = scalars.part(code, cells, pc, False)
            case Op.MULTIPLY:
                pc = scalars.multiply(code, cells, pc)
            case Op.DIVIDE:
                pc = scalars.divide(code, cells, pc, False)
            case Op.MODULO:
                pc = scalars.divide(code, cells, pc, True)
            case Op.HOLDER:
                pc = zones.keeper(code, cells, pc, True)
            case Op.HOST:
                pc = zones.keeper(code, cells, pc, False)
            case Op.LAST:
                pc = queries.end_member(code, cells, pc, True)
            case Op.POSITION:
                pc = queries.position(code, cells, pc)
            case Op.LIST:
                pc = groups.make_list(code, cells, pc)
            case Op.CONSTANTS:
                pc = groups.constants(code, cells, pc)
            case Op.RANGE:
                pc = groups.make_range(code, cells, pc)
            case Op.WITHOUT:
                pc = groups.without(code, cells, pc)
            case Op.SLICE:
                pc = groups.take_slice(code, cells, pc)
            case Op.SUBSETS:
                pc = groups.subsets(code, cells, pc)
            case Op.SAME:
                pc = queries.same(code, cells, pc)
            case Op.MAP:
                pc = queries.map_by_table(code, cells, pc)
            case Op.EXTREME:
                pc = queries.extreme(code, cells, pc)
            case Op.BEST:
                pc = queries.best(code, cells, pc)
            case Op.SORT:
                pc = queries.sort(code, cells, pc)
            case Op.DISTINCT:
                pc = queries.distinct(code, cells, pc)
            case Op.READ:
                put(code, cells, pc, code[value(code, cells, pc + 2) + code[pc + 3]])
                pc += 4
            case Op.POKE:
                cells[code[pc + 1]] = value(code, cells, pc + 2)
                pc += 3
            case Op.SET_OWNER:
                pc = tracks.set_owner(code, cells, pc)
            case Op.DISCLOSE:
                pc = secrets.disclose(code, cells, log, pc)
            case Op.MASK:
                pc = seats.mask(code, cells, pc)
            case Op.KNOWS:
                pc = knowledge.knows(code, cells, pc)
            case Op.UNWIND:
                pc = frames.unwind(code, cells, pc)
            case Op.JUMP_INACTIVE:
                pc = hooks.jump_if_inactive(code, cells, pc)
            case Op.JUMP_RUNNING:
                pc = hooks.jump_if_running(code, cells, pc)
            case Op.BEGIN_LASTING:
                pc = hooks.begin_lasting(code, cells, pc)
            case Op.EXPIRE:
                hooks.expire(code, cells)
                pc += 1
            case Op.CREATE:
                pc = pieces.create(code, cells, log, pc)
            case Op.REFILL_OF:
                pc = zones.refill_of(code, cells, pc)
            case Op.SHUFFLE:
                pc = shuffling.shuffle(code, cells, log, pc)
            case Op.REVEAL:
                pc = knowledge.reveal(code, cells, log, pc)
            case Op.SIT:
                pc = seats.sit(code, cells, log, pc)
            case Op.END:
                pc = endings.end_game(code, cells, log, pc)
            case Op.GAME_OVER:
                pc = endings.game_over(cells, pc)
            case Op.FAIL:
                pc = fail(cells, pc, code[pc + 1], value(code, cells, pc + 2))
            case Op.CUE:
                pc = stop(cells, pc + 2, Status.CUE, code[pc + 1])
            case _:  # HALT
                pc = stop(cells, pc, Status.RETURNED, 0)
    return cells[STATUS]
