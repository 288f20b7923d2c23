"""Makes new deck lists out of those that an option names. Whether one is legal is for the rules to say."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from interpreter.analysis.parameters import Parameter
from interpreter.language.model.declarations import Deck, DeckList, Model

Copies = Counter[str]


def new_list(model: Model, parameter: Parameter, random: Random, legal: Iterable[DeckList] = ()) -> DeckList:
    """A few steps from a list of the file's, or from one made earlier that proved legal."""
    decks = [deck for deck in model.every(Deck) if deck.name in (parameter.usual, *parameter.values)]
    written = [Counter(row.name for row, copies in deck.rows for _ in range(copies)) for deck in decks]
    copies = random.choice(written + [Counter({name: int(number) for name, number in each.rows[1:]}) for each in legal])
    # With no `legal:` to say what a list may be, it keeps its size, and to pieces that such lists have.
    rows = model.rows.values() if model.legal else [row for deck in decks for row, _ in deck.rows]
    pool = [row.name for row in rows if row.kind is decks[0].kind]
    for _ in range(random.choice([1, 1, 2, 4]) if pool else 0):
        copies = _stepped(copies, pool, random, resizes=bool(model.legal))
    return DeckList.counting(f"new {parameter.name}" + f" {parameter.seat}" * bool(parameter.seat), copies.items())


def _stepped(copies: Copies, pool: list[str], random: Random, resizes: bool) -> Copies:
    held = list(copies) or pool
    out, into = random.choice(held), random.choice(random.choice([held, pool, pool]))
    moved = random.choice([min(1, copies[out]), copies[out]])
    taken, given = random.choice([(moved, moved)] * 6 + [(moved, 0), (0, 1)] * resizes)
    return copies - Counter({out: taken}) + Counter({into: given})
