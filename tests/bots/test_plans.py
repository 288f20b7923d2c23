"""Strategies whose lines have conditions."""

import runpy

import pytest

import interpreter
from tests.paths import ROOT

pytestmark = pytest.mark.bounds

TRIALS = ROOT / "benchmarks" / "trials"
SHOP = """players 2
kind Card:
    cost: number
deck pack of Card:
    | name | cost |
    | Low  | 1    |
    | High | 5    |
zone stock: hidden
zone bin: public
track coins per player = 0
formula standing(p: player) = p.coins
play:
    create pack in stock
    shuffle stock
    set seat(2).coins = 7
    seat(2) chooses:
        "Take" n from 1 to 3: add n to seat(2).coins
        "Rest": say "no"
    repeat 30 times: seat(1) chooses x from 1 to 2
    tie
strategy plan:
"""


def shop(*lines):
    return interpreter.loads(SHOP + "".join(f"    {line}\n" for line in lines))


def pick(state, name, seed):
    return state.choices[interpreter.bot(name, seed=seed).choose(state)].label


@pytest.mark.parametrize("name", ["plan", "plan:50"])
@pytest.mark.parametrize(
    ("lines", "label"),
    [
        (['prefer "Rest" if you.coins is 7'], "Rest"),
        (['prefer "Rest" if you.coins is 0'], "Take 3"),
        (['avoid "Take 3" if you is seat(2)'], "Take 2"),
        (['avoid "Take 3" if you is seat(1)'], "Take 3"),
        (['prefer "Rest" if no', 'prefer "Take 1"', 'prefer "Rest" if yes'], "Take 1"),
        (['prefer "Rest" if yes', 'prefer "Take 1"', 'prefer "Rest"'], "Rest"),
        (['prefer "Rest", "Take 1", "Rest"'], "Rest"),
        (['prefer "Take", "Take 3"'], "Take 3"),
        (['prefer "Take" if yes', 'avoid "Take 3"'], "Take 2"),
        (['prefer "Rest", "Take 1"', 'avoid "Rest" if yes'], "Take 1"),
        (['avoid "Rest"', 'prefer "Rest" if yes'], "Rest"),
        (['prefer "Rest" if top(bin).cost > 0'], "Take 3"),
        (['prefer "Rest" if count(1 to 20000 where it > you.coins) is 19993'], "Rest"),
        (['avoid "Take 3" if count(1 to 20000 where it > you.coins) is 19993'], "Take 2"),
    ],
)
def test_a_line_counts_while_its_condition_holds(name, lines, label):
    state = shop(*lines).start(0)
    assert {pick(state, name, seed) for seed in range(4)} == {label}


@pytest.mark.parametrize("name", ["plan", "plan:20"])
def test_a_condition_cannot_see_a_hidden_card(name):
    game = shop('prefer "Rest" if top(stock).cost is 5', 'prefer "Take"')
    by_top = {state.evaluate("top(stock).cost"): state for state in map(game.start, range(10))}
    low, high = ([pick(by_top[cost], name, seed) for seed in range(20)] for cost in (1, 5))
    assert low == high
    assert set(low) == {"Rest", "Take 3"}


def test_the_money_plans_pick_as_the_python_ones_do():
    game, money = interpreter.load(TRIALS / "realm-plans.rules"), runpy.run_path(str(TRIALS / "money.py"))["Money"]
    assert not game.warnings
    plans, picked = [("money", None), ("money_scribe", "Scribe"), ("money_hag", "Hag")], set()
    for seed in range(6):
        state = game.start(seed)
        while not state.over:
            name, extra = plans[(seed + state.player) % 3]
            label = state.choices[money(extra).choose(state)].label
            assert pick(state, name, seed) == label
            picked.add(label)
            state.choose(label)
    assert picked >= {"Buy Domain", "Buy Shire", "Buy Croft", "Buy Hag", "Play Scribe", "Done"}


TUPLES = (
    SHOP.partition("play:")[0]
    + """values Lane: left, right
play:
    create pack in bin
    seat(2) chooses:
        "Send" card from bin, "to" lane from Lane: do nothing
        "Lay" cards from [bin, []], n from 1 to 2: do nothing
    tie
strategy plan:
"""
)


@pytest.mark.parametrize(
    ("lines", "picks"),
    [
        (['prefer "Send High to left"'], {"Send High to left"}),
        (['prefer "Lay Low + High, 2"'], {"Lay Low + High, 2"}),
        (['prefer "none, 1"'], {"Lay none, 1"}),
        (['prefer "right"'], {"Send Low to right", "Send High to right"}),
        (['prefer "Lay High"'], {"Lay Low + High, 1", "Lay Low + High, 2"}),
        (['prefer "Send"', 'avoid "Low"'], {"Send High to left", "Send High to right"}),
    ],
)
def test_an_offer_of_several_things_is_matched_whole_or_by_any_of_them(lines, picks):
    state = interpreter.loads(TUPLES + "".join(f"    {line}\n" for line in lines)).start(1)
    assert {pick(state, "plan", seed) for seed in range(12)} == picks
