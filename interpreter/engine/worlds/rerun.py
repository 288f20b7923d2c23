"""Runs the rules again from the start, by the guesses, for as long as the game looks to the seat as the real one did.

Nothing of the real game is read but what the seat saw, unless the mode is REAL_SHUFFLES.
"""

from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.instructions.at_once import is_veiled, make_way_for
from interpreter.engine.machine.instructions.choices import choice_room
from interpreter.engine.machine.instructions.shuffling import shuffled_count, shuffled_run
from interpreter.engine.machine.state.accessors import has_seat, is_piece
from interpreter.engine.machine.state.basics import copy_cells, room
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.event_layout import Chose, Event, EventAt, Knew
from interpreter.engine.machine.state.layout import (
    ARRANGED,
    BY_SEED,
    GUESSED,
    NOTHING,
    PAYOFFS_ONLY,
    WAITING,
    Cell,
    Code,
    Log,
    Piece,
)
from interpreter.engine.machine.state.memory import copy_state
from interpreter.engine.machine.state.redaction import is_seen
from interpreter.engine.machine.state.zones import piece_count
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.appearances import SAME, describe_table, difference
from interpreter.engine.worlds.guesses import NOT_OFFERED, guess_at, guess_order, guess_pick, is_guessed
from interpreter.engine.worlds.workspace import (
    MOST_GUESSES,
    MOST_SIGNS,
    REAL_SHUFFLES,
    Arrays,
    Guess,
    Look,
    Progress,
    Work,
)

NO_ROOM = -1  # in place of a score

_EVENT_SCORE = MOST_SIGNS + 2
_SLACK = 6  # guesses by which the saved state comes before the changed one, so that it serves for the next tries too
# Two states are kept to go on from: one at the floor, and one just before the guess that was last changed.
_NOW, _FAR, _NEAR = Work.PROGRESS, Work.PROGRESS + Progress.SIZE, Work.PROGRESS + 2 * Progress.SIZE


@helper
def forget_saved(workspace: Cells, changed: int) -> None:
    """Drops the kept states that used this guess."""
    for kept in range(_FAR, _NEAR + 1, Progress.SIZE):
        if workspace[kept + Progress.GUESSES] > changed:
            workspace[kept + Progress.GUESSES] = MOST_GUESSES + 1


@helper
def forget_near(workspace: Cells) -> None:
    workspace[_NEAR + Progress.GUESSES] = MOST_GUESSES + 1


@helper
def guesses_used(workspace: Cells) -> int:
    return workspace[_NOW + Progress.GUESSES]


@helper
def _next_seen(code: Cells, log: Cells, event: int, seat: int, unveiled: int) -> int:
    while event < log[Log.END] and (
        not is_seen(code, log, event, seat) or (event > unveiled and is_veiled(code, log, event, seat))
    ):
        event += log[event + EventAt.LENGTH]
    return event


@helper
def guess_behind(cells: Cells, piece: int) -> int:
    """The number of the guess that put a piece where it was after its last shuffle; negative if there is none."""
    return -1 - cells[piece + Piece.SERIAL] if piece != 0 else -1


@helper
def _learnt(log: Cells, event: int, seat: int) -> int:
    """The piece that the seat comes to know by this event, or 0."""
    learns = log[event + EventAt.KIND] == Event.KNEW and has_seat(log[event + Knew.GAINED], seat)
    return log[event + Knew.PIECE] if learns else 0


@helper
def _blame(code: Cells, cells: Cells, log: Cells, end: int, workspace: Cells) -> None:
    """Finds the piece that showed the wrong face: of its copies, the one that the seat learnt of last."""
    row, blamed, event = workspace[Work.WRONG_ROW], 0, Log.HEADER_SIZE
    if row == NOTHING:
        return
    for piece in range(code[Code.PIECES], cells[Cell.PIECES_END], code[Code.PIECE_SIZE]):
        blamed = piece if is_piece(code, cells, piece) and cells[piece + Piece.ROW] == row else blamed
    while event < end:
        piece = _learnt(log, event, workspace[Work.SEAT])
        blamed = piece if piece != 0 and cells[piece + Piece.ROW] == row else blamed
        event += log[event + EventAt.LENGTH]
    workspace[Work.BLAMED] = guess_behind(cells, blamed)


