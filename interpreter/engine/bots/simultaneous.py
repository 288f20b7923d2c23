"""Tells when players are choosing at once, in an `at once` loop or by one hidden choice after another."""

from interpreter.engine.machine.instructions.tuples import named_count, named_piece
from interpreter.engine.machine.state.accessors import has_seat, offer_at, zone_of
from interpreter.engine.machine.state.basics import value
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.events import identifiers
from interpreter.engine.machine.state.layout import Cell, Code, Entry, Offer, Seen
from interpreter.engine.machine.state.zones import visibility
from interpreter.engine.machine.subset import Cells, helper

OPEN, SECRET = -1, -2  # in place of a piece


@helper
def is_secret(code: Cells, cells: Cells) -> bool:
    """Of the choice that the state has stopped at."""
    return cells[Cell.AT_ONCE] != 0 or value(code, cells, cells[Cell.PC] + 2) != code[Code.ALL_SEATS]


@helper
def cover_of(code: Cells, cells: Cells, pick: int) -> int:
    """What may hide a pick from the others: SECRET, or the piece that it takes from a hand. Otherwise OPEN."""
    if is_secret(code, cells):
        return SECRET
    offer = offer_at(cells, pick)
    for index in range(1, named_count(code, cells, offer) + 1):
        piece = named_piece(code, cells, offer, index)
        if piece >= 0 and visibility(code, cells, zone_of(cells, piece)) == Seen.PRIVATE:
            return piece
    return OPEN


@helper
def chooses_blind(code: Cells, cells: Cells, seat: int, asked_at: int, cover: int) -> bool:
    """Whether the state has come to a choice that is made along with the seat's, before that one is shown."""
    if cover == OPEN or cells[Cell.STATUS] != Status.CHOOSING:
        return False
    if cover != SECRET:
        seats = identifiers(code, cells, cover)
        if seats == code[Code.ALL_SEATS] or (cells[Cell.PLAYER] != seat and has_seat(seats, cells[Cell.PLAYER])):
            return False
    if is_secret(code, cells):
        return True
    if cells[Cell.PC] == asked_at and cells[Cell.PLAYER] != seat:
        return True
    # Any other menu is the start of a turn.
    is_plain = code[cells[offer_at(cells, 0) + Offer.ENTRY] + Entry.FORM] != Entry.IN_MENU
    return is_plain and cover_of(code, cells, 0) != OPEN
