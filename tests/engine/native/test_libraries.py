"""In a checkout, stale code never runs."""

import os
import shutil
import subprocess
import sys

import pytest

from interpreter.engine.native import building, libraries, runtime
from tests.paths import ROOT

PLAY = "from interpreter.cli import main; main(['high-card', '--seed', '1'])"


@pytest.fixture
def edited(tmp_path):
    """Plays a game in a copy of the checkout whose machine has been edited."""
    for folder in ("interpreter", "grammars", "rulesets"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    file = tmp_path / "interpreter/engine/machine/state/chance.py"
    file.write_text(file.read_text() + "\n\n@helper\ndef bits(rng: int, index: int) -> int:\n    return hash(rng)\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "RUN_RULESET_MACHINE": ""}
    return lambda script: subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )


def test_an_edit_is_translated_before_anything_runs(edited):
    done = edited(PLAY)
    assert done.returncode != 0 and not done.stdout and "Traceback" not in done.stderr
    assert "chance.py:" in done.stderr and '"hash" is not marked as a helper' in done.stderr


def test_without_the_compiler_an_edit_is_refused(edited):
    done = edited(f"import sys; sys.modules['ziglang'] = None; {PLAY}")
    assert done.returncode != 0 and not done.stdout and "install again" in done.stderr


def test_a_build_takes_the_place_of_the_stale_one(tmp_path, monkeypatch):
    monkeypatch.setenv("RUN_RULESET_MACHINE", "basic")
    for module in (libraries, building):
        monkeypatch.setattr(module, "FOLDER", tmp_path)
    monkeypatch.setattr(building.source, "machine", lambda: "int small;")  # the real one takes ten seconds
    (tmp_path / "x86_64-linux-basic-0123456789abcdef.so").touch()
    assert [runtime._library()] == list(tmp_path.iterdir()) == [libraries.for_this_computer()[0].path]


def test_the_digest_covers_every_module_that_the_machine_imports():
    script = "import sys, types; (p := types.ModuleType('interpreter')).__path__ = ['interpreter']; "
    script += "sys.modules['interpreter'] = p; import interpreter.engine.native.building; print(*sys.modules)"
    names = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stdout.split()
    parts = {".".join(name.split(".")[1:3]) for name in names if name.startswith("interpreter.")}
    assert parts == {"limits", "engine", *(f"engine.{name}" for name in libraries._SOURCES)}


@pytest.mark.parametrize(
    ("platform", "wanted"),
    [
        ("win-amd64", ["x86_64-windows-basic", "x86_64-windows-wide"]),
        ("win-arm64", ["aarch64-windows-basic"]),
        ("linux-aarch64", ["aarch64-linux-basic"]),
        ("linux-x86_64", ["x86_64-linux-basic", "x86_64-linux-wide"]),
    ],
)
def test_each_computer_gets_its_own_libraries(monkeypatch, platform, wanted):
    monkeypatch.setattr(libraries.sysconfig, "get_platform", lambda: platform)
    assert ["-".join(each) for each in libraries.for_this_computer()] == wanted
