import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import interpreter
from interpreter.bots.background import BACKGROUND
from interpreter.bots.batch import batch_of
from interpreter.bots.names import spec_of
from interpreter.bots.training.arena import Arena
from interpreter.bots.training.cache import Shelf
from interpreter.bots.training.settings import SETTINGS
from interpreter.bots.training.training import Training
from interpreter.cli import main
from interpreter.game.game import ruleset_of
from interpreter.support.watchers import Watcher
from interpreter.tabletop.session import Session, hint, training_note
from tests.bots.networks import odds, sensitive_bot
from tests.safety import programs
from tests.safety.harness import SMALL

ROSHAMBO = """
players 2
track throw per player = 0, private
play:
    for each p in players:
        p secretly chooses n from 0 to 2
        set p.throw = n
    if seat(1).throw is seat(2).throw: tie
    if (seat(1).throw + 1) mod 3 is seat(2).throw: seat(2) wins
    seat(1) wins
"""


def run(*words):
    result = CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


@pytest.mark.parametrize("players", [1, 3])
def test_it_learns_a_game_that_has_no_standing(match, players):
    game = interpreter.load(match, players=players)
    found = interpreter.simulate(game, 300, bots="learned", seed=1, measures="sum(players, it.score)")
    assert found["measures"]["sum(players, it.score)"] > 0.9 * players


def test_it_mixes_its_play_where_the_game_calls_for_it(match):
    game = interpreter.loads(ROSHAMBO)
    assert all(0.15 < share < 0.55 for share in odds(spec_of(game, "learned"), game.start(1)))
    assert {interpreter.bot("learned", seed).choose(game.start(1)) for seed in range(40)} == {0, 1, 2}


def test_it_remembers_what_is_no_longer_on_the_table(match, monkeypatch):
    monkeypatch.setattr(SETTINGS, "most_work", 1.0)
    edit(match, "        p secretly", "        move p.hand to kept\n        shuffle kept\n        p secretly")
    edit(match, "top(p.hand).rank: set", "top(kept).rank: set")
    edit(match, "zone stock", "zone kept: hidden\nzone stock")
    assert interpreter.simulate(interpreter.load(match), 300, bots="learned", seed=1)["wins"][0] > 270


def test_one_seed_gives_one_bot_whatever_the_workers(match):
    for name, seed, workers in (("a", 1, 1), ("b", 1, 3), ("c", 2, 3)):
        run("train", match, "--games", 3000, "--seed", seed, "--workers", workers, "--output", f"{name}.bot")
    a, b, c = (Path(f"{name}.bot").read_bytes() for name in "abc")
    assert a == b != c


def test_it_trains_once_and_afresh_after_an_edit(match):
    def train(*flags):
        result = run("train", match, "--json", *flags)
        return result.stderr, json.loads(result.stdout)["games"]

    said, games = train()
    assert "Training a bot for Match. It is kept" in said
    assert train() == ("", games)
    edit(match, "# Each player", "# Every player")
    assert train() == ("", games)
    edit(match, "bonus = 1", "bonus = 2")
    assert "Training a bot for Match" in train()[0]


def test_a_stopped_training_is_not_kept(match, monkeypatch):
    monkeypatch.setattr(SETTINGS, "most_work", 90.0)
    shelf, watcher = Shelf([ruleset_of(interpreter.load(match))]), Watcher(1)
    watcher.on_progress = lambda task, done, total: setattr(watcher, "stopped", done > 0)
    assert shelf.bot(watcher).finished < 1 and shelf.ready() is None


def test_a_second_training_says_that_it_waits_and_can_be_stopped(match):
    shelf, watcher, said = Shelf([ruleset_of(interpreter.load(match))]), Watcher(1), []
    watcher.tell, watcher.on_progress = said.append, lambda *_: setattr(watcher, "stopped", True)
    with shelf.turn(Watcher()):
        assert shelf.bot(watcher).games == 0
    assert said == ["Another run is training the same bot. Waiting for it; Ctrl-C stops."]


@pytest.mark.parametrize(
    ("play", "learns"),
    [
        ("roll die from 1 to 50\n    if die is 1: seat(1) chooses n from 1 to 2\n    seat(1) wins", True),
        ("seat(1) chooses n from 1 to 1\n    seat(1) wins", False),
        ("repeat while yes: seat(1) chooses n from 1 to 2", False),
    ],
    ids=["a rare choice", "no real choice", "no end"],
)
def test_training_ends_whatever_the_game(match, monkeypatch, play, learns):
    monkeypatch.setattr(SETTINGS, "most_games", 20_000)
    bot = Shelf([ruleset_of(interpreter.loads(f"players 2\nplay:\n    {play}\n"))]).bot(Watcher(1))
    assert (bot.finished, bool(bot.networks)) == (1, learns) and bot.games < 60_000


