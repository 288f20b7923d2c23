"""Matches tokens to the places of unknown pieces, at random, among the matchings that fit what the seat has seen."""

from interpreter.engine.machine.state.accessors import kind_of, zone_of
from interpreter.engine.machine.state.chance import below, mix
from interpreter.engine.machine.state.layout import NOTHING, Code, Piece
from interpreter.engine.machine.state.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper, inlined
from interpreter.engine.worlds.beliefs import slot_of
from interpreter.engine.worlds.workspace import SLOTS, Belief, Place, Token, Work

_FIRST_PASSES = 16
_LATER_PASSES = 2


@helper
def place_at(workspace: Cells, index: int) -> int:
    return workspace[Work.PLACES] + index * Place.SIZE


@helper
def _fits(code: Cells, world: Cells, workspace: Cells, place: int, token: int) -> bool:
    piece, row = workspace[place + Place.PIECE], workspace[token + Token.ROW]
    real = world[piece + Piece.ROW]
    if workspace[token + Token.ZONES] & workspace[place + Place.BIT] == 0 or kind_of(code, row) != kind_of(code, real):
        return False
    for index in range(code[Code.HOSTED] - code[Code.FIELD_MASKS]):
        table = code[code[Code.REVEALED_FIELDS] + 1 + index]
        if (world[piece + code[Code.FIELD_MASKS] + index] >> workspace[Work.SEAT]) & 1 and code[table + row] != code[
            table + real
        ]:
            return False
    return True


@helper
def _lowest_linked(workspace: Cells, zones: int) -> int:
    """Names the set of zones that pieces may have passed among."""
    for slot in range(SLOTS):
        if workspace[Work.CLOSURES + slot] & zones != 0:
            return slot
    return SLOTS


@helper
def _link_zones(beliefs: Cells, belief: int, workspace: Cells) -> None:
    for slot in range(SLOTS):
        workspace[Work.CLOSURES + slot] = 1 << slot
    previous = 0
    for index in range(beliefs[belief + Belief.COUNT]):
        zones = linked = beliefs[belief + Belief.TOKENS + index * Token.SIZE + Token.ZONES]
        for sweep in range(2 if zones != previous else 0):
            for slot in range(SLOTS):
                if workspace[Work.CLOSURES + slot] & zones != 0:
                    linked |= workspace[Work.CLOSURES + slot]
                    if sweep == 1:
                        workspace[Work.CLOSURES + slot] = linked
        previous = zones


@helper
def _guess_loosely(code: Cells, world: Cells, pieces: int, beliefs: Cells, belief: int) -> None:
    """For a seat whose log does not account for the table, as in a state resampled for another seat."""
    for cell in range(belief + Belief.COUNT, belief + Belief.TOKENS):
        beliefs[cell] = 0
    beliefs[belief + Belief.COUNT] = world[pieces]
    everywhere = 0
    for i in range(1, world[pieces] + 1):
        slot = slot_of(beliefs, belief, zone_of(world, world[pieces + i]), True)
        beliefs[belief + Belief.UNKNOWN + slot] += 1
        everywhere |= 1 << slot
    for i in range(world[pieces]):
        token = belief + Belief.TOKENS + i * Token.SIZE
        beliefs[token + Token.ROW] = world[world[pieces + 1 + i] + Piece.ROW]
        beliefs[token + Token.ZONES], beliefs[token + Token.OWNER] = everywhere, NOTHING


@helper
def _repair(code: Cells, world: Cells, workspace: Cells, wanting: int) -> None:
    """Finds a chain of places that can each take the next one's token, and whose last can spare its own."""
    count, queue = workspace[Work.UNKNOWN], workspace[Work.SCRATCH]
    takers, spare = queue + count, workspace[place_at(workspace, wanting) + Place.TOKEN]
    for i in range(count):
        workspace[takers + i] = -1
    workspace[queue], workspace[takers + wanting] = wanting, wanting
    reached, done = 1, 0
    while done < reached:
        taker = workspace[queue + done]
        done += 1
        for giver in range(workspace[place_at(workspace, wanting) + Place.FIRST], count):
            place = place_at(workspace, giver)
            if workspace[takers + giver] < 0 and _fits(
                code, world, workspace, place_at(workspace, taker), workspace[place + Place.TOKEN]
            ):
                workspace[takers + giver] = taker
                workspace[queue + reached] = giver
                reached += 1
                if giver > wanting or _fits(code, world, workspace, place, spare):
                    at = giver
                    while at != wanting:
                        held = place_at(workspace, at) + Place.TOKEN
                        spare, workspace[held] = workspace[held], spare
                        at = workspace[takers + at]
                    workspace[place_at(workspace, wanting) + Place.TOKEN] = spare
                    return


