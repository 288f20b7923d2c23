"""Deals worlds that a seat cannot tell from the real one.

A `world` is the real state, or a rerun of the game with its secrets guessed, in which all that the seat does not know
is put in a standard order. `deal` makes a `rollout` from it, which depends only on what the seat knows and on the
random stream.
"""

from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.instructions.at_once import undo_other_passes
from interpreter.engine.machine.instructions.shuffling import shuffled_count
from interpreter.engine.machine.state.accessors import has_seat, offer_at, offer_count, zone_of
from interpreter.engine.machine.state.basics import room
from interpreter.engine.machine.state.chance import bits, mix, signed, stream
from interpreter.engine.machine.state.codes import Doubt, Status
from interpreter.engine.machine.state.layout import (
    EVERYTHING,
    NOTHING,
    PAYOFFS_ONLY,
    UNSET,
    WAITING,
    Cell,
    Code,
    Frame,
    Offer,
    Piece,
    Seen,
    Zone,
)
from interpreter.engine.machine.state.live_hooks import change_row
from interpreter.engine.machine.state.memory import copy_state
from interpreter.engine.machine.state.sorting import sort_by_keys
from interpreter.engine.machine.state.zones import holder_of, lies_in_a_row, list_pieces, piece_count, visibility
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.beliefs import catch_up
from interpreter.engine.worlds.histories import find_history, vary_history
from interpreter.engine.worlds.matching import match, place_at, rematch
from interpreter.engine.worlds.workspace import GUESS_CELLS, REDEAL, RERUN, Arrays, Belief, Place, Token, Work

DOES_NOT_FIT = -1

_DEALS = 8
# Reruns are dear, so after the first few worlds they are kept to so many stops for each world that is dealt.
_FRESH_WORLDS = 4
_FIRST_EFFORT = 1000
_EFFORT_A_WORLD = 24
_TRIES_TO_RESAMPLE, _FIRST_TRIES, _LATER_TRIES = 200, 12, 3


@helper
def substream(rng: int, key: int) -> int:
    return stream(rng >> 31, rng, key)


@helper
def _order_hands(code: Cells, world: Cells, seat: int, pieces: int) -> None:
    """In the private zones of others: first the pieces that the seat knows, by row, and then the rest."""
    for i in range(1, world[pieces] + 1):
        zone = zone_of(world, world[pieces + i])
        is_first = i == 1 or zone_of(world, world[pieces + i - 1]) != zone
        if is_first and visibility(code, world, zone) == Seen.PRIVATE and holder_of(code, world, zone) != seat:
            group, keys = world[zone + Zone.GROUP], pieces + 1 + world[pieces]
            for k in range(world[group]):
                piece = world[group + 1 + k]
                known = world[piece + Piece.KNOWN]
                world[keys + k] = world[piece + Piece.ROW] - code[Code.ROWS] if has_seat(known, seat) else known
            sort_by_keys(world, group + 1, keys, world[group])


@helper
def _list_marked(code: Cells, world: Cells, unknown: int, workspace: Cells) -> None:
    """The tracks of a piece in a hand or a deck go with its name, not with its place."""
    marked, keys, count = workspace[Work.MARKED], workspace[Work.SCRATCH], 0
    for i in range(1, world[unknown] + 1):
        piece = world[unknown + i]
        key, differs = world[piece + Piece.ROW], False
        is_unseen = not lies_in_a_row(code, world, zone_of(world, piece))
        for offset in range(Piece.EXTRA, code[Code.FIELD_MASKS] if is_unseen else 0):
            key = mix(key * 31 + world[piece + offset])
            differs = differs or world[piece + offset] != code[code[Code.PIECE_TEMPLATE] + offset]
        if differs:
            workspace[marked + 1 + count], workspace[keys + count] = piece, key >> 1
            count += 1
    workspace[marked] = count
    sort_by_keys(workspace, marked + 1, keys, count)


@helper
def begin_dealing(workspace: Cells, belief: int, seat: int, for_a_bot: bool, doubt: int) -> None:
    workspace[Work.MODE], workspace[Work.DOUBT] = REDEAL if doubt == Doubt.NAMES else workspace[Work.RERUNS], doubt
    workspace[Work.SEAT], workspace[Work.BELIEF], workspace[Work.FOR_A_BOT] = seat, belief, int(for_a_bot)
    workspace[Work.DEALT] = workspace[Work.EFFORT] = workspace[Work.LOST] = 0