@pytest.mark.thorough
def test_compare_and_tune_train_one_bot_on_all_versions_alike(match, monkeypatch):
    """In the second version the right guess is another, so a bot that knew only the first would lose every game."""
    edit(match, "top(p.hand).rank: set", "(top(p.hand).rank + bonus - 2) mod 3 + 1: set")
    monkeypatch.setattr(SETTINGS, "most_work", 1.5)
    result = run("compare", match, "--set", "bonus=2", "--bots", "learned", "--games", 200, "--seed", 1, "--json")
    assert "on 2 versions of the rules alike" in result.stderr
    assert all(json.loads(result.stdout)[side]["wins"][0] > 160 for side in ("before", "after"))
    result = run("tune", match, "--vary", "bonus=1,2", "--target", "losses=0", "--bots", "learned", "--json")
    assert all(trial["metrics"]["losses"] < 0.2 for trial in json.loads(result.stdout)["trials"])


@pytest.mark.bounds
@pytest.mark.parametrize("name", ["learned", "learned:20"])
def test_a_batch_plays_the_games_that_python_would(match, name):
    game, seeds = interpreter.load("wardens"), range(5, 8)
    batch = batch_of(game, [name, "greedy"])
    played = batch.records(seeds)
    for seed, choices, payoff in zip(seeds, played.choices[0], played.payoffs[0, 0], strict=True):
        state, bots, made = game.start(seed), [interpreter.bot(each, seed) for each in (name, "greedy")], 0
        while not state.over:
            state.choose(bots[state.player - 1].choose(state))
            made += 1
        assert (made, state.result.payoffs[1]) == (choices, payoff)


def test_search_finds_what_an_untrained_network_does_not(match):
    run("train", match, "--games", 1, "--output", "new.bot")
    wins = [
        interpreter.simulate(interpreter.load(match), 90, bots=bot, seed=1)["wins"][0]
        for bot in ("new.bot", "new.bot:30")
    ]
    assert wins[0] < 50 and wins[1] == 90


@pytest.mark.thorough
@pytest.mark.bounds
@pytest.mark.parametrize("seed", range(30))
def test_in_generated_games_its_odds_follow_from_what_its_seat_has_seen(seed):
    picks = random.Random(seed)
    game = interpreter.loads(programs.program(picks), limits=SMALL)
    bot, seen = sensitive_bot(game), {}
    for deal in range(12):
        with suppress(interpreter.RuleFailure):
            state = game.start(deal % 6)
            while not state.over:
                known = state.observations(state.player), json.dumps(state.view(state.player))
                assert seen.setdefault(known, odds(bot, state)) == odds(bot, state)
                state.choose(picks.randrange(min(2, len(state.choices))))


def test_a_strategy_called_learned_wins_over_the_built_in_bot(match):
    edit(match, "strategy peek", "strategy learned")
    result = run("simulate", match, "--bots", "learned", "--json")
    assert "Training" not in result.stderr and json.loads(result.stdout)["wins"] == [1000]


def test_a_game_called_train_still_runs(match):
    Path(match).rename("train.rules")
    assert "To see this game again" in run("train.rules", "--seed", 1).stdout
    assert "has learned from 10 games" in run("train", "--games", 10, "train.rules").stdout


def test_people_start_while_it_trains_and_then_get_its_hints(match):
    with BACKGROUND.stopping():
        game = interpreter.load(match, players=2)
        with Shelf([ruleset_of(game)]).turn(Watcher()):
            session = Session(game, ["human", "learned"], 1)
            assert "greedy plays for Player 2" in training_note(session)
            session.choose(0)
            assert session.bots_choice(session.state) in range(3)
        while training_note(session):
            time.sleep(0.05)
    session.undo()
    assert hint(session.state) + 1 == session.state.evaluate("top(seat(1).hand).rank")


def test_a_report_says_how_strong_its_bots_were_and_warns_of_a_better_one(match):
    run("train", match, "--players", 2, "--games", 1, "--output", "new.bot")
    found = json.loads(run("simulate", match, "--players", 2, "--bots", "new.bot", "--seed", 1, "--json").stdout)
    (strength,) = found["strength"]
    assert [each["opponent"] for each in strength["matches"]] == [
        "random",
        "greedy",
        "peek",
        "challenger_1",
        "challenger_2",
    ]
    assert strength["beaten_by"] == ["greedy", "peek"]
    assert any(
        each["tone"] == "warning" and "beaten by greedy and peek" in each["headline"] for each in found["findings"]
    )
    edit(match, "bonus = 1", "bonus = 2")
    assert "trained before the rules were edited" in run("simulate", match, "--players", 2, "--bots", "new.bot").stdout


def test_rules_that_always_break_are_reported_and_not_trained_on_for_ever(match):
    edit(match, "    if empty(players", "    expect no\n    if empty(players")
    result = CliRunner().invoke(main, ["train", match])
    assert result.exit_code == 1 and "The rules broke in 100 of 100 games" in result.stdout


@pytest.mark.parametrize("versions", [2, 3, 5])
def test_every_version_gets_its_share_of_the_games(match, monkeypatch, versions):
    arena = Arena([ruleset_of(interpreter.load(match, options={"bonus": n + 1})) for n in range(versions)], ())
    asked, table = [], arena.table
    monkeypatch.setattr(arena, "table", lambda version, measure: asked.append(version) or table(version, measure))
    training = Training(arena, [1], games=10**6)
    with ThreadPoolExecutor(1) as workers:
        for _ in range(versions):
            training.play_round(workers)
    assert sorted(asked) == sorted([*range(versions)] * 4)
