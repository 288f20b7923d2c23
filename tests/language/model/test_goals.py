import pytest

import interpreter
from interpreter.game.batches.batches import Batch
from interpreter.game.game import ruleset_of
from interpreter.game.thinking.bot_specs import BotSpec
from interpreter.language.model.goals import goal

RULES = """players 2
kind Card
deck pack of Card:
    | name | copies |
    | Ace  | 3      |
zone pile: public
track gold per player = 0
formula is_rich(q: player) = q.gold >= 50
formula is_deep(n: number) = n > 99 or is_deep(n * 2 + 1)
play:
    create pack in pile
    set seat(1).gold = 7
    set seat(2).gold = 4
    {}
    tie
"""


@pytest.mark.parametrize(
    ("ending", "wanted"),
    [
        ("highest(players, it.gold) wins", [7, 4]),
        ("first(lowest(players, it.gold)) wins", [-7, -4]),
        ("highest(players, it.gold, 0 - it.gold) wins", [7, 4]),
        ("for each p in players: if is_rich(p): p wins", [7, 4]),
        ("for each p in players: if p.gold <= 0: p loses", [7, 4]),
        ("for each p in players: if p.gold is 5: p wins", [-2, -1]),
        ("if empty(pile): everyone wins", [-3, -3]),
        ("if any(pile): tie\n    else: everyone wins", [-3, -3]),
        ("repeat until count(pile) > 2: shuffle pile\n    everyone wins", [3, 3]),
        ("if empty(pile): everyone loses", None),
        ("roll die from 1 to 6\n    if die > 6: everyone wins", None),
        ("if is_deep(count(pile)): everyone wins", None),
    ],
)
def test_the_goal_is_read_from_the_endings(ending, wanted):
    ruleset = ruleset_of(interpreter.loads(RULES.format(ending)))
    goals = [goal(ruleset.model, seat) for seat in (1, 2)]
    found = goals[0] and Batch(ruleset, [BotSpec()] * 2, goals).records(range(1)).measures[:, 0, 0].tolist()
    assert found == wanted
