"""What examples can say about chance, secrecy and legality, and what they show when they fail."""

import pytest

from interpreter import loads
from interpreter.display.example_failures import failure_lines
from interpreter.game.examples import run_examples

GAME = """players 2
kind Card:
    rank: number
deck pack of Card:
    | name   | rank        |
    | {rank} | each 1 to 9 |
zone stock: hidden
zone hand per player: private
track score per player = 0
rule pick(p: player): p may choose c from p.hand where c.rank > 8
example "A ruling":
    create pack in stock
    draw 2 from stock to seat(1).hand
"""


def outcome(body):
    (trial,) = run_examples(loads(f"{GAME}    {body}"))
    return "\n".join(failure_lines(trial))


@pytest.mark.parametrize(
    "body",
    [
        'answer chance "5", "2"; roll a from 1 to 6; roll b from 1 to 6; expect [a, b] is [5, 2]',
        'answer chance "6", "6"; roll 2 dice from 1 to 6; expect sum(dice) is 12',
        'answer chance "3", "1"; shuffle stock; expect top(stock).rank is 3 and last(top(stock, 2)).rank is 1',
        'answer chance "Player 2"; shuffle stock; chance chooses p from players; expect p is seat(2)',
        "expect seat(1) knows seat(1).hand and not seat(2) knows top(seat(1).hand)",
        "reveal top(stock) to seat(2); expect seat(2) knows top(stock) and not seat(1) knows top(stock)",
        "reveal stock; shuffle stock; expect not seat(1) knows top(stock)",
        'expect "8" not offered; expect "9" offered; answer "Pass"; pick(seat(1))',
        'answer "9"; pick(seat(1)); expect "8" not offered',
    ],
)
def test_true_rulings_pass(body):
    assert outcome(body) == ""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('answer chance "7"; roll a from 1 to 6', '"7" is not on offer'),
        ('answer chance "3"', 'the answer "3" is left over'),
        ("expect seat(2) knows seat(1).hand", "expected seat(2) knows seat(1).hand"),
        ('expect "9" not offered; answer "Pass"; pick(seat(1))', '"9" is offered; the choices are "9", "Pass"'),
        ('answer "Pass"; pick(seat(1)); expect "8" offered', '"8" is not offered'),
        ('expect "9" not offered', "no choice"),
    ],
)
def test_false_rulings_fail(body, expected):
    assert expected in outcome(body)


def test_a_failed_expectation_shows_both_sides_and_the_table():
    told = outcome("set seat(2).score = 4; expect count(seat(1).hand) is seat(2).score")
    assert "but count(seat(1).hand) is 2 and seat(2).score is 4" in told
    table = told.partition("The table:")[2]
    assert "hand: 9, 8" in table
    assert "score: 4" in table
