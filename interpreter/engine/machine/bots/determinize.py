"""Deals worlds that a seat cannot tell from the real one.

`prepare_world` makes the `world`: a copy of the state, with all that the seat does not know put in a standard order.
`deal` makes a `rollout` from it, which depends only on what the seat knows and on the random stream.
"""

from interpreter.engine.machine.accessors import (
    has_seat,
    offer_at,
    offer_count,
    zone_of,
    zone_size,
)
from interpreter.engine.machine.basics import room
from interpreter.engine.machine.bots.beliefs import catch_up
from interpreter.engine.machine.bots.matching import match, place_at, rematch
from interpreter.engine.machine.bots.secret_values import find_secrets, redraw
from interpreter.engine.machine.bots.workspace import (
    PL_PIECE,
    PL_TOKEN,
    T_OWNER,
    T_ROW,
    W_DEALT,
    W_MARKED,
    W_REOFFER,
    W_SCRATCH,
    W_SEAT,
    W_UNKNOWN,
    Arrays,
)
from interpreter.engine.machine.chance import bits, mix, signed, stream
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.layout import (
    CLOCK,
    F_FLOOR,
    FIELD_MASKS,
    FP,
    HIDDEN,
    MOMENT,
    NOTHING,
    O_PLACE,
    O_VALUE,
    P_APPARENT_OWNER,
    P_EXTRA,
    P_KNOWN,
    P_OWNER,
    P_ROW,
    P_SERIAL,
    PC,
    PIECE_TEMPLATE,
    PLAYER,
    PRIVATE,
    ROWS,
    SEED_HIGH,
    SEED_LOW,
    SP,
    STATUS,
    STEPS,
    UNSHUFFLED,
    WAITING,
    Z_GROUP,
)
from interpreter.engine.machine.memory import copy_state
from interpreter.engine.machine.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import holder_of, list_pieces, piece_count, visibility

DOES_NOT_FIT = -1

_DEALS = 8


@helper
def substream(rng: int, key: int) -> int:
    return stream(rng >> 31, rng, key)


@helper
def _lies_unseen(code: Cells, world: Cells, piece: int) -> bool:
    """Otherwise it lies in a row, where its counters and who put it there are plain to see."""
    seen = visibility(code, world, zone_of(world, piece))
    return PRIVATE <= seen <= HIDDEN


@helper
def _order_hands(code: Cells, world: Cells, seat: int, pieces: int) -> None:
    """In the private zones of others: first the pieces that the seat knows, by row, and then the rest."""
    for i in range(1, world[pieces] + 1):
        zone = zone_of(world, world[pieces + i])
        is_first = i == 1 or zone_of(world, world[pieces + i - 1]) != zone
        if is_first and visibility(code, world, zone) == PRIVATE and holder_of(code, world, zone) != seat:
            group, keys = world[zone + Z_GROUP], pieces + 1 + world[pieces]
            for k in range(world[group]):
                piece = world[group + 1 + k]
                known = world[piece + P_KNOWN]
                world[keys + k] = world[piece + P_ROW] - code[ROWS] if has_seat(known, seat) else known
            sort_by_keys(world, group + 1, keys, world[group])


@helper
def _lift_marks(code: Cells, world: Cells, unknown: int, workspace: Cells) -> None:
    """The tracks of a piece in a hand or a deck go with its name, not with its place."""
    marked, keys, count = workspace[W_MARKED], workspace[W_SCRATCH], 0
    for i in range(1, world[unknown] + 1):
        piece = world[unknown + i]
        key, differs = world[piece + P_ROW], False
        for offset in range(P_EXTRA, code[FIELD_MASKS] if _lies_unseen(code, world, piece) else 0):
            key = mix(key * 31 + world[piece + offset])
            differs = differs or world[piece + offset] != code[code[PIECE_TEMPLATE] + offset]
            world[piece + offset] = code[code[PIECE_TEMPLATE] + offset]
        if differs:
            workspace[marked + 1 + count], workspace[keys + count] = piece, key >> 1
            count += 1
    workspace[marked] = count
    sort_by_keys(workspace, marked + 1, keys, count)


