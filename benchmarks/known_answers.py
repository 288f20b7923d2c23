"""How often a trusted verdict is wrong, in games whose answer is known. Run as: python benchmarks/known_answers.py

Each run has a bot trained from its own seed. It is wrong if its interval for Player 1's wins misses by over 3 points.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import interpreter  # noqa: E402
from interpreter.analysis.balance.runs.experiments import Experiment  # noqa: E402
from interpreter.analysis.balance.runs.seatings import seatings  # noqa: E402
from interpreter.analysis.balance.runs.studies import StudyPlan  # noqa: E402
from interpreter.analysis.worker_pool import WorkerPool  # noqa: E402
from interpreter.bots.players import NetworkBot  # noqa: E402
from interpreter.bots.training.trainer import Recipe, train  # noqa: E402
from interpreter.game.game import ruleset_of  # noqa: E402

NEAR_ENOUGH = 0.03
# Each file says why this is Player 1's share of the wins.
GAMES: dict[str, tuple[dict[str, int], float]] = {
    "reverse": ({}, 0),
    "ritual": ({"steps": 9}, 1),
    "nim": ({}, 0),
    "two-heaps": ({}, 0),
    "lock": ({}, 1),
    "vault": ({}, 0),
    "doors": ({}, 2 / 3),
    "penalty": ({}, 0.2),
    "hands": ({}, 1 / 3),
    "lowest-unique": ({}, 0.287),
    "last-word": ({}, 0),
    "signals": ({}, 1),
    "long-odds": ({}, 0.25),
}


def outcome(name: str, seed: int, pool: WorkerPool) -> str:
    (options, right), began = GAMES[name], time.process_time()
    game = interpreter.load(ROOT / f"benchmarks/answers/{name}.rules", options=options)
    bot = NetworkBot("learned", train([ruleset_of(game)], Recipe(seed), pool))
    study = StudyPlan(Experiment(seatings(game, [bot])), (), False).run(1000, 0, seed, pool)
    wins = study.run.figures["seat_1_wins"].estimate
    assert wins and wins.low is not None and wins.high is not None
    is_right = wins.low - NEAR_ENOUGH <= right <= wins.high + NEAR_ENOUGH
    found = "no verdict" if not study.trust.holds else "right" if is_right else "WRONG"
    figures = f"{wins.value:.1%} ({wins.low:.0%} to {wins.high:.0%}) for {right:.1%}"
    print(f"{name}, seed {seed}: {found}, {figures}, in {time.process_time() - began:.0f} CPU seconds", flush=True)
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--seeds", type=int, nargs="+", default=[21, 22])
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    workers = WorkerPool(asked.workers)
    print(dict(Counter(outcome(name, seed, workers) for seed in asked.seeds for name in asked.games)))
