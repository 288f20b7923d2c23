"""Matches tokens to the places of unknown pieces, at random, among the matchings that fit what the seat has seen."""

from interpreter.engine.machine.accessors import kind_of, zone_of
from interpreter.engine.machine.bots.beliefs import slot_of
from interpreter.engine.machine.bots.workspace import (
    BE_COUNT,
    BE_TOKENS,
    BE_UNKNOWN,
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
    W_CLOSURES,
    W_DEALT,
    W_PLACES,
    W_SCRATCH,
    W_SEAT,
    W_TOKENS,
    W_UNKNOWN,
)
from interpreter.engine.machine.chance import below, mix
from interpreter.engine.machine.layout import FIELD_MASKS, HOSTED, NOTHING, P_ROW, REVEALED_FIELDS
from interpreter.engine.machine.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper

_FIRST_PASSES = 16
_LATER_PASSES = 2


@helper
def place_at(workspace: Cells, index: int) -> int:
    return workspace[W_PLACES] + index * PLACE_SIZE


@helper
def _fits(code: Cells, world: Cells, workspace: Cells, place: int, token: int) -> bool:
    piece, row = workspace[place + PL_PIECE], workspace[token + T_ROW]
    real = world[piece + P_ROW]
    if workspace[token + T_ZONES] & workspace[place + PL_BIT] == 0 or kind_of(code, row) != kind_of(code, real):
        return False
    for index in range(code[HOSTED] - code[FIELD_MASKS]):
        table = code[code[REVEALED_FIELDS] + 1 + index]
        if (world[piece + code[FIELD_MASKS] + index] >> workspace[W_SEAT]) & 1 and code[table + row] != code[
            table + real
        ]:
            return False
    return True


@helper
def _lowest_linked(workspace: Cells, zones: int) -> int:
    """Names the set of zones that pieces may have passed among."""
    for slot in range(SLOTS):
        if workspace[W_CLOSURES + slot] & zones != 0:
            return slot
    return SLOTS


@helper
def _link_zones(beliefs: Cells, belief: int, workspace: Cells) -> None:
    for slot in range(SLOTS):
        workspace[W_CLOSURES + slot] = 1 << slot
    previous = 0
    for index in range(beliefs[belief + BE_COUNT]):
        zones = linked = beliefs[belief + BE_TOKENS + index * TOKEN_SIZE + T_ZONES]
        for sweep in range(2 if zones != previous else 0):
            for slot in range(SLOTS):
                if workspace[W_CLOSURES + slot] & zones != 0:
                    linked |= workspace[W_CLOSURES + slot]
                    if sweep == 1:
                        workspace[W_CLOSURES + slot] = linked
        previous = zones


@helper
def _guess_loosely(code: Cells, world: Cells, pieces: int, beliefs: Cells, belief: int) -> None:
    """For a seat whose log does not account for the table, as in a state resampled for another seat."""
    for cell in range(belief + BE_COUNT, belief + BE_TOKENS):
        beliefs[cell] = 0
    beliefs[belief + BE_COUNT] = world[pieces]
    everywhere = 0
    for i in range(1, world[pieces] + 1):
        slot = slot_of(beliefs, belief, zone_of(world, world[pieces + i]), True)
        beliefs[belief + BE_UNKNOWN + slot] += 1
        everywhere |= 1 << slot
    for i in range(world[pieces]):
        token = belief + BE_TOKENS + i * TOKEN_SIZE
        beliefs[token + T_ROW] = world[world[pieces + 1 + i] + P_ROW]
        beliefs[token + T_ZONES], beliefs[token + T_OWNER] = everywhere, NOTHING


@helper
def _repair(code: Cells, world: Cells, workspace: Cells, wanting: int) -> None:
    """Finds a chain of places that can each take the next one's token, and whose last can spare its own."""
    count, queue = workspace[W_UNKNOWN], workspace[W_SCRATCH]
    takers, spare = queue + count, workspace[place_at(workspace, wanting) + PL_TOKEN]
    for i in range(count):
        workspace[takers + i] = -1
    workspace[queue], workspace[takers + wanting] = wanting, wanting
    reached, done = 1, 0
    while done < reached:
        taker = workspace[queue + done]
        done += 1
        for giver in range(workspace[place_at(workspace, wanting) + PL_FIRST], count):
            place = place_at(workspace, giver)
            if workspace[takers + giver] < 0 and _fits(
                code, world, workspace, place_at(workspace, taker), workspace[place + PL_TOKEN]
            ):
                workspace[takers + giver] = taker
                workspace[queue + reached] = giver
                reached += 1
                if giver > wanting or _fits(code, world, workspace, place, spare):
                    at = giver
                    while at != wanting:
                        spare, workspace[place_at(workspace, at) + PL_TOKEN] = (
                            workspace[place_at(workspace, at) + PL_TOKEN],
                            spare,
                        )
                        at = workspace[takers + at]
                    workspace[place_at(workspace, wanting) + PL_TOKEN] = spare
                    return


