"""Searches for guesses under which the whole game would have looked to a seat just as it did.

The search starts from arbitrary guesses, never from the real secrets, so what it finds cannot lean towards them. It
changes one or two at a time, and keeps a change if the rerun gets at least as far.

Its tries depend only on what the seat had seen up to where it is stuck. So its result is kept from one choice to the
next, and is the same as if it had begun afresh. The seed counts only after that, to vary the result.
"""

from interpreter.engine.machine.state.accessors import has_seat, is_piece
from interpreter.engine.machine.state.basics import room
from interpreter.engine.machine.state.chance import below, bits, stream
from interpreter.engine.machine.state.event_layout import Event, EventAt
from interpreter.engine.machine.state.events import is_full
from interpreter.engine.machine.state.layout import Cell, Code, Log, Piece
from interpreter.engine.machine.state.memory import copy_state
from interpreter.engine.machine.state.zones import piece_count
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.appearances import describe_table
from interpreter.engine.worlds.guesses import guess_at
from interpreter.engine.worlds.rerun import NO_ROOM, forget_near, forget_saved, guess_behind, guesses_used, rerun
from interpreter.engine.worlds.workspace import Arrays, Guess, Guesses, Work

_PATIENCE = 20_000  # tries in a row that get no further
_TABLE_PATIENCE = 4_000  # less, since these tries are made again at every choice
_REACH = 128  # how far back a change may be; one more for each try that gets no further
_VARIED = 32  # how many of the latest guesses a bot varies, besides those for pieces that it has yet to see
_DEAD_END = 400  # after so many, a change is kept even if it is for the worse


@helper
def _recent(rng: int, key: int, first: int, end: int) -> int:
    """One of these guesses. The last few are as likely as the few dozen before them, and so on."""
    scales, count = 1, end - first
    while 2 << scales < count:
        scales += 1
    return end - 1 - below(rng, key, min(count, 4 << below(rng, key + 1, scales)))


@helper
def _change(workspace: Cells, slot: int, index: int, key: int, form: int, wanted: int) -> None:
    """Notes in one of two slots what the guess was."""
    guess, undo = guess_at(workspace, index), Work.UNDO + slot * (1 + Guess.SIZE)
    workspace[undo] = guess
    for cell in range(Guess.SIZE):
        workspace[undo + 1 + cell] = workspace[guess + cell]
    workspace[guess + Guess.KEY] = key >> 1
    workspace[guess + Guess.FORM], workspace[guess + Guess.WANTED] = form, wanted


@helper
def _undo(workspace: Cells, changes: int) -> None:
    for slot in range(changes - 1, -1, -1):
        undo = Work.UNDO + slot * (1 + Guess.SIZE)
        for cell in range(Guess.SIZE):
            workspace[workspace[undo] + cell] = workspace[undo + 1 + cell]


@helper
def _change_at_random(workspace: Cells, rng: int, first: int, count: int, changes: int) -> int:
    """Gives the earliest guess that it changed."""
    earliest = count
    for slot in range(changes):
        index = _recent(rng, 10 + 2 * slot, first, count)
        form = Guess.UNAIDED if below(rng, slot, 8) == 0 else Guess.ANY
        _change(workspace, slot, index, bits(rng, 20 + slot), form, 0)
        earliest = min(earliest, index)
    return earliest


@helper
def _trade(workspace: Cells, a: int, b: int) -> int:
    """Each takes what the other wanted, as when a card was drawn at another time. Gives the earlier."""
    first, second = guess_at(workspace, a), guess_at(workspace, b)
    form, wanted = workspace[first + Guess.FORM], workspace[first + Guess.WANTED]
    other_form, other_wanted = workspace[second + Guess.FORM], workspace[second + Guess.WANTED]
    _change(workspace, 0, a, 2 * workspace[first + Guess.KEY], other_form, other_wanted)
    _change(workspace, 1, b, 2 * workspace[second + Guess.KEY], form, wanted)
    return min(a, b)


@helper
def _climb(arrays: Arrays, changed: int, checks_table: bool) -> bool:
    """False if it needs room. Otherwise `Work.FITS` tells whether it got to the end."""
    workspace, guesses = arrays.workspace, arrays.workspace[Work.GUESSES]
    score = count = form = wanted = blamed = changes = 0
    is_hinted = False
    while True:
        reached = rerun(arrays, changed, checks_table, False)
        if reached == NO_ROOM or workspace[Work.ABANDONED] != 0:
            return False
        stuck = workspace[guesses + Guesses.STUCK]
        is_new = changes == 0 or reached > score or workspace[Work.FITS] != 0
        if is_new or (not is_hinted and (reached == score or stuck % _DEAD_END == 0)):
            score, count, blamed = reached, guesses_used(workspace), workspace[Work.BLAMED]
            form, wanted = workspace[Work.HINT_FORM], workspace[Work.HINT]
        else:
            _undo(workspace, changes)
        if score > workspace[guesses + Guesses.BEST]:
            workspace[guesses + Guesses.BEST], stuck = score, 0
        workspace[guesses + Guesses.STUCK] = stuck
        if workspace[Work.FITS] != 0 or count == 0 or stuck >= (_TABLE_PATIENCE if checks_table else _PATIENCE):
            return True
        workspace[guesses + Guesses.STUCK] += 1
        workspace[guesses + Guesses.TRIES] += 1
        rng = stream(workspace[guesses + Guesses.TRIES], 0, 0)
        way, first = 0 if is_new else below(rng, -1, 12), max(0, count - _REACH - stuck)
        # What the seat saw in place of what the rerun gave is the likeliest thing for some guess to be.
        is_hinted, changes = form != Guess.ANY and way % 2 == 0 and way < 8, 1
        if way < 2 and blamed >= 0:
            changed = blamed
            _change(workspace, 0, changed, bits(rng, -2), form if is_hinted else Guess.ANY, wanted)
        elif way >= 9:
            other = blamed if blamed >= 0 and way == 9 else first + below(rng, -3, count - first)
            changed, changes = _trade(workspace, other, first + below(rng, -4, count - first)), 2
        elif is_hinted:
            changed = _recent(rng, 10, first, count)
            _change(workspace, 0, changed, bits(rng, -2), form, wanted)
        else:
            changes = 2 if way == 7 else 1
            changed = _change_at_random(workspace, rng, first, count, changes)


