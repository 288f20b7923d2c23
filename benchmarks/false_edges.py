"""How often `simulate --bots learned` reports a seat's edge in a game that has none.

Run as: python benchmarks/false_edges.py

Each run has a bot trained from its own seed. The promise is at most 1 run in 20. For comparison, it also counts the
runs that would report an edge if the intervals left out how trainings differ.
"""

import argparse
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import interpreter  # noqa: E402
from interpreter.analysis.balance.runs.experiments import Experiment  # noqa: E402
from interpreter.analysis.balance.runs.seatings import seatings  # noqa: E402
from interpreter.analysis.balance.runs.simulation import Simulation, simulate  # noqa: E402
from interpreter.analysis.worker_pool import WorkerPool  # noqa: E402
from interpreter.bots.players import NetworkBot  # noqa: E402
from interpreter.bots.training.trainer import Recipe, train  # noqa: E402
from interpreter.game.game import ruleset_of  # noqa: E402


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["goofspiel", str(ROOT / "benchmarks/trials/auction.rules")])
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--training", type=int, default=5000, help="games; far fewer than usual, so bots differ more")
    parser.add_argument("--played", type=int, default=4000)
    asked = parser.parse_args()
    pool = WorkerPool()
    for name in asked.games:
        game, reported, without = interpreter.load(name), 0, 0
        for seed in range(1, asked.runs + 1):
            bot = NetworkBot("learned", train([ruleset_of(game)], Recipe(seed, asked.training), pool))
            run = simulate(Experiment(seatings(game, [bot])), asked.played, seed, pool)
            reported += any(figure.is_uneven for figure in run.about("seat"))
            without += any(figure.is_uneven for figure in Simulation(run.experiment, seed, [run.tally]).about("seat"))
        print(f"{game.title}: {reported} of {asked.runs} runs report an edge; {without} would by luck alone")


if __name__ == "__main__":
    main()