@helper
def _find_rerun(arrays: Arrays, rng: int) -> bool:
    workspace = arrays.workspace
    tries = _FIRST_TRIES if workspace[Work.DEALT] == 0 else _LATER_TRIES
    if workspace[Work.DEALT] == 0 and not find_history(arrays):
        return False
    workspace[Work.EFFORT] *= int(workspace[Work.DEALT] > 0)  # what that took depends on what was kept
    return vary_history(arrays, rng, tries if workspace[Work.FOR_A_BOT] != 0 else _TRIES_TO_RESAMPLE)


@helper
def _match_beliefs(arrays: Arrays, log: Cells, pieces: int) -> None:
    """A belief about the real log is kept from one choice to the next. One about a rerun's is not."""
    workspace, beliefs = arrays.workspace, arrays.beliefs
    belief = workspace[Work.BELIEF] + GUESS_CELLS * int(workspace[Work.RERUNS] != REDEAL)
    end = belief + Belief.TOKENS * int(workspace[Work.MODE] != REDEAL)
    for cell in range(belief, end):
        beliefs[cell] = 0
    catch_up(arrays.code, log, beliefs, belief, workspace[Work.SEAT])
    match(arrays.code, arrays.world, pieces, beliefs, belief, workspace)
    for cell in range(belief, end):
        beliefs[cell] = 0


@helper
def _make_world(arrays: Arrays, rng: int) -> bool:
    code, cells, workspace, world = arrays.code, arrays.cells, arrays.workspace, arrays.world
    if workspace[Work.MODE] != REDEAL and not _find_rerun(arrays, rng):
        if workspace[Work.LOST] == 0 or workspace[Work.DOUBT] == Doubt.SECRET:
            return False
        workspace[Work.MODE], workspace[Work.LOST] = REDEAL, 0  # which forgets an order, but gives nothing away
    seat, mode = workspace[Work.SEAT], workspace[Work.MODE]
    copy_state(world, cells if mode == REDEAL else arrays.rollout)
    world[Cell.STEPS], world[Cell.CHECKING], world[Cell.MANUAL] = 0, cells[Cell.CHECKING], cells[Cell.MANUAL]
    world[Cell.CHANGED] = EVERYTHING
    if workspace[Work.FOR_A_BOT] != 0:
        world[Cell.CHECKING], world[Cell.MANUAL], world[Cell.IN_EXAMPLE] = PAYOFFS_ONLY, 0, 0
    if world[Cell.AT_ONCE] != 0 and world[Cell.STATUS] == Status.CHOOSING and undo_other_passes(world, seat):
        run(code, world, arrays.no_log, WAITING)
    if world[Cell.STATUS] >= Status.NEEDS_STACK or not room(world, world[Cell.PC], 4 * piece_count(code, world) + 2):
        copy_state(arrays.rollout, world)
        return False
    pieces, count = world[Cell.SP], 0
    if mode != RERUN:
        list_pieces(code, world, pieces)
        _order_hands(code, world, seat, pieces)
    list_pieces(code, world, pieces)
    for i in range(1, world[pieces] + 1):
        piece = world[pieces + i]
        world[piece + Piece.SERIAL] = i
        if not has_seat(world[piece + Piece.KNOWN], seat):
            count += 1
            world[pieces + count] = piece
    world[pieces] = count
    if mode == RERUN:
        workspace[Work.UNKNOWN] = workspace[workspace[Work.MARKED]] = 0
        workspace[Work.REOFFER] = int(world[Cell.UNSHUFFLED] != 0)
        return True
    _match_beliefs(arrays, arrays.history if mode == REDEAL else arrays.rerun_log, pieces)
    world[Cell.REDEALS] += 1
    for place in range(place_at(workspace, 0), place_at(workspace, count), Place.SIZE):
        zone = zone_of(world, workspace[place + Place.PIECE])
        workspace[place + Place.HOLDER] = UNSET if lies_in_a_row(code, world, zone) else holder_of(code, world, zone)
    _list_marked(code, world, pieces, workspace)
    reoffer = world[Cell.PLAYER] != seat
    for index in range(offer_count(world) if world[Cell.STATUS] == Status.CHOOSING else 0):
        reoffer = reoffer or world[offer_at(world, index) + Offer.PLACE] > 0
    workspace[Work.REOFFER] = int(reoffer and world[Cell.STATUS] == Status.CHOOSING)
    return True


