"""The learned bot's pick, with no search. In training, each is also written down as a sample."""

from interpreter.engine.machine.instructions.at_once import choice_key
from interpreter.engine.machine.state.accessors import offer_count
from interpreter.engine.machine.state.chance import below, bits, stream
from interpreter.engine.machine.state.layout import NOTHING, UNSET, Cell, Code
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.network.forward import draw_pick, has_sample_room, judge_state, score_offers
from interpreter.engine.network.layout import Buffer, NetworkArrays, Sample, Samples
from interpreter.engine.worlds.rollouts import evaluate
from interpreter.limits import LARGEST_NUMBER

SAMPLES_NEED_ROOM = -3  # in place of a pick


@helper
def count_steps(samples: Cells, steps: int) -> None:
    samples[Samples.STEPS] = min(samples[Samples.STEPS] + steps, LARGEST_NUMBER)


@helper
def network_pick(code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells, net: int, rng: int) -> int:
    """The memories must be up to date."""
    buffer, samples = network.buffer, network.samples
    sample, nudges = samples[Samples.END], 0
    if has_sample_room(samples):
        samples[Samples.END] += Sample.INPUTS
        if samples[Samples.NUDGE] != 0 and below(rng, -cells[Cell.PLAYER], samples[Samples.NUDGED_SEATS]) == 0:
            nudges = stream(rng >> 31, rng, -cells[Cell.PLAYER])
    value = judge_state(code, cells, network, no_log, net)
    score_offers(code, cells, network, no_log, net, nudges)
    pick = draw_pick(buffer, offer_count(cells), bits(rng, choice_key(cells)))
    if samples[Samples.SIZE] == 0:
        return pick
    if not has_sample_room(samples):
        return SAMPLES_NEED_ROOM
    samples[sample + Sample.LENGTH], samples[sample + Sample.GAME] = (
        samples[Samples.END] - sample,
        samples[Samples.GAME],
    )
    samples[sample + Sample.SEAT], samples[sample + Sample.OFFERS] = cells[Cell.PLAYER], offer_count(cells)
    samples[sample + Sample.PICK], samples[sample + Sample.ODDS] = pick, buffer[buffer[Buffer.ODDS] + pick]
    samples[sample + Sample.VALUE] = value
    samples[Samples.COUNT] += 1
    count_steps(samples, buffer[Buffer.STEPS])
    return pick


@helper
def note_standing(code: Cells, cells: Cells, no_log: Cells, samples: Cells, sample: int) -> bool:
    """It serves only to reward the pick, never as an input. False if the state needs room."""
    total = own = 0
    for seat in range(1, code[Code.SEATS] + 1):
        standing = evaluate(code, cells, no_log, samples[Samples.STANDING], seat)
        if standing == UNSET:
            return False
        count_steps(samples, cells[Cell.DETAIL])
        total += standing
        own = standing if standing == NOTHING or (seat == cells[Cell.PLAYER] and own != NOTHING) else own
    samples[sample + Sample.STANDING], samples[sample + Sample.MEAN_STANDING] = own, total // code[Code.SEATS]
    return True
