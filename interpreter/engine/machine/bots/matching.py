"""Matches tokens to the places of unknown pieces, at random, among the matchings that fit what the seat has seen."""

from interpreter.engine.machine.bots.beliefs import slot_of
from interpreter.engine.machine.bots.workspace import (
    BE_COUNT,
    BE_TOKENS,
    BE_UNKNOWN,
    M_CLOSURES,
    M_DEALT,
    M_PLACES,
    M_SCRATCH,
    M_SEAT,
    M_TOKENS,
    M_UNKNOWN,
    PL_BIT,
    PL_FIRST,
    PL_MIXED,
    PL_PIECE,
    PL_TOKEN,
    PLACE_SIZE,
    SLOTS,
    T_OWNER,
    T_ROW,
    T_ZONES,
    TOKEN_SIZE,
)
from interpreter.engine.machine.chance import below, mix
from interpreter.engine.machine.layout import GLIMPSED_FIELDS, GLIMPSES, HOSTED, NOTHING, P_ROW, P_ZONE, ROW_KINDS
from interpreter.engine.machine.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper

_FIRST_PASSES = 16
_LATER_PASSES = 2


@helper
def place_at(mind: Cells, index: int) -> int:
    return mind[M_PLACES] + index * PLACE_SIZE


@helper
def _fits(code: Cells, world: Cells, mind: Cells, place: int, token: int) -> bool:
    piece, row = mind[place + PL_PIECE], mind[token + T_ROW]
    real = world[piece + P_ROW]
    if mind[token + T_ZONES] & mind[place + PL_BIT] == 0 or code[code[ROW_KINDS] + row] != code[code[ROW_KINDS] + real]:
        return False
    for index in range(code[HOSTED] - code[GLIMPSES]):
        table = code[code[GLIMPSED_FIELDS] + 1 + index]
        if (world[piece + code[GLIMPSES] + index] >> mind[M_SEAT]) & 1 and code[table + row] != code[table + real]:
            return False
    return True


@helper
def _lowest_linked(mind: Cells, zones: int) -> int:
    """Names the set of zones that pieces may have passed among."""
    for slot in range(SLOTS):
        if mind[M_CLOSURES + slot] & zones != 0:
            return slot
    return SLOTS


@helper
def _link_zones(beliefs: Cells, belief: int, mind: Cells) -> None:
    for slot in range(SLOTS):
        mind[M_CLOSURES + slot] = 1 << slot
    previous = 0
    for index in range(beliefs[belief + BE_COUNT]):
        zones = linked = beliefs[belief + BE_TOKENS + index * TOKEN_SIZE + T_ZONES]
        for sweep in range(2 if zones != previous else 0):
            for slot in range(SLOTS):
                if mind[M_CLOSURES + slot] & zones != 0:
                    linked |= mind[M_CLOSURES + slot]
                    if sweep == 1:
                        mind[M_CLOSURES + slot] = linked
        previous = zones


@helper
def _guess_loosely(code: Cells, world: Cells, pieces: int, beliefs: Cells, belief: int) -> None:
    """For a seat whose log does not account for the table, as in a state resampled for another seat."""
    for cell in range(belief + BE_COUNT, belief + BE_TOKENS):
        beliefs[cell] = 0
    beliefs[belief + BE_COUNT] = world[pieces]
    everywhere = 0
    for i in range(1, world[pieces] + 1):
        slot = slot_of(beliefs, belief, world[world[pieces + i] + P_ZONE], True)
        beliefs[belief + BE_UNKNOWN + slot] += 1
        everywhere |= 1 << slot
    for i in range(world[pieces]):
        token = belief + BE_TOKENS + i * TOKEN_SIZE
        beliefs[token + T_ROW] = world[world[pieces + 1 + i] + P_ROW]
        beliefs[token + T_ZONES], beliefs[token + T_OWNER] = everywhere, NOTHING


