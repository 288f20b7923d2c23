"""docs/research.md promises that they load, once `wrap` has been called with the same rules."""

import pickle
from pathlib import Path

import pyspiel

import interpreter
from interpreter.adapters.openspiel import wrap

HERE = Path(__file__).parent


def test_a_pickle_without_its_rules_opens():
    wrap(interpreter.load(HERE / "rules/carrion.rules"))
    state = pickle.loads((HERE / "openspiel_state.pickle").read_bytes())
    assert (len(state.history()), state.current_player(), state.legal_actions()) == (41, 0, [5, 22])


def test_a_pickle_with_its_rules_and_a_serialized_state_open():
    wrap(interpreter.loads((HERE / "rules/copies.rules").read_text("utf-8")))
    _, serialized = pyspiel.deserialize_game_and_state((HERE / "openspiel_copies.txt").read_text("utf-8"))
    for state in (serialized, pickle.loads((HERE / "openspiel_copies.pickle").read_bytes())):
        assert state.history() == [0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0]
        assert (state.current_player(), state.legal_actions()) == (0, [0])
        assert state.game_state.evaluate("seat(1).hand") == ["Blank"]
