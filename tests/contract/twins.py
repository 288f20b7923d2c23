"""Plays twin deals, which differ by two pieces swapped in a hidden shuffle, and compares what each seat is given.

Whether a seat has seen a difference is worked out here, from the declared visibilities and from `reveal`, so that
the machine's own record of who knows what is under test too.

Rules may look at a hidden piece and act on it in the open, as when the holder of the lowest club leads. Then the
twins differ even with every name blanked out. That is counted as `told`; any other difference is a leak.
"""

import copy
import random
from dataclasses import dataclass

import interpreter
from interpreter.engine.machine.instructions import offers
from interpreter.engine.machine.state import layout, zones
from interpreter.engine.machine.state.layout import Cell, Entry, Log, Offer, Piece
from interpreter.game.game import ruleset_of
from interpreter.game.state import position_of
from interpreter.game.story import log_events, narration
from interpreter.game.story.log_reader import Namer, seats_in
from interpreter.game.views import inspection, views
from tests.bots.networks import odds

CHOICES_COMPARED = 12
CHOICES_BEFORE = 60


class Leak(AssertionError):
    pass


@dataclass
class Tally:
    twins: int = 0
    pairs: int = 0  # of states, compared for one seat
    told: int = 0


def compare_twins(game, picks, tally, learned=None):
    """Adds to the tally, or raises Leak. A game with no hidden shuffle has no twins."""
    first = _at_a_hidden_shuffle(game, picks)
    if first is None:
        return
    second = first.copy()
    _shuffle_apart(first, second, picks)
    tally.twins += 1
    blind, starts = set(range(1, game.players + 1)), [Log.HEADER_SIZE] * 2
    for _ in range(CHOICES_COMPARED):
        seed = picks.random()
        for state in (first, second):
            _finish_shuffles(state, random.Random(seed))
        for (row, seats), (other_row, _) in zip(*map(_sights, (first, second), starts), strict=False):
            blind -= set() if row is other_row else seats
        starts = [position_of(each).log[Log.END] for each in (first, second)]
        for seat in sorted(blind):
            if not _compare(first, second, seat, tally):
                return
            if learned and first.player == seat and odds(learned, first) != odds(learned, second):
                raise Leak(f"Player {seat} can tell twin deals apart by its odds")
        ours, theirs = _moves(first), _moves(second)
        shared = [move for move in ours if move in theirs]
        if not blind or not shared:
            return
        move = picks.choice(shared)
        first.choose(ours.index(move))
        second.choose(theirs.index(move))


def _compare(first, second, seat, tally):
    for what, read in {
        "observations": lambda state: state.observations(seat),
        "choices": lambda state: list(state.choices) if state.player == seat else None,
        "view": lambda state: state.view(seat),
    }.items():
        if read(first) != read(second):
            if _nameless(first, seat) == _nameless(second, seat):
                raise Leak(f"Player {seat} can tell twin deals apart by its {what}:\n{read(first)}\n{read(second)}")
            tally.told += 1
            return False
    tally.pairs += 1
    return True


def _shuffling(state):
    """Where the log stood as the shuffle under way began, or None."""
    is_shuffling = state.player == interpreter.CHANCE and position_of(state).cells[Cell.UNSHUFFLED]
    return position_of(state).log[Log.END] if is_shuffling else None


def _finish_shuffles(state, picks):
    while _shuffling(state):
        state.choose(picks.randrange(len(state.choices)))


def _at_a_hidden_shuffle(game, picks):
    state, found, met = game.start(seed=0, chance="manual"), [], None
    patience = picks.choice([1, CHOICES_BEFORE])
    while not state.over and (patience > 0 or not found):
        if _shuffling(state) not in (None, met):
            met = _shuffling(state)
            *_, shuffled = _events(state, Log.HEADER_SIZE, log_events.Shuffled)
            if shuffled.zone.zone.visibility == "hidden":
                found.append(state.copy())
        patience -= state.player != interpreter.CHANCE
        state.choose(picks.randrange(len(state.choices)))
    return picks.choice(found) if found else None


def _shuffle_apart(first, second, picks):
    begun, order = _shuffling(first), []
    while _shuffling(first) == begun:
        names = _names(first)
        index = picks.randrange(len(names))
        order.append(names.pop(index))
        first.choose(index)
    order.append(names[0])  # the last piece is not asked for
    # One of the two is near the top, where it will come into play.
    high = picks.randrange(min(len(order), 8))
    low = picks.choice([place for place, name in enumerate(order) if name != order[high]] or [high])
    order[high], order[low] = order[low], order[high]
    for name in order:
        if _shuffling(second) == begun:
            second.choose(_names(second).index(name))


def _names(state):
    cells = position_of(state).cells
    pieces = (cells[offers.offer_at(cells, index) + Offer.VALUE] for index in range(len(state.choices)))
    return [cells[piece + Piece.ROW] for piece in pieces]


def _moves(state):
    """What is on offer, with pieces given by where they lie."""
    cells, code = position_of(state).cells, ruleset_of(state.game).program.code

    def place(piece):
        return (cells[piece + Piece.ZONE], zones.place_in_zone(cells, piece)) if piece >= 0 else piece

    moves = []
    for index in range(len(state.choices)):
        offer = offers.offer_at(cells, index)
        entry, value = cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE]
        target = place(value) if code[entry + Entry.SHAPE] == layout.PIECE else value
        moves.append((state.player, entry, place(cells[offer + Offer.SOURCE]), target))
    return moves


def _events(state, start, *kinds):
    found = log_events.seen_events(ruleset_of(state.game).program, position_of(state).log, None, start)
    return [event for _, event in found if isinstance(event, kinds)]


def _sights(state, start):
    """Each piece that moved or was revealed, with the seats that may have seen it."""
    everyone = set(range(1, state.game.players + 1))
    for event in _events(state, start, log_events.Moved, log_events.Revealed):
        if isinstance(event, log_events.Revealed):
            yield event.piece.row, set(seats_in(event.audience))
        elif event.origin:
            zone, key = event.target
            if event.face_down or zone.visibility == "hidden":
                yield event.piece.row, set()
            elif isinstance(key, int):
                yield event.piece.row, {"private": {key}, "others": everyone - {key}}.get(zone.visibility, everyone)
            else:
                yield event.piece.row, everyone


def _nameless(state, seat):
    """All that has happened and what the seat is asked, to one who sees everything but the pieces' names."""
    program, cells = copy.copy(ruleset_of(state.game).program), position_of(state).cells
    blanks = {row.kind: row for row in program.rows}
    program.rows = [blanks[row.kind] for row in program.rows]
    asked = range(len(state.choices) if state.player == seat else 0)
    return (
        state.player,
        cells[Cell.PC],
        state.result and state.result.payoffs,
        [(line.span, line.text.split(" (")[0]) for line in narration.narrate(program, position_of(state).log, None)],
        views.table(program, cells, None),
        sorted(Namer(program, None).label(inspection.offer(program, cells, index), True) for index in asked),
    )
