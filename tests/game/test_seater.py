"""Seatings that share one program, against the same seatings loaded one by one."""

import pickle
from itertools import permutations
from pathlib import Path

import pytest

import interpreter
from interpreter.bots.batch import batch_of
from interpreter.bots.training.trained import settings_in_words
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.batches.seater import Seater
from interpreter.game.game import ruleset_of, with_settings
from interpreter.game.replays.replays import Replay
from interpreter.game.state import RuleFailure
from interpreter.language.model.declarations import Settings

RULES = """
players 2 to 3
option list per player = red
kind Card:
    power: number
deck cards of Card:
    | name | power |
    | Ant  | 1     |
    | Bee  | 2     |
    | Cat  | 4     |
deck red of Card:
    | name | copies |
    | Cat  | 1      |
    | Ant  | 3      |
deck blue of Card:
    | name | copies |
    | Bee  | 4      |
zone pile per player: hidden Card
zone hand per player: private Card
zone table: public Card
track score per player = 0
formula standing(p: player) = p.score
play:
    for each p in players:
        create p.list in p.pile
        shuffle p.pile
        draw 2 from p.pile to p.hand
    repeat 2 times:
        for each p in players:
            p chooses card from p.hand
            move card to table
            chance chooses roll from 1 to 3
            add roll * card.power to p.score
            # each turn
            move top(p.pile, 1) to p.hand
    highest(players, it.score) wins
"""
LISTS = {
    "a.txt": "2 Ant\n1 Cat\n1 Bee\n1 Ant\n",
    "b.txt": "3 Bee\n2 Cat\n\nSideboard\n2 Cat\n",
    "own.csv": "name,power,copies\nDog,5,3\nAnt,1,2\n",
    "dogs.txt": "4 Dog\n",
}
DECKS = ["red", "blue", "a.txt", "b.txt"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in LISTS.items():
        Path(name).write_text(text)


def each_turn(*lines):
    return RULES.replace("# each turn", "\n            ".join(lines))


def seen_in(load):
    try:
        game = load()
    except (RulesError, UsageError) as error:
        return str(error)
    ruleset, batches = ruleset_of(game), (batch_of(game, [bot] * game.players) for bot in ("random", "greedy"))
    records = [batch.records(range(12)) for batch in batches]
    played = [[part.tolist() for part in (x.completed, x.choices, x.offered, x.winners, x.blind)] for x in records]
    try:
        state = game.start(1)
        while not state.over:
            state.choose(0)
        ending = str(state.result)
    except RuleFailure as failure:
        state, ending = failure.state, failure.message
    told = game.options, game.warnings, ruleset.files, settings_in_words(ruleset), ruleset.has_rivals()
    return played, ending, Replay.of(state), told


def programs(rules, decks=DECKS, **settings):
    """How many the seatings take, having checked that each is as if it had been loaded by itself."""
    game, found = interpreter.loads(rules, **settings), set()
    seater = Seater(game, decks)

    def seated(seats):
        table = seater.game_with("list", seats)
        found.add(ruleset_of(table).program)
        return table

    for pair in permutations(decks, 2):
        seats = [pair[seat % 2] for seat in range(game.players)]
        alone = seen_in(lambda: with_settings(game, Settings(options={"list": seats})))  # noqa: B023
        assert seen_in(lambda: seated(seats)) == alone  # noqa: B023
    return len(found)


@pytest.mark.parametrize(
    ("rules", "settings"),
    [
        (RULES, {"players": 3, "options": {"Bee.power": 7, "red.Ant.copies": 1, "Cat.copies": 2}}),
        (RULES.replace("        shuffle p.pile\n", "").replace("draw 2 from p.pile", "move top(p.pile, 2)"), {}),
        (each_turn("if p.list is blue or p.list is next(next(p)).list: add roll to p.score"), {"players": 3}),
        (each_turn("create sideboard(p.list) in p.hand"), {}),
        (each_turn("p chooses more from [p.list, blue, next(p).list]", "create more in p.hand"), {}),
        (each_turn("p chooses named from p.list + next(p).list", "add named.power to p.score"), {}),
        (each_turn("expect roll * count(p.list) < 15"), {}),
        (RULES + 'legal:\n    expect seat(1).list is not blue or count(seat(2).list) < 5 because "unfair"\n', {}),
    ],
    ids=["set", "unshuffled", "compared", "sideboard", "chosen", "listed", "failing", "legal"],
)
def test_seatings_share_a_program_and_play_the_same(rules, settings):
    assert programs(rules, **settings) == 2  # the second is for those with no sideboard


@pytest.mark.parametrize(
    "rules",
    [
        RULES.replace("    highest(", "    if seat(1).list is blue: tie\n    else: highest("),
        RULES.replace("zone table", "track usual = seat(2).list is blue\nzone table"),
        RULES + 'set "Cat".copies = 2\n',
    ],
    ids=["compiled", "constant", "copies"],
)
def test_rules_that_must_know_the_decks_beforehand_are_loaded_for_each_seating(rules):
    assert programs(rules, DECKS[:3]) > 2


def test_a_list_with_pieces_of_its_own_is_kept_out_of_the_others_games():
    assert programs(RULES, ["red", "a.txt", "own.csv"]) == 1 + 4
    assert programs(RULES, ["red", "own.csv", "dogs.txt", "missing.txt"]) == 4


def test_seatings_that_are_sent_together_still_share_and_need_no_files():
    seater = Seater(interpreter.loads(each_turn("create sideboard(p.list) in p.hand")), DECKS)
    games = [seater.game_with("list", seats) for seats in (["a.txt", "b.txt"], ["b.txt", "red"])]
    before, parcel = [seen_in(lambda game=game: game)[:2] for game in games], pickle.dumps(games)
    for name in LISTS:
        Path(name).unlink()
    first, second = sent = pickle.loads(parcel)
    assert ruleset_of(first).program is ruleset_of(second).program
    assert [seen_in(lambda game=game: game)[:2] for game in sent] == before