@helper
def _repair(code: Cells, world: Cells, mind: Cells, wanting: int) -> None:
    """Finds a chain of places that can each take the next one's token, and whose last can spare its own."""
    count, queue = mind[M_UNKNOWN], mind[M_SCRATCH]
    takers, spare = queue + count, mind[place_at(mind, wanting) + PL_TOKEN]
    for i in range(count):
        mind[takers + i] = -1
    mind[queue], mind[takers + wanting] = wanting, wanting
    reached, done = 1, 0
    while done < reached:
        taker = mind[queue + done]
        done += 1
        for giver in range(mind[place_at(mind, wanting) + PL_FIRST], count):
            place = place_at(mind, giver)
            if mind[takers + giver] < 0 and _fits(code, world, mind, place_at(mind, taker), mind[place + PL_TOKEN]):
                mind[takers + giver] = taker
                mind[queue + reached] = giver
                reached += 1
                if giver > wanting or _fits(code, world, mind, place, spare):
                    at = giver
                    while at != wanting:
                        spare, mind[place_at(mind, at) + PL_TOKEN] = mind[place_at(mind, at) + PL_TOKEN], spare
                        at = mind[takers + at]
                    mind[place_at(mind, wanting) + PL_TOKEN] = spare
                    return


@helper
def match(code: Cells, world: Cells, pieces: int, beliefs: Cells, belief: int, mind: Cells) -> None:
    """Lays out the places of a group of unknown pieces and the tokens, in an order that depends on nothing hidden."""
    count = mind[M_UNKNOWN] = world[pieces]
    items = mind[M_SCRATCH]
    keys, unaccounted = items + count, 0
    for i in range(min(count, beliefs[belief + BE_COUNT])):
        believed = beliefs[belief + BE_TOKENS + i * TOKEN_SIZE + T_ROW]
        unaccounted += mix(believed + 1) - mix(world[world[pieces + 1 + i] + P_ROW] + 1)
    if unaccounted != 0 or count != beliefs[belief + BE_COUNT]:
        _guess_loosely(code, world, pieces, beliefs, belief)
    _link_zones(beliefs, belief, mind)
    for i in range(count):
        mind[items + i] = belief + BE_TOKENS + i * TOKEN_SIZE
    for part in range(TOKEN_SIZE + 1):
        for i in range(count):
            token = mind[items + i]
            mind[keys + i] = (
                beliefs[token + part] if part < TOKEN_SIZE else _lowest_linked(mind, beliefs[token + T_ZONES])
            )
        sort_by_keys(mind, items, keys, count)
    for i in range(count * TOKEN_SIZE):
        mind[mind[M_TOKENS] + i] = beliefs[mind[items + i // TOKEN_SIZE] + i % TOKEN_SIZE]
    for i in range(count):
        piece = mind[items + i] = world[pieces + 1 + i]
        mind[keys + i] = _lowest_linked(mind, 1 << slot_of(beliefs, belief, world[piece + P_ZONE], False))
    sort_by_keys(mind, items, keys, count)
    first = 0
    for i in range(count):
        place, piece, token = place_at(mind, i), mind[items + i], mind[M_TOKENS] + i * TOKEN_SIZE
        first = first if mind[keys + i] == mind[keys + first] else i
        mind[place + PL_PIECE], mind[place + PL_TOKEN], mind[place + PL_FIRST] = piece, token, first
        mind[place + PL_BIT] = 1 << slot_of(beliefs, belief, world[piece + P_ZONE], False)
        mind[place + PL_MIXED] = 0
        first_token = mind[M_TOKENS] + first * TOKEN_SIZE
        kinds_differ = code[code[ROW_KINDS] + mind[token + T_ROW]] != code[code[ROW_KINDS] + mind[first_token + T_ROW]]
        if kinds_differ or mind[token + T_ZONES] != mind[first_token + T_ZONES] or code[HOSTED] > code[GLIMPSES]:
            mind[place_at(mind, first) + PL_MIXED] = 1
    for i in range(count):
        if not _fits(code, world, mind, place_at(mind, i), mind[place_at(mind, i) + PL_TOKEN]):
            _repair(code, world, mind, i)


@helper
def rematch(code: Cells, world: Cells, mind: Cells, source: int) -> None:
    """Where every token fits every place, one pass is a fair shuffle. Elsewhere, swaps that fit come close to one."""
    count = mind[M_UNKNOWN]
    for sweep in range(_FIRST_PASSES if mind[M_DEALT] == 0 else _LATER_PASSES):
        for i in range(count):
            place = place_at(mind, i)
            first = mind[place + PL_FIRST]
            mixed = mind[place_at(mind, first) + PL_MIXED] != 0
            if mixed or sweep == 0:
                other = place_at(mind, first + below(source, sweep * count + i, i - first + 1))
                mine, theirs = mind[place + PL_TOKEN], mind[other + PL_TOKEN]
                if not mixed or (_fits(code, world, mind, place, theirs) and _fits(code, world, mind, other, mine)):
                    mind[place + PL_TOKEN], mind[other + PL_TOKEN] = theirs, mine
