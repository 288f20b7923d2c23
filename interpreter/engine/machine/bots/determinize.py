"""Deals worlds that a seat cannot tell from the real one.

`imagine` makes the `world`: a copy of the state with all that the seat does not know put in a standard order. `deal`
makes a `trial` from it, which depends only on what the seat knows and on the random stream.
"""

from interpreter.engine.machine.basics import room
from interpreter.engine.machine.bots.beliefs import catch_up
from interpreter.engine.machine.bots.matching import match, place_at, rematch
from interpreter.engine.machine.bots.secret_values import find_secrets, redraw
from interpreter.engine.machine.bots.workspace import (
    M_DEALT,
    M_MARKED,
    M_REOFFER,
    M_SCRATCH,
    M_SEAT,
    M_UNKNOWN,
    PL_PIECE,
    PL_TOKEN,
    T_OWNER,
    T_ROW,
)
from interpreter.engine.machine.chance import bits, mix, signed, stream
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.layout import (
    CLOCK,
    F_FLOOR,
    FP,
    GLIMPSES,
    HIDDEN,
    MOMENT,
    NOTHING,
    O_PLACE,
    O_VALUE,
    OFFERS,
    P_EXTRA,
    P_KNOWN,
    P_OWNER,
    P_ROW,
    P_SEEMING_OWNER,
    P_SERIAL,
    P_ZONE,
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
from interpreter.engine.machine.offers import offer_at
from interpreter.engine.machine.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import holder_of, list_pieces, piece_count, visibility

DOES_NOT_FIT = -1

_DEALS = 8


@helper
def substream(source: int, key: int) -> int:
    return stream(source >> 31, source, key)


@helper
def _lies_unseen(code: Cells, world: Cells, piece: int) -> bool:
    """Otherwise it lies in a row, where its counters and who put it there are plain to see."""
    seen = visibility(code, world, world[piece + P_ZONE])
    return PRIVATE <= seen <= HIDDEN


@helper
def _order_hands(code: Cells, world: Cells, seat: int, pieces: int) -> None:
    """In the private zones of others: first the pieces that the seat knows, by row, and then the rest."""
    for i in range(1, world[pieces] + 1):
        zone = world[world[pieces + i] + P_ZONE]
        is_first = i == 1 or world[world[pieces + i - 1] + P_ZONE] != zone
        if is_first and visibility(code, world, zone) == PRIVATE and holder_of(code, world, zone) != seat:
            group, keys = world[zone + Z_GROUP], pieces + 1 + world[pieces]
            for k in range(world[group]):
                piece = world[group + 1 + k]
                known = world[piece + P_KNOWN]
                world[keys + k] = world[piece + P_ROW] - code[ROWS] if (known >> seat) & 1 else known
            sort_by_keys(world, group + 1, keys, world[group])


@helper
def _lift_marks(code: Cells, world: Cells, unknown: int, mind: Cells) -> None:
    """The tracks of a piece in a hand or a deck go with its name, not with its place."""
    marked, keys, count = mind[M_MARKED], mind[M_SCRATCH], 0
    for i in range(1, world[unknown] + 1):
        piece = world[unknown + i]
        key, differs = world[piece + P_ROW], False
        for offset in range(P_EXTRA, code[GLIMPSES] if _lies_unseen(code, world, piece) else 0):
            key = mix(key * 31 + world[piece + offset])
            differs = differs or world[piece + offset] != code[code[PIECE_TEMPLATE] + offset]
            world[piece + offset] = code[code[PIECE_TEMPLATE] + offset]
        if differs:
            mind[marked + 1 + count], mind[keys + count] = piece, key >> 1
            count += 1
    mind[marked] = count
    sort_by_keys(mind, marked + 1, keys, count)


@helper
def imagine(
    code: Cells, cells: Cells, log: Cells, beliefs: Cells, belief: int, seat: int, mind: Cells, world: Cells
) -> bool:
    """False if the world needs room."""
    copy_state(world, cells)
    world[STEPS] = 0
    if not room(world, world[PC], 4 * piece_count(code, world) + 2):
        return False
    pieces, count = world[SP], 0
    mind[M_SEAT], mind[M_DEALT] = seat, 0
    list_pieces(code, world, pieces)
    _order_hands(code, world, seat, pieces)
    list_pieces(code, world, pieces)
    for i in range(1, world[pieces] + 1):
        piece = world[pieces + i]
        world[piece + P_SERIAL] = i
        if (world[piece + P_KNOWN] >> seat) & 1 == 0:
            count += 1
            world[pieces + count] = piece
    world[pieces] = count
    catch_up(code, log, beliefs, belief, seat)
    match(code, world, pieces, beliefs, belief, mind)
    _lift_marks(code, world, pieces, mind)
    find_secrets(code, world, log, mind)
    reoffer = world[PLAYER] != seat
    for index in range(world[world[OFFERS]] if world[STATUS] == Status.CHOOSING else 0):
        reoffer = reoffer or world[offer_at(world, index) + O_PLACE] > 0
    mind[M_REOFFER] = int(reoffer and world[STATUS] == Status.CHOOSING)
    return True


@helper
def _place_tokens(code: Cells, cells: Cells, mind: Cells, trial: Cells) -> None:
    for i in range(mind[M_UNKNOWN]):
        place = place_at(mind, i)
        piece, token = mind[place + PL_PIECE], mind[place + PL_TOKEN]
        trial[piece + P_ROW] = mind[token + T_ROW]
        if _lies_unseen(code, trial, piece):
            holder = trial[piece + P_SEEMING_OWNER] = holder_of(code, trial, trial[piece + P_ZONE])
            owner = mind[token + T_OWNER] if mind[token + T_OWNER] != NOTHING else holder
            if owner != NOTHING:
                trial[piece + P_OWNER] = owner
    marked, taken = mind[M_MARKED], mind[M_SCRATCH]
    for i in range(mind[M_UNKNOWN] if mind[marked] > 0 else 0):
        mind[taken + i] = 0
    for k in range(1, mind[marked] + 1):
        real = mind[marked + k]
        for i in range(mind[M_UNKNOWN]):
            piece = mind[place_at(mind, i) + PL_PIECE]
            if (
                mind[taken + i] == 0
                and trial[piece + P_ROW] == cells[real + P_ROW]
                and _lies_unseen(code, trial, piece)
            ):
                mind[taken + i] = 1
                for offset in range(P_EXTRA, code[GLIMPSES]):
                    trial[piece + offset] = cells[real + offset]
                break


@helper
def _reoffer(code: Cells, world: Cells, quiet: Cells, mind: Cells, trial: Cells) -> int:
    """Gives CHOOSING if the trial comes to the same choice as the world; a need for room; or DOES_NOT_FIT."""
    if trial[UNSHUFFLED] != 0:
        trial[UNSHUFFLED] = trial[trial[trial[trial[offer_at(trial, 0) + O_VALUE] + P_ZONE] + Z_GROUP]] + 1
    else:
        trial[PC] = code[trial[PC] + 3]
        trial[SP] = trial[trial[FP] + F_FLOOR]
    status = run(code, trial, quiet, WAITING)
    if status >= Status.NEEDS_STACK:
        return status
    if status != Status.CHOOSING or trial[MOMENT] != world[MOMENT] or trial[CLOCK] != world[CLOCK]:
        return DOES_NOT_FIT
    same_offers = trial[PLAYER] != mind[M_SEAT] or trial[trial[OFFERS]] == world[world[OFFERS]]
    return status if trial[PC] == world[PC] and trial[PLAYER] == world[PLAYER] and same_offers else DOES_NOT_FIT


@helper
def deal(
    code: Cells, cells: Cells, log: Cells, quiet: Cells, mind: Cells, world: Cells, trial: Cells, source: int
) -> bool:
    """False if the trial needs room. If no deal leads to the same choice, the last one keeps the world's offers."""
    for attempt in range(_DEALS + 1):
        drawn = substream(source, mind[M_DEALT])
        copy_state(trial, world)
        rematch(code, world, mind, drawn)
        mind[M_DEALT] += 1
        _place_tokens(code, cells, mind, trial)
        redraw(trial, log, mind, substream(drawn, 1))
        trial[SEED_LOW], trial[SEED_HIGH] = signed(bits(drawn, -1)), signed(bits(drawn, -2))
        if mind[M_REOFFER] == 0 or attempt == _DEALS:
            break
        status = _reoffer(code, world, quiet, mind, trial)
        if status != DOES_NOT_FIT:
            return status == Status.CHOOSING
    return True
