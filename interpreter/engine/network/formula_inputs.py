"""The rules' own formulas, such as a piece's power or a player's score, as inputs.

A formula may read anything, so it is worked out on a copy of the state in which each secret has a stand-in.
"""

from interpreter.engine.machine.state.accessors import has_seat, is_piece, kind_of, zone_of
from interpreter.engine.machine.state.events import identifiers
from interpreter.engine.machine.state.layout import EMPTY, FREE, NOTHING, UNSET, Cell, Code, Frame, Piece, Seen, Zone
from interpreter.engine.machine.state.live_hooks import change_row
from interpreter.engine.machine.state.memory import copy_state
from interpreter.engine.machine.state.zones import holder_of, lies_in_a_row, piece_count, viewers, visibility
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.network.keys import Tag, add_input, add_number, add_sum, joined, relative
from interpreter.engine.network.layout import (
    FORMULA_CELLS,
    ONE,
    Buffer,
    Coding,
    Fitting,
    Formula,
    Plan,
    Tally,
    TrackInput,
)
from interpreter.engine.network.piece_inputs import add_row, is_known
from interpreter.engine.worlds.rollouts import evaluate

_MOST_STEPS = 500
_DEEPEST = 20


@helper
def _stand_in(code: Cells, cells: Cells, plan: Cells, piece: int, is_placed: bool) -> int:
    """The first row of its kind that agrees with what the piece has shown."""
    row, revealed = cells[piece + Piece.ROW], plan[Plan.REVEALED]
    other, pair = plan[plan[Plan.STAND_INS] + kind_of(code, row)], revealed + 1
    while is_placed and pair <= revealed + plan[revealed]:
        is_told = has_seat(cells[piece + plan[pair]], cells[Cell.PLAYER])
        if is_told and plan[plan[pair + 1] + other] != plan[plan[pair + 1] + row]:
            other, pair = other + 1, revealed + 1
        else:
            pair += 2
    return other


@helper
def _seen_value(code: Cells, cells: Cells, coding: int, value: int) -> int:
    if coding == Coding.PIECE and value >= 0 and not has_seat(identifiers(code, cells, value), cells[Cell.PLAYER]):
        return NOTHING
    return NOTHING if coding == Coding.ZONE and value >= code[Code.PIECES] else value


@helper
def _mask_piece(code: Cells, cells: Cells, plan: Cells, masked: Cells, piece: int) -> None:
    zone, template, tracks = zone_of(cells, piece), code[Code.PIECE_TEMPLATE], plan[Plan.PIECE_TRACKS]
    is_own = holder_of(code, cells, zone) == cells[Cell.PLAYER]
    is_placed = is_own or visibility(code, cells, zone) != Seen.PRIVATE  # the order of another's hand is a secret
    is_seen = is_placed and is_known(cells, piece)
    is_open = is_seen or lies_in_a_row(code, cells, zone)
    masked[piece + Piece.OWNER] = cells[piece + Piece.APPARENT_OWNER] if is_open else holder_of(code, cells, zone)
    if not is_seen:
        change_row(code, masked, piece, _stand_in(code, cells, plan, piece, is_placed))
        masked[piece + Piece.KNOWN] = viewers(code, cells, zone)
    for track in range(tracks + 1, tracks + 1 + plan[tracks], TrackInput.SIZE):
        offset = plan[track + TrackInput.ADDRESS]
        masked[piece + offset] = _seen_value(code, cells, plan[track + TrackInput.CODING], cells[piece + offset])
        if not is_open or (plan[track + TrackInput.PRIVATE] != 0 and not is_own):
            masked[piece + offset] = code[template + offset]
    for offset in range(code[Code.FIELD_MASKS], 0 if is_open else code[Code.HOSTED]):
        masked[piece + offset] = 0
    for offset in range(code[Code.HOSTED], 0 if is_open else code[Code.HOSTED_END], Zone.SIZE):
        masked[piece + offset + Zone.GROUP] = EMPTY


@helper
def _mask(code: Cells, cells: Cells, plan: Cells, masked: Cells) -> None:
    copy_state(masked, cells)
    tracks = plan[Plan.TRACKS]
    # The same room whatever the rules are in the middle of, so that a lack of it tells nothing.
    masked[Cell.SIZE], masked[Cell.MAX_STEPS] = cells[Cell.SP] + FORMULA_CELLS, _MOST_STEPS
    masked[Cell.MAX_DEPTH] = cells[cells[Cell.FP] + Frame.DEPTH] + _DEEPEST
    for piece in range(code[Code.PIECES], cells[Cell.PIECES_END], code[Code.PIECE_SIZE]):
        if is_piece(code, cells, piece):
            _mask_piece(code, cells, plan, masked, piece)
        else:
            change_row(code, masked, piece, FREE)  # a lasting effect may remember a secret
    for track in range(tracks + 1, tracks + 1 + plan[tracks], TrackInput.SIZE):
        address = plan[track + TrackInput.ADDRESS]
        masked[address] = _seen_value(code, cells, plan[track + TrackInput.CODING], cells[address])
        if plan[track + TrackInput.PRIVATE] != 0 and plan[track + TrackInput.SEAT] != cells[Cell.PLAYER]:
            masked[address] = plan[plan[Plan.BLANK] + address]


