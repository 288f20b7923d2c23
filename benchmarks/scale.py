"""How `simulate` scales: two cores against one, and peak memory against the number of games.

python benchmarks/scale.py [FILE] [--bots NAME] [--rounds N]

The first is in wall time, so run it on a computer that is doing nothing else.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import interpreter  # noqa: E402

ROUND_SECONDS = 2.0
LEAST_SPEED_UP = 1.7
MOST_GROWTH = 1.1
# A process inherits its parent's peak, so it is started by a small one.
GO_BETWEEN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(game: interpreter.Game, bots: str, games: int, workers: int) -> float:
    began = time.perf_counter()
    interpreter.simulate(game, games, bots=bots, seed=1, workers=workers)
    return time.perf_counter() - began


def games_a_round(game: interpreter.Game, bots: str) -> int:
    games = 25
    seconds(game, bots, games, 1)  # loads the machine
    while (taken := seconds(game, bots, games, 1)) < ROUND_SECONDS / 8:
        games *= 4
    return round(games * ROUND_SECONDS / taken)


def peak_megabytes(file: str, bots: str, games: int, *flags: str) -> float:
    command = [sys.executable, "-m", "interpreter", "simulate", file, "--bots", bots, "--games", str(games), *flags]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    peak = subprocess.check_output([sys.executable, "-c", GO_BETWEEN, *command], env=environment)
    return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default="carrion")
    parser.add_argument("--bots", default="random")
    parser.add_argument("--rounds", type=int, default=7)
    asked = parser.parse_args()
    game = interpreter.load(asked.file)
    games = games_a_round(game, asked.bots)

    ratios = [seconds(game, asked.bots, games, 1) / seconds(game, asked.bots, games, 2) for _ in range(asked.rounds)]
    speed_up = statistics.median(ratios)
    print(f"{game.title}, {asked.bots} bots, {asked.rounds} alternating rounds of {games:,} games")
    print(f"Two cores against one: {speed_up:.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f})")

    growths = []
    for flags in ((), ("--cards",)):
        few, many = (peak_megabytes(asked.file, asked.bots, count, *flags) for count in (games, 10 * games))
        growths.append(many / few)
        print(f"Peak memory{' with --cards' * len(flags)}: {few:.0f} MB, and {many:.0f} MB for ten times the games")
    if speed_up < LEAST_SPEED_UP or max(growths) > MOST_GROWTH:
        sys.exit(f"Missed: the targets are {LEAST_SPEED_UP} times as fast, and under {MOST_GROWTH} times the memory")


if __name__ == "__main__":
    main()
