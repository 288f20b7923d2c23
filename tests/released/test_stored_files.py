import hashlib
import json
from pathlib import Path

import pytest

import interpreter
from tests.released.commands import printed_json

HERE = Path(__file__).parent
GAMES = json.loads((HERE / "results.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def in_this_folder(monkeypatch):
    monkeypatch.chdir(HERE)


@pytest.mark.parametrize("name", GAMES)
def test_a_stored_replay_plays_to_its_result(name):
    played, expected = printed_json("replay", f"replays/{name}.json", "--allow", "rules"), GAMES[name]
    assert (played["problem"], played["result"]) == (None, expected["result"])
    tracks = {track["label"]: track["value"] for track in played["table"]["tracks"]}
    assert expected.get("tracks", {}).items() <= tracks.items()


@pytest.mark.parametrize("name", ["copies", "changed-cell", "released-carrion", "released-titans"])
def test_a_released_file_has_its_old_fingerprint(name):
    assert printed_json("replay", f"replays/{name}.json", "--allow", "rules")["edited"] is False


@pytest.mark.parametrize("name", [name for name in GAMES if "offers" in GAMES[name]])
def test_a_seed_gives_the_same_offers(name):
    replay = json.loads(Path(f"replays/{name}.json").read_text("utf-8"))
    state, offers = interpreter.load(GAMES[name]["rules"]).start(replay["seed"]), []
    for label in replay["labels"]:
        offers.append([choice.label for choice in state.choices])
        state.choose(label)
    assert hashlib.sha256(json.dumps(offers).encode()).hexdigest()[:16] == GAMES[name]["offers"]


@pytest.mark.thorough
@pytest.mark.parametrize(("game", "examples"), [("carrion", 44), ("titans", 94)])
def test_a_released_game_passes_its_examples(game, examples):
    tested = printed_json("test", f"rules/{game}.rules")
    assert (tested["passed"], tested["failed"]) == (examples, 0)
