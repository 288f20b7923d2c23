import pytest

import interpreter
from interpreter.game.game import model_of
from interpreter.tabletop.printing import piece_counts as counting
from interpreter.tabletop.printing.piece_counts import count_pieces, piles

PARTS = """
players 2 to 4
kind Card:
    cost: number = 0
deck pool of Card:
    | name  | copies | cost |
    | Coin  | 3      | 1    |
    | Wound |        | 0    |
deck purse of Card:
    | name | copies |
    | Coin | 2      |
zone table: public
formula price = 1
rule wait:
    seat(1) chooses n from 1 to 3
"""


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(counting, "_GAMES", 20)
    monkeypatch.setattr(counting, "_CHOICES", 600)


def named(copies):
    return {row.name: count for row, count in copies.items()}


def playing(*lines, **settings):
    return interpreter.loads(PARTS + "play:\n" + "".join(f"    {line}\n" for line in (*lines, "tie")), **settings)


def test_a_deck_counts_for_each_player_and_the_sheet_behind_it_does_not():
    game = playing("for each p in players: create purse in table", players=3)
    copies = count_pieces(game).copies
    assert named(copies) == {"Coin": 6}
    assert [pile.label for pile in piles(model_of(game), copies)] == ["purse 1", "purse 2", "purse 3"]


def test_a_setup_by_chance_gets_the_most_of_each_piece():
    game = playing("roll die from 1 to 4", 'if die is 4: create 5 "Wound" in table', 'else: create die "Coin" in table')
    assert named(count_pieces(game).copies) == {"Wound": 5, "Coin": 3}


@pytest.mark.parametrize(("made", "printed", "short"), [(10, 10, {}), (11, 10, {"Wound": 1})])
def test_pieces_created_during_play_count_up_to_a_limit(made, printed, short):
    found = count_pieces(playing("create pool in table", "wait", f'create {made} "Wound" in table'))
    assert named(found.copies) == {"Coin": 3, "Wound": 1 + printed}
    assert (named(found.late), named(found.short)) == ({"Wound": printed}, short)


def test_a_deck_created_after_a_choice_is_whole_for_every_player():
    found = count_pieces(playing("wait", "for each p in players: create pool in table", players=4))
    assert (named(found.copies), named(found.short)) == ({"Coin": 12, "Wound": 4}, {})


def test_lasting_effects_are_not_pieces():
    game = playing("create purse in table", "until wait ends: adjust price by 1", "wait")
    assert named(count_pieces(game).copies) == {"Coin": 2}


def test_a_failure_during_play_is_kept_with_what_was_counted():
    found = count_pieces(playing("create purse in table", "wait", "expect no"))
    assert named(found.copies) == {"Coin": 2}
    assert found.failure.id


def test_a_file_with_no_play_has_what_its_decks_list():
    assert named(count_pieces(interpreter.loads(PARTS)).copies) == {"Coin": 3, "Wound": 1}


@pytest.mark.parametrize(
    ("name", "settings", "sizes"),
    [
        ("carrion", {}, {"birds": 48, "army 1": 10, "army 2": 10, "bonuses": 12}),
        ("titans", {"options": {"list": "night_shift"}}, {"night_shift 1": 33, "night_shift 2": 33}),
        ("tollbridge", {"options": {"pile_size": 5}}, {"basics": 66, "town": 50, "purse 1": 10, "purse 2": 10}),
    ],
)
def test_shipped_games(name, settings, sizes):
    game = interpreter.load(name, **settings)
    assert {pile.label: pile.copies.total() for pile in piles(model_of(game), count_pieces(game).copies)} == sizes
