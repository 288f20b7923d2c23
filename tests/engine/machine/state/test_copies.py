"""Merging identical copies into one offer must change neither chance's odds nor what a player can bring about."""

import random
from collections import Counter
from fractions import Fraction

import pytest

import interpreter

pytestmark = pytest.mark.bounds

TABLE = """players {players}
kind Card:
    gold: number
deck pack of Card:
    | name | copies | gold |
{rows}
zone row: {visibility}
zone away: public
zone stock: hidden, refills from row
zone hand per player: private
track hp per Card = 0
track mark: Card, private
track points = 0
rule burn(c: Card): move c to away
rule duel(c: Card):
    {who} chooses d from row
    if c is d: add 1 to points
play:
    create pack in row
{lines}
"""
COPIES = "    | Blank | 3 | 0 |\n    | Gold | 1 | 1 |"
ALL_DIFFERENT = "\n".join([*(f"    | Blank {n} | 1 | 0 |" for n in range(3)), "    | Gold | 1 | 1 |"])

# N is a new local, and X and Y are earlier ones.
PICKS = ["WHO chooses N from row", "WHO chooses N from row where it.gold is 0", "let N = top(row)"]
STEPS = [
    "shuffle row",
    "move X to row",
    "move X to bottom of row",
    "if count(row) > 2: burn(X)",
    "add 1 to X.hp",
    "set mark = X",
    "duel(X)",
    "if X is Y: add 1 to points",
    "WHO chooses N from row; move N to row",
    "WHO chooses N from row; if count(row) > 2: burn(N)",
    "WHO chooses 2 gN from row; WHO chooses N from row; if N in gN: add 1 to points",
    "roll 2 gN from row; if first(gN) is last(gN): add 1 to points",
    "for each eN in first(row, 2): duel(eN)",
]
TALLIES = [
    "top(row).gold",
    "first(row).gold + 2 * first(row).hp",
    "position(row, X)",
    "count([X] where it is Y)",
    "count([X] where it is mark)",
    "count([X] where it in row)",
    "max(row, it.hp)",
    "X.gold",
]


def script(seed):
    rng, lines, names = random.Random(seed), [], []
    steps = [rng.choice(PICKS), *rng.choices(PICKS + STEPS * 2, k=rng.randint(1, 2))]
    steps = ["move top(row) to bottom of row; move top(row, 2) to bottom of row; move top(row) to row"] * (
        seed % 2
    ) + steps
    for index, step in enumerate([*steps, f'tie because "{{10 * points + {rng.choice(TALLIES)}}}"']):
        line = step.replace("N", f"c{index}")
        for earlier in "XY":
            line = line.replace(earlier, rng.choice(names or [""]))
        names += [f"c{index}"] * (" N " in step)
        lines.append(line)
    return lines


def game(lines, rows=COPIES, who="chance", visibility="public", players=1):
    text = "".join(f"    {line.replace('WHO', who)}\n" for line in lines)
    return interpreter.loads(TABLE.format(lines=text, rows=rows, who=who, visibility=visibility, players=players))


def odds(state):
    """The exact chance of each ending, by following every offer."""
    if state.over:
        return Counter({state.result.reason: Fraction(1)})
    total = Counter()
    for choice in state.choices:
        after = state.copy()
        after.choose(choice)
        share = Fraction(choice.probability).limit_denominator(100)
        total.update({ending: share * each for ending, each in odds(after).items()})
    return total


def best_odds(state):
    """For each ending, its chance if the player aims for it."""
    if state.over:
        return Counter({state.result.reason: Fraction(1)})
    best = Counter()
    for choice in state.choices:
        after = state.copy()
        after.choose(choice)
        if choice.probability is None:
            best |= best_odds(after)
        else:
            share = Fraction(choice.probability).limit_denominator(100)
            best.update({ending: share * each for ending, each in best_odds(after).items()})
    return best


def labels(state):
    return [choice.label for choice in state.choices]


@pytest.mark.parametrize("seed", range(36))
def test_chance_has_the_odds_that_it_would_if_no_two_pieces_were_alike(seed):
    lines, visibility = script(seed), ["public", "hidden", "top only"][seed % 3]
    exact = odds(game(lines, ALL_DIFFERENT, visibility=visibility).start(chance="manual"))
    with_copies = game(lines, visibility=visibility)
    assert odds(with_copies.start(chance="manual")) == exact
    seen = Counter(with_copies.start(each).result.reason for each in range(400))
    assert seen.keys() <= exact.keys()
    assert all(abs(seen[ending] / 400 - share) < 0.1 for ending, share in exact.items())


@pytest.mark.parametrize("seed", range(100, 124))
def test_a_player_can_bring_about_all_that_they_could_if_no_two_pieces_were_alike(seed):
    merged, apart = (game(script(seed), rows, "seat(1)").start(chance="manual") for rows in (COPIES, ALL_DIFFERENT))
    assert best_odds(merged) == best_odds(apart)


