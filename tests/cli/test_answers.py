"""The default answer is right, is the same whatever ran before, and is given only by bots that can be trusted."""

import json
import shlex
import shutil
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

import interpreter
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.runs.trust import checked
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.training import trained
from interpreter.bots.training.settings import SETTINGS
from interpreter.cli import main
from interpreter.support import folders
from tests.cli.test_balance import edit
from tests.paths import TESTS

RITUAL = "ritual.rules --set steps=2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, own_cache, brief_training):
    shutil.copytree(TESTS / "cli/answers", tmp_path, dirs_exist_ok=True)
    for name in ("market.rules", "ring.rules"):
        shutil.copy(TESTS / "analysis/balance" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    edit("ring.rules", "play:\n", "play:\n    seat(1) chooses n from 1 to 2\n")


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def data(line):
    return json.loads(run(f"{line} --seed 1 --json").stdout)


def headlines(found):
    return " ".join(each["headline"] for each in found["findings"])


def suggested(text):
    return [line.partition("run-ruleset ")[2] for line in text.splitlines() if "run-ruleset " in line]


@pytest.mark.thorough
def test_by_default_the_seat_that_wins_with_good_play_has_the_edge(monkeypatch):
    monkeypatch.setattr(SETTINGS, "most_work", 5.0)  # for all of the panel to find it
    found = data("simulate reverse.rules --set n=4")
    assert found["trusted"] and found["bots"] == ["learned"] * 2
    assert found["findings"][0]["headline"] == "Player 2 has an edge."
    assert interpreter.simulate(interpreter.load("reverse.rules", options={"n": 4}), seed=1)["wins"] == found["wins"]


@pytest.mark.parametrize("bots", ["random", "greedy"])
@pytest.mark.parametrize(
    "line",
    [
        "simulate reverse.rules",
        "compare reverse.rules --set n=2",
        "tune reverse.rules --vary n=2,3 --target seat_1_wins=0.5",
        "cards market.rules",
        "cards market.rules --vary Crown.points=0,6",
        "tournament ring.rules",
        "tournament ring.rules --discover best.txt",
    ],
)
def test_simple_bots_give_no_verdict(line, bots):
    found = data(f"{line} --bots {bots} --games 200")
    first, *rest = found["findings"]
    assert found["trusted"] is False and f"describe {bots} bots, and are no verdict" in first["headline"]
    assert all(each["tone"] == "note" and each["headline"].startswith(f"With {bots} bots, ") for each in rest)


@pytest.mark.parametrize("line", ["simulate", "tournament", "simulate --bots random", "compare --set list=heavy"])
def test_with_nothing_to_choose_there_is_no_training_and_any_bot_is_trusted(line):
    result = run(f"{line} no-choices.rules --seed 1 --json")
    assert "Training" not in result.stderr and json.loads(result.stdout)["trusted"]


def test_an_answer_does_not_depend_on_what_ran_before():
    first = data(f"simulate {RITUAL}")
    assert first["wins"][0] > 950
    shutil.rmtree(folders.cache("bots"))
    run(f"simulate {RITUAL} --set prize=0")
    run(f"train {RITUAL} --games 20")
    assert data(f"simulate {RITUAL}") == first == data(f"simulate {RITUAL}")


def test_a_bot_that_was_trained_under_other_settings_gives_no_verdict():
    run(f"train {RITUAL} --set prize=0 --output mine.bot")
    assert data(f"simulate {RITUAL} --set prize=0 --bots mine.bot")["trusted"]
    for line in (f"simulate {RITUAL}", f"compare {RITUAL} --before-set steps=2 --before-set prize=0"):
        found = data(f"{line} --bots mine.bot")
        assert not found["trusted"] and "other settings (prize was 0, and is now 100)" in headlines(found)


def test_a_bot_that_does_no_better_than_random_gives_no_verdict():
    Path("lock.rules").write_text(
        "players 1\ntrack fits = yes\nplay:\n    for each i in 1 to 12:\n        seat(1) chooses n from 0 to 8\n"
        "        if n is not i * i mod 9: set fits = no\n    if fits: everyone wins\n    everyone loses\n"
    )
    found = data("simulate lock.rules")
    assert not found["trusted"] and "does no better than random" in found["findings"][0]["headline"]
    assert "levelled off" not in headlines(found) and all(each["tone"] != "good" for each in found["findings"])


@pytest.mark.parametrize("standing", ["", "formula standing(p: player) = height\n"])
def test_a_game_that_random_play_never_wins_is_learned(monkeypatch, standing):
    monkeypatch.setattr(SETTINGS, "most_work", 1.0)
    Path("climb.rules").write_text(
        f"players 1\ntrack height = 0\n{standing}play:\n    repeat 14 times:\n        seat(1) chooses n from 1 to 4\n"
        "        if n is 3: add 1 to height\n    if height >= 13: everyone wins\n    everyone loses\n"
    )
    assert data("simulate climb.rules --bots random")["wins"] == [0]
    assert data("simulate climb.rules")["wins"][0] > 800


@pytest.mark.parametrize("command", ["simulate", "compare --before-set steps=1 --set prize=50"])
@pytest.mark.thorough
def test_a_stopped_run_gives_a_verdict_only_if_its_bot_was_checked(monkeypatch, command):
    monkeypatch.setattr(SETTINGS, "most_work", 3.0)
    total = WorkerPool.total

    def stopping(pool, job, seeds, name="Playing"):
        found = total(pool, job, seeds, name)
        pool.stopped |= name == task
        return found

    monkeypatch.setattr(WorkerPool, "total", stopping)
    for task in ("Playing", "learned against random"):
        found = json.loads(run(f"{command} ritual.rules --set steps=1 --seed 1 --json", 130).stdout)
        assert found["stopped"] and found["trusted"] == (task == "Playing"), headlines(found)


@pytest.mark.thorough
def test_a_short_run_does_not_blame_the_bots_or_hide_a_likely_edge():
    Path("coin.rules").write_text(
        "players 2\nplay:\n    seat(1) chooses n from 1 to 2\n    roll r from 1 to 10\n"
        "    if r <= 4 * n - 1: seat(1) wins\n    seat(2) wins\n"
    )
    assert all(data(f"simulate coin.rules --games 20 --seed {seed}")["trusted"] for seed in range(0, 200, 20))
    runs = [data(f"simulate coin.rules --games 40 --bots greedy --seed {seed}") for seed in range(0, 400, 40)]
    said = [each["headline"] + each["detail"] for found in runs for each in found["findings"]]
    assert any("Player 1 may have an edge." in each and "ten times the games" in each for each in said)


def test_bots_that_disagree_give_no_verdict():
    run(f"train {RITUAL} --output mine.bot")
    run(f"train {RITUAL} --games 1 --output new.bot")
    own, untrained = map(trained.read, map(Path, ("mine.bot", "new.bot")))
    trained.write(attrs.evolve(own, networks=(own.networks[0], *untrained.networks[1:])), Path("mine.bot"))
    found = data(f"simulate {RITUAL} --bots mine.bot")
    assert not found["trusted"] and "trained apart disagree" in found["findings"][0]["headline"]
    game = interpreter.load("ritual.rules", options={"steps": 2})
    table = seatings(game, ["mine.bot"])
    assert checked(Panel.of(table, WorkerPool()), table, 1, WorkerPool()).disagree  # as `cards` and `tournament` ask


def test_a_challenger_that_finds_a_better_plan_takes_the_verdict_away():
    run(f"train {RITUAL} --output good.bot")
    run(f"train {RITUAL} --set prize=0 --output poor.bot")
    good, poor = map(trained.read, map(Path, ("good.bot", "poor.bot")))
    trained.write(attrs.evolve(good, networks=poor.networks, challengers=good.networks[:1]), Path("mine.bot"))
    found = data(f"simulate {RITUAL} --bots mine.bot")
    assert not found["trusted"] and "challenger_1" in found["strength"][0]["beaten_by"]
    assert "a challenger, so there is no verdict" in found["findings"][0]["headline"]
    assert "trained to challenge it wins" in found["findings"][0]["detail"]


def test_a_bot_that_was_still_improving_fast_does_not_say_how_hard_a_solo_game_is():
    Path("coin.rules").write_text(
        "players 1\nplay:\n    seat(1) chooses n from 1 to 3\n    roll die from 1 to 6\n"
        "    if die <= n: everyone wins\n    everyone loses\n"
    )
    run("train coin.rules --output mine.bot")
    assert data("simulate coin.rules --bots mine.bot")["trusted"]
    trained.write(attrs.evolve(trained.read(Path("mine.bot")), late_gain=0.3), Path("mine.bot"))
    found = data("simulate coin.rules --bots mine.bot")
    assert not found["trusted"] and "still improving fast" in found["findings"][0]["headline"]


def test_a_solo_game_gets_no_verdict_while_a_way_to_win_has_gone_untested():
    rules = (
        "players 1\nplay:\n    seat(1) chooses n from 1 to 3\n    roll die from 1 to 6\n"
        "    if n is 1:\n        seat(1) chooses word from 1 to 200\n        seat(1) chooses key from 1 to 200\n"
        '        if word is 77 and key is 9: everyone wins because "the password"\n'
        '    if die < n + 1 and n > 1: everyone wins because "luck"\n    everyone loses\n'
    )
    Path("safe.rules").write_text(rules)
    run("train safe.rules --output mine.bot")
    trained.write(attrs.evolve(trained.read(Path("mine.bot")), late_gain=0.0, challengers=()), Path("mine.bot"))
    found = data("simulate safe.rules --bots mine.bot")
    assert not found["trusted"] and "never won by “the password”" in found["findings"][0]["headline"]


def test_a_program_can_set_its_own_bot_against_the_learned_one():
    class Chanter:
        def choose(self, state):
            return [each.label for each in state.choices].index("Chant")

    game = interpreter.load("ritual.rules", options={"steps": 12})
    found = interpreter.simulate(game, 100, seed=1, challengers=Chanter())
    assert not found["trusted"] and "Chanter" in found["strength"][0]["beaten_by"]


def test_seats_that_the_rules_treat_alike_get_no_edge():
    Path("unique.rules").write_text(
        "players 3\ntrack bid per player = 0, private\nplay:\n    for each p in players at once:\n"
        "        p chooses n from 1 to 3\n        set p.bid = n\n"
        "    let alone = players as q where count(players where it.bid is q.bid) is 1\n"
        "    if empty(alone): tie\n    lowest(alone, it.bid) wins\n"
    )
    wins = data("simulate unique.rules --games 6000")["wins"]
    assert max(wins) - min(wins) < 200


def test_progress_is_told_in_lines_where_there_is_no_terminal(monkeypatch):
    monkeypatch.setattr("interpreter.cli.progress._SECONDS_A_LINE", 0)
    assert "Playing: 0%\n" in run("simulate no-choices.rules").stderr


def test_cards_and_tournaments_flag_a_bot_of_other_settings_too():
    run("train market.rules --games 50 --output mine.bot")
    for line in ("cards market.rules --bots mine.bot", "tournament market.rules --bots mine.bot,search:5"):
        found = data(f"{line} --set Crown.points=1 --games 20")
        assert not found["trusted"] and "Crown.points was as written, and is now 1" in headlines(found)


def test_seats_are_judged_by_the_payoff_where_there_is_one():
    Path("stakes.rules").write_text(
        "players 2\ntrack pot per player = 0\nformula payoff(p: player) = p.pot - next(p).pot\nplay:\n"
        "    roll die from 1 to 4\n    if die is 1:\n        set seat(2).pot = 9\n        seat(2) wins\n"
        "    set seat(1).pot = 1\n    seat(1) wins\n"
    )
    warnings = [each["headline"] for each in data("simulate stakes.rules")["findings"] if each["tone"] == "warning"]
    assert warnings == ["Player 2 has an edge in payoff."]


def test_a_card_that_may_change_only_the_payoff_is_not_called_idle():
    line = "cards market.rules --bots random --games 9000"
    idle = {card["name"] for card in data(line)["cards"] if card["verdict"] == "no difference"}
    payoff = 'formula payoff(p: player) = count(p.hand where it.name is "Fluff")'
    edit("market.rules", "zone box", f"{payoff}\nzone box")
    verdicts = {card["name"]: card["verdict"] for card in data(line)["cards"]}
    assert "Fluff" in idle and verdicts["Fluff"] in ("needed", "underrated")


def test_suggested_commands_work_when_pasted():
    Path("market.rules").rename("-my $market.rules")
    flags = "--set 'Crown.points=5' --games 50 --retrain --max-choices 99"
    said = run(f"simulate --bots random --cards {flags} -- '-my $market.rules'").stdout
    said += run(f"train {flags} -- '-my $market.rules'").stdout
    lines = suggested(said)
    assert {line.split()[0] for line in lines} >= {"simulate", "cards"}
    for line in lines:
        assert "Crown.points=5" in line
        run(f"{line} --games 20{' --bots random' * line.startswith('cards')}")


def test_a_suggested_replay_may_read_what_the_run_could():
    Path("game").mkdir()
    Path("parts").mkdir()
    Path("parts/part.rules").write_text("track score = 0\n")
    Path("game/main.rules").write_text('use "../parts/part.rules"\nplayers 2\nplay: tie\n')
    (line,) = suggested(run("simulate game/main.rules --allow parts --games 5 --replays 'my games'").stderr)
    run(line)


@pytest.mark.parametrize(
    "line",
    ["run", "list", "test", "fuzz --games 1", "simulate", "compare --set list=heavy", "tournament", "cards", "train"],
)
def test_every_command_shows_a_warning_once(line):
    edit("no-choices.rules", "zone scale", "track idle = 0\nzone scale")
    (warning,) = interpreter.load("no-choices.rules").warnings
    assert run(f"{line} no-choices.rules").stderr.count(f"warning[{warning.id}]") == 1