@helper
def _worked_out(
    code: Cells, cells: Cells, plan: Cells, buffer: Cells, masked: Cells, no_log: Cells, entry_point: int, argument: int
) -> int:
    if buffer[Buffer.IS_MASKED] == 0:
        _mask(code, cells, plan, masked)
        buffer[Buffer.STEPS] += piece_count(code, cells) // 2
    value = evaluate(code, masked, no_log, entry_point, argument)
    buffer[Buffer.IS_MASKED] = int(value != UNSET)  # one that lacked room has left the copy unfit
    buffer[Buffer.STEPS] += 1 + min(masked[Cell.DETAIL], _MOST_STEPS) // 3
    return value


@helper
def add_tallies(code: Cells, cells: Cells, plan: Cells, buffer: Cells, masked: Cells, no_log: Cells) -> None:
    """Those that differ only in a value, such as a colour, have one key, and so add up."""
    tallies = plan[Plan.TALLIES]
    for tally in range(tallies + 1, tallies + 1 + plan[tallies], Tally.SIZE):
        whose = relative(code, cells, plan[tally + Tally.SEAT])
        if whose > 1 and plan[tally + Tally.IS_PRIVATE] != 0:
            continue
        value = _worked_out(code, cells, plan, buffer, masked, no_log, plan[tally + Tally.ENTRY_POINT], 0)
        key = joined(plan[tally + Tally.KEY], whose)
        if value > UNSET and value != 0:
            add_input(buffer, joined(key, Tag.TOTAL), max(-4 * ONE, min(value * (ONE // 32), 4 * ONE)))
            add_number(buffer, key, value)


@helper
def add_formulas(
    code: Cells, cells: Cells, plan: Cells, buffer: Cells, masked: Cells, no_log: Cells, key: int, piece: int, of: int
) -> None:
    """With `of`, the key of its zone, a formula that holds also lists the piece's traits."""
    formulas, kind = plan[Plan.FORMULAS], kind_of(code, cells[piece + Piece.ROW])
    for formula in range(formulas + 1, formulas + 1 + plan[formulas], Formula.SIZE):
        if plan[formula + Formula.KIND] != kind:
            continue
        value = _worked_out(code, cells, plan, buffer, masked, no_log, plan[formula + Formula.ENTRY_POINT], piece)
        if plan[formula + Formula.IS_FLAG] == 0 and value > UNSET:
            add_sum(buffer, joined(key, plan[formula + Formula.KEY]), value)
        elif value == 1:
            add_input(buffer, joined(key, plan[formula + Formula.KEY]), ONE)
            if of != 0:
                add_row(plan, buffer, joined(of, plan[formula + Formula.KEY]), cells[piece + Piece.ROW])


@helper
def add_fittings(
    code: Cells, cells: Cells, plan: Cells, buffer: Cells, masked: Cells, no_log: Cells, key: int, piece: int,
    seat: int, coding: int, value: int,
) -> None:  # fmt: skip
    """Of the piece, the player and the named value in an offer. With no player in it, the chooser is meant."""
    fittings, kind = plan[Plan.FITTINGS], kind_of(code, cells[piece + Piece.ROW]) if piece >= 0 else -1
    for fitting in range(fittings + 1, fittings + 1 + plan[fittings], Fitting.SIZE):
        has_piece = plan[fitting + Fitting.KIND] < 0 or plan[fitting + Fitting.KIND] == kind
        has_player = plan[fitting + Fitting.SEAT] == 0 or plan[fitting + Fitting.SEAT] == seat
        is_its_value = plan[fitting + Fitting.CODING] == coding and plan[fitting + Fitting.VALUE] == value
        if has_piece and has_player and (plan[fitting + Fitting.CODING] == Coding.IGNORED or is_its_value):
            found = _worked_out(code, cells, plan, buffer, masked, no_log, plan[fitting + Fitting.ENTRY_POINT], piece)
            if found > UNSET:
                add_number(buffer, joined(key, plan[fitting + Fitting.KEY]), found)
