import json
import shutil
from pathlib import Path

import attrs
import pytest

import interpreter
from interpreter import RuleFailure, UsageError, limits
from interpreter.game.examples import run_examples
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.replays import Replay, follow
from interpreter.game.state import fault_of
from interpreter.tabletop.session import Session
from tests.paths import TESTS

SAMPLES = Path(__file__).parent / "samples"

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/heavy.txt").write_text('3 Stone\n2 "Big" log\n')
    return Path(shutil.copy(SAMPLES / "tower.rules", tmp_path / "game"))


def played(game, seed=3, chance="seeded"):
    state = game.start(seed, chance)
    try:
        while not state.over:
            state.choose(len(state.choices) - 1)
    except RuleFailure as failure:
        return failure.state
    return state


def broken(rules, **how):
    options = {"list": ["light", str(rules.parent / "heavy.txt")], "height": 6}
    return played(interpreter.load(rules, variants=["tall"], options=options), **how)


def changed_sample(tmp_path, **changes):
    path = tmp_path / "changed.json"
    path.write_text(json.dumps(json.loads((SAMPLES / "version-1.json").read_text()) | changes))
    return path


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_version_is_read(version):
    replay = Replay.read(SAMPLES / f"version-{version}.json")
    game = replay.load()
    followed = replay.follow(game)
    assert (replay.version, replay.bots, replay.is_of(game)) == (version, ("human", "random"), True)
    assert (followed.mismatch, followed.failure.line) == (None, 32)
    assert "Stone" in followed.state.evaluate("tower")


def test_a_version_1_game_keeps_to_first_copies_when_it_is_resumed_and_saved_again(tmp_path):
    labels = tuple("Gold" if each == "G" else "Blank" for each in "BBBBBGBBBGBB")  # as 0.1.0 played this seed
    old = attrs.evolve(Replay.read(TESTS / "released/replays/copies.json"), seed=1, labels=labels)
    game = old.load(allow=[TESTS])
    end = old.follow(game).state
    session = Session.resumed(game, old, ["human", "human"]).under(game)
    assert end.result.winners == (2,)
    assert session.state.observations(1) == end.observations(1)
    assert session.state_at(11).view(1) == follow(game, old.seed, old.labels[:11]).state.view(1)
    session.replay().save(tmp_path / "again.json")
    again = Replay.read(tmp_path / "again.json")
    assert (again.version, again.labels) == (1, old.labels)
    today = interpreter.load(TESTS / "released/rules/copies.rules")
    assert follow(today, old.seed, old.labels).mismatch
    assert old.follow(today).state.result == end.result
    assert Replay.of(today.start(old.seed)).version == 3
    assert as_example(end, "old").startswith("# This may not play as the replay did")
    assert as_example(Replay.read(SAMPLES / "version-1.json"), "old").count("#") == 0


@pytest.mark.parametrize("chance", ["seeded", "manual"])
def test_a_saved_game_is_the_same_game_without_its_deck_list(rules, tmp_path, chance):
    state = broken(rules, chance=chance, seed=2**70)
    Replay.of(state).save(tmp_path / "game.json")
    (rules.parent / "heavy.txt").unlink()
    replay = Replay.read(tmp_path / "game.json")
    assert replay == Replay.of(state)
    assert replay.follow(replay.load()).state.observations(2) == state.observations(2)


def test_a_deck_list_with_pieces_of_its_own_is_carried_whole(rules, tmp_path):
    (tmp_path / "new.csv").write_text("name,copies,weight\nAnvil,3,50\n")
    Replay.of(played(interpreter.load(rules, options={"list": str(tmp_path / "new.csv")}))).save(tmp_path / "r.json")
    (tmp_path / "new.csv").unlink()
    replay = Replay.read(tmp_path / "r.json")
    assert replay.follow(replay.load()).state.evaluate("sum(tower, it.weight)") == 50


def test_shipped_rules_are_found_from_anywhere(tmp_path):
    Replay.of(played(interpreter.load("starter"))).save(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text())["rules"] == "shipped:starter.rules"
    assert Replay.read(tmp_path / "game.json").load().title == "Starter"


def test_comments_spacing_and_examples_are_no_edit(rules):
    replay, text = Replay.of(broken(rules)), rules.read_text()
    rules.write_text("# Note\n" + text.replace("    ", "  ") + 'example "E":\n  expect yes\n')
    assert replay.is_of(replay.load())
    for old, new in [("| 5 ", "| 4 "), ("draw 3", "draw 2"), ("        if empty(p.hand): p", "        if no: p")]:
        rules.write_text(text.replace(old, new))
        assert not replay.is_of(replay.load())


