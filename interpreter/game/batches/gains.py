"""Finds the offers by which a player gains a card, by watching random games. The rules need not say which they are.

An offer gains a card if, by their next turn, those who took it hold more of that card than those who left it.
So does one that takes the card out of a shared zone, as when it is bought and used at once. Cards in a
player's own stall are not held: that is a zone which is never filled again, and is still half full at the end.
"""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.engine.compiler.layout.image import EntryLabel
from interpreter.engine.machine.instructions.tuples import named_count, named_piece, part_at, tuple_of
from interpreter.engine.machine.state.accessors import offer_at, offer_count, offer_shape, row_of, zone_size
from interpreter.engine.machine.state.layout import (
    NOTHING,
    PIECE,
    TUPLE,
    WAITING,
    Cell,
    Code,
    Entry,
    Offer,
    Piece,
    Seen,
    Zone,
)
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.state.zones import holder_of, visibility
from interpreter.game.position import Position
from interpreter.game.ruleset import Ruleset
from interpreter.game.seeds import BotStream

_GAMES, _CHOICES, _CHOICES_A_GAME = 200, 6_000, 1_000
_GAMES_FOR_STALLS = 5
_MOST_OFFERS = 24  # that are looked at in one choice, besides the one taken
_LONGEST_TURN = 8  # choices
_MOST_PLAIN_OFFERS = 500
_FEWEST_TAKEN = 5
_NAMED_GAIN, _PLAIN_GAIN = 0.4, 0.7  # copies, on average
_LOOKING = threading.Lock()

Counts = NDArray[Any]  # by row


class _Offer(NamedTuple):
    entry: Hashable
    which: int  # its value, if it is plain; otherwise which part of a tuple names the piece
    is_plain: bool  # it names no piece


class _Choice(NamedTuple):
    held: Counts
    offers: list[tuple[_Offer, int, bool]]  # each with the row that it names, and whether it was taken
    shared: dict[int, tuple[int, int]]  # by row: a piece on offer that nobody holds, and its zone


def gains_of(ruleset: Ruleset) -> int:
    """The address of the table that `instructions/trials.py` reads. The same rules always give the same table."""
    with _LOOKING:
        if ruleset.gains is None:
            ruleset.gains = ruleset.program.constants(_table(ruleset) if ruleset.model.rows else [])
        return ruleset.gains


def _name(note: EntryLabel) -> Hashable:
    """The same for each seat's copy of an entry in an `at once` loop."""
    return note.routine, note.label, note.name, note.type, note.parts


def _table(ruleset: Ruleset) -> list[int]:
    found, program = _survey(ruleset), ruleset.program
    words: list[int] = []
    for address, note in list(program.image.meanings.items()):
        for offer, row in found.get(_name(note), ()) if isinstance(note, EntryLabel) else ():
            first_part = 0 if offer.is_plain or not note.parts else program.code[address + Entry.PARTS]
            words += address, offer.which + first_part, row
    return words


def _survey(ruleset: Ruleset) -> dict[Hashable, list[tuple[_Offer, int]]]:
    sums: dict[_Offer, list[list[Any]]] = {}  # left and taken; then cases, the total change, and its square
    plain = 0
    for choice, change in _changes(ruleset):
        for offer, row, is_taken in choice.offers:
            if offer not in sums and (plain := plain + offer.is_plain) > _MOST_PLAIN_OFFERS and offer.is_plain:
                continue
            total = sums.setdefault(offer, [[0, 0, 0], [0, 0, 0]])[is_taken]
            amount = change[0] if offer.is_plain else change[:, row]
            total[:] = total[0] + 1, total[1] + amount, total[2] + amount * amount
    found = defaultdict[Hashable, list[tuple[_Offer, int]]](list)
    for offer, (left, taken) in sums.items():
        if taken[0] >= _FEWEST_TAKEN:
            means, doubts = zip(*(_mean(*each) for each in (left, taken)), strict=True)
            gain, least = means[1] - means[0], _PLAIN_GAIN if offer.is_plain else _NAMED_GAIN
            rows = np.flatnonzero((gain >= least) & (gain - 2 * np.sqrt(sum(doubts)) >= least / 2)).tolist()
            found[offer.entry] += [(offer, row if offer.is_plain else NOTHING) for row in rows[:1]]
    return found


def _mean(cases: int, total: Any, squares: Any) -> tuple[Any, Any]:
    """And its variance."""
    cases = max(1, cases)
    return total / cases, np.maximum(0, squares / cases - (total / cases) ** 2) / cases


