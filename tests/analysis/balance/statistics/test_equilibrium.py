import numpy as np
import pytest
from scipy.optimize import linprog

from interpreter.analysis.balance.decks.contenders import arrangements
from interpreter.analysis.balance.statistics.equilibrium import cycles, unbeaten_mixes


@pytest.mark.parametrize("size", [2, 3, 5, 12])
def test_the_mix_is_that_of_a_linear_program(size):
    edges = np.triu(np.random.default_rng(size).uniform(-0.4, 0.4, (8, size, size)), 1)
    edges -= edges.transpose(0, 2, 1)
    for table, mix in zip(edges, unbeaten_mixes(edges), strict=True):
        exact = linprog(np.zeros(size), A_ub=table, b_ub=np.zeros(size), A_eq=np.ones((1, size)), b_eq=[1]).x
        assert (table @ mix).max() < 1e-4
        assert mix == pytest.approx(exact, abs=0.01)


def test_each_shortest_cycle_is_given_once():
    assert cycles({(0, 1), (1, 2), (0, 2)}) == []
    assert cycles({(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 0), (5, 0)}) == [(0, 1, 2), (3, 4, 0, 1, 2)]


@pytest.mark.parametrize("players", range(2, 7))
def test_each_contender_has_each_seat_equally_often(players):
    seats = np.array(arrangements(players))
    assert (2 * seats.sum(axis=0) == len(seats)).all()
