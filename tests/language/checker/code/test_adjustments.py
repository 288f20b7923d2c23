"""Within an `adjust`, the formula that it adjusts means `so_far`."""

import pytest

from interpreter import RulesError, loads


def cost(margin, cell):
    text = f"""players 1
kind Card:
    special: ability
    active in table
deck pack of Card:
    | name | copies | special |
    | Sage | 2      | {cell}  |
zone table: public
formula cost(n: number) = n
formula dear(n: number) = cost(n) + 1
{margin}
play: create pack in table; seat(1) chooses n from [1]; tie
"""
    return loads(text).start(1).evaluate("cost(3)")


@pytest.mark.parametrize(
    ("margin", "cell", "expected"),
    [
        ("adjust cost(n) to max(0, cost(n))", "adjust cost(m) by -1", 1),
        ("adjust cost(m) by 1", "adjust cost(n) to cost(n) * 2", 16),
        ("adjust cost(m) to max(0, so_far)", "adjust cost(n) to cost(n) - 1", 1),
        ("", "adjust cost(n) by 1 if cost(n) >= 3", 5),
        ("", "adjust cost(n) to 9 if cost(n) >= 3", 9),
        ("", "adjust cost(n) by cost(n)", 12),
    ],
)
def test_each_hook_counts_once(margin, cell, expected):
    assert cost(margin, cell) == expected


def test_another_value_is_worked_out_afresh():
    assert cost("adjust cost(n) to cost(n - 1) if n is 3", "adjust cost(n) by 0") == 2


def test_it_is_refused_by_way_of_another_formula():
    with pytest.raises(RulesError) as refusal:
        cost("adjust cost(n) to dear(n)", "adjust cost(n) by 1")
    assert [(each.id, each.span.text) for each in refusal.value.diagnostics if each.severity == "error"] == [
        ("adjust-reads-itself", "dear(n)")
    ]
