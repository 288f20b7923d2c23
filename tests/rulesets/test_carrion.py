import itertools
import random

import pytest

import interpreter
from tests.paths import TESTS

CORE = TESTS / "language" / "examples" / "carrion-core.rules"
TABLE = "[every(front), every(path)]", "[every(hand), every(deck), every(played), box]", "opener"


def test_default_play_is_that_of_the_core_rules():
    games = interpreter.load("carrion.rules"), interpreter.load(CORE)
    for seed in range(25):
        ours, core = (game.start(seed=seed) for game in games)
        picks = random.Random(seed)
        while not core.over:
            assert ours.player == core.player
            assert [choice.label for choice in ours.choices] == [choice.label for choice in core.choices]
            pick = picks.randrange(len(core.choices))
            ours.choose(pick)
            core.choose(pick)
        assert (ours.result.outcome, ours.result.payoffs) == (core.result.outcome, core.result.payoffs)
        assert [ours.evaluate(part) for part in TABLE] == [core.evaluate(part) for part in TABLE]


@pytest.mark.thorough
@pytest.mark.parametrize("landing", ["on_overflow", "next_turn", "round_end"])
def test_every_mix_of_variants_plays_four_rounds_and_scores(landing):
    names = ["land_before_scoring", "clear_fronts", "draw_one", "passing"]
    picks = random.Random(landing)
    for switches in itertools.product([False, True], repeat=len(names)):
        options = {
            "landing": landing,
            "hand_size": picks.randint(3, 5),
            "path_length": picks.randint(1, 5),
            "later_opener": picks.choice(["second_picker", "alternating", "same_player"]),
        }
        game = interpreter.load("carrion.rules", variants=list(itertools.compress(names, switches)), options=options)
        points = 0
        for seed in range(4):
            state = game.start(seed=seed)
            while not state.over:
                state.choose(picks.randrange(len(state.choices)))
            assert state.result.reason.endswith("after four rounds")
            assert state.evaluate("count(cards_of(seat(1)))") == 13
            points += state.evaluate("sum(players, score(it))")
        assert points > 0, (options, switches)
