"""Each slip in mistakes.txt gives the errors that are written under it, and no others.

After a change to a message, UPDATE_SNAPSHOTS=1 rewrites that file; read its diff.
"""

import os
from pathlib import Path

import pytest

from interpreter import RulesError, loads

SNAPSHOTS = Path(__file__).with_name("mistakes.txt")
GAME = """players 2
option size = 3
values Suit: clubs, hearts
kind Card:
    rank: number
    suit: Suit = clubs
    effect: rule(you: player)
    special: ability
    active in table
deck pack of Card:
    | name  | rank |
    | Raven | 1    |
zone stock: hidden
zone table: public
zone hand per player: private
track score per player = 0
formula power(c: Card) = c.rank
rule discard(c: Card): move c to table
play: tie
rule turn(p: player):
    let c = top(p.hand)
"""


def slips():
    """Each is added to the end of the game, so an indented line belongs to `turn`."""
    blocks = SNAPSHOTS.read_text("utf-8").strip("\n").split("\n\n")
    return [(slip, errors) for slip, _, errors in (block.partition("\n=> ") for block in blocks)]


def errors_of(slip):
    with pytest.raises(RulesError) as caught:
        loads(GAME + slip)
    lines = (f"{each.id} at `{each.span.text}`: {each.message} | {each.hint}" for each in caught.value.diagnostics)
    return "\n=> ".join(line.removesuffix(" | ") for line in lines)


if os.environ.get("UPDATE_SNAPSHOTS"):
    SNAPSHOTS.write_text("\n".join(f"{slip}\n=> {errors_of(slip)}\n" for slip, _ in slips()), "utf-8")


@pytest.mark.parametrize(("slip", "errors"), slips(), ids=[slip.strip()[:40] for slip, _ in slips()])
def test_one_slip_gives_one_error(slip, errors):
    assert errors_of(slip) == errors
    assert "\n" not in errors
