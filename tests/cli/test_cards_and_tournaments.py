"""`cards` and `tournament`, as a designer types them."""

import csv
import shutil
from pathlib import Path

import pytest

from interpreter.analysis.worker_pool import WorkerPool
from tests.cli.test_balance import data, edit, run
from tests.paths import TESTS

RING = "tournament ring.rules --bots random"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in ("market.rules", "ring.rules", "dice.rules"):
        shutil.copy(TESTS / "analysis" / "balance" / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_cards_opens_with_its_verdicts():
    text = " ".join(run("cards market.rules --bots greedy --games 20000 --seed 1").stdout.split())
    assert "With greedy bots, “Crown” is too good: weaken it. A player who takes it wins" in text
    assert "1 card could not be tried: “Ghost”." in text


def test_the_cards_of_decks_that_beat_each_other_in_a_ring_are_left_alone():
    edit("ring.rules", "scissors, dust", "scissors")
    cards = data("cards ring.rules --bots random --games 20000")["cards"]
    assert [card["advice"] for card in cards if card["deals"]] == [None] * 3


def test_a_deck_that_dominates_is_traced_to_a_card():
    Path("mine.txt").write_text("2 Dust\n2 Paper\n")
    found = data(f"{RING} --decks mine.txt,dust")["findings"]
    assert [each["headline"].partition(", ")[2] for each in found[-2:]] == [
        "“mine.txt” beats “dust”.",
        "weaken “Paper” first.",
    ]


def test_cards_as_json_and_csv():
    edit("market.rules", "Pebble", "=Pebbl")
    cards = {
        card["name"]: card for card in data("cards market.rules --bots random --games 9000 --csv out.csv")["cards"]
    }
    assert (cards["Curse"]["way"], cards["Engine"]["way"], cards["Engine"]["forced"]) == ("take", "hold", None)
    assert cards["Curse"]["forced"]["low"] < cards["Curse"]["forced"]["value"] < cards["Curse"]["forced"]["high"] < 0
    table = {row["name"]: row for row in rows("out.csv")}
    assert (float(table["Curse"]["without"]), table["Curse"]["cost"]) == (cards["Curse"]["without"]["value"], "2")
    assert "'=Pebbl" in table


def test_vary_says_where_a_card_stops_being_a_must():
    result = data('cards market.rules --bots greedy --games 12000 --vary "crown.points=0,3,6"')
    assert [(card["value"], card["verdict"]) for card in result["cards"]] == [
        (0, "no difference"),
        (3, "needed"),
        (6, "needed"),
    ]
    assert (
        result["findings"][1]["headline"]
        == "With greedy bots, “Crown” is a must at points 3 and 6, and stops being one at 0."
    )


def test_simulate_keeps_taking_a_card_apart_from_playing_it():
    cards = {card["name"]: card for card in data("simulate market.rules --cards --games 8000")["cards"]}
    assert (cards["Crown"]["take_rate"], cards["Crown"]["play_rate"]) == pytest.approx((1 / 4, 1 / 5), abs=0.03)
    assert (cards["Fluff"]["take_rate"], cards["Crown"]["pick_rate"]) == (None, cards["Crown"]["take_rate"])
    assert "run-ruleset cards market.rules" in run("simulate market.rules --cards --games 50").stdout


def test_compare_names_the_cards_that_differ():
    result = data('compare market.rules --bots greedy --games 200 --set "Crown.points=-1" --set "Fluff.copies=2"')
    assert result["cards"] == [
        {"name": "Crown", "change": "points 4 → -1"},
        {"name": "Fluff", "change": "copies in plain 1 → 2"},
    ]
    taken = next(each for each in result["differences"] if each["metric"] == "Crown: taken")
    assert (taken["before"], taken["after"], taken["clear"]) == (2, 0, True)


def test_tune_can_vary_a_cell():
    edit("market.rules", "option list per player = plain, plain", "option list per player = plain, luck")
    result = data('tune market.rules --target seat_1_wins=0.5 --vary "Engine.points=0..8" --games 4000')
    assert result["best"]["options"] == {"Engine.points": 5}


def test_a_tournament_finds_the_cycle_and_the_mix():
    result = data(f"{RING} --csv out.csv")
    shares = {(each["a"], each["b"]): each for each in result["matches"]}
    assert len(shares) == len(rows("out.csv")) == 6
    assert shares["rocks", "papers"]["low"] < 0.05 < shares["rocks", "papers"]["high"] < 0.07
    assert (result["cycles"], result["ranking"][-1]["name"]) == ([["rocks", "scissors", "papers"]], "dust")
    assert [each["value"] for each in result["mix"]] == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], abs=0.01)
    text = " ".join(run(RING).stdout.split())
    assert "“rocks” beats “scissors”, which beats “papers”, which beats “rocks”." in text


def test_changed_copies_stay_with_their_deck():
    edit("ring.rules", "count(p.list) is 4", "count(p.list) >= 4")
    edit("ring.rules", "    | Dust | 4      |", "    | Dust | 4      |\n    | Rock | 0      |")
    result = data(f'{RING} --games 400 --set "Rock.copies=40"')
    assert next(x["value"] for x in result["matches"] if (x["a"], x["b"]) == ("scissors", "dust")) > 0.9


def test_one_deal_proves_nothing():
    assert not any(match["clear"] for match in data(f"{RING} --games 1")["matches"])


