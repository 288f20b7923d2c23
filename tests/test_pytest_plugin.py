import os
import subprocess
import sys
import tomllib

from tests.paths import ROOT


def test_examples_are_collected_when_asked_for(tmp_path):
    (tmp_path / "duel.rules").write_text(
        'players 2\ntrack n = 1\nplay: tie\nuse "part.rules"\nexample "Wrong": expect n is 2\n'
    )
    (tmp_path / "part.rules").write_text('example "Right": expect n is 1\n')
    (tmp_path / "broken.rules").write_text("players 2\nplay: tei\n")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "interpreter.pytest_plugin", "-v", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert "1 failed, 1 passed, 1 error" in run.stdout
    for words in ("duel.rules::Right", "duel.rules:5:25: failure", "broken.rules:2:7: error"):
        assert words in run.stdout
    assert "Traceback" not in run.stdout


def test_pytest_is_not_told_of_the_plug_in():
    assert "pytest11" not in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"].get("entry-points", {})
