"""What `check` says of a strategy's conditions."""

import pytest

from interpreter import RulesError, loads
from interpreter.language.project.formatter import format_text

GAME = """
players {players}
kind Card:
    cost: number
    worth: formula = this.cost * 2
deck pack of Card:
    | name | copies | cost |
    | Low  | 9      | 1    |
    | High | 9      | 5    |
zone stock: hidden
zone market: public
zone row: public
zone waste: top only
zone pile per player: hidden, refills from discard
zone discard per player: public
zone hand per player: private
zone plots per player: private
track bid per player = 0, private
track coins per player = 0
track charge per Card = 0, private
formula total(cards: group of Card) = sum(cards, it.cost)
formula bid_of(p: player) = p.bid
formula dearest(p: player):
    let best = 0
    for each c in p.hand:
        if c.cost > best: set best = c.cost
    give best
formula far(p: player, n: number) = if n is 0 then p.bid else far(next(p), n - 1)
rule gain(p: player, c: Card): move c to p.pile
play:
    create pack in stock
    create pack in market
    shuffle stock
    draw 3 from stock to waste
    create pack in row face down
    shuffle row
    for each p in players:
        p chooses c from market
        gain(p, c)
        draw 1 from p.pile to p.hand
        draw 1 from stock to p.plots
    tie
strategy s:
    prefer "Low" if {condition}
"""


def said(condition, players=2):
    try:
        found = loads(GAME.format(condition=condition, players=players)).warnings
    except RulesError as error:
        found = error.diagnostics
    return [each for each in found if each.id != "unused"]


@pytest.mark.parametrize(
    "condition",
    [
        "you.bid + next(you).coins > bid_of(you)",
        "count(next(you).hand) > count(stock)",
        "total(you.hand + market + next(you).discard) > dearest(you)",
        "first(you.hand).charge > 0",
        "total(you.pile) > 3",
        "any(you.pile where it.worth > 3)",
        "total(next(you).pile + next(you).hand) > 3",
        "any(others(you) as q where total(q.pile + q.hand) > 3)",
        "total(stock + waste + every(plots)) > 3",
        "total(every(Card)) > 3",
        "top(waste).cost > 3",
        "total(row) > 3",
        "you knows top(stock) and top(stock).cost > 3",
        "you knows top(stock).cost and top(stock).cost > 3",
        "total(next(you).hand where you knows it) > 3",
        "you knows next(you).hand and total(next(you).hand) > 3",
        "not first(row).face_down and first(row).cost > 3",
    ],
)
@pytest.mark.parametrize("players", [2, 3])
def test_what_is_known_or_can_be_counted_passes(condition, players):
    assert said(condition, players) == []


@pytest.mark.parametrize(
    ("condition", "zone"),
    [
        ("top(stock).cost > 3", "stock"),
        ("top(you.pile).worth > 3", "pile"),
        ("total(top(you.pile, 2)) > 3", "pile"),
        ("total(stock) > 3", "stock"),
        ("total(next(you).hand) > 3", "hand"),
        ("total(seat(1).hand) > 3", "hand"),
        ("dearest(next(you)) > 3", "hand"),
        ("total(next(you).pile + you.hand) > 3", "pile"),
        ("total(next(you).pile + next(you).hand where it in next(you).hand) > 3", "hand"),
        ("total(waste) > 3", "waste"),
        ("first(row).cost > 3", "row"),
        ("you knows top(stock) or top(stock).cost > 3", "stock"),
    ],
)
def test_a_look_at_unknown_pieces_is_warned_of(condition, zone):
    (warning,) = said(condition)
    assert (warning.id, warning.severity, warning.span.text) == ("guessed-condition", "warning", condition)
    assert f'pieces in "{zone}"' in warning.message


def test_it_does_not_help_that_another_player_knows_the_piece():
    (warning,) = said("next(you) knows top(stock) and top(stock).cost > 3")
    assert warning.message == '"top(stock).cost" depends on pieces that the chooser may not know'


@pytest.mark.parametrize(
    ("condition", "read"),
    [
        ("next(you).bid > 0", '"next(you).bid" is'),
        ("sum(players, it.bid) > 0", '"it.bid" is'),
        ("bid_of(seat(1)) > 0", '"p.bid", at line 22, is'),
        ("far(you, 1) > 0", '"p.bid", at line 28, is'),
        ("first(next(you).discard).charge > 0", '"first(next(you).discard).charge" is'),
    ],
)
def test_anothers_private_track_is_an_error(condition, read):
    (error,) = said(condition)
    assert (error.id, error.severity) == ("secret-condition", "error")
    assert error.message.startswith(read)


def test_a_lone_player_is_always_the_chooser():
    assert said("seat(1).bid + total(seat(1).hand) + total(stock + waste) > 0", players=1) == []


@pytest.mark.parametrize(("condition", "id"), [("you.coins", "wrong-type"), ("p.coins > 1", "unknown-name")])
def test_a_condition_is_checked_like_any_other(condition, id):
    assert [each.id for each in said(condition)] == [id]


def test_a_strategy_may_share_its_name_with_anything_but_a_strategy():
    rules = 'values Sort: money\nstrategy money: prefer "A"\n'
    loads(rules)
    with pytest.raises(RulesError, match='"money" is already a strategy'):
        loads(rules + 'strategy money: prefer "B"')


def test_format_keeps_a_condition():
    assert format_text('strategy s:\n  avoid "A" if you is x', "") == 'strategy s:\n    avoid "A" if you is x\n'
