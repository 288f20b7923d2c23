"""Finds the locals and tracks that hold a value that the seat was not shown, and draws them afresh."""

from interpreter.engine.machine.accessors import has_seat, zone_size
from interpreter.engine.machine.bots.workspace import MOST_SECRETS, SecretCell, Work
from interpreter.engine.machine.chance import below
from interpreter.engine.machine.groups import position_in
from interpreter.engine.machine.layout import (
    NOTHING,
    PIECE,
    Cell,
    EventAt,
    Frame,
    Log,
    Piece,
    Routine,
    Secret,
    SecretNote,
    Zone,
)
from interpreter.engine.machine.secrets import latest_record, origin_of
from interpreter.engine.machine.subset import Cells, helper

_TRIES = 64


@helper
def _still_secret(world: Cells, log: Cells, seat: int, record: int, item: int) -> bool:
    """A piece that has moved or been shown since it was chosen is no longer one among the candidates."""
    if record == 0 or has_seat(log[record + Secret.KNOWERS], seat):
        return False
    zone = log[record + Secret.ABOUT]
    if (log[record + EventAt.LENGTH] - Secret.CANDIDATES if zone == NOTHING else zone_size(world, zone)) == 0:
        return False
    if log[record + Secret.SHAPE] != PIECE:
        return True
    return item < 0 or (
        world[item + Piece.ARRIVED] <= log[record + Secret.CLOCK] and not has_seat(world[item + Piece.SHOWN], seat)
    )


@helper
def _add_secret(workspace: Cells, address: int, record: int, form: int) -> None:
    if workspace[Work.SECRET_COUNT] < MOST_SECRETS:
        secret = workspace[Work.SECRETS] + workspace[Work.SECRET_COUNT] * SecretCell.SIZE
        workspace[Work.SECRET_COUNT] += 1
        workspace[secret + SecretCell.ADDRESS], workspace[secret + SecretCell.RECORD] = address, record
        workspace[secret + SecretCell.FORM] = form


@helper
def _find_in_locals(code: Cells, world: Cells, log: Cells, workspace: Cells) -> None:
    frame, pc = world[Cell.FP], world[Cell.PC]
    while world[frame + Frame.DEPTH] > 0:
        for register in range(Frame.LOCALS, code[world[frame + Frame.ROUTINE] + Routine.SIZE]):
            note = origin_of(code, world, frame, pc, register)
            if note == 0:
                continue
            record, item = latest_record(log, code[note + SecretNote.SITE]), world[frame + register]
            form = code[note + SecretNote.FORM]
            if form >= SecretNote.SEVERAL:
                # The first pick had all the candidates.
                picks, earlier = world[item] - 1, record
                while picks > 0 and earlier != 0:
                    earlier = log[earlier + Secret.PREVIOUS]
                    if earlier != 0 and log[earlier + Secret.SITE] == code[note + SecretNote.SITE]:
                        record = earlier
                        picks -= 1
                item = world[item + 1] if world[item] > 0 else NOTHING
            if _still_secret(world, log, workspace[Work.SEAT], record, item):
                _add_secret(workspace, frame + register, record, form)
        frame, pc = world[frame + Frame.CALLER], world[frame + Frame.RETURN]


@helper
def find_secrets(code: Cells, world: Cells, log: Cells, workspace: Cells) -> None:
    workspace[Work.SECRET_COUNT] = 0
    _find_in_locals(code, world, log, workspace)
    record, seat = log[Log.LAST_SECRET], workspace[Work.SEAT]
    while record != 0:
        address, choice = -log[record + Secret.SITE], log[record + Secret.ABOUT]
        is_unseen_track = address > 0 and not has_seat(log[record + Secret.KNOWERS], seat) and choice != 0
        is_current = is_unseen_track and latest_record(log, -address) == record
        if is_current and _still_secret(world, log, seat, choice, world[address]):
            _add_secret(workspace, address, choice, log[record + Secret.FORM])
        record = log[record + Secret.PREVIOUS]


@helper
def _drawn(rollout: Cells, log: Cells, record: int, rng: int, key: int) -> int:
    if log[record + Secret.ABOUT] == NOTHING:
        return log[record + Secret.CANDIDATES + below(rng, key, log[record + EventAt.LENGTH] - Secret.CANDIDATES)]
    group = rollout[log[record + Secret.ABOUT] + Zone.GROUP]
    piece = rollout[group + 1 + below(rng, key, rollout[group])]
    # So that it is still a secret in a state that is resampled from this one.
    rollout[piece + Piece.ARRIVED] = min(rollout[piece + Piece.ARRIVED], log[record + Secret.CLOCK])
    rollout[piece + Piece.SHOWN] = 0
    return piece


@helper
def redraw(rollout: Cells, log: Cells, workspace: Cells, rng: int) -> None:
    for index in range(workspace[Work.SECRET_COUNT]):
        secret = workspace[Work.SECRETS] + index * SecretCell.SIZE
        address, record = workspace[secret + SecretCell.ADDRESS], workspace[secret + SecretCell.RECORD]
        form = workspace[secret + SecretCell.FORM]
        if form < SecretNote.SEVERAL:
            # All the cells that hold the whole value of one choice get the same new one.
            key = 0
            while (
                form == SecretNote.WHOLE
                and workspace[workspace[Work.SECRETS] + key * SecretCell.SIZE + SecretCell.RECORD] != record
            ):
                key += 1
            rollout[address] = _drawn(rollout, log, record, rng, (key if form == SecretNote.WHOLE else index) << 16)
            continue
        group = rollout[address]
        for i in range(1, rollout[group] + 1):
            for attempt in range(_TRIES):
                item = _drawn(rollout, log, record, rng, (index << 16) + i * _TRIES + attempt)
                if item != NOTHING and (form == SecretNote.ROLLED or not 0 < position_in(rollout, group, item) < i):
                    rollout[group + i] = item
                    break