@helper
def _copy_guesses(target: Cells, to: int, source: Cells, start: int) -> None:
    for cell in range(Guesses.FIRST + Guess.SIZE * source[start + Guesses.COUNT]):
        target[to + cell] = source[start + cell]


@helper
def _last_unveiled(history: Cells) -> int:
    event, found = Log.HEADER_SIZE, 0
    while event < history[Log.END]:
        found = event if history[event + EventAt.KIND] == Event.UNVEILED else found
        event += history[event + EventAt.LENGTH]
    return found


@helper
def find_history(arrays: Arrays) -> bool:
    """False if it needs room, or finds none; it then sets `Work.LOST`."""
    code, workspace, rollout = arrays.code, arrays.workspace, arrays.rollout
    copy_state(rollout, arrays.cells)
    rollout[Cell.STEPS] = 0
    if not room(rollout, rollout[Cell.PC], piece_count(code, rollout) + 1):
        return False
    describe_table(code, rollout, workspace, workspace[Work.LOOKS])
    _copy_guesses(workspace, workspace[Work.GUESSES], arrays.beliefs, workspace[Work.BELIEF])
    workspace[Work.FITS] = int(not is_full(arrays.history))
    latest = workspace[workspace[Work.GUESSES] + Guesses.COUNT]
    workspace[Work.FLOOR] = max(0, latest - _REACH)
    forget_saved(workspace, -1)
    workspace[Work.UNVEILED] = _last_unveiled(arrays.history)
    for checks_table in range(2):
        if workspace[Work.FITS] != 0 and not _climb(arrays, latest, checks_table != 0):
            return False
        latest = guesses_used(workspace)
        if checks_table == 0:
            _copy_guesses(arrays.beliefs, workspace[Work.BELIEF], workspace, workspace[Work.GUESSES])
    workspace[Work.LOST] = 1 - workspace[Work.FITS]
    floor = max(0, latest - _VARIED) if workspace[Work.FOR_A_BOT] != 0 else 0
    for piece in range(code[Code.PIECES], rollout[Cell.PIECES_END], code[Code.PIECE_SIZE]):
        is_unknown = is_piece(code, rollout, piece) and not has_seat(rollout[piece + Piece.KNOWN], workspace[Work.SEAT])
        floor = min(floor, guess_behind(rollout, piece)) if is_unknown and guess_behind(rollout, piece) >= 0 else floor
    workspace[Work.FLOOR] = floor
    forget_near(workspace)
    return workspace[Work.LOST] == 0 and rerun(arrays, floor, False, True) != NO_ROOM


@helper
def vary_history(arrays: Arrays, rng: int, tries: int) -> bool:
    """From guesses that fit to others that do, which it leaves played out in the rollout. False if it needs room."""
    workspace, count, floor = arrays.workspace, guesses_used(arrays.workspace), arrays.workspace[Work.FLOOR]
    for index in range(floor, count):
        guess = guess_at(workspace, index)
        workspace[guess + Guess.OLD_KEY] = workspace[guess + Guess.KEY]
        workspace[guess + Guess.KEY] = bits(rng, index) >> 1
    forget_near(workspace)
    # All are drawn afresh. Where that shows, ever more of those just before get their old keys back.
    changed, furthest, span = floor, -1, 1
    while True:
        score = rerun(arrays, changed, True, False)
        if score == NO_ROOM:
            return False
        if workspace[Work.FITS] != 0:
            break
        if span > count - floor:  # they all have their old keys, which did fit
            workspace[Work.LOST] = 1
            return False
        span, furthest = 2 if score > furthest else 2 * span, max(score, furthest)
        end = guesses_used(workspace) if span <= count - floor else count
        changed = max(floor, end - span)
        for index in range(changed, end):
            workspace[guess_at(workspace, index) + Guess.KEY] = workspace[guess_at(workspace, index) + Guess.OLD_KEY]
    for attempt in range(tries if count > 0 and (furthest >= 0 or workspace[Work.DEALT] == 0) else 0):
        drawn, changes = stream(rng >> 31, rng, attempt), 1 + attempt % 2
        changed = _change_at_random(workspace, drawn, floor, count, changes)
        if rerun(arrays, changed, True, False) == NO_ROOM:
            return False
        if workspace[Work.FITS] == 0:
            _undo(workspace, changes)
    return workspace[Work.FITS] != 0 or rerun(arrays, changed, False, False) != NO_ROOM
