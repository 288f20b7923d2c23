import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

import interpreter
from interpreter import limits
from interpreter.bots.names import trained_bot
from interpreter.bots.training import trained
from interpreter.bots.training.trainer import Recipe, train
from interpreter.diagnostics import UsageError
from interpreter.game.game import ruleset_of
from interpreter.support.watchers import Watcher
from tests.paths import ROOT, TESTS

STORED = TESTS / "bots/stored"
# Plays the stored bot, and prints the picks. Each version of the format adds folders, which are never edited.
PLAY = """
import json, sys, interpreter
game, games = interpreter.load(sys.argv[1] + "/game.rules"), []
for seed in range(int(sys.argv[2])):
    state, bot, picks = game.start(seed), interpreter.bot(sys.argv[1] + "/game.bot", seed), []
    while not state.over:
        picks.append(state.choices[bot.choose(state)].label)
        state.choose(picks[-1])
    games.append(picks)
print(json.dumps(games))
"""


@pytest.mark.parametrize(("games", "machine"), [(6, ""), (6, "basic"), (1, "plain")])
@pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def test_a_stored_bot_plays_the_games_that_it_always_did(folder, games, machine):
    environment = os.environ | {"RUN_RULESET_MACHINE": machine, "PYTHONPATH": str(ROOT)}
    said = subprocess.run(
        [sys.executable, "-c", PLAY, folder, str(games)], env=environment, capture_output=True, check=True
    )
    assert json.loads(said.stdout) == json.loads((folder / "games.json").read_text())[:games]


def test_a_first_version_file_is_flagged_since_it_does_not_hold_its_settings(match, stored_match):
    Path("mine.bot").write_bytes(resealed(stored_match, version=1, trained_with=None))
    found = interpreter.simulate(interpreter.load(match), 10, bots="mine.bot", seed=1)
    assert not found["trusted"] and "too old to say which settings" in found["findings"][0]["headline"]


@pytest.fixture
def data(match):
    trained.write(trained_bot(interpreter.load(match), "learned"), Path("mine.bot"))
    return Path("mine.bot").read_bytes()


def played(path, **settings):
    game = interpreter.load(path, **settings)
    return interpreter.simulate(game, 200, bots="mine.bot", seed=1)["wins"][0]


def resealed(data, **changes):
    magic, header, arrays = data[:-32].split(b"\n", 2)
    body = b"\n".join([magic, json.dumps(json.loads(header) | changes).encode(), arrays])
    return body + hashlib.sha256(body).digest()


def test_it_survives_an_edit_that_moves_everything(match, data):
    text = Path(match).read_text().replace("zone stock", "track spare = 3\nzone box: public\nzone stock")
    Path(match).write_text(
        text.replace("deck pack", "deck more of Card:\n    | name | rank |\n    | X | 9 |\ndeck pack")
    )
    assert played(match) > 180


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is not a bot"),
        (lambda data: b"\x80\x04K\x01.", "is not a bot"),
        (lambda data: data[:30], "is damaged"),
        (lambda data: data[:-1], "is damaged"),
        (lambda data: data[:2000] + bytes(64) + data[2064:], "is damaged"),
        (lambda data: resealed(data, version=3), "from a later version"),
        (lambda data: resealed(data, version="1"), "is damaged"),
        (lambda data: resealed(data, networks=[]), "is damaged"),
        (lambda data: resealed(data, networks=[{"inputs": 10**9, "scale": 1}]), "is damaged"),
        (lambda data: resealed(data, networks=[{"inputs": 3, "scale": 0}]), "is damaged"),
        (lambda data: resealed(data, trained_with=[{"bonus": 1}]), "is damaged"),
        (lambda data: resealed(data, names=[["x"]]), "is damaged"),
        (lambda data: resealed(data, late_gain=float("nan")), "is damaged"),
        (lambda data: resealed(data, title="Other", names=["x"]), 'is not for "Match": it was trained on "Other"'),
        (lambda data: resealed(data, players=3), "was trained for 3 players, and this game has 1"),
    ],
)
def test_a_bad_file_gets_a_clear_error(match, stored_match, spoil, message):
    Path("mine.bot").write_bytes(spoil(stored_match))
    with pytest.raises(UsageError, match=f'"mine.bot" .*{message}'):
        played(match)


@pytest.fixture(scope="module")
def stored_match(tmp_path_factory):
    path, ruleset = (
        tmp_path_factory.mktemp("bot") / "match.bot",
        ruleset_of(interpreter.load(TESTS / "bots/match.rules")),
    )
    trained.write(train([ruleset], Recipe(games=200), Watcher()), path)
    return path.read_bytes()


def test_a_missing_or_huge_file_gets_one_too(match, stored_match, monkeypatch):
    with pytest.raises(UsageError, match="cannot be read"):
        played(match)
    Path("mine.bot").write_bytes(stored_match)
    monkeypatch.setattr(limits, "BOT_BYTES", len(stored_match) - 1)
    with pytest.raises(UsageError, match="too big"):
        played(match)
    monkeypatch.setattr(limits, "BOT_BYTES", len(stored_match))
    assert played(match) > 0


@pytest.mark.bounds
def test_any_weights_at_all_still_make_a_legal_pick(match, stored_match):
    Path("mine.bot").write_bytes(stored_match)
    bot = trained.read(Path("mine.bot"))
    wild = [attrs.evolve(each, weights=each.weights * 0 + 32767) for each in bot.networks]
    trained.write(attrs.evolve(bot, networks=tuple(wild)), Path("mine.bot"))
    assert interpreter.simulate(interpreter.load(match), 50, bots="mine.bot:20", seed=1)["failures"] == 0
