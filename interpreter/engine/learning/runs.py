"""Gets samples ready to learn from.

One seat's states differ little from one choice to the next. So its samples are learned from in short runs, in which
each lists only the inputs that have changed. `Sample.CHANGES` counts those, and they take the place of its inputs.
"""

from interpreter.engine.machine.subset import Cells, Reals, helper, long_loops
from interpreter.engine.network.layout import Sample

RUN = 8  # samples
WHOLE = -1  # in place of the changes, in a sample that still has all its inputs


@helper
def find_samples(samples: Cells, starts: Cells, count: int, unknown: Cells, most: int) -> int:
    """Notes where each begins. Lists some of the keys that have no row, and gives how many."""
    at = found = 0
    for index in range(count):
        starts[index], inputs = at, at + Sample.INPUTS
        for _ in range(samples[at + Sample.OFFERS] + 1):
            for pair in range(inputs + 1, inputs + 1 + 2 * samples[inputs], 2):
                if samples[pair] < 0 and found < most:
                    unknown[found] = -samples[pair]
                    found += 1
            inputs += 2 + 2 * samples[inputs]
        at += samples[at + Sample.LENGTH]
    return found


@helper
def estimate_advantages(seats: Cells, count: int, values: Reals, later: Reals, fade: float, out: Reals) -> int:
    """Generalised advantage estimation, along each seat's own choices.

    `seats` indexes the seats of all games. `later` has two numbers for each: at first its reward, and 0.
    """
    for index in range(count - 1, -1, -1):
        seat = 2 * seats[index]
        out[index] = later[seat + 1] = later[seat] - values[index] + fade * later[seat + 1]
        later[seat] = values[index]
    return count


@helper
def _tally(samples: Cells, at: int, amounts: Cells, sign: int) -> None:
    for pair in range(at + Sample.INPUTS + 1, at + Sample.INPUTS + 1 + 2 * samples[at + Sample.INPUTS], 2):
        amounts[max(0, samples[pair])] += sign * samples[pair + 1]


@helper
def _collect(samples: Cells, at: int, amounts: Cells, changes: Cells, end: int) -> int:
    """Lists those of its rows that have an amount, after `end`, and clears them."""
    for pair in range(at + Sample.INPUTS + 1, at + Sample.INPUTS + 1 + 2 * samples[at + Sample.INPUTS], 2):
        row = max(0, samples[pair])
        amount = amounts[row]
        changes[end], changes[end + 1], amounts[row] = row, amount, 0
        end += 2 * (amount != 0)
    return end


@helper
@long_loops
def make_runs(samples: Cells, starts: Cells, count: int, amounts: Cells, changes: Cells) -> int:
    """Every RUN starts are a run. `amounts` has a 0 for each row, and `changes` has room for two states' inputs."""
    for index in range(count - 1, -1, -1):
        at = starts[index]
        samples[at + Sample.CHANGES] = WHOLE
        if index % RUN > 0:
            _tally(samples, at, amounts, 1)
            _tally(samples, starts[index - 1], amounts, -1)
            amounts[0] = 0  # of the keys that have no row
            end = _collect(samples, starts[index - 1], amounts, changes, _collect(samples, at, amounts, changes, 0))
            if end < 2 * samples[at + Sample.INPUTS]:
                samples[at + Sample.CHANGES] = end // 2
                for i in range(end):
                    samples[at + Sample.INPUTS + 1 + i] = changes[i]
    return count


@helper
def inputs_end(samples: Cells, at: int) -> int:
    """Of the state's inputs, or of the changes in them."""
    changes = samples[at + Sample.CHANGES]
    return at + Sample.INPUTS + 1 + 2 * (samples[at + Sample.INPUTS] if changes == WHOLE else changes)