@helper
def _pin_faces(cells: Cells, log: Cells, event: int, workspace: Cells) -> None:
    """Makes each guess that gave the seat a piece insist on that piece, so that new keys change only the others."""
    while event < log[Log.END]:
        piece = _learnt(log, event, workspace[Work.SEAT])
        if guess_behind(cells, piece) >= 0:
            guess = guess_at(workspace, guess_behind(cells, piece))
            if workspace[guess + Guess.FORM] != Guess.ROW:
                workspace[guess + Guess.FORM], workspace[guess + Guess.WANTED] = Guess.PINNED, cells[piece + Piece.ROW]
        event += log[event + EventAt.LENGTH]


@helper
def _compare_events(code: Cells, cells: Cells, log: Cells, history: Cells, event: int, workspace: Cells) -> int:
    """Moves on through the history. Gives SAME, or how far the first event that differs is right."""
    seat, real = workspace[Work.SEAT], workspace[_NOW + Progress.HISTORY]
    while True:
        event = _next_seen(code, log, event, seat, log[Log.END])
        real = _next_seen(code, history, real, seat, workspace[Work.UNVEILED])
        workspace[_NOW + Progress.HISTORY] = real
        if event == log[Log.END]:
            return SAME
        if real == history[Log.END]:
            return 0
        right = difference(code, history, real, log, event, workspace)
        if right != SAME:
            _blame(code, cells, log, event, workspace)
            return right
        workspace[_NOW + Progress.EVENTS] += 1
        event, real = event + log[event + EventAt.LENGTH], real + history[real + EventAt.LENGTH]


@helper
def _compare_tables(code: Cells, cells: Cells, log: Cells, history: Cells, workspace: Cells) -> int:
    """How much of what the seat sees now is right. The real table's looks are in the workspace."""
    wanted, found = workspace[Work.LOOKS], workspace[Work.SCRATCH]
    for at in range(0, describe_table(code, cells, workspace, found) - found, Look.SIZE):
        row = workspace[wanted + at + Look.ROW]
        if row != workspace[found + at + Look.ROW]:
            if row >= 0 and workspace[found + at + Look.ROW] >= 0:
                workspace[Work.HINT_FORM], workspace[Work.HINT] = Guess.ROW, row
                workspace[Work.BLAMED] = guess_behind(cells, workspace[found + at + Look.PIECE])
            return at
        if workspace[wanted + at + Look.MARKS] != workspace[found + at + Look.MARKS]:
            return at + 1
    told, real = log[Log.LAST_TOLD], history[Log.LAST_TOLD]
    has_question = real != 0 and real + history[real + EventAt.LENGTH] == history[Log.END]
    is_asked = has_question and cells[Cell.STATUS] == Status.CHOOSING and cells[Cell.PLAYER] == workspace[Work.SEAT]
    if is_asked and (told == 0 or difference(code, history, real, log, told, workspace) != SAME):
        return Look.SIZE * piece_count(code, cells) + 2
    return SAME


@helper
def _begin(arrays: Arrays, changed: int) -> int:
    """Gives the first event that is yet to be compared."""
    workspace, rollout, log = arrays.workspace, arrays.rollout, arrays.rerun_log
    forget_saved(workspace, changed)
    far, near = workspace[_FAR + Progress.GUESSES], workspace[_NEAR + Progress.GUESSES]
    if min(far, near) <= changed:
        is_near = near <= changed and (far > changed or near >= far)
        copy_state(rollout, arrays.dealt if is_near else arrays.saved)
        copy_cells(workspace, _NOW, _NEAR if is_near else _FAR, Progress.SIZE)
        log[Log.END], log[Log.LAST_TOLD] = workspace[_NOW + Progress.END], workspace[_NOW + Progress.LAST_TOLD]
        return log[Log.END]
    copy_state(rollout, arrays.start)
    rollout[Cell.MANUAL], rollout[Cell.CHECKING] = GUESSED, PAYOFFS_ONLY
    rollout[Cell.SEED_LOW], rollout[Cell.SEED_HIGH] = arrays.cells[Cell.SEED_LOW], arrays.cells[Cell.SEED_HIGH]
    for cell in range(Cell.TRIAL_WAY, Cell.TRIAL_FROM + 1):
        rollout[cell] = arrays.cells[cell]
    log[Log.END], log[Log.LAST_TOLD] = Log.HEADER_SIZE, 0
    workspace[_NOW + Progress.HISTORY] = Log.HEADER_SIZE
    workspace[_NOW + Progress.EVENTS] = workspace[_NOW + Progress.GUESSES] = 0
    run(arrays.code, rollout, log, WAITING)
    return Log.HEADER_SIZE


