import copy
import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import expected_game_score, exploitability, ismcts, mcts

import interpreter
from interpreter.adapters.openspiel import wrap


@pytest.mark.thorough
def test_every_shipped_game_passes_open_spiels_own_test(shipped):
    pyspiel.random_sim_test(wrap(shipped), num_sims=1, serialize=True, verbose=False)


def test_cfr_solves_kuhn_poker():
    game = wrap(interpreter.load("kuhn"), payoff_range=(-2, 2), zero_sum=True)
    solver = pyspiel.CFRSolver(game)
    for _ in range(150):
        solver.evaluate_and_update_policy()
    solution = solver.tabular_average_policy()
    assert len(solution.policy_table()) == 12
    assert pyspiel.expected_returns(game.new_initial_state(), solution, -1, True)[0] == pytest.approx(-1 / 18, abs=1e-3)
    assert pyspiel.exploitability(game, solution) < 0.01


def test_kuhn_poker_has_the_same_odds_and_secrets_as_open_spiels():
    def figures(game):
        uniform = policy.UniformRandomPolicy(game)
        values = expected_game_score.policy_value(game.new_initial_state(), [uniform, uniform])
        return [*values, exploitability.nash_conv(game, uniform)]

    assert figures(wrap(interpreter.load("kuhn"))) == pytest.approx(figures(pyspiel.load_game("kuhn_poker")))


def test_leduc_poker_has_288_information_states():
    found, waiting = set(), [wrap(interpreter.load("leduc")).new_initial_state()]
    while waiting:
        state = waiting.pop()
        if state.is_player_node():
            found.add(state.information_state_string())
        waiting += map(state.child, state.legal_actions())
    assert len(found) == 288


def test_copies_of_a_card_are_one_outcome_with_their_chances_added():
    state = wrap(interpreter.load("leduc")).new_initial_state()
    state.apply_action(state.string_to_action("Queen"))
    outcomes = {state.action_to_string(action): chance for action, chance in state.chance_outcomes()}
    assert outcomes == pytest.approx({"Jack": 0.4, "Queen": 0.2, "King": 0.4})


def played(game, *labels):
    state = game.new_initial_state()
    for label in labels:
        state.apply_action(state.string_to_action(label))
    return state


def test_a_state_can_be_cloned_and_pickled_and_played_on():
    game = wrap(interpreter.load("kuhn"))
    state = played(game, "King", "Jack", "Bet")
    for twin in (
        state.clone(),
        copy.deepcopy(state),
        pickle.loads(pickle.dumps(state)),
        game.deserialize_state(state.serialize()),
    ):
        assert twin.information_state_string(1) == state.information_state_string(1)
        twin.apply_action(game.action_labels.index("Call"))
        assert twin.returns() == [2, -2]
    assert state.game_state.player == 2


def test_a_saved_name_leads_back_to_its_own_settings():
    two, three = (wrap(interpreter.load("pig", players=count)) for count in (2, 3))
    assert [pyspiel.load_game(str(game)).num_players() for game in (two, three)] == [2, 3]
    with pytest.raises(interpreter.UsageError, match="first call wrap"):
        pyspiel.load_game("run_ruleset(rules=other)")


def test_open_spiels_learning_environment_runs_it():
    game = wrap(interpreter.load("kuhn"))
    step = rl_environment.Environment(game).reset()
    assert len(step.observations["info_state"][0]) == len(game.observation_names)


def test_a_broken_promise_about_payoffs_is_an_error():
    with pytest.raises(interpreter.UsageError, match=r"payoff_range is -1 to 1, but this game paid \[2, -2\]"):
        played(wrap(interpreter.load("kuhn"), payoff_range=(-1, 1)), "King", "Jack", "Bet", "Call").returns()
    together = interpreter.loads('game "Together"\nplayers 2\nplay:\n    everyone wins\n')
    with pytest.raises(interpreter.UsageError, match="zero_sum was promised"):
        wrap(together, zero_sum=True).new_initial_state().returns()


def test_an_observer_that_a_seat_does_not_match_is_refused():
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    with pytest.raises(interpreter.UsageError, match="as one player sees it"):
        wrap(interpreter.load("kuhn")).make_py_observer(public)


def test_a_resampled_state_keeps_what_the_player_knows_and_nothing_else():
    state, sampler = played(wrap(interpreter.load("kuhn")), "King", "Jack", "Bet"), random.Random(1).random
    worlds = [state.resample_from_infostate(1, sampler) for _ in range(200)]
    assert {world.information_state_string(1) for world in worlds} == {state.information_state_string(1)}
    assert {(str(world), *world.history()) for world in worlds} == {("",)}
    cards = Counter(world.game_state.evaluate("top(seat(1).hand).name") for world in worlds)
    assert cards.keys() == {"King", "Queen"} and min(cards.values()) > 75
    assert len({world.information_state_string(0) for world in worlds}) == 2
    for world in worlds[:6]:
        assert pickle.loads(pickle.dumps(world)).information_state_string(0) == world.information_state_string(0)
    with pytest.raises(interpreter.UsageError, match="while chance is choosing"):
        state.get_game().new_initial_state().resample_from_infostate(0, sampler)


def ismcts_bot(game, simulations):
    chance = np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, chance), 2, simulations, random_state=chance)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, chance.random_sample))
    return bot


@pytest.mark.parametrize(("cards", "best"), [(("King", "Jack"), "Fold"), (("Jack", "King"), "Call")])
def test_ismcts_answers_a_bet_rightly(cards, best):
    game = wrap(interpreter.load("kuhn"))
    bot = ismcts_bot(game, 40)
    bot.set_resampler(None)  # as it comes: the answer is the same in every world
    assert game.action_labels[bot.step(played(game, *cards, "Bet"))] == best


def test_ismcts_tells_apart_the_hands_that_it_guesses_for_others():
    game = wrap(interpreter.load("starter"))
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    assert ismcts_bot(game, 100).step(state) in state.legal_actions()
