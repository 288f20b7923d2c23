import json
from pathlib import Path

import pytest

import interpreter
from tests.released.surface import printed_json, seen_in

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


@pytest.mark.parametrize("name", ["copies", "released-carrion", "released-titans"])
def test_a_released_file_has_its_old_fingerprint(name):
    assert printed_json("replay", f"replays/{name}.json", "--allow", "rules")["edited"] is False


@pytest.mark.parametrize("name", [name for name in GAMES if "offers" in GAMES[name]])
def test_a_seed_gives_the_same_offers_and_observations(name):
    seen = seen_in(interpreter.load(GAMES[name]["rules"]), json.loads(Path(f"replays/{name}.json").read_text("utf-8")))
    assert seen == {part: GAMES[name][part] for part in ("offers", "observations")}


@pytest.mark.parametrize(("game", "examples"), [("carrion", 44), ("titans", 94)])
def test_a_released_game_passes_its_examples(game, examples):
    tested = printed_json("test", f"rules/{game}.rules")
    assert (tested["passed"], tested["failed"]) == (examples, 0)
