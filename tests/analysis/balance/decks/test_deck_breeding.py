from collections import Counter
from itertools import combinations
from random import Random

from interpreter.analysis.balance.decks.deck_breeding import Breeder

POOL = [f"Card {number}" for number in range(20)]


def is_legal(copies):
    return copies.total() == 30 and max(copies.values()) <= 3


def test_every_pair_of_cards_meets_at_full_strength_in_some_random_list():
    breeder = Breeder(POOL, is_legal, Random(1), resizes=True)
    lists = [breeder.stranger(Counter(dict.fromkeys(POOL[:15], 2))) for _ in range(40)]
    assert all(map(is_legal, lists))
    assert all(any(each[one] == each[other] == 3 for each in lists) for one, other in combinations(POOL, 2))


def test_cards_meet_in_a_small_deck_that_may_hold_any_number_of_copies():
    breeder = Breeder(POOL[:8], lambda copies: copies.total() == 4, Random(1), resizes=True)
    lists = [breeder.stranger(Counter({POOL[0]: 4})) for _ in range(40)]
    assert all(any(each[one] and each[other] for each in lists) for one, other in combinations(POOL[:8], 2))
