import random

import pytest

from interpreter.analysis.balance.statistics.intervals import ALPHA, Estimate, normal_difference
from interpreter.analysis.balance.statistics.training_spread import widened
from interpreter.bots.training.trainer import CONTROLS

RUNS = 1500


@pytest.mark.parametrize("spread", [0, 1, 2, 10])
def test_a_difference_that_is_only_the_trainings_doing_is_seldom_called_real(spread):
    draw = random.Random(spread).gauss
    plain = found = missed = 0
    for _ in range(RUNS):
        own, *controls = (normal_difference(draw(0, spread) + draw(0, 1), 1) for _ in range(1 + CONTROLS))
        wide = widened(own, controls, None)
        plain, found, missed = (
            plain + (own.p < ALPHA),
            found + (wide.p < ALPHA),
            missed + (not wide.low < 0 < wide.high),
        )
    assert found == missed
    assert found / RUNS < ALPHA + 3 * (ALPHA / RUNS) ** 0.5
    assert plain / RUNS > 0.1 or not spread


def test_controls_that_agree_change_nothing_and_a_share_stays_a_share():
    own = Estimate(0.9, 0.87, 0.92)
    assert widened(own, [own] * 4, (0, 1)) == own
    wide = widened(own, [Estimate(value, value - 0.02, value + 0.02) for value in (0.6, 0.7, 0.8, 0.9)], (0, 1))
    assert (wide.value, wide.high) == (0.9, 1) and wide.low < 0.6


def test_controls_that_agree_on_another_figure_do_not_vouch_for_this_one():
    wide = widened(Estimate(0.62, 0.59, 0.65), [Estimate(0.28, 0.25, 0.31)] * 4, (0, 1))
    assert wide.low < 0.28
