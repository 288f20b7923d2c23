"""`show` and `hide`."""

from collections import defaultdict

import pytest

import interpreter
from interpreter.display.faces import face_of
from interpreter.display.table import table_lines
from interpreter.game.game import model_of
from interpreter.game.state import position_of

RULES = """players 2
values Lane: west, east
kind Card:
    rank: number
    code: number = 7
    active in hand
deck pack of Card:
    | name   | rank        |
    | {rank} | each 1 to 4 |
zone stock: hidden
zone hand per player: private
zone side per player per Lane: public
zone cell per Lane per 1 to 2: public
zone trap: public
track round = 3
track hope per player = 0, private
formula held(p: player) = sum(p.hand, it.rank) + p.hope
formula price = round
rule lay: create "1" in trap face down
play:
    create pack in stock
    shuffle stock
    for each p in players: draw 2 from stock to p.hand
    create "4" in seat(2).side(east)
    lay
    seat(1) chooses card from seat(1).hand
    tie
"""


def view(lines, seat=1, ended=False):
    state = interpreter.loads(RULES + lines).start(1)
    if ended:
        state.choose(0)
    return state.view(seat)


def test_the_game_and_each_player_have_displays():
    shown = view(
        'show "Round" = round out of 5\nshow "Cards" per player = count(it.hand)\nshow "Next" = next(seat(1))'
    )["shown"]
    assert shown == [
        {"label": "Round", "seat": None, "value": 3, "out_of": 5},
        {"label": "Next", "seat": None, "value": "Player 2"},
        {"label": "Cards", "seat": 1, "value": 2},
        {"label": "Cards", "seat": 2, "value": 2},
    ]


def test_a_display_may_be_private_late_or_conditional():
    lines = 'show "Held" per player = held(it), private\nshow "All" per player as p = held(p) if p is seat(2), at end'
    assert [(each["label"], each["seat"]) for each in view(lines)["shown"]] == [("Held", 1)]
    assert [(each["label"], each["seat"]) for each in view(lines, ended=True)["shown"]] == [("Held", 1), ("All", 2)]


def test_a_display_that_fails_or_is_nothing_is_left_out():
    assert (
        view('show "A" = 1 / (round - 3)\nshow "B" = first(seat(1).side(west))\nshow "C" = top(stock).rank')["shown"]
        == []
    )


def test_zones_and_known_pieces_have_displays():
    lines = 'show "Total" per side as p, lane = sum(p.side(lane), it.rank)\nshow "rank" per Card = it.rank + 10\n'
    seen = view(lines + 'show "Place" per cell as lane, n = 10 * position(Lane, lane) + n')
    figures = {zone["label"]: zone["shown"][0]["value"] for zone in seen["zones"] if "shown" in zone}
    assert (figures["Player 2's side at east"], figures["Player 1's side at east"], figures["cell east, 1"]) == (
        4,
        0,
        21,
    )
    pieces = [piece for zone in seen["zones"] for piece in zone["pieces"]]
    assert all(x["shown"][0]["value"] == int(x["name"]) + 10 if x["name"] else "shown" not in x for x in pieces)
    assert "  side at east (Total 4): 4 (rank 14)" in table_lines(seen)


def test_bookkeeping_is_off_the_table_but_still_in_the_view():
    game = interpreter.loads(RULES + "hide round, code")
    state = game.start(1)
    assert [track["name"] for track in state.view(1)["tracks"]] == ["round", "hope"]
    assert [track["name"] for track in position_of(state).view(1, tidy=True)["tracks"]] == ["hope"]
    assert face_of(model_of(game), model_of(game).rows["1"]).fields == {"rank": "1"}


@pytest.mark.parametrize(
    ("line", "seats"),
    [
        ('show "X" per player = held(it)', [1]),
        ('show "X" per player = held(next(it))', [2]),
        ('show "X" per player = held(next(it)), private', []),
        ('show "X" per player = it.hope', [1]),
        ('show "X" = 1 if top(stock).rank > 2', []),
        ('show "X" = sum(trap, it.rank)', [None]),  # the rules say which card that is
        ('show "X" = sum(trap, it.rank)\nafter lay: move first(seat(2).hand) to trap face down', []),
        ('show "X" = sum(every(hand), it.rank)', []),
        ('show "X" = sum(every(Card), if it.holder is seat(2) then it.rank else 0)', []),
        ('show "X" = sum(seat(2).side(east), it.rank)', [None]),
        ('show "X" per player = held(it), private', [1]),
        ('show "X" per player = held(it), public', [1, 2]),
        ('show "X" per player = count(it.hand) + count(stock) + count(trap) + count(every(hand)) + price', [1, 2]),
    ],
)
def test_a_display_is_shown_only_to_a_seat_that_could_work_it_out(line, seats):
    assert [each["seat"] for each in view(line)["shown"]] == seats


@pytest.mark.parametrize(
    "line",
    [
        'show "X" = price\ncard "1": adjust price by 1',
        'show "X" = sum(seat(2).hand, it.rank)',
        'show "X" per Card = it.rank + top(seat(2).hand).rank',
        'show "X" per hand = max(it.hand, it.rank)',
        'show "X" = 1 if any(seat(2).hand where it.rank is 1)',
        'show "X" = 1 out of top(seat(2).hand).rank',
    ],
)
def test_deals_that_look_alike_have_the_same_displays(line):
    game = interpreter.loads(RULES.replace("draw 2", "draw 1") + line)
    views = defaultdict(set)
    for state in map(game.start, range(30)):
        views[state.observations(1)].add(str(state.view(1)))
    assert [len(each) for each in views.values()] == [1] * 4


def test_a_display_appears_once_its_secret_is_shown():
    lines = 'show "X" = sum(trap, it.rank)\ninstead of lay: move seat(2).hand + seat(1).hand to trap face down'
    state = interpreter.loads(RULES.replace("card from seat(1).hand", "n from [1]; reveal trap") + lines).start(1)
    assert state.view(2)["shown"] == []
    state.choose(0)
    assert state.view(2)["shown"] == [{"label": "X", "seat": None, "value": 10}]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('show "X" = stock', "shows a single value"),
        ('show "X" = yes out of 3', "only a number"),
        ('show "X" per plyer = 1', 'did you mean "player"'),
        ('show "X" per side as p = 1', "takes 2 names"),
        ('show "X" = round, private', "belongs to no player"),
        ('show "X" per player = 1, private, public', "private"),
        ("hide rond", 'did you mean "round"'),
    ],
)
def test_a_bad_display_is_explained(line, told):
    with pytest.raises(interpreter.RulesError, match=told):
        interpreter.loads(RULES + line)


def test_a_display_may_read_a_field_that_has_been_revealed_alone():
    lines = """instead of lay:
    move top(seat(2).hand) to trap face down
    reveal trap.rank to seat(1)
show "Rank" = top(trap).rank
show "Name" = top(trap).name"""
    assert [each["label"] for each in view(lines)["shown"]] == ["Rank"]