@helper
def _place_tokens(code: Cells, world: Cells, workspace: Cells, rollout: Cells) -> None:
    for i in range(workspace[Work.UNKNOWN]):
        place = place_at(workspace, i)
        piece, token = workspace[place + Place.PIECE], workspace[place + Place.TOKEN]
        change_row(code, rollout, piece, workspace[token + Token.ROW])
        if workspace[place + Place.HOLDER] != UNSET:
            holder = rollout[piece + Piece.APPARENT_OWNER] = workspace[place + Place.HOLDER]
            owner = workspace[token + Token.OWNER] if workspace[token + Token.OWNER] != NOTHING else holder
            if owner != NOTHING:
                rollout[piece + Piece.OWNER] = owner
    marked, taken = workspace[Work.MARKED], workspace[Work.SCRATCH]
    for i in range(workspace[Work.UNKNOWN] if workspace[marked] > 0 else 0):
        workspace[taken + i] = 0
    for k in range(1, workspace[marked] + 1):
        for offset in range(Piece.EXTRA, code[Code.FIELD_MASKS]):
            rollout[workspace[marked + k] + offset] = code[code[Code.PIECE_TEMPLATE] + offset]
    for k in range(1, workspace[marked] + 1):
        real = workspace[marked + k]
        for i in range(workspace[Work.UNKNOWN]):
            piece = workspace[place_at(workspace, i) + Place.PIECE]
            if (
                workspace[taken + i] == 0
                and rollout[piece + Piece.ROW] == world[real + Piece.ROW]
                and not lies_in_a_row(code, rollout, zone_of(rollout, piece))
            ):
                workspace[taken + i] = 1
                for offset in range(Piece.EXTRA, code[Code.FIELD_MASKS]):
                    rollout[piece + offset] = world[real + offset]
                break


@helper
def _reoffer(code: Cells, world: Cells, no_log: Cells, workspace: Cells, rollout: Cells) -> int:
    """Gives CHOOSING if the rollout comes to the same choice as the world; a need for room; or DOES_NOT_FIT."""
    if rollout[Cell.UNSHUFFLED] != 0:
        rollout[Cell.UNSHUFFLED] = shuffled_count(code, rollout, rollout[Cell.PC]) + 1
    else:
        rollout[Cell.PC] = code[rollout[Cell.PC] + 3]
        rollout[Cell.SP] = rollout[rollout[Cell.FP] + Frame.FLOOR]
    status = run(code, rollout, no_log, WAITING)
    if status >= Status.NEEDS_STACK:
        return status
    same_moment = rollout[Cell.MOMENT] == world[Cell.MOMENT] and rollout[Cell.CLOCK] == world[Cell.CLOCK]
    same_choice = rollout[Cell.PC] == world[Cell.PC] and rollout[Cell.PLAYER] == world[Cell.PLAYER]
    same_offers = rollout[Cell.PLAYER] != workspace[Work.SEAT] or offer_count(rollout) == offer_count(world)
    return status if status == Status.CHOOSING and same_moment and same_choice and same_offers else DOES_NOT_FIT


@helper
def deal(arrays: Arrays, rng: int) -> bool:
    """False if the rollout needs room, no world fits, or the job is abandoned. It overwrites `dealt`.

    If no deal leads to the same choice, the last one keeps the world's offers.
    """
    code, no_log, workspace, world, rollout = arrays.code, arrays.no_log, arrays.workspace, arrays.world, arrays.rollout
    dealt = workspace[Work.DEALT]
    is_affordable = dealt < _FRESH_WORLDS or workspace[Work.EFFORT] < _FIRST_EFFORT + _EFFORT_A_WORLD * dealt
    is_new = dealt == 0 or (workspace[Work.MODE] != REDEAL and is_affordable)
    if workspace[Work.ABANDONED] != 0 or (is_new and not _make_world(arrays, substream(substream(rng, dealt), 1))):
        return False
    for attempt in range(_DEALS + 1):
        drawn = substream(rng, workspace[Work.DEALT])
        copy_state(rollout, world)
        rematch(code, world, workspace, drawn, is_new and attempt == 0)
        workspace[Work.DEALT] += 1
        _place_tokens(code, world, workspace, rollout)
        rollout[Cell.SEED_LOW], rollout[Cell.SEED_HIGH] = signed(bits(drawn, -1)), signed(bits(drawn, -2))
        if workspace[Work.REOFFER] == 0 or attempt == _DEALS:
            break
        status = _reoffer(code, world, no_log, workspace, rollout)
        if status != DOES_NOT_FIT:
            return status == Status.CHOOSING
    return True
