"""The machine builds for other computers, and plays the same games as WebAssembly. Run as: pytest -m platforms"""

import base64
import functools
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import get_type_hints
from unittest import mock

import pytest

import interpreter
from interpreter.bots.training.learner import Learner
from interpreter.bots.training.self_play import SelfPlay
from interpreter.engine.jobs.entry_points import ENTRY_POINTS
from interpreter.engine.native import building, source
from interpreter.engine.native.libraries import WEB, Library, with_flavours
from interpreter.engine.native.runtime import RUNTIME
from interpreter.game.game import ruleset_of
from interpreter.game.thinking.network_arrays import plan_of
from tests.engine.learning.test_ppo import LESSON
from tests.engine.native import test_runtime
from tests.paths import ROOT
from tests.safety.harness import transcript

pytestmark = pytest.mark.platforms

# How each kind of file starts, and what else its header must have. A Mac loads no library that does not link libSystem.
HEADERS = {
    ("x86_64", "windows"): (b"MZ", b"PE\0\0\x64\x86"),
    ("aarch64", "windows"): (b"MZ", b"PE\0\0\x64\xaa"),
    ("x86_64", "macos"): (b"\xcf\xfa\xed\xfe\x07\0\0\x01", b"libSystem"),
    ("aarch64", "macos"): (b"\xcf\xfa\xed\xfe\x0c\0\0\x01", b"libSystem"),
    ("aarch64", "linux"): (b"\x7fELF", b"\x03\0\xb7\0"),
}
GAMES = sorted(file.stem for file in (ROOT / "rulesets").glob("*.rules") if file.stem != "standard-pack")


def built(library, folder):
    building.compile_c(source.machine(), library, folder / library.path.name)
    return folder / library.path.name


@pytest.mark.parametrize("library", [each for kind in HEADERS for each in with_flavours(Library(*kind))], ids="-".join)
def test_it_builds_for(library, tmp_path):
    (start, processor), found = HEADERS[library[:2]], built(library, tmp_path).read_bytes()
    assert found.startswith(start) and processor in found[:4096]
    assert all(name in found for name in (b"give_function", b"method_at", b"has_wide_vectors"))


def call(node, entry, *arguments):
    arrays, hints = {}, get_type_hints(entry)

    def place(array):
        view = memoryview(array).cast("B") if len(array) else bytearray()
        return arrays.setdefault(id(array), (len(arrays), view))[0]

    def described(hint, value):
        if hint in (int, float):
            return {"whole": str(value)} if hint is int else {"real": float(value)}
        return {"record": list(map(place, value))} if isinstance(value, tuple) else {"array": place(value)}

    given = list(map(described, hints.values(), arguments))
    texts = [base64.b64encode(view).decode() for _, view in arrays.values()]
    print(json.dumps({"name": entry.__name__, "arrays": texts, "given": given}), file=node.stdin, flush=True)
    answer = json.loads(node.stdout.readline())
    for (_, view), text in zip(arrays.values(), answer["arrays"], strict=True):
        view[:] = base64.b64decode(text)
    return hints["return"](answer["result"])


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    """Within `with web():`, every call into the machine goes to Node."""
    command = ["node", Path(__file__).with_name("web_machine.mjs"), built(WEB, tmp_path_factory.mktemp("web"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

        @contextmanager
        def using():
            spy = mock.Mock(wraps=call)
            with mock.patch.multiple(RUNTIME, **{f.__name__: functools.partial(spy, node, f) for f in ENTRY_POINTS}):
                yield
            assert spy.called

        yield using


def test_webassembly_plays_the_recorded_games(web):
    with web():
        test_runtime.test_a_seed_gives_the_recorded_game()


@pytest.mark.parametrize("name", GAMES)
def test_webassembly_plays_a_shipped_game_as_this_computer_does(web, name):
    def played():
        game = interpreter.load(name)
        kinds = "random", "greedy", "search:2"
        runs = [interpreter.simulate(game, 4, bots=bots, seed=5, workers=1) for bots in kinds]
        return transcript(game, 3, choices=6), runs

    with web():
        found = played()
    assert found == played()


def test_webassembly_trains_the_same_bot(web):
    def trained():
        ruleset, learner = ruleset_of(interpreter.load("leduc")), Learner([1])
        table = SelfPlay(ruleset, plan_of(ruleset, ()))
        for seeds in (range(50), range(50, 100), range(100, 150)):
            learner.learn([table.play([learner.for_machine()] * 2, seeds, 100)], LESSON)
        return learner._net.weights.tobytes()

    with web():
        found = trained()
    assert found == trained()
