import random

import pytest

from interpreter.language.flow.graphs import Marks, spread


def reached(graph, start):
    found = {start}
    for _ in graph:
        found |= {other for node in found for other in graph[node]}
    return found


@pytest.mark.parametrize("seed", range(30))
def test_the_searches_agree_with_following_every_edge_from_every_node(seed):
    rng = random.Random(seed)
    graph = {node: rng.sample(range(20), rng.choice([0, 1, 1, 2, 3])) for node in range(20)}
    marks, found = Marks(graph.get, lambda node: 1 << node), set()
    for node in rng.sample(range(20), 20):
        expected = reached(graph, node)
        assert marks.of(node) == sum(1 << each for each in expected)
        new = expected - found
        assert sorted(spread(found, [node], graph.get)) == sorted(new)


def test_each_node_of_a_long_circle_is_visited_once():
    visited = []

    def edges(node):
        visited.append(node)
        return [(node + 1) % 5_000]

    marks = Marks(edges, lambda node: node == 17)
    assert all(marks.of(node) == 1 for node in range(5_000))
    assert len(visited) == 5_000
