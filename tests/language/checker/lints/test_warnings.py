import pytest

from interpreter import RulesError, load, loads
from tests.paths import ROOT

GAME = """
players 2
kind Card:
    rank: number
    special: ability
    {kind}
deck pack of Card:
    | name   | rank | special |
    | Pawn   | 1    |         |
    | Shield | 2    | {cell}  |
zone stock: hidden
zone hand per player: private
rule attack(p: player): say "{{p}} is attacked"
{more}
play:
    create pack in stock
    {shuffle}
    for each p in players: draw 1 from stock to p.hand
    attack(seat(1))
    {play}
    tie
"""
BLOCK = "before attack(p): this.holder may choose c from this.holder.hand"
HOLDS = 'any(seat(1).hand where it.name is "Shield")'


def game(**parts):
    return GAME.format(**{"kind": "", "cell": "", "more": "", "shuffle": "shuffle stock", "play": "", **parts})


def warnings(**parts):
    return [(each.id, each.span.text) for each in loads(game(**parts)).warnings]


@pytest.mark.parametrize(
    "declaration",
    [
        "option spare = 1",
        "option spare = 1\nvariant v: set spare = 2",
        "values spare: a, b",
        "zone spare: public",
        "track spare = 0",
        "formula spare = 1",
        "rule spare: spare",
        "phase spare: tie",
        "deck spare of Card:\n    | name | rank |\n    | Ace | 9 |",
    ],
)
def test_unused_declarations(declaration):
    assert warnings(more=declaration) == [("unused", "spare")]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"kind": "effect: rule"}, "unused"),
        ({"cell": 'after attack(p): say "ouch"', "kind": "active in f", "more": "zone f: public"}, "never-active"),
        ({"play": f"if {HOLDS}: seat(1) may choose c from seat(1).hand"}, "telling-choice"),
        ({"play": f'if {HOLDS}: seat(1) chooses: "Block": tie'}, "telling-choice"),
        ({"kind": "active in hand", "cell": BLOCK}, "telling-choice"),
    ],
)
def test_slips(parts, expected):
    assert [id for id, _ in warnings(**parts)] == [expected]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"cell": 'after attack(p): say "ouch"'}, "never-active"),
        ({"shuffle": ""}, "never-shuffled"),
        ({"shuffle": "", "more": 'example "e": shuffle stock'}, "never-shuffled"),
        ({"play": "for each p in players: p chooses c from p.hand; move c to next(p).hand"}, "passes-in-loop"),
        ({"play": "for each p in players: for each c in p.hand: move c to next(p).hand"}, "passes-in-loop"),
        ({"play": "for each p in players at once: for each c in p.hand: move c to next(p).hand"}, "passes-in-loop"),
        ({"play": "seat(1) chooses 2 cs from stock where sum(cs, it.rank) < 3"}, "tests-each"),
    ],
)
def test_what_could_be_meant_in_two_ways_is_refused(parts, expected):
    with pytest.raises(RulesError) as refusal:
        warnings(**parts)
    assert [each.id for each in refusal.value.diagnostics] == [expected]


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"kind": "flavour: text"},
        {"more": 'track t = 0\nvariant off: after attack(p): set t = t + 1\nstrategy s: prefer "Pawn"'},
        {"more": "formula standing(p: player) = 0"},
        {"more": "values Side: left, right", "play": 'say "{left}"'},
        {"more": "deck extra of Card:\n    | name | rank |\n    | Ace | 9 |", "play": 'create "Ace" in stock'},
        {"more": "option list = pack\ndeck other of Card:\n    | name |\n    | Pawn |", "play": "create list in stock"},
        {"shuffle": "mix(stock)", "more": "rule mix(z: zone of Card): shuffle z"},
        {"more": "zone pile: hidden", "play": "draw 1 from stock to pile; draw 1 from pile to stock"},
        {"more": "zone pile: hidden", "play": 'create 5 "Pawn" in pile; draw 1 from pile to stock'},
        {"play": "(players where empty(it.hand)) loses"},
        {"play": "for each p in others(seat(1)): p loses"},
        {"play": "for each p in players: p chooses c from p.hand; if c.rank is 1: p loses"},
        {"play": "take turns from seat(1) as p: p loses"},
        {"play": "for each p in players at once: if empty(p.hand): p loses"},
        {"play": "for each p in players at once: move p.hand to next(p).hand"},
        {"play": "take turns from seat(1) as p: p chooses c from p.hand; move c to next(p).hand"},
        {"play": "if any(seat(1).hand): seat(1) may choose c from seat(1).hand"},
        {"play": "seat(1) may choose c from seat(1).hand where c.rank is 2"},
        {"play": f"if {HOLDS}: reveal seat(1).hand; seat(1) may choose c from seat(1).hand"},
        {"kind": "active in hand", "cell": BLOCK.replace(": ", ": reveal this; ")},
    ],
)
def test_no_false_alarms(parts):
    assert warnings(**parts) == []


def test_a_used_file_and_a_file_with_no_play_may_declare_more_than_is_used(tmp_path):
    (tmp_path / "pack.rules").write_text("track spare = 0\n")
    (tmp_path / "game.rules").write_text(game(more='use "pack.rules"'))
    assert load(tmp_path / "pack.rules").warnings == load(tmp_path / "game.rules").warnings == ()


def test_errors_come_alone():
    with pytest.raises(RulesError) as caught:
        loads(game(more="track spare = 0", play="atack(seat(1))"))
    assert [each.id for each in caught.value.diagnostics] == ["unknown-name"]


@pytest.mark.parametrize(
    "path", [*ROOT.glob("rulesets/*.rules"), *ROOT.glob("tests/language/examples/*.rules")], ids=lambda path: path.name
)
def test_shipped_games_and_examples_have_none(path):
    assert [str(each) for each in load(path).warnings] == []


@pytest.mark.parametrize(
    ("more", "play", "is_warned"),
    [
        ("track t = no", "set t = yes", True),
        ("track t per player = 0", "add 1 to seat(1).t; set seat(2).t = 0", True),
        ("track t per 1 to 2 = 0", "subtract 1 from t(1)", True),
        ("track t = no", 'set t = yes; say "{t}"', False),
        ("track t = no", 'say "{t}"; set t = yes', False),
        ("track t = 0\nalways t < 2", "add 1 to t", False),
        ('track t = 0\nexample "e": expect t is 0', "add 1 to t", False),
        ("track t: player\ntrack u per player = 0\nalways seat(1).u < 2", "set t = seat(1); add 1 to t.u", False),
    ],
)
def test_a_track_that_is_set_and_never_read(more, play, is_warned):
    assert warnings(more=more, play=play) == [("never-read", "t")] * is_warned


@pytest.mark.parametrize("zone", ["per Place public Unit", "per Plaec: public Unit", "per Place: public Uint"])
def test_a_bad_zone_line_gives_no_error_where_a_host_is_asked_for(zone):
    with pytest.raises(RulesError) as refusal:
        loads(f"kind Unit\nkind Place\nzone side {zone}\nformula at(u: Unit, p: Place) = u.host is p")
    assert [each.line for each in refusal.value.diagnostics] == [3]


def test_a_bad_option_line_gives_no_error_where_its_words_are_used():
    with pytest.raises(RulesError) as refusal:
        loads(
            "option size 3\noption ties stand from stand, fall\nkind Card\nformula f = ties is fall\n"
            "deck d of Card:\n    | name | copies |\n    | Crow | size |"
        )
    assert [each.line for each in refusal.value.diagnostics] == [1, 2]
