"""Finds the locals and tracks that hold a value that the seat was not shown, and draws them afresh."""

from interpreter.engine.machine.accessors import has_seat, zone_size
from interpreter.engine.machine.bots.workspace import (
    MOST_SECRETS,
    SE_ADDRESS,
    SE_FORM,
    SE_RECORD,
    SECRET_SIZE,
    W_SEAT,
    W_SECRET_COUNT,
    W_SECRETS,
)
from interpreter.engine.machine.chance import below
from interpreter.engine.machine.groups import position_in
from interpreter.engine.machine.layout import (
    EV_LENGTH,
    F_CALLER,
    F_DEPTH,
    F_LOCALS,
    F_RETURN,
    F_ROUTINE,
    FP,
    LAST_SECRET,
    N_FORM,
    N_SITE,
    NOTHING,
    P_ARRIVED,
    P_SHOWN,
    PC,
    PIECE,
    R_SIZE,
    ROLLED,
    S_ABOUT,
    S_CANDIDATES,
    S_CLOCK,
    S_FORM,
    S_KNOWERS,
    S_PREVIOUS,
    S_SHAPE,
    S_SITE,
    SEVERAL,
    WHOLE,
    Z_GROUP,
)
from interpreter.engine.machine.secrets import latest_record, origin_of
from interpreter.engine.machine.subset import Cells, helper

_TRIES = 64


@helper
def _still_secret(world: Cells, log: Cells, seat: int, record: int, item: int) -> bool:
    """A piece that has moved or been shown since it was chosen is no longer one among the candidates."""
    if record == 0 or has_seat(log[record + S_KNOWERS], seat):
        return False
    zone = log[record + S_ABOUT]
    if (log[record + EV_LENGTH] - S_CANDIDATES if zone == NOTHING else zone_size(world, zone)) == 0:
        return False
    if log[record + S_SHAPE] != PIECE:
        return True
    return item < 0 or (world[item + P_ARRIVED] <= log[record + S_CLOCK] and not has_seat(world[item + P_SHOWN], seat))


@helper
def _add_secret(workspace: Cells, address: int, record: int, form: int) -> None:
    if workspace[W_SECRET_COUNT] < MOST_SECRETS:
        secret = workspace[W_SECRETS] + workspace[W_SECRET_COUNT] * SECRET_SIZE
        workspace[W_SECRET_COUNT] += 1
        workspace[secret + SE_ADDRESS], workspace[secret + SE_RECORD], workspace[secret + SE_FORM] = (
            address,
            record,
            form,
        )


@helper
def _find_in_locals(code: Cells, world: Cells, log: Cells, workspace: Cells) -> None:
    frame, pc = world[FP], world[PC]
    while world[frame + F_DEPTH] > 0:
        for register in range(F_LOCALS, code[world[frame + F_ROUTINE] + R_SIZE]):
            note = origin_of(code, world, frame, pc, register)
            if note == 0:
                continue
            record, item, form = latest_record(log, code[note + N_SITE]), world[frame + register], code[note + N_FORM]
            if form >= SEVERAL:
                # The first pick had all the candidates.
                picks, earlier = world[item] - 1, record
                while picks > 0 and earlier != 0:
                    earlier = log[earlier + S_PREVIOUS]
                    if earlier != 0 and log[earlier + S_SITE] == code[note + N_SITE]:
                        record = earlier
                        picks -= 1
                item = world[item + 1] if world[item] > 0 else NOTHING
            if _still_secret(world, log, workspace[W_SEAT], record, item):
                _add_secret(workspace, frame + register, record, form)
        frame, pc = world[frame + F_CALLER], world[frame + F_RETURN]


@helper
def find_secrets(code: Cells, world: Cells, log: Cells, workspace: Cells) -> None:
    workspace[W_SECRET_COUNT] = 0
    _find_in_locals(code, world, log, workspace)
    record, seat = log[LAST_SECRET], workspace[W_SEAT]
    while record != 0:
        address, choice = -log[record + S_SITE], log[record + S_ABOUT]
        is_unseen_track = address > 0 and not has_seat(log[record + S_KNOWERS], seat) and choice != 0
        is_current = is_unseen_track and latest_record(log, -address) == record
        if is_current and _still_secret(world, log, seat, choice, world[address]):
            _add_secret(workspace, address, choice, log[record + S_FORM])
        record = log[record + S_PREVIOUS]


@helper
def _drawn(rollout: Cells, log: Cells, record: int, rng: int, key: int) -> int:
    if log[record + S_ABOUT] == NOTHING:
        return log[record + S_CANDIDATES + below(rng, key, log[record + EV_LENGTH] - S_CANDIDATES)]
    group = rollout[log[record + S_ABOUT] + Z_GROUP]
    piece = rollout[group + 1 + below(rng, key, rollout[group])]
    # So that it is still a secret in a state that is resampled from this one.
    rollout[piece + P_ARRIVED] = min(rollout[piece + P_ARRIVED], log[record + S_CLOCK])
    rollout[piece + P_SHOWN] = 0
    return piece


@helper
def redraw(rollout: Cells, log: Cells, workspace: Cells, rng: int) -> None:
    for index in range(workspace[W_SECRET_COUNT]):
        secret = workspace[W_SECRETS] + index * SECRET_SIZE
        address, record, form = (
            workspace[secret + SE_ADDRESS],
            workspace[secret + SE_RECORD],
            workspace[secret + SE_FORM],
        )
        if form < SEVERAL:
            # All the cells that hold the whole value of one choice get the same new one.
            key = 0
            while form == WHOLE and workspace[workspace[W_SECRETS] + key * SECRET_SIZE + SE_RECORD] != record:
                key += 1
            rollout[address] = _drawn(rollout, log, record, rng, (key if form == WHOLE else index) << 16)
            continue
        group = rollout[address]
        for i in range(1, rollout[group] + 1):
            for attempt in range(_TRIES):
                item = _drawn(rollout, log, record, rng, (index << 16) + i * _TRIES + attempt)
                if item != NOTHING and (form == ROLLED or not 0 < position_in(rollout, group, item) < i):
                    rollout[group + i] = item
                    break