@helper
def match(code: Cells, world: Cells, pieces: int, beliefs: Cells, belief: int, workspace: Cells) -> None:
    """Lays out the places of a group of unknown pieces and the tokens, in an order that depends on nothing hidden."""
    count = workspace[W_UNKNOWN] = world[pieces]
    items = workspace[W_SCRATCH]
    keys, unaccounted = items + count, 0
    for i in range(min(count, beliefs[belief + BE_COUNT])):
        believed = beliefs[belief + BE_TOKENS + i * TOKEN_SIZE + T_ROW]
        unaccounted += mix(believed + 1) - mix(world[world[pieces + 1 + i] + P_ROW] + 1)
    if unaccounted != 0 or count != beliefs[belief + BE_COUNT]:
        _guess_loosely(code, world, pieces, beliefs, belief)
    _link_zones(beliefs, belief, workspace)
    for i in range(count):
        workspace[items + i] = belief + BE_TOKENS + i * TOKEN_SIZE
    for part in range(TOKEN_SIZE + 1):
        for i in range(count):
            token = workspace[items + i]
            workspace[keys + i] = (
                beliefs[token + part] if part < TOKEN_SIZE else _lowest_linked(workspace, beliefs[token + T_ZONES])
            )
        sort_by_keys(workspace, items, keys, count)
    for i in range(count * TOKEN_SIZE):
        workspace[workspace[W_TOKENS] + i] = beliefs[workspace[items + i // TOKEN_SIZE] + i % TOKEN_SIZE]
    for i in range(count):
        piece = workspace[items + i] = world[pieces + 1 + i]
        workspace[keys + i] = _lowest_linked(workspace, 1 << slot_of(beliefs, belief, zone_of(world, piece), False))
    sort_by_keys(workspace, items, keys, count)
    first = 0
    for i in range(count):
        place, piece, token = place_at(workspace, i), workspace[items + i], workspace[W_TOKENS] + i * TOKEN_SIZE
        first = first if workspace[keys + i] == workspace[keys + first] else i
        workspace[place + PL_PIECE], workspace[place + PL_TOKEN], workspace[place + PL_FIRST] = piece, token, first
        workspace[place + PL_BIT] = 1 << slot_of(beliefs, belief, zone_of(world, piece), False)
        workspace[place + PL_MIXED] = 0
        first_token = workspace[W_TOKENS] + first * TOKEN_SIZE
        kinds_differ = kind_of(code, workspace[token + T_ROW]) != kind_of(code, workspace[first_token + T_ROW])
        if (
            kinds_differ
            or workspace[token + T_ZONES] != workspace[first_token + T_ZONES]
            or code[HOSTED] > code[FIELD_MASKS]
        ):
            workspace[place_at(workspace, first) + PL_MIXED] = 1
    for i in range(count):
        if not _fits(code, world, workspace, place_at(workspace, i), workspace[place_at(workspace, i) + PL_TOKEN]):
            _repair(code, world, workspace, i)


@helper
def rematch(code: Cells, world: Cells, workspace: Cells, rng: int) -> None:
    """Where every token fits every place, one pass is a fair shuffle. Elsewhere, swaps that fit come close to one."""
    count = workspace[W_UNKNOWN]
    for sweep in range(_FIRST_PASSES if workspace[W_DEALT] == 0 else _LATER_PASSES):
        for i in range(count):
            place = place_at(workspace, i)
            first = workspace[place + PL_FIRST]
            mixed = workspace[place_at(workspace, first) + PL_MIXED] != 0
            if mixed or sweep == 0:
                other = place_at(workspace, first + below(rng, sweep * count + i, i - first + 1))
                mine, theirs = workspace[place + PL_TOKEN], workspace[other + PL_TOKEN]
                if not mixed or (
                    _fits(code, world, workspace, place, theirs) and _fits(code, world, workspace, other, mine)
                ):
                    workspace[place + PL_TOKEN], workspace[other + PL_TOKEN] = theirs, mine