@helper
def prepare_world(arrays: Arrays, belief: int, seat: int) -> bool:
    """False if there is too little room; the rollout then says what is needed."""
    code, cells, log, _, beliefs, workspace, world, _, rollout = arrays
    copy_state(world, cells)
    world[STEPS] = 0
    if not room(world, world[PC], 4 * piece_count(code, world) + 2):
        copy_state(rollout, world)
        return False
    pieces, count = world[SP], 0
    workspace[W_SEAT], workspace[W_DEALT] = seat, 0
    list_pieces(code, world, pieces)
    _order_hands(code, world, seat, pieces)
    list_pieces(code, world, pieces)
    for i in range(1, world[pieces] + 1):
        piece = world[pieces + i]
        world[piece + P_SERIAL] = i
        if not has_seat(world[piece + P_KNOWN], seat):
            count += 1
            world[pieces + count] = piece
    world[pieces] = count
    catch_up(code, log, beliefs, belief, seat)
    match(code, world, pieces, beliefs, belief, workspace)
    _lift_marks(code, world, pieces, workspace)
    find_secrets(code, world, log, workspace)
    reoffer = world[PLAYER] != seat
    for index in range(offer_count(world) if world[STATUS] == Status.CHOOSING else 0):
        reoffer = reoffer or world[offer_at(world, index) + O_PLACE] > 0
    workspace[W_REOFFER] = int(reoffer and world[STATUS] == Status.CHOOSING)
    return True


@helper
def _place_tokens(code: Cells, cells: Cells, workspace: Cells, rollout: Cells) -> None:
    for i in range(workspace[W_UNKNOWN]):
        place = place_at(workspace, i)
        piece, token = workspace[place + PL_PIECE], workspace[place + PL_TOKEN]
        rollout[piece + P_ROW] = workspace[token + T_ROW]
        if _lies_unseen(code, rollout, piece):
            holder = rollout[piece + P_APPARENT_OWNER] = holder_of(code, rollout, zone_of(rollout, piece))
            owner = workspace[token + T_OWNER] if workspace[token + T_OWNER] != NOTHING else holder
            if owner != NOTHING:
                rollout[piece + P_OWNER] = owner
    marked, taken = workspace[W_MARKED], workspace[W_SCRATCH]
    for i in range(workspace[W_UNKNOWN] if workspace[marked] > 0 else 0):
        workspace[taken + i] = 0
    for k in range(1, workspace[marked] + 1):
        real = workspace[marked + k]
        for i in range(workspace[W_UNKNOWN]):
            piece = workspace[place_at(workspace, i) + PL_PIECE]
            if (
                workspace[taken + i] == 0
                and rollout[piece + P_ROW] == cells[real + P_ROW]
                and _lies_unseen(code, rollout, piece)
            ):
                workspace[taken + i] = 1
                for offset in range(P_EXTRA, code[FIELD_MASKS]):
                    rollout[piece + offset] = cells[real + offset]
                break


@helper
def _reoffer(code: Cells, world: Cells, no_log: Cells, workspace: Cells, rollout: Cells) -> int:
    """Gives CHOOSING if the trial comes to the same choice as the world; a need for room; or DOES_NOT_FIT."""
    if rollout[UNSHUFFLED] != 0:
        rollout[UNSHUFFLED] = zone_size(rollout, zone_of(rollout, rollout[offer_at(rollout, 0) + O_VALUE])) + 1
    else:
        rollout[PC] = code[rollout[PC] + 3]
        rollout[SP] = rollout[rollout[FP] + F_FLOOR]
    status = run(code, rollout, no_log, WAITING)
    if status >= Status.NEEDS_STACK:
        return status
    if status != Status.CHOOSING or rollout[MOMENT] != world[MOMENT] or rollout[CLOCK] != world[CLOCK]:
        return DOES_NOT_FIT
    same_offers = rollout[PLAYER] != workspace[W_SEAT] or offer_count(rollout) == offer_count(world)
    return status if rollout[PC] == world[PC] and rollout[PLAYER] == world[PLAYER] and same_offers else DOES_NOT_FIT


@helper
def deal(arrays: Arrays, rng: int) -> bool:
    """False if the trial needs room. If no deal leads to the same choice, the last one keeps the world's offers."""
    code, cells, log, no_log, _, workspace, world, _, rollout = arrays
    for attempt in range(_DEALS + 1):
        drawn = substream(rng, workspace[W_DEALT])
        copy_state(rollout, world)
        rematch(code, world, workspace, drawn)
        workspace[W_DEALT] += 1
        _place_tokens(code, cells, workspace, rollout)
        redraw(rollout, log, workspace, substream(drawn, 1))
        rollout[SEED_LOW], rollout[SEED_HIGH] = signed(bits(drawn, -1)), signed(bits(drawn, -2))
        if workspace[W_REOFFER] == 0 or attempt == _DEALS:
            break
        status = _reoffer(code, world, no_log, workspace, rollout)
        if status != DOES_NOT_FIT:
            return status == Status.CHOOSING
    return True
