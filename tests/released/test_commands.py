import json
from pathlib import Path

import pytest

from tests.released.surface import flags, key_paths, printed_json

HERE = Path(__file__).parent
FLAGS = json.loads((HERE / "flags.json").read_text("utf-8"))
JSON_KEYS = json.loads((HERE / "json_keys.json").read_text("utf-8"))


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags_and_their_defaults(command):
    found = flags(command)
    assert {name: found.get(name) for name in FLAGS[command]} == FLAGS[command]
    assert [name for name, flag in found.items() if "needed" in flag and name not in FLAGS[command]] == []


@pytest.mark.parametrize("line", JSON_KEYS)
def test_a_command_keeps_its_json_keys(line, monkeypatch, own_cache):
    monkeypatch.chdir(HERE)
    bots = ["--bots", "random"] * line.startswith(("simulate", "compare", "tune"))
    assert set(JSON_KEYS[line]) - key_paths(printed_json(*line.split(), *bots)) == set()
