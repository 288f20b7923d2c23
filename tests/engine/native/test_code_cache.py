import os
import subprocess
import sys

import pytest

from interpreter.engine.native.code_cache import CodeCache
from interpreter.engine.native.runtime import NUMBA_VERSION
from tests.paths import ROOT


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    """The file of a cache that is ready."""
    monkeypatch.setenv("RUN_RULESET_CACHE", str(tmp_path))
    with CodeCache("trial").filling() as anchor:
        (file := anchor.parent / "entries.run.nbc").write_bytes(bytes(range(256)) * 64)
    assert CodeCache("trial").is_ready
    return file


def test_damaged_code_is_thrown_away_before_anything_loads_it(compiled):
    with compiled.open("r+b") as file:
        file.seek(4096)
        file.write(bytes(4096))
    assert not CodeCache("trial").is_ready
    with CodeCache("trial").filling():
        assert not compiled.exists()


def test_code_for_another_processor_is_not_taken_to_be_ready(compiled, monkeypatch):
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    assert not CodeCache("trial").is_ready


def test_without_numba_games_run_as_plain_python_and_say_so(tmp_path):
    hidden = (
        "import sys; sys.modules['numba'] = sys.modules['llvmlite'] = None; from interpreter.cli import start; start()"
    )

    def run(*words):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_DISABLE_JIT": "0"}
        return subprocess.run([sys.executable, "-c", hidden, *words], capture_output=True, text=True, env=environment)

    played = run("simulate", "kuhn", "--games", "30", "--bots", "random")
    assert played.returncode == 0 and played.stderr.count("run as plain Python") == 1
    refused = run("train", "kuhn", "--seed", "1", "--output", str(tmp_path / "kuhn.bot"))
    assert refused.returncode == 2 and "use a .bot file" in refused.stderr


def test_the_version_of_numba_that_is_asked_for_is_the_one_installed():
    assert f"numba>={NUMBA_VERSION}," in (ROOT / "pyproject.toml").read_text()
