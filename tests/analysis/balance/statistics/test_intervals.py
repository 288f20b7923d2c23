import numpy as np
import pytest
from scipy import stats

from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import Difference, Sums


def counted(amounts):
    return [np.array(amounts), np.ones(len(amounts), int)]


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (1, 1), (3, 17), (480, 1000)])
def test_a_share_of_independent_games_has_wilsons_interval(wins, games):
    found = intervals.share(Sums.of(counted([1] * wins + [0] * (games - wins))))
    assert (found.low, found.high) == pytest.approx(stats.binomtest(wins, games).proportion_ci(method="wilson"))


def test_games_that_repeat_their_deal_add_no_certainty():
    once = counted([1] * 30 + [0] * 70)
    single, double = intervals.share(Sums.of(once)), intervals.share(Sums.of([2 * column for column in once]))
    assert (double.low, double.high) == pytest.approx((single.low, single.high))


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 12, 500])
def test_a_mean_has_students_interval(size):
    values = np.random.default_rng(size).integers(-50, 50, size)
    found, wanted = intervals.mean(Sums.of(counted(values))), stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.value, found.high - found.low) == pytest.approx((values.mean(), wanted.high - wanted.low), rel=1e-9)


def test_one_game_gives_a_mean_no_interval():
    assert intervals.mean(Sums.of(counted([7]))) == intervals.Estimate(7, None, None)


def test_the_largest_numbers_neither_overflow_nor_lose_their_spread():
    small = np.arange(100) % 3
    near, far = (intervals.mean(Sums.of(counted(small + base))) for base in (0, 1_999_999_990))
    assert far.high - far.low == pytest.approx(near.high - near.low, rel=1e-4)


def test_a_difference_that_was_never_seen_is_not_ruled_out():
    same = counted([1, 0] * 50)
    found = intervals.difference(Sums.of(same + same), of_shares=True)
    assert (found.value, found.low, found.high) == pytest.approx((0, -0.0272, 0.0272), abs=1e-4)


def test_holms_method_stops_at_the_first_that_fails():
    def tests(*chances):
        return {at: Difference(1, 0, 2, p) for at, p in enumerate(chances)}

    assert intervals.significant(tests(0.03, 0.012, 0.016, 0.04)) == {1, 2}
    assert intervals.significant(tests(0.02, 0.02, 0.02)) == set()


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 40, 41, 47, 999, 1001, 123_456, 2_000_000_000])
def test_students_distribution_is_scipys(freedom):
    rel = 1e-9 if freedom < 1e6 else 1e-5
    for t in (0, 1e-3, 0.4, 1, 1.7, 1.96, 3, 4, 12, 40, 1e6, np.inf):
        assert intervals.student_tail(t, freedom) == pytest.approx(stats.t.sf(t, freedom), rel=rel, abs=1e-300)
    assert intervals.student(freedom) == pytest.approx(stats.t.isf(intervals.ALPHA / 2, freedom), rel=rel)


@pytest.mark.parametrize("deals", [2, 3, 10, 200])
def test_a_difference_of_means_has_the_p_value_of_a_paired_t_test(deals):
    before, change = np.random.default_rng(deals).integers(0, 30, (2, deals))
    found = intervals.difference(Sums.of(counted(before) + counted(before + change - 8)), of_shares=False)
    assert found.p == pytest.approx(stats.ttest_rel(before + change - 8, before).pvalue, rel=1e-9)


def test_a_few_deals_that_agree_exactly_prove_little():
    found = intervals.difference(Sums.of(counted([4, 5, 6]) + counted([5, 6, 7])), of_shares=False)
    assert found.p == stats.binomtest(3, 3).pvalue


def test_a_mean_that_only_one_deal_gives_cannot_be_compared():
    once = np.array([1] + [0] * 49)
    found = intervals.difference(Sums.of([*counted(np.arange(50) % 3), 9 * once, once]), of_shares=False)
    assert (found.low, found.p) == (None, 1)