@pytest.mark.parametrize("end", ["top", "first"])
def test_burning_a_random_card_favours_neither_end(end):
    lines = ["shuffle row", "chance chooses c from row", "move c to away", f'tie because "{{{end}(row).gold}}"']
    assert odds(game(lines, visibility="hidden").start(chance="manual")) == {"1": Fraction(1, 4), "0": Fraction(3, 4)}


@pytest.mark.parametrize(
    "lines",
    [
        ["let c = first(row)", "draw 1 from stock to away", "if c in away: add 1 to points"],
        ["chance chooses a from row", "chance chooses b from row", "add 2 - count(distinct([a, b], it)) to points"],
    ],
    ids=["refill", "distinct"],
)
def test_chance_meets_one_particular_copy_of_four_pieces_one_time_in_four(lines):
    state = game([*lines, 'tie because "{points}"']).start(chance="manual")
    assert odds(state) == {"1": Fraction(1, 4), "0": Fraction(3, 4)}


MIXED = "move first(row) to row"
TOGETHER, ONE_APART = ["Blank", "Gold"], ["Blank", "Blank (2)", "Gold"]
ALL_APART = ["Blank", "Blank (2)", "Blank (3)", "Gold"]


@pytest.mark.parametrize(
    ("lines", "offered"),
    [
        (["seat(1) chooses a from row", "seat(2) chooses b from row", "if a is b: tie"], ONE_APART),
        (["seat(1) chooses a from row", "seat(2) chooses b from row", "burn(a); burn(b)"], ONE_APART),
        (["seat(1) chooses a from row", "seat(2) chooses b from row", 'say "{a} {a.gold}"; burn(b)'], TOGETHER),
        (["seat(1) chooses a from row", "add 0 to a.hp", "seat(2) chooses b from row", "burn(b)"], TOGETHER),
        (["seat(1) chooses a from row where it.gold is 1", "seat(2) chooses b from row", "if a is b: tie"], TOGETHER),
        ([MIXED, "seat(2) chooses b from row", "burn(b)"], ["Blank", "Gold", "Blank (2)"]),
        (["seat(2) chooses b from row", "burn(b)", "burn(top(row))"], TOGETHER),
        (["seat(2) chooses b from row", "add position(row, b) to points"], ALL_APART),
        ([MIXED, "seat(2) chooses b from row", "burn(b)", "shuffle away"], ["Blank", "Gold", "Blank (2)"]),
        ([MIXED, "seat(2) chooses b from row", "move b to away", "shuffle row"], TOGETHER),
    ],
)
def test_a_player_is_offered_a_second_copy_only_if_the_rules_can_tell(lines, offered):
    state = game([*lines, "tie"], players=2).start(1)
    while state.player != 2:
        state.choose(0)
    assert labels(state) == offered


@pytest.mark.parametrize(
    "lines",
    [
        ["seat(1) secretly chooses a from row"],
        ["seat(1) may secretly choose a from row"],
        ["seat(1) secretly chooses n from 0 to 1", "let a = first(row where it.gold is n)"],
        [
            "let a = nothing",
            'seat(1) secretly chooses:\n        "Low": set a = first(row)\n        "High": set a = top(row)',
        ],
        ["move row to seat(1).hand", "seat(1) chooses a from seat(1).hand", "move seat(1).hand to row"],
    ],
)
def test_the_offers_do_not_tell_which_copy_a_secret_holds(lines):
    start, offered = game([*lines, "seat(2) chooses b from row", "if a is b: tie", "tie"], players=2).start(1), set()
    for choice in start.choices:
        state = start.copy()
        state.choose(choice)
        offered.add(tuple(labels(state)))
    assert len(start.choices) > 1
    assert len(offered) == 1


def test_a_secret_pick_may_be_any_copy():
    lines = ["seat(1) secretly chooses a from row", "seat(2) chooses b from row", "if a is b: tie", "tie"]
    assert labels(game(lines, players=2).start(1)) == ALL_APART


def test_chance_tells_a_copy_that_was_seen_from_one_that_was_not():
    lines = ["reveal top(row, 2)", "chance chooses c from row", "move c to seat(2).hand"]
    lines.append('tie because "{seat(1) knows seat(2).hand}"')
    assert odds(game(lines, visibility="hidden", players=2).start(chance="manual"))["yes"] == Fraction(1, 2)


def test_chance_merges_copies_in_a_zone_whose_order_no_rule_reads():
    lines = ["move row to seat(1).hand", "shuffle seat(1).hand", "chance chooses c from seat(1).hand", "burn(c)", "tie"]
    state = game(lines).start(chance="manual")
    for label in ("Blank", "Gold"):
        state.choose(label)
    assert [(each.label, each.probability) for each in state.choices] == [("Blank", 0.75), ("Gold", 0.25)]


def test_many_held_pieces_across_many_calls_still_fit_in_a_program():
    held = [f"c{index}" for index in range(190)]
    lines = [*(f"let {c} = top(row)" for c in held), *["burn(nothing)"] * 4500, *(f"move {c} to away" for c in held)]
    body = "\n".join(f"    {line}" for line in [*lines, "everyone wins"])
    rules = TABLE.format(players=1, rows=COPIES, visibility="public", who="seat(1)", lines=body)
    assert interpreter.loads(rules).start(1).result.outcome == "win"