@helper
def _next_chooser(arrays: Arrays, real: int) -> int:
    """Who chose next, as far as the seat saw; or 0."""
    if real == arrays.history[Log.END]:
        return arrays.cells[Cell.PLAYER]
    return arrays.history[real + Chose.SEAT] if arrays.history[real + EventAt.KIND] == Event.CHOSE else 0


@helper
def rerun(arrays: Arrays, changed: int, checks_table: bool, pins: bool) -> int:
    """Gives a score for how far it got, and sets `Work.FITS`. The guesses before `changed` are as they last were."""
    code, history, workspace = arrays.code, arrays.history, arrays.workspace
    rollout, log = arrays.rollout, arrays.rerun_log
    event, has_saved = _begin(arrays, changed), False
    workspace[Work.FITS] = 0
    while rollout[Cell.STATUS] < Status.NEEDS_STACK:
        workspace[Work.HINT_FORM], workspace[Work.WRONG_ROW], workspace[Work.BLAMED] = Guess.ANY, NOTHING, -1
        if pins:
            _pin_faces(rollout, log, event, workspace)
        right = _compare_events(code, rollout, log, history, event, workspace)
        real, used = workspace[_NOW + Progress.HISTORY], guesses_used(workspace)
        score, is_shuffling = workspace[_NOW + Progress.EVENTS] * _EVENT_SCORE, rollout[Cell.UNSHUFFLED] != 0
        if right != SAME:
            return score + right + int(right > 0)
        if rollout[Cell.STATUS] == Status.CHOOSING and make_way_for(code, rollout, _next_chooser(arrays, real)):
            event = log[Log.END]
            run(code, rollout, log, WAITING)
            continue
        if real == history[Log.END] and (not is_shuffling or arrays.cells[Cell.UNSHUFFLED] != 0):
            if checks_table:
                rollout[Cell.STEPS] = 0
                if not room(rollout, rollout[Cell.PC], piece_count(code, rollout) + 1):
                    break
                right = _compare_tables(code, rollout, log, history, workspace)
            workspace[Work.FITS] = int(right == SAME)
            return score + 1 + max(right, 0)
        if rollout[Cell.STATUS] != Status.CHOOSING:
            return score + int(real < history[Log.END] and history[real + EventAt.KIND] == Event.CHOSE)
        group = needed = 0
        if is_shuffling:
            group = shuffled_run(code, rollout, rollout[Cell.PC])
            needed = shuffled_count(code, rollout, rollout[Cell.PC]) if workspace[Work.MODE] != REAL_SHUFFLES else 0
        elif history[real + EventAt.KIND] != Event.CHOSE:
            return score
        else:
            needed = int(is_guessed(code, history, real, workspace))
        if used + needed > MOST_GUESSES:
            return score
        is_floor = used <= workspace[Work.FLOOR] < used + needed and workspace[_FAR + Progress.GUESSES] != used
        is_floor = is_floor and used <= changed  # a later state would outlive the undoing of the change
        if is_floor or (needed > 0 and not has_saved and used <= changed < used + needed + _SLACK):
            has_saved = has_saved or not is_floor
            copy_state(arrays.saved if is_floor else arrays.dealt, rollout)
            workspace[_NOW + Progress.END], workspace[_NOW + Progress.LAST_TOLD] = log[Log.END], log[Log.LAST_TOLD]
            copy_cells(workspace, _FAR if is_floor else _NEAR, _NOW, Progress.SIZE)
        pick = ARRANGED if needed > 0 else BY_SEED
        if not is_shuffling:
            if not choice_room(code, rollout, log, rollout[Cell.PC]):
                break
            guess = guess_at(workspace, used) if needed > 0 else 0
            pick = guess_pick(code, rollout, log, history, real, workspace, guess)
            if pick == NOT_OFFERED:
                return score + 1
        elif needed > 0:
            guess_order(rollout, group + 1, needed, workspace, used)
        workspace[_NOW + Progress.GUESSES] += needed
        workspace[Work.EFFORT] += 1
        event = log[Log.END]
        run(code, rollout, log, pick)
    return NO_ROOM