def test_what_a_tournament_cannot_see_is_said():
    edit("ring.rules", "    if roll is 1: tie", "    tie")
    edit("ring.rules", "play:", "formula payoff(p: player) = 1\nplay:")
    text = " ".join(run(f"{RING} --games 50").stdout.split())
    assert "count wins, and not the payoff" in text
    assert "cannot tell the decks apart" in text
    Path("ring.rules").write_text(Path("ring.rules").read_text().replace("p wins", "everyone wins"))
    assert "players who can beat each other" in run(RING, 2).stderr


def test_a_tournament_takes_deck_lists_and_learns_them(own_cache, brief_training):
    Path("mine.txt").write_text("3 Dust\n1 Paper\n")
    (match,) = data("tournament ring.rules --decks mine.txt,rocks")["matches"]
    assert (match["a"], match["clear"]) == ("mine.txt", True)
    assert match["value"] > 0.8  # at random it would be a half


def test_a_tournament_of_bots_moves_them_round_the_seats():
    edit("market.rules", "plain, plain", "plain, luck")
    (match,) = data("tournament market.rules --bots greedy,random --games 4000")["matches"]
    assert (match["a"], match["games"]) == ("greedy", 4000)
    assert match["low"] < 0.5 + 0.05 * (4 - 1 / 4) < match["high"]


def test_a_tournament_is_not_headed_by_the_decks_of_its_first_match():
    assert "Ring: 2 players, seed 1, " in run(f"{RING} --decks dust,scissors,rocks --seed 1").stdout


def test_discover_finds_a_legal_combination_and_names_it():
    result = data(f"{RING} --discover best.txt --games 20000")
    assert {"Flint", "Steel"} == set(result["leans_on"]) <= set(result["deck"])
    assert result["share"]["low"] > 0.9
    (match,) = data(f"{RING} --decks best.txt,rocks")["matches"]
    assert match["value"] > 0.9


def test_discover_tells_of_legal_lists_that_break_the_rules():
    edit("ring.rules", '"Steel")): p wins', '"Steel")): expect no because "the forge melts"')
    result = run(f"{RING} --discover best.txt --games 5000", 1)
    finding = " ".join(result.stdout.split()).partition("! The rules broke in")[2].partition("! There")[0]
    assert all(words in finding for words in ("with legal lists", "at ring.rules:", "“Flint”", "“Steel”"))
    assert "the forge melts" in result.stderr
    assert not {"Flint", "Steel"} <= set(Path("best.txt").read_text().split())


def test_discover_trains_its_bots_on_other_lists(own_cache, brief_training):
    result = data("tournament ring.rules --decks rocks --discover best.txt --games 4000")
    assert result["share"]["low"] > 0.8


@pytest.mark.parametrize("line", ["cards market.rules --bots random", RING, f"{RING} --discover best.txt"])
@pytest.mark.parametrize("calls", [0, 6])
def test_a_stopped_run_gives_what_it_has(line, calls, monkeypatch):
    awaited, left = WorkerPool._awaited, [calls]

    def stopping(pool, pending):
        left[0] -= 1
        pool.stopped = left[0] < 0
        return awaited(pool, pending) if calls else None

    monkeypatch.setattr(WorkerPool, "_awaited", stopping)
    monkeypatch.setattr("threading.active_count", lambda: 1)
    assert data(f"{line} --games 1000000 --report out.html", 130)["stopped"]
    left[0] = calls
    assert "Stopped after" in run(f"{line} --games 1000000", 130).stderr


@pytest.mark.parametrize("line", ["cards market.rules --bots random", "tournament market.rules --bots random,greedy"])
def test_rules_that_break_are_reported(line):
    edit("market.rules", "    if roll <=", "    expect roll is not 7\n    if roll <=")
    result = run(f"{line} --games 500", 1)
    assert "! The rules broke in" in result.stdout
    assert "expected roll is not 7" in result.stderr


def test_a_match_that_breaks_can_be_played_again(own_cache):
    edit("ring.rules", "    if roll is 1", '    expect not has(seat(2), "Flint")\n    if roll is 1')
    Path("mine.txt").write_text("3 Rock\n1 Flint\n")
    again = run(f"{RING} --decks rocks,papers,mine.txt --games 10", 1).stderr.split("To play it again: run-ruleset ")[1]
    Path("mine.txt").unlink()
    assert 'expected not has(seat(2), "Flint")' in run(again, 1).output


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("cards dice.rules", "no cards to judge"),
        ("cards market.rules --vary list", "takes a card's cell"),
        ("cards market.rules --vary Crown.cost", "say which values"),
        ("cards market.rules --vary Crown.cost=1..99", "at most 20 values"),
        ("cards market.rules --vary Crwn.cost=1..2", 'did you mean "Crown"'),
        ("cards market.rules --bots lerned", 'did you mean "learned"'),
        ("tournament dice.rules", "do not bring decks of their own"),
        ("tournament market.rules", "needs two or more"),
        ("tournament ring.rules --decks rocks,rocks", 'names "rocks" twice'),
        ("tournament ring.rules --decks rocks,rock", "no such deck"),
        ("tournament ring.rules --decks rocks,dust --bots random,greedy", "one bot plays all the decks"),
        ("tournament ring.rules --discover ring.rules", "ends in .txt"),
        ("tournament ring.rules --decks mine.txt --discover mine.txt", "will not be written over"),
    ],
)
def test_a_bad_call_is_explained(line, told):
    Path("mine.txt").write_text("4 Dust\n")
    assert told in run(line, 2).stderr
