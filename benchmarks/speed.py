"""Random games a second, against OpenSpiel's hand-written C++. Run as: python benchmarks/speed.py [GAME…]

The two sides take turns in short rounds, timed in CPU time. A ratio is the median over the rounds, and
above 1 where we are the faster.
"""

import argparse
import itertools
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyspiel

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import interpreter  # noqa: E402
from interpreter.bots.batch import batch_of  # noqa: E402

Player = Callable[[range], object]  # plays one game for each seed

COUNTED_GAMES = 2_000


class Match(NamedTuple):
    name: str
    theirs: str
    variants: tuple[str, ...] = ("open_spiel",)
    players: int | None = None
    file: str = ""
    opening: tuple[int, ...] = ()  # chance outcomes forced on OpenSpiel
    choices: int | None = None  # where every game must have just so many

    def load(self) -> interpreter.Game:
        file = ROOT / (self.file or f"rulesets/{self.name}.rules")
        return interpreter.load(file, players=self.players, variants=self.variants)

    def start(self, theirs: Any) -> Any:
        state = theirs.new_initial_state()
        for outcome in self.opening:
            state.apply_action(outcome)
        return state


LIBRARY = [
    Match("kuhn", "kuhn_poker", ()),
    Match("leduc", "leduc_poker", ()),
    Match("goofspiel", "goofspiel", choices=24),
    Match("hearts", "hearts"),
    Match("oh-hell", "oh_hell"),
    Match("crazy-eights", "crazy_eights", players=5),
    Match("liars-dice", "liars_dice"),
    Match("pig", "pig"),
]
PLAIN_HEARTS = Match(
    "plain-hearts",
    "hearts(pass_cards=False)",
    (),
    file="tests/language/examples/hearts.rules",
    opening=(0,),
    choices=52,
)


def ours_in_the_engine(game: interpreter.Game) -> Player:
    return batch_of(game, ["random"] * game.players).play


def ours_from_python(game: interpreter.Game) -> Player:
    def play(seeds: range) -> None:
        draw = random.Random(seeds.start).random
        for seed in seeds:
            state = game.start(seed)
            while not state.over:
                state.choose(int(draw() * len(state.choices)))

    return play


def random_bots(theirs: Any) -> list[Any]:
    return [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(theirs.num_players())]


def theirs_in_the_engine(match: Match, theirs: Any) -> Player:
    bots, start = random_bots(theirs), match.start(theirs)

    def play(seeds: range) -> None:
        for seed in seeds:
            pyspiel.evaluate_bots(start.clone(), bots, seed)

    return play


def theirs_from_python(match: Match, theirs: Any) -> Player:
    """Chance is uniform in all these games, so it is drawn the quick way, like any other move."""
    start, seats = match.start(theirs), range(theirs.num_players())

    def in_turn(seeds: range) -> None:
        draw = random.Random(seeds.start).random
        for _ in seeds:
            state = start.clone()
            while not state.is_terminal():
                legal = state.legal_actions()
                state.apply_action(legal[int(draw() * len(legal))])

    def at_once(seeds: range) -> None:
        draw = random.Random(seeds.start).random
        for _ in seeds:
            state = start.clone()
            while not state.is_terminal():
                if state.is_chance_node():
                    legal = state.legal_actions()
                    state.apply_action(legal[int(draw() * len(legal))])
                else:
                    state.apply_actions([each[int(draw() * len(each))] for each in map(state.legal_actions, seats)])

    return at_once if theirs.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS else in_turn


def mean_choices(match: Match, game: interpreter.Game, theirs: Any) -> tuple[float, float]:
    """Stops the benchmark unless both sides play games of the same length, within four standard errors."""
    batch, seeds = batch_of(game, ["random"] * game.players), range(COUNTED_GAMES)
    records = batch.records(seeds)
    if not records.completed.all():
        sys.exit(f"{match.name}: the rules failed")
    mine, other, bots = records.choices[0], np.zeros(COUNTED_GAMES), random_bots(theirs)
    for seed in range(COUNTED_GAMES):
        state = match.start(theirs)
        pyspiel.evaluate_bots(state, bots, seed)
        other[seed] = sum(move.player >= 0 for move in state.full_history())
    error = ((mine.var() + other.var()) / COUNTED_GAMES) ** 0.5
    if abs(mine.mean() - other.mean()) > 4 * error or (match.choices and {*mine, *other} != {match.choices}):
        sys.exit(f"{match.name}: not the same game, with {mine.mean()} choices against {other.mean()}")
    return mine.mean(), other.mean()


def timings(play: Player, seconds: float) -> Iterator[float]:
    """Microseconds a game, for round after round of about that length."""
    first, games = 0, 10
    while True:
        began = time.process_time()
        play(range(first, first + games))
        each = max(time.process_time() - began, 1e-6) / games
        first, games = first + games, max(1, min(int(seconds / each), 10 * games))
        yield each * 1e6


def race(ours: Player, theirs: Player, rounds: int, seconds: float) -> tuple[float, float, float]:
    warm_up = 4
    both = zip(timings(ours, seconds), timings(theirs, seconds), strict=True)
    pairs = list(itertools.islice(both, warm_up, warm_up + rounds))
    mine, other = map(statistics.median, zip(*pairs, strict=True))
    return mine, other, statistics.median(b / a for a, b in pairs)


def main() -> None:
    matches = {match.name: match for match in [*LIBRARY, PLAIN_HEARTS]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"any of {', '.join(matches)}; all by default")
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--seconds", type=float, default=0.02, help="for each side in each round")
    asked = parser.parse_args()
    for name in set(asked.games) - set(matches):
        parser.error(f"there is no game called {name}")
    print("| Game | Choices | OpenSpiel's | Engine, µs | OpenSpiel's | Ratio | From Python, µs | OpenSpiel's | Ratio |")
    print("|---|" + "--:|" * 8)
    ratios = []
    for match in map(matches.__getitem__, asked.games or matches):
        game, theirs = match.load(), pyspiel.load_game(match.theirs)
        choices = mean_choices(match, game, theirs)
        engine = race(ours_in_the_engine(game), theirs_in_the_engine(match, theirs), asked.rounds, asked.seconds)
        python = race(ours_from_python(game), theirs_from_python(match, theirs), asked.rounds, asked.seconds)
        print(
            f"| {match.name} | " + " | ".join(f"{each:.2f}" for each in (*choices, *engine, *python)) + " |", flush=True
        )
        if match in LIBRARY:
            ratios.append((engine[-1], python[-1]))
    if ratios:
        in_engine, from_python = map(statistics.geometric_mean, zip(*ratios, strict=True))
        print(f"| Geometric mean, without {PLAIN_HEARTS.name} | | | | | {in_engine:.2f} | | | {from_python:.2f} |")


if __name__ == "__main__":
    main()
