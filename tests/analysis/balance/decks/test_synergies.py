import pytest

import interpreter
from interpreter.analysis.balance.decks.contenders import Contender
from interpreter.analysis.balance.decks.deck_field import Field
from interpreter.analysis.balance.decks.list_trials import Bench
from interpreter.analysis.balance.decks.synergies import find_synergies
from interpreter.analysis.worker_pool import WorkerPool

# Each point of lead adds 1 in 100 to the odds. Two cards of no force are worth 20 points together.
RULES = """players 2
option list per player = starter, starter
kind Card:
    force: number
deck all of Card:
    | name | force |
{rows}
deck starter of Card:
    | name   |
{starter}
legal:
    for each p in players:
        expect count(p.list) is 6
        expect count(distinct(p.list, it.name)) is 6
zone hand per player: private
formula has(p: player, wanted: text) = any(p.hand where it.name is wanted)
formula might(p: player) = sum(p.hand, it.force) + (if has(p, "Card 0") and has(p, "Card 7") then 20 else 0)
play:
    for each p in players: create p.list in p.hand
    seat(1) chooses n from 1 to 2
    chance chooses roll from 1 to 100
    if roll <= 50 + might(seat(1)) - might(seat(2)): seat(1) wins
    seat(2) wins
"""


@pytest.fixture(scope="module")
def field():
    rows = "\n".join(f"    | Card {number} | {number % 7} |" for number in range(20))
    starter = "\n".join(f"    | Card {number} |" for number in range(1, 7))
    return Field(
        interpreter.loads(RULES.format(rows=rows, starter=starter)), [Contender("starter", "random", "starter")]
    )


def test_a_pair_that_is_useless_apart_comes_before_cards_that_are_strong_alone(field):
    pool = WorkerPool()
    first, *_ = found = find_synergies(Bench(field, pool))
    assert first.cards == ("Card 0", "Card 7")
    assert all(field.allows(each.example) and all(each.example[name] for name in each.cards) for each in found)
    lists = [field.breeder(seed).stranger(field.starts()[0], found) for seed in range(100)]
    assert 30 < sum(all(each[name] for name in first.cards) for each in lists) < 70
