"""What is offered where pieces or hooks could come in several orders, now and in an old replay."""

import pytest

import interpreter
from interpreter.game.game import Game, ruleset_of
from interpreter.language.model.declarations import Settings

TABLE = """players 2
kind Card:
    active in hand
deck pack of Card:
    | name |
    | A    |
    | B    |
zone stock: hidden
zone hand per player: public
track n = 0
formula pairs = subsets(seat(1).hand, 2)
rule ping: do nothing
"""
HOOKS = 'card "A":\n    after ping: add 1 to n\n    after ping: set n = 2 * n\n'


def started(text, edition=3):
    ruleset = ruleset_of(interpreter.loads(TABLE + text))
    return Game(ruleset.source, Settings(edition=edition), ruleset.limits).start(0)


@pytest.mark.parametrize(
    ("source", "now", "before"),
    [
        ("subsets(seat(1).hand, 2)", ["A + B", "A + A", "B + B"], ["A + B", "A + A", "B + A", "B + B"]),
        ("pairs where yes", ["A + B", "A + A", "B + B"], ["A + B", "A + A", "B + A", "B + B"]),
        ("subsets([1, 2, 1], 1 to 2)", ["1", "2", "1 + 2", "1 + 1"], ["1", "2", "1 + 2", "1 + 1", "2 + 1"]),
        ("[[1, 2], [2, 1]]", ["1 + 2", "2 + 1"], ["1 + 2", "2 + 1"]),
    ],
)
def test_subsets_that_differ_only_in_order_are_one_offer(source, now, before):
    text = f"play:\n    repeat 2 times: create pack in seat(1).hand\n    seat(1) chooses some from {source}\n    tie\n"
    assert [[each.label for each in started(text, edition).choices] for edition in (3, 2)] == [now, before]


def test_an_answer_may_name_a_subset_in_any_order():
    menu = 'seat(1) chooses:\n        "Sell" some from SOURCE, "for" m from 1 to 2: set n = m'
    text = f"play:\n    create pack in seat(1).hand\n    {menu}\n    tie\n"
    state = started(text.replace("SOURCE", "pairs"))
    state.choose("Sell B + A for 2")
    assert state.evaluate("n") == 2
    with pytest.raises(interpreter.IllegalChoice):
        started(text.replace("SOURCE", "[[1, 2]]")).choose("Sell 2 + 1 for 2")


def test_nobody_is_asked_to_order_the_hooks_of_a_piece_that_is_a_secret():
    script = "play:\n    create pack in stock\n    reveal stock to seat(1)\n    ping\n    tie\n"
    assert started(f"order hooks by choice\n{HOOKS}    active in stock\n{script}").over


def test_in_an_old_replay_the_hooks_of_one_piece_go_together():
    text = f"order hooks by holder, then by choice\n{HOOKS}play:\n    create pack in seat(1).hand\n    ping\n    tie\n"
    assert [each.label for each in started(text).choices] == ["A", "A (2)"]
    assert started(text, 2).over


@pytest.mark.parametrize("turns", ["turn(seat(2))", "take turns from seat(2) as p: ping; stop"])
def test_the_player_whose_turn_it_is_orders_all_hooks(turns):
    script = f"rule turn(p: player): ping\nplay:\n    create pack in seat(1).hand\n    {turns}\n    tie\n"
    assert started(f"order hooks by choice\n{HOOKS}{script}").player == 2


@pytest.mark.parametrize(("edition", "owner"), [(3, 2), (2, 1)])
def test_a_piece_that_is_shuffled_and_dealt_again_has_a_new_owner(edition, owner):
    deal = "move seat(1).hand to stock; shuffle stock; draw 1 from stock to seat(2).hand"
    state = started(f"play:\n    create pack in seat(1).hand\n    {deal}\n    tie\n", edition)
    assert state.evaluate("[top(seat(2).hand).owner, top(stock).owner]") == [owner, 1]
