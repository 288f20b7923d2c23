"""Version 2 replays, made by commit 3162caa, of sheets and lists that are now read in another way or refused.

Those called `given-…` carry a list that was given with `--set`. `ends.json` has what that commit made of each.
"""

import json
import shutil
from pathlib import Path

import pytest

from interpreter import RulesError
from interpreter.game.replays.replays import Replay

HERE = Path(__file__).parent
ENDS = json.loads((HERE / "ends.json").read_text("utf-8"))


def end_of(path):
    replay = Replay.read(path)
    game = replay.load()
    played = replay.follow(game)
    assert (replay.version, played.mismatch, played.failure, replay.is_of(game)) == (2, None, None, True)
    assert Replay.of(played.state).fingerprint == replay.fingerprint
    return {
        "stock": played.state.evaluate("stock"),
        "scores": [played.state.evaluate(f"seat({seat}).score") for seat in (1, 2)],
        "winners": list(played.state.result.winners),
    }


@pytest.mark.parametrize("name", [name for name in ENDS if name != "western"])
def test_a_replay_plays_to_its_old_end_and_is_not_edited(name):
    assert end_of(HERE / f"{name}.json") == ENDS[name]


def test_a_sheet_in_an_old_encoding_need_only_be_saved_again(tmp_path):
    for name in ("play.rules", "western.rules", "western.csv", "western.json"):
        shutil.copy(HERE / name, tmp_path)
    with pytest.raises(RulesError, match=r"western\.csv:2:3: error\[not-utf8\]"):
        end_of(tmp_path / "western.json")
    (tmp_path / "western.csv").write_text((HERE / "western.csv").read_text("cp1252"), "utf-8-sig")
    assert end_of(tmp_path / "western.json") == ENDS["western"]
