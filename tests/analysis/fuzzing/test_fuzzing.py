from pathlib import Path

import pytest

import interpreter
from interpreter import Limits
from interpreter.analysis.fuzzing import runner
from interpreter.analysis.fuzzing.fuzzer import Fuzzer
from interpreter.analysis.fuzzing.settings_space import SettingsSpace
from interpreter.analysis.fuzzing.shrinker import shrink_numbers
from interpreter.analysis.reports.fuzzing import example_of
from interpreter.game.examples import run_examples
from interpreter.game.game import ruleset_of
from interpreter.game.replays.replays import Replay, follow
from interpreter.game.state import position_of
from tests.paths import TESTS

CASES = TESTS / "language/cases"
TOWER = (TESTS / "game/replays/samples/tower.rules").read_text()
SHORT = Limits(steps=2_000, choices=200)

NEEDLE = """
players 2 to 4
option size = 3 from 1 to 5
option idle = 1 from 1 to 3
variant night: set idle = 2
variant fog: set idle = 3
play:
    seat(1) chooses a from 1 to 6
    seat(2) chooses b from 1 to 6
    seat(1) chooses c from 1 to 6
    expect not (count(players) is 3 and size is 4 and night and a is 4 and b is 2 and c is 5)
    tie
"""


def fuzz(text, games=300, seed=1, workers=1, **settings):
    game = interpreter.load(text, **settings) if isinstance(text, Path) else interpreter.loads(text, **settings)
    fuzzer = Fuzzer(game, seed)
    list(fuzzer.run(games=games, workers=workers))
    return fuzzer.findings()


def turns(entries, rest="", players=2):
    menu = "".join(f"            {entry}\n" for entry in entries)
    return (
        f"players {players}\ntrack n = 0\n{rest}\nplay:\n    take turns from seat(1) as p:\n        p chooses:\n{menu}"
    )


def test_a_fault_that_needs_three_settings_and_three_choices():
    [fault] = fuzz(NEEDLE, games=200_000).faults
    replay = fault.replay
    assert (replay.players, replay.variants, replay.options) == (3, ("night",), {"size": 4})
    assert (fault.failure.line, replay.labels) == (11, ("4", "2", "5"))


def test_what_is_pinned_stays():
    parameters = SettingsSpace(interpreter.loads(NEEDLE, players=2, options={"size": 3}, variants=["night"])).parameters
    assert [parameter.name for parameter in parameters] == ["fog"]
    [fault] = fuzz(NEEDLE, games=3_000, players=3, options={"size": 4}, variants=["night", "fog"]).faults
    assert fault.replay.variants == ("night", "fog")


def test_a_habit_finds_what_takes_thirty_repeats_and_the_rest_is_cut():
    rules = turns(['"Hoard": add 1 to n', '"Wait": set n = n', '"Spend": set n = 0', '"Quit": tie'], "always n < 30")
    [fault] = fuzz(rules, limits=SHORT).faults
    assert fault.replay.labels == ("Hoard",) * 30


def test_hypothesis_shrinks_the_list_that_it_is_given():
    failing = []

    def fails(numbers):
        found = numbers[1] >= 37 and [n for n in numbers[2:] if n > 7] == [9, 8, 9]
        failing.extend([numbers] * found)
        return found

    shrink_numbers([5, 90], [1, 9, 2, 3, 3, 8, 4, 5, 6, 7, 9, 1], fails)
    assert min(failing, key=lambda numbers: (len(numbers), numbers)) == [0, 37, 9, 8, 9]


def test_a_number_shrinks_towards_its_default():
    [fault] = fuzz("players 1\noption size = 3 from 1 to 900\nplay:\n    expect size < 41\n    tie\n", 5_000).faults
    assert fault.replay.options == {"size": 41}


def test_different_faults_are_listed_apart():
    entries = ['"Split": set n = 1 / n', '"Spin": spin', '"Leave": stop', '"Doubt": expect n < 0', '"Quit": tie']
    spin = "rule nudge: set n = 0\nrule spin:\n    repeat:\n        nudge\n        for each i in 1 to 3: nudge"
    faults = fuzz(turns(entries, spin), limits=SHORT).faults
    assert {fault.failure.id: fault.replay.labels for fault in faults} == {
        "division-by-zero": ("Split",),
        "too-many-steps": ("Spin",),
        "no-result": ("Leave",),
        "expectation": ("Doubt",),
    }
    assert len(faults) == 4
    pasted = interpreter.loads(turns(entries, spin) + "".join(map(example_of, faults)), limits=SHORT)
    assert [trial.failure.id for trial in run_examples(pasted)] == [fault.failure.id for fault in faults]


def test_a_game_that_cannot_end(own_cache):
    [fault] = fuzz(CASES / "endless-choice.rules", games=10, limits=SHORT).faults
    assert (fault.failure.id, fault.failure.line, len(fault.replay.labels)) == ("unfinished", 7, 200)
    assert example_of(fault) is None


def test_a_turn_that_one_player_need_never_end_is_a_fault():
    rules = (
        'players 2\nplay:\n    repeat:\n        seat(1) chooses:\n            "Again": skip\n            "Done": tie\n'
    )
    [fault] = fuzz(rules, limits=SHORT).faults
    assert (fault.failure.id, set(fault.replay.labels)) == ("unfinished", {"Again"})