@helper
def match(code: Cells, world: Cells, pieces: int, beliefs: Cells, belief: int, workspace: Cells) -> None:
    """Lays out the places of a group of unknown pieces and the tokens, in an order that depends on nothing hidden."""
    count = workspace[Work.UNKNOWN] = world[pieces]
    items = workspace[Work.SCRATCH]
    keys, unaccounted = items + count, 0
    for i in range(min(count, beliefs[belief + Belief.COUNT])):
        believed = beliefs[belief + Belief.TOKENS + i * Token.SIZE + Token.ROW]
        unaccounted += mix(believed + 1) - mix(world[world[pieces + 1 + i] + Piece.ROW] + 1)
    if unaccounted != 0 or count != beliefs[belief + Belief.COUNT]:
        _guess_loosely(code, world, pieces, beliefs, belief)
    _link_zones(beliefs, belief, workspace)
    for i in range(count):
        workspace[items + i] = belief + Belief.TOKENS + i * Token.SIZE
    for part in range(Token.SIZE + 1):
        for i in range(count):
            token = workspace[items + i]
            workspace[keys + i] = (
                beliefs[token + part] if part < Token.SIZE else _lowest_linked(workspace, beliefs[token + Token.ZONES])
            )
        sort_by_keys(workspace, items, keys, count)
    for i in range(count * Token.SIZE):
        workspace[workspace[Work.TOKENS] + i] = beliefs[workspace[items + i // Token.SIZE] + i % Token.SIZE]
    for i in range(count):
        piece = workspace[items + i] = world[pieces + 1 + i]
        workspace[keys + i] = _lowest_linked(workspace, 1 << slot_of(beliefs, belief, zone_of(world, piece), False))
    sort_by_keys(workspace, items, keys, count)
    first = 0
    for i in range(count):
        place, piece, token = place_at(workspace, i), workspace[items + i], workspace[Work.TOKENS] + i * Token.SIZE
        first = first if workspace[keys + i] == workspace[keys + first] else i
        workspace[place + Place.PIECE], workspace[place + Place.TOKEN] = piece, token
        workspace[place + Place.FIRST] = first
        workspace[place + Place.BIT] = 1 << slot_of(beliefs, belief, zone_of(world, piece), False)
        workspace[place + Place.MIXED] = 0
        first_token = workspace[Work.TOKENS] + first * Token.SIZE
        kinds_differ = kind_of(code, workspace[token + Token.ROW]) != kind_of(code, workspace[first_token + Token.ROW])
        mixed = Place.BY_ZONE * int(workspace[token + Token.ZONES] != workspace[first_token + Token.ZONES])
        if kinds_differ or code[Code.HOSTED] > code[Code.FIELD_MASKS]:
            mixed = Place.BY_MORE
        head = place_at(workspace, first) + Place.MIXED
        workspace[head] = max(workspace[head], mixed)
    for i in range(count):
        if not _fits(code, world, workspace, place_at(workspace, i), workspace[place_at(workspace, i) + Place.TOKEN]):
            _repair(code, world, workspace, i)


@helper
@inlined
def _sweep(code: Cells, world: Cells, workspace: Cells, first: int, end: int, mixed: int, rng: int, index: int) -> None:
    for i in range(first + 1, end):
        place, other = place_at(workspace, i), place_at(workspace, first + below(rng, index + i, i - first + 1))
        mine, theirs = workspace[place + Place.TOKEN], workspace[other + Place.TOKEN]
        if mixed == Place.BY_MORE:
            fits = _fits(code, world, workspace, place, theirs) and _fits(code, world, workspace, other, mine)
        else:  # with no branch, which the processor could not predict
            comes = workspace[theirs + Token.ZONES] & workspace[place + Place.BIT] != 0
            fits = (mixed == 0) | (comes & (workspace[mine + Token.ZONES] & workspace[other + Place.BIT] != 0))
        change = (theirs - mine) * int(fits)
        workspace[place + Place.TOKEN], workspace[other + Place.TOKEN] = mine + change, theirs - change


@helper
def rematch(code: Cells, world: Cells, workspace: Cells, rng: int, is_first: bool) -> None:
    """Where every token fits every place, one pass is a fair shuffle. Elsewhere, swaps that fit come close to one."""
    count = end = workspace[Work.UNKNOWN]
    while end > 0:
        first = workspace[place_at(workspace, end - 1) + Place.FIRST]
        mixed = workspace[place_at(workspace, first) + Place.MIXED]
        for sweep in range(1 if mixed == 0 else _FIRST_PASSES if is_first else _LATER_PASSES):
            _sweep(code, world, workspace, first, end, mixed, rng, sweep * count)
        end = first
