"""Accented file names, where the locale knows only ASCII."""

import json
import os
import subprocess
import sys

ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def test_a_game_with_accents_is_saved_and_replayed(tmp_path):
    def run(*words, **locale):
        environment = os.environ | locale | {"RUN_RULESET_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-m", "interpreter", *words]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr

    (tmp_path / "é.csv").write_text("name\nCrow\n")
    (tmp_path / "jeu è.rules").write_text('players 2\nkind Card\ndeck d of Card from "é.csv"\nplay: tie', "utf-8")
    run("jeu è.rules", "--save", "game.json", **ASCII)
    saved = json.loads((tmp_path / "game.json").read_bytes())
    assert saved["rules"] == "jeu è.rules"
    run("replay", "game.json", **ASCII)
    (tmp_path / "old.json").write_text(json.dumps(saved | {"rules": "jeu \udcc3\udca8.rules"}))
    run("replay", "old.json")