@pytest.mark.parametrize("players", [1, 2])
def test_a_game_that_all_must_agree_to_draw_out_is_only_noted(players):
    findings = fuzz(turns(['"Wait": skip', '"Quit": tie'], players=players), limits=SHORT)
    assert (findings.faults, [span.line for span in findings.stalls]) == ((), [6])


def test_settings_that_legal_refuses_are_no_fault_but_other_errors_are():
    rules = "players 1\noption size = 1 from -1 to 2\nkind Card: n: number\nplay: tie\nlegal: expect size < 2\n"
    findings = fuzz(rules + "deck pack of Card:\n    | name | copies | n |\n    | A | size | 1 |\n", games=1_500)
    [fault] = findings.faults
    assert (fault.failure.id, fault.failure.line, fault.replay.options) == ("bad-value", 8, {"size": -1})
    assert (findings.settings, findings.refused) == (2, 2)


def test_a_fault_that_needs_a_deck_list_carries_a_legal_one():
    legal = "legal:\n    for each p in players: expect count(p.list) is 5 and sum(p.list, it.weight) <= 11\n"
    rules = TOWER + legal
    [fault] = fuzz(rules, games=6_000, players=2, options={"height": 12}).faults
    game = interpreter.loads(rules, options=fault.replay.options)
    assert "Stone" in game.start(0).evaluate("seat(1).list + seat(2).list")
    assert fault.replay.follow(game).failure.line == 32
    [trial] = run_examples(interpreter.loads(rules + example_of(fault)))
    assert trial.failure.line == 32


def test_saved_faults_are_tried_first(tmp_path, own_cache):
    path = tmp_path / "needle.rules"
    path.write_text(NEEDLE)
    assert not fuzz(path, games=1).faults
    [fault] = fuzz(path, games=3_000, players=3, options={"size": 4}, variants=["night"]).faults
    path.write_text("# An edit moves the line.\n" + NEEDLE)
    [again] = fuzz(path, games=1).faults
    assert (again.replay.labels, again.failure.line, again.saved_as) == (fault.replay.labels, 12, fault.saved_as)
    assert not fuzz(path, games=1, players=2).faults
    path.write_text(NEEDLE.replace("size = 3 from 1 to 5", "size = 3 from 1 to 3"))
    fault.saved_as.with_name("damaged.json").write_text("{")
    assert not fuzz(path, games=1).faults


COVERED = """
players 2
variant rich: before turn(p): set p.coins = 5
kind Card:
    cost: number
    effect: rule(you: player)
    special: ability
    active in table
deck pack of Card:
    | name  | cost | effect       | special                                                   |
    | Cheap | 0    | say "cheap"  | offer in turn(p) "Tap" if p.coins > 9: say "tapped"       |
    | Fair  | 5    |              | offer in turn(p) "Poke" q from players: say "poked"       |
    | Dear  | 9    | say "dear"   | after turn(p): say "dear stays"                           |
    | Plain | 9    |              |                                                           |
zone hand: public
zone table: public
track coins per player = 0
rule only_for_examples: say "set up"
rule turn(p: player):
    p chooses:
        "Play" card from hand where card.cost <= p.coins:
            move card to table
            card.effect(p)
        "Burn" card from hand where card.name is "Dear": skip_it
        "Bribe" if p.coins > 5: p wins
rule skip_it: say "burnt"
after turn(p) if p.coins < 0: say "debt"
play:
    create pack in hand
    repeat 3 times: turn(seat(1))
    tie
example "E": only_for_examples
"""


def test_coverage_names_what_was_never_reached():
    findings = fuzz(COVERED, games=3_000)
    missed = {sort: findings.missed(sort) for sort in ("line", "entry", "card", "hook", "ending")}
    assert [site.span.text for site in missed["line"]] == [
        'say "tapped"',
        'say "dear"',
        'say "dear stays"',
        'say "debt"',
    ]
    assert [site.name for site in missed["entry"]] == ["Tap", "Bribe"]
    assert [site.name for site in missed["card"]] == ["Dear", "Plain"]
    assert [site.span.line for site in missed["hook"]] == [13, 27]
    assert [site.span.line for site in missed["ending"]] == [25]


@pytest.mark.parametrize("name", ["carrion", "titans", "wardens"])
def test_a_covered_game_plays_as_the_plain_one_and_a_batch_as_a_single_game(name):
    plain = interpreter.load(name)
    covered = SettingsSpace(plain).load((), covered=True)
    marks = ruleset_of(covered).program.plan.marks.values()
    for policy in set(runner.POLICIES):
        state = runner.follow_up(covered, runner.Suspect(0, 7, policy, None, False))
        again = follow(plain, 7, Replay.of(state).labels)
        assert (again.mismatch, again.state.result) == (None, state.result)
        played = runner.sweep(covered, policy, range(7, 8), 1, 0)
        assert played.reached == [position_of(state).cells[mark] == 1 for mark in marks]


@pytest.mark.bounds
def test_a_seed_gives_the_same_search_on_any_number_of_cores():
    one, two = (fuzz(TOWER, games=600, seed=5, workers=workers) for workers in (1, 2))
    assert (one.games, one.reached, one.faults[0].replay) == (two.games, two.reached, two.faults[0].replay)
