import random
from statistics import fmean

import numpy as np
import pytest

from interpreter.analysis.balance.statistics.intervals import ALPHA, Estimate, Sums, normal_difference, share
from interpreter.analysis.balance.statistics.training_spread import differ, widened
from interpreter.bots.training.settings import SETTINGS

RUNS = 1000


@pytest.mark.parametrize(("spread", "in_common"), [(0, 0), (1, 0), (2, 0), (10, 0), (2, 1), (10, 1)])
def test_a_difference_that_is_only_the_trainings_doing_is_seldom_called_real(spread, in_common):
    draw, size = random.Random(spread).gauss, SETTINGS.members
    plain = found = missed = 0
    for _ in range(RUNS):
        common = draw(0, spread) * in_common
        members = [normal_difference(common + draw(0, spread) + draw(0, 1), 1) for _ in range(size)]
        own = normal_difference(fmean(each.value for each in members), size**-0.5)
        wide = widened(own, members, None, in_common)
        plain, found, missed = (
            plain + (own.p < ALPHA),
            found + (wide.p < ALPHA),
            missed + (not wide.low < 0 < wide.high),
        )
    assert found == missed
    assert found / RUNS < ALPHA + 3 * (ALPHA / RUNS) ** 0.5
    assert plain / RUNS > 0.1 or not spread


@pytest.mark.parametrize("games", [5, 25, 250])
def test_luck_is_seldom_taken_for_a_disagreement(games):
    draw = np.random.default_rng(games).random

    def disputes(*odds):
        panels = ([share(Sums.of([draw(games) < each, np.ones(games)])) for each in odds] for _ in range(300))
        return fmean(map(differ, panels))

    assert disputes(0.6, 0.6, 0.6, 0.6) < 0.02 and disputes(0, 0, 1, 1) == 1


def test_members_that_agree_change_nothing_and_a_share_stays_a_share():
    own = Estimate(0.9, 0.87, 0.92)
    assert widened(own, [own] * 4, (0, 1)) == own
    wide = widened(own, [Estimate(value, value - 0.02, value + 0.02) for value in (0.7, 0.96, 0.97, 0.97)], (0, 1))
    assert (wide.value, wide.high) == (0.9, 1) and wide.low < 0.7