def _changes(ruleset: Ruleset) -> Iterator[tuple[_Choice, Counts]]:
    """Each choice of some random games, with what its player has gained and lost by their next turn."""
    left, stalls = _CHOICES, _stalls(ruleset)
    for seed in range(_GAMES):
        position, stream = Position(ruleset, ruleset.empty_table(seed), ruleset.empty_log[:]), BotStream(seed)
        waiting: dict[int, list[_Choice]] = defaultdict(list)
        last, is_sound, end = 0, position.advance(WAITING), min(left, _CHOICES_A_GAME)
        while is_sound and (seat := position.player) and position.choices_so_far < end:
            held, pick = (
                _held(position, seat, stalls),
                stream.below(position.choices_so_far, offer_count(position.cells)),
            )
            while waiting[seat] and (seat != last or len(waiting[seat]) >= _LONGEST_TURN):
                yield _outcome(position, waiting[seat].pop(0), held)
            waiting[seat].append(_choice(position, held, pick))
            last, is_sound = seat, position.advance(pick)
        for seat, choices in waiting.items() if is_sound and not position.player else ():
            held = _held(position, seat, stalls)
            yield from (_outcome(position, choice, held) for choice in choices)
        left -= max(1, position.choices_so_far)
        if left <= 0:
            return


def _stalls(ruleset: Ruleset) -> set[int]:
    code = ruleset.program.code
    empty = ruleset.empty_table(0)
    zones, shrunk = range(code[Code.ZONES], code[Code.PIECES], Zone.SIZE), set[int]()
    found = {zone for zone in zones if visibility(code, empty, zone) != Seen.HIDDEN}
    for seed in range(_GAMES_FOR_STALLS):
        position, stream = Position(ruleset, ruleset.empty_table(seed), ruleset.empty_log[:]), BotStream(seed)
        is_sound, most, last = position.advance(WAITING), dict[int, int](), dict[int, int]()
        while is_sound and position.choices_so_far < _CHOICES_A_GAME and found:
            sizes = {zone: zone_size(position.cells, zone) for zone in found}
            most = {zone: most.get(zone) or size for zone, size in sizes.items()}
            found = {x for x, size in sizes.items() if most[x] / 2 <= size <= (last.get(x) or size)}
            shrunk |= {zone for zone in found if sizes[zone] < most[zone]}
            if not position.player:
                break
            pick = stream.below(position.choices_so_far, offer_count(position.cells))
            last, is_sound = sizes, position.advance(pick)
    return found & shrunk


def _outcome(position: Position, choice: _Choice, held: Counts) -> tuple[_Choice, Counts]:
    """How many more of each card the player holds; and, in a second line, whether the shared one has left its zone."""
    change = np.stack([held - choice.held, np.zeros_like(held)])
    for row, (piece, zone) in choice.shared.items():
        change[1, row] = position.cells[piece + Piece.ZONE] != zone
    return choice, change


def _held(position: Position, seat: int, stalls: set[int]) -> Counts:
    """A piece that lies on another still counts for its owner."""
    code, cells = position.ruleset.program.code, position.cells
    records = cells[code[Code.PIECES] : cells[Cell.PIECES_END]]
    rows, zones, owners = np.frombuffer(records, np.int32).reshape(-1, code[Code.PIECE_SIZE]).T[: Piece.OWNER + 1]
    is_piece = (rows >= 0) & (rows < code[Code.ROWS])
    is_held = (zones >= code[Code.PIECES]) & (owners == seat)
    for zone in set(zones[is_piece].tolist()):
        if holder_of(code, cells, zone) == seat and zone not in stalls:
            is_held |= zones == zone
    return np.bincount(rows[is_piece & is_held], minlength=code[Code.ROWS])


def _choice(position: Position, held: Counts, pick: int) -> _Choice:
    code, cells, count = position.ruleset.program.code, position.cells, offer_count(position.cells)
    others = [index for index in range(0, count, 1 + count // _MOST_OFFERS) if index != pick]
    taken, left = list(_named(position, pick)), [each for index in others for each in _named(position, index)]
    zones = {row: (piece, cells[piece + Piece.ZONE]) for _, row, piece in (*left, *taken) if piece >= 0}
    shared = {row: place for row, place in zones.items() if holder_of(code, cells, place[1]) == NOTHING}
    rows = {row for _, row, _ in taken} - {NOTHING}
    offers = {(offer, row): False for offer, row, _ in left if row not in rows} | {each[:2]: True for each in taken}
    return _Choice(held, [(*each, is_taken) for each, is_taken in offers.items()], shared)


def _named(position: Position, index: int) -> Iterator[tuple[_Offer, int, int]]:
    """With the row and the piece of each."""
    code, cells = position.ruleset.program.code, position.cells
    offer = offer_at(cells, index)
    entry, shape = cells[offer + Offer.ENTRY], offer_shape(code, cells, offer)
    name = _name(position.ruleset.program.image.meanings[entry])
    if shape not in (PIECE, TUPLE):
        yield _Offer(name, cells[offer + Offer.VALUE], True), NOTHING, NOTHING
    for member in range(1, named_count(code, cells, offer) + 1):
        piece = named_piece(code, cells, offer, member)
        if piece != NOTHING and row_of(code, cells, piece) < code[Code.ROWS] and chooser_knows(cells, piece):
            part = part_at(code, cells, entry, tuple_of(cells, offer), member) if shape == TUPLE else 0
            yield _Offer(name, part and part - code[entry + Entry.PARTS], False), row_of(code, cells, piece), piece
