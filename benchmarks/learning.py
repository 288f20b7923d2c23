"""How strong the learned bot is after its usual training. Run as: python benchmarks/learning.py [ROW ...]

Each game is trained three times from scratch, and each figure is the median. Matches are over both seats, with ties as
halves. `--keep FOLDER` saves the bots, and uses those that it finds there.
"""

import argparse
import functools
import importlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "benchmarks/trials")]


import interpreter  # noqa: E402
from interpreter.bots.batch import batch_of  # noqa: E402
from interpreter.bots.names import spec_of  # noqa: E402
from interpreter.bots.training import trained  # noqa: E402
from interpreter.bots.training.trainer import Recipe, train  # noqa: E402
from interpreter.game.game import ruleset_of  # noqa: E402
from interpreter.game.state import position_of  # noqa: E402
from interpreter.game.thinking import jobs  # noqa: E402
from interpreter.support.watchers import Watcher  # noqa: E402

FIRST_DEAL = 77 << 32  # the settings were chosen on other deals, and other trainings
FILES = {path.stem: path for path in (ROOT / "benchmarks/trials").glob("*.rules")}
Money = importlib.import_module("money").Money


class HoldAt20:
    def choose(self, state):
        labels = [choice.label for choice in state.choices]
        wanted = "Hold" if state.evaluate(f"seat({state.player}).at_risk") >= 20 else "Roll"
        return labels.index(wanted) if wanted in labels else 0


def payoffs(game, players, games):
    """By seat and then by game."""
    seeds = range(FIRST_DEAL, FIRST_DEAL + games)
    if all(isinstance(player, str) for player in players):
        batch = batch_of(game, players)
        return batch.records(seeds).payoffs[:, 0]
    results = []
    for seed in seeds:
        state, bots = game.start(seed), [interpreter.bot(p, seed) if isinstance(p, str) else p for p in players]
        while not state.over:
            state.choose(bots[state.player - 1].choose(state))
        results.append(list(state.result.payoffs.values()))
    return np.array(results).T


def match(opponent, games, game, bot, search=""):
    first, second = (payoffs(game, [bot + search, opponent][::order], games // 2) for order in (1, -1))
    return 50 + 50 * np.sign(np.concatenate([first[0] - first[1], second[1] - second[0]])).mean()


@functools.cache
def solved(game, bot):
    """Exploitability and seat 1's value, as OpenSpiel works them out from the bot's odds."""
    from open_spiel.python import policy
    from open_spiel.python.algorithms import expected_game_score, exploitability

    from interpreter.adapters.openspiel import wrap

    class Odds(policy.Policy):
        def action_probabilities(self, state, player_id=None):
            own = state._position  # noqa: SLF001
            odds = jobs.odds(position_of(own.state), spec_of(game, bot))
            return {action: odds[index] / sum(odds) for action, index in own.on_offer.items()}

    wrapped = wrap(game, payoff_range=(-13, 13), zero_sum=True)
    table = Odds(wrapped, [0, 1]).to_tabular()
    value = expected_game_score.policy_value(wrapped.new_initial_state(), [table, table])[0]
    return exploitability.exploitability(wrapped, table), value


def microseconds(game, bot):
    payoffs(game, [bot] * 2, 20)
    began = time.thread_time()
    payoffs(game, [bot] * 2, 500)
    return (time.thread_time() - began) / 500 * 1e6


def alone_among(others, games, game, bot):
    """Its share of the wins, from each seat in turn."""
    seats, shares = range(game.players), []
    for seat in seats:
        paid = payoffs(game, [bot if each == seat else others for each in seats], games // game.players)
        best = paid == paid.max(axis=0)
        shares.append((best[seat] / best.sum(axis=0)).mean())
    return 100 * np.mean(shares)


def script(name):
    return importlib.import_module(name).Plain()


def mean_payoff(game, bot):
    return payoffs(game, [bot] * game.players, 2000)[0].mean()


def seat_gap(games, game, bot):
    """Against itself: the best seat's share of the wins, less the worst's."""
    paid = payoffs(game, [bot] * game.players, games)
    best = paid == paid.max(axis=0)
    return 100 * np.ptp((best / best.sum(axis=0)).mean(axis=1))


def versus(opponent, games, search=""):
    return functools.partial(match, opponent, games, search=search)


# A row's game, and how each of its figures is measured
ROWS = {
    "treks": ("treks", {"the script": versus(script("treks"), 400)}),
    "usurpers": ("usurpers", {"games won": lambda *a: 50 + 50 * mean_payoff(*a)}),
    "hanabi": ("hanabi", {"mean score": mean_payoff}),
    "bazaar": ("bazaar", {"the script": versus(script("bazaar"), 400)}),
    "chips": ("chips", {"two of the script": functools.partial(alone_among, script("chips"), 600)}),
    "columns": ("columns", {"cards laid": mean_payoff}),
    "realm": ("realm", {f"Money({each!r})": versus(Money(each), 400) for each in (None, "Scribe", "Hag")}),
    "carrion": ("carrion", {"greedy": versus("greedy", 2000), "µs a game": microseconds}),
    "titans": ("titans", {"greedy": versus("greedy", 1000), "µs a game": microseconds}),
    "carrion-search": ("carrion", {"search:1000, with :200": versus("search:1000", 300, ":200")}),
    "titans-search": ("titans", {"search:1000, with :200": versus("search:1000", 40, ":200")}),
    "tollbridge": ("tollbridge", {"greedy": versus("greedy", 100)}),
    "wardens": ("wardens", {"greedy": versus("greedy", 1000)}),
    "kuhn": ("kuhn", {"exploitability": lambda *a: solved(*a)[0]}),
    "leduc": ("leduc", {"exploitability": lambda *a: solved(*a)[0], "seat 1's value": lambda *a: solved(*a)[1]}),
    "beacons": ("beacons", {"mean score": mean_payoff}),
    "pig": ("pig", {"holding at 20": versus(HoldAt20(), 2000)}),
    **{
        name: (
            name,
            {
                "random": functools.partial(alone_among, "random", 1200),
                "gap between seats": functools.partial(seat_gap, 4000),
            },
        )
        for name in ("orchard", "harbour", "three-bridges", "estate-sale", "porch-rummy", "oh-hell")
    },
}


def bot_file(game, path, seed, workers):
    if not path.exists():
        began = time.process_time()
        bot = train([ruleset_of(game)], Recipe(seed), Watcher(workers))
        trained.write(bot, path)
        print(f"  {path.name}: {bot.games:,} games in {time.process_time() - began:.0f} CPU seconds", flush=True)
    return str(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(ROWS), metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--trainings", type=int, default=3)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--keep", type=Path)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = asked.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for name, figures in (ROWS[row] for row in asked.rows):
            game = interpreter.load(FILES.get(name, name))
            bots = [bot_file(game, folder / f"{name}-{n}.bot", n, asked.workers) for n in range(1, asked.trainings + 1)]
            for label, measure in figures.items():
                found = [measure(game, bot) for bot in bots]
                each = ", ".join(f"{value:.3g}" for value in found)
                print(f"{name}, {label}: {statistics.median(found):.3g} ({each})", flush=True)


if __name__ == "__main__":
    main()
