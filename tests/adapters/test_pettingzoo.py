import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import interpreter
from interpreter.adapters.pettingzoo import env


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
def test_every_shipped_game_passes_pettingzoos_own_tests(shipped):
    table = env(shipped)
    for agent in table.possible_agents:
        table.action_space(agent).seed(1)
    api_test(table, num_cycles=200)
    seed_test(lambda: env(shipped), num_cycles=10)


def take(table, *labels):
    for label in labels:
        table.step(table.action_labels.index(label))


def test_a_game_pays_its_payoffs_when_it_ends():
    table = env(interpreter.load("kuhn"))
    table.reset(seed=1)
    take(table, "Check")
    assert table.agent_selection == "player_1"
    assert table.observe("player_1")["action_mask"].tolist() == [1, 1, 0, 0]
    assert not table.observe("player_0")["action_mask"].any()
    take(table, "Bet", "Fold")
    rewards = {}
    for agent in table.agent_iter():
        _, rewards[agent], terminated, truncated, _ = table.last()
        assert (terminated, truncated) == (True, False)
        table.step(None)
    assert rewards == {"player_0": -1, "player_1": 1}


def test_an_unfinished_game_is_truncated():
    table = env(interpreter.load("kuhn", limits=interpreter.Limits(choices=1)))
    table.reset(seed=1)
    take(table, "Bet")
    assert table.last()[1:4] == (0, False, True)


def test_a_game_with_no_choices_is_over_from_the_start():
    table = env(interpreter.loads('game "Luck"\nplayers 2\nplay:\n    seat(2) wins\n'))
    table.reset(seed=1)
    assert table.last()[1:4] == (-1, True, False)


@pytest.mark.parametrize("action", [2, 4, -1, True, 0.0, "Bet"])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    table = env(interpreter.load("kuhn"))
    table.reset(seed=1)
    with pytest.raises(interpreter.IllegalChoice, match=r"legal actions are \[0, 1\]"):
        table.step(action)
    table.step(np.int64(1))
    assert table.agent_selection == "player_1"


def test_a_seed_fixes_its_own_deal_and_those_after_it():
    game = interpreter.load("hearts")

    def deals():
        table = env(game)
        for seed in (7, None, None):
            table.reset(seed=seed)
            yield tuple(table.game_state.evaluate("seat(1).hand"))

    first = list(deals())
    assert first == list(deals())
    assert len(set(first)) == 3
    assert list(first[0]) == game.start(7).evaluate("seat(1).hand")


def test_rendering_tells_the_story():
    table = env(interpreter.load("kuhn"), render_mode="ansi")
    table.reset(seed=1)
    take(table, "Bet", "Fold")
    assert table.render().endswith("Player 1 wins: fold")


def test_a_file_name_is_not_a_game():
    with pytest.raises(interpreter.UsageError, match=r"a game from interpreter\.load"):
        env("kuhn.rules")


def test_a_missing_library_is_named_with_its_install_command():
    code = "import sys; sys.modules['gymnasium'] = None; import interpreter.adapters.pettingzoo"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install" in ran.stderr
    assert "[pettingzoo]" in ran.stderr
