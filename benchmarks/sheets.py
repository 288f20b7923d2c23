"""What a big sheet costs: to load, and in each game. Run as: python benchmarks/sheets.py

Every card has rule text and a hook, and both games play with the same 40. The sizes take turns, timed in CPU time.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from interpreter import Game, load

SIZES = (300, 3_000)
ROUNDS = 3
GAMES = 300

RULES = """players 2
kind Card:
    cost: number
    effect: rule(you: player)
    special: ability
    active in field
deck pool of Card from "cards.csv"
deck starter of Card from "starter.txt"
zone stock: hidden
zone hand per player: private
zone field per player: public
track score per player = 0
formula power(c: Card) = c.cost
rule play_card(p: player, c: Card):
    move c to p.field
    c.effect(p)
play:
    create starter in stock
    shuffle stock
    for each p in players: draw 20 from stock to p.hand
    repeat 15 times:
        for each p in players:
            p chooses card from p.hand where card.cost < 7
            if card is not nothing: play_card(p, card)
    highest(players, it.score + sum(it.field, power(it))) wins
"""


def write(folder: Path, cards: int) -> Path:
    hooks = (
        "after play_card(p, c) if p is this.holder and c.cost > {}: add 1 to p.score",
        "adjust power(c) by {} if c.holder is this.holder",
    )
    rows = (
        f'Card {i},{i % 8},"if count(you.field) > {i % 5}: add {i} to you.score","{hooks[i % 2].format(i % 6)}"\n'
        for i in range(cards)
    )
    folder.mkdir()
    (folder / "cards.csv").write_text("name,cost,effect,special\n" + "".join(rows))
    (folder / "starter.txt").write_text("".join(f"1 Card {i}\n" for i in range(40)))
    (folder / "game.rules").write_text(RULES)
    return folder / "game.rules"


def ready(path: Path) -> Game:
    """The first game compiles the rules, which is part of loading."""
    game = load(path)
    game.start(0)
    return game


def play(game: Game) -> None:
    for seed in range(GAMES):
        state = game.start(seed)
        while not state.over:
            state.choose(seed % len(state.choices))


def compare(title: str, small: Callable[[], object], big: Callable[[], object]) -> None:
    def seconds(job: Callable[[], object]) -> float:
        began = time.process_time()
        job()
        return time.process_time() - began

    rounds = [(seconds(small), seconds(big)) for _ in range(ROUNDS)]
    times = " and ".join(f"{statistics.median(side):.3f} s" for side in zip(*rounds, strict=True))
    print(f"{title}: {times}, a ratio of {statistics.median(b / a for a, b in rounds):.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small_path, big_path = (write(Path(scratch) / str(size), size) for size in SIZES)
        print(f"{SIZES[0]:,} cards and {SIZES[1]:,}")
        compare("Loading", lambda: ready(small_path), lambda: ready(big_path))
        small_game, big_game = ready(small_path), ready(big_path)
        compare(f"{GAMES} games", lambda: play(small_game), lambda: play(big_game))
