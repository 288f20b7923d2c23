import hypothesis
import pytest
from hypothesis import given

import interpreter
from interpreter import testing
from interpreter.game.state import position_of
from tests.paths import TESTS

TOWER = (TESTS / "game/replays/samples/tower.rules").read_text()
QUICK = hypothesis.settings(
    max_examples=25, deadline=None, derandomize=True, phases=["generate", "shrink"], report_multiple_bugs=False
)


def test_settings_are_legal_and_varied():
    rules, drawn = TOWER + "legal: expect height > 5 and count(seat(1).list) is 5\n", []

    @QUICK
    @given(testing.settings(interpreter.loads(rules, players=3)))
    def collect(settings):
        drawn.append(interpreter.loads(rules, **settings))

    collect()
    assert {game.players for game in drawn} == {3}
    assert {game.variants for game in drawn} == {(), ("tall",)}
    assert {game.options["list"][0] for game in drawn} == {"light", "new list 1"}
    assert len({game.options["height"] for game in drawn}) > 3


def test_states_come_from_every_part_of_a_game_and_finished_games_are_over():
    moments, endings = set(), set()

    @QUICK
    @given(testing.states("starter"), testing.finished_games("starter"))
    def collect(state, finished):
        moments.add((len(position_of(state).picks), state.over))
        endings.add(finished.over)

    collect()
    assert (0, False) in moments
    assert (len(moments) > 4, {over for _, over in moments}, endings) == (True, {False, True}, {True})


def test_a_failed_property_shrinks_and_is_shown_as_an_example():
    @QUICK
    @given(testing.finished_games("starter"))
    def holds(state):
        assert state.game.players < 4

    with pytest.raises(AssertionError) as caught:
        holds()
    assert 'example "The game that was drawn" with seed = 0, players = 4:' in "".join(caught.value.__notes__)


def test_a_rule_failure_fails_the_test():
    @QUICK
    @given(testing.finished_games(interpreter.loads(TOWER, options={"height": 2})))
    def holds(state):
        assert state.over

    with pytest.raises(interpreter.RuleFailure, match="too heavy"):
        holds()