def test_following_stops_at_the_first_choice_that_does_not_fit(rules):
    game = interpreter.load(rules, options={"height": 20})
    labels = Replay.of(played(game)).labels
    followed = follow(game, 3, [labels[0], "Anvil", labels[2]])
    assert (followed.mismatch.number, followed.mismatch.label, followed.state.player) == (2, "Anvil", 2)
    assert "the game ends before it" in str(follow(game, 3, [*labels, "Straw"]).mismatch)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 1}, "not a replay"),
        ({"version": 4}, "later release"),
        ({"version": True}, '"version" must be'),
        ({"seed": "7"}, '"seed" must be a whole number'),
        ({"players": 10**9, "bots": []}, '"players" must be a whole number from 1 to'),
        ({"labels": [1]}, '"labels" must be'),
        ({"lables": []}, 'did you mean "labels"'),
        ({"limits": {"steps": 0}}, '"limits" must be'),
        ({"rules": "a\0b"}, '"rules" must be'),
        ({"bots": ["random"]}, "each of the 2 players"),
        ({"options": {"list": {"name": "x", "rows": [["name"], []]}}}, 'option "list" must be'),
    ],
)
def test_a_bad_field_is_named(tmp_path, changes, message):
    with pytest.raises(UsageError, match=f"changed.json: .*{message}"):
        Replay.read(changed_sample(tmp_path, **changes))


@pytest.mark.parametrize("data", [b"", b'{"format":\n', b"\xff\xfe\xfd", b"[" * 100_000, b"9" * 9_000], ids=len)
def test_a_damaged_file_is_refused(tmp_path, data):
    (tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(UsageError, match=r"bad\.json.*not a replay"):
        Replay.read(tmp_path / "bad.json")


def test_the_limit_on_size(tmp_path):
    path = tmp_path / "large.json"
    path.write_bytes((SAMPLES / "version-1.json").read_bytes().ljust(limits.REPLAY_BYTES))
    assert Replay.read(path).players == 2
    path.write_bytes(path.read_bytes() + b" ")
    with pytest.raises(UsageError, match="at most"):
        Replay.read(path)


def test_a_replay_reaches_no_further_than_a_rule_file(rules, tmp_path):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    (inbox / "link.rules").symlink_to(rules)
    (inbox / "notes.txt").write_text("private")
    for written in ("../game/tower.rules", str(rules), "link.rules", "notes.txt", "shipped:../pyproject.toml"):
        with pytest.raises(UsageError, match="not a rule file in its folder"):
            Replay.read(changed_sample(inbox, rules=written)).load()
    with pytest.raises(UsageError, match="no such deck"):
        Replay.read(changed_sample(inbox, options={"list": str(rules.parent / "heavy.txt")})).load(rules)
    replay = Replay.read(changed_sample(inbox, rules=str(rules)))
    assert replay.load(rules).title == replay.load(allow=[rules.parent]).title == "Tower"


def test_the_user_s_own_replay_finds_its_rules_anywhere(rules, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    Replay.of(broken(rules)).save(tmp_path / "elsewhere/game.json")
    assert Replay.read(tmp_path / "elsewhere/game.json").load().title == "Tower"


def test_a_failed_save_keeps_the_old_file(rules, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "old.json").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(UsageError, match="No space"):
        Replay.of(broken(rules)).save(tmp_path / "old.json")
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.is_file()} == {"old.json": "old"}


@pytest.mark.parametrize(("seed", "chance"), [(3, "seeded"), (-4, "seeded"), (2**40, "seeded"), (3, "manual")])
def test_a_pasted_example_fails_until_the_rules_are_mended(rules, seed, chance):
    state = broken(rules, seed=seed, chance=chance)
    text = rules.read_text() + as_example(Replay.of(state), 'A "heavy" tower')
    [trial] = run_examples(interpreter.loads(text))
    assert (trial.title, trial.failure.message) == ('A "heavy" tower', fault_of(state).message)
    assert trial.state.evaluate("every(hand) + tower") == state.evaluate("every(hand) + tower")
    [trial] = run_examples(interpreter.loads(text.replace("<= height", "<= 9 * height")))
    assert trial.failure is None
