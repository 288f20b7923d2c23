"""Choices that a training learns from in a CPU second. Run as: python benchmarks/training_speed.py [FILE…]"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import interpreter  # noqa: E402
from interpreter.bots.training.arena import Arena  # noqa: E402
from interpreter.bots.training.training import Training  # noqa: E402
from interpreter.game.game import ruleset_of  # noqa: E402

SETTLING, TIMED = 12, 50  # rounds; in the first, the network is still gaining inputs


def speed(file: str) -> float:
    training = Training(Arena([ruleset_of(interpreter.load(file))], ()), [1])
    with ThreadPoolExecutor(1) as worker:
        for _ in range(SETTLING):
            training.play_round(worker)
        before, began = training.choices, time.process_time()
        for _ in range(TIMED):
            training.play_round(worker)
    return (training.choices - before) / (time.process_time() - began)


if __name__ == "__main__":
    print("| Game | Choices a second |\n|---|--:|")
    for file in sys.argv[1:] or ["carrion", "titans", "hearts"]:
        print(f"| {Path(file).stem} | {speed(file):,.0f} |")
