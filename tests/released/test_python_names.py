import pickle
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import interpreter
from interpreter.adapters.openspiel import wrap
from tests.released.surface import signature

HERE = Path(__file__).parent
LOADING = (
    "*, players=None, variants=(), options=None, limits=Limits(steps=1000000, depth=1000, choices=10000), allow=()"
)
PLAYING = "*, bots='learned', seed=None, rotate=False, measures=()"
ADAPTING = "spare_actions=None, places=20"

NAMES = [
    "CHANCE", "Bot", "Choice", "Diagnostic", "Game", "IllegalChoice", "Limits", "Result", "RuleFailure", "RulesError",
    "State", "UsageError", "bot", "compare", "load", "loads", "simulate",
]  # fmt: skip

SIGNATURES = {
    "interpreter:load": f"(path, {LOADING})",
    "interpreter:loads": f"(text, {LOADING})",
    "interpreter:bot": "(name, seed=None)",
    "interpreter:simulate": f"(game, games=1000, {PLAYING}, cards=False, workers=None)",
    "interpreter:compare": f"(before, after, games=2000, {PLAYING}, workers=None)",
    "interpreter:Bot.choose": "(self, state)",
    "interpreter:Choice": "(label, probability=None)",
    "interpreter:Diagnostic": "(span, id, message, hint='', severity='error')",
    "interpreter:Limits": "(steps=1000000, depth=1000, choices=10000)",
    "interpreter:Result": "(outcome, winners, payoffs, reason)",
    "interpreter:RuleFailure": "(span, id, message, chain=(), state=None)",
    "interpreter:RulesError": "(diagnostics)",
    "interpreter:Game.start": "(self, seed=None, chance='seeded')",
    "interpreter:State.choose": "(self, choice)",
    "interpreter:State.copy": "(self)",
    "interpreter:State.evaluate": "(self, expression)",
    "interpreter:State.observations": "(self, seat)",
    "interpreter:State.resample": "(self, seat, seed=None)",
    "interpreter:State.view": "(self, seat)",
    "interpreter.testing:settings": "(rules)",
    "interpreter.testing:games": "(rules)",
    "interpreter.testing:states": "(rules)",
    "interpreter.testing:finished_games": "(rules)",
    "interpreter.adapters.pettingzoo:env": f"(game, *, {ADAPTING}, render_mode=None)",
    "interpreter.adapters.openspiel:wrap": f"(game, *, payoff_range=None, zero_sum=False, {ADAPTING})",
    "interpreter.adapters.openspiel:_replayed": "(key, picks, path)",
    "interpreter.cli:start": "()",
}


def attributes(thing, names):
    return [getattr(thing, name) for name in names.split()]


def test_every_released_name_is_exported():
    assert [name for name in NAMES if name not in interpreter.__all__ or not hasattr(interpreter, name)] == []
    assert interpreter.CHANCE == 0
    assert issubclass(interpreter.IllegalChoice, ValueError)


@pytest.mark.parametrize(("name", "released"), SIGNATURES.items())
def test_a_signature_only_gains_optional_arguments_at_its_end(name, released):
    found = signature(pkgutil.resolve_name(name))
    added = found.removeprefix(released[:-1])[:-1]
    assert found == released[:-1] + added + ")"
    assert all("=" in each for each in added.split(", ") if each not in ("", "*"))


def test_games_and_states_have_their_attributes():
    game = interpreter.load(HERE / "rules" / "broken.rules")
    assert attributes(game, "title players variants options") == ["broken", 2, (), {"divisor": 1}]
    assert attributes(game.warnings[0], "line column id severity hint") == [
        6, 7, "unused", "warning", "use it, or take it out",
    ]  # fmt: skip
    state = game.start(5)
    assert attributes(state, "game seed over player question result") == [game, 5, False, 1, "", None]
    assert attributes(state.choices[0], "label probability") == ["0", None]
    with pytest.raises(interpreter.RuleFailure) as failure:
        state.choose("0")
    assert attributes(failure.value, "line id chain state") == [10, "division-by-zero", ("in play, at line 10",), state]
    assert failure.value.file.endswith("broken.rules")
    assert "divides by zero" in failure.value.message


def test_the_pytest_plugin_collects_examples():
    command = [sys.executable, "-m", "pytest", "-p", "interpreter.pytest_plugin", "--collect-only", "-q"]
    listed = subprocess.run([*command, HERE / "rules" / "broken.rules"], capture_output=True, text=True, check=True)
    assert "broken.rules::Nothing is shared" in listed.stdout


def test_a_pickled_openspiel_state_opens():
    wrap(interpreter.load(HERE / "rules" / "carrion.rules"))
    state = pickle.loads((HERE / "openspiel_state.pickle").read_bytes())
    assert (len(state.history()), state.current_player(), state.legal_actions()) == (41, 0, [5, 22])
