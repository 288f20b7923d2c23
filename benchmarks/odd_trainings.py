"""The time and memory that training takes in games that are awkward to learn from.

Run as: python benchmarks/odd_trainings.py
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import interpreter
from interpreter.bots.training.trainer import Recipe, train
from interpreter.game.game import ruleset_of
from interpreter.support.watchers import Watcher

RULES = """players 2
track score per player = 0
rule pick(p: player, most: number):
    p chooses n from 1 to most
    add n to p.score
play:
    {}
    if seat(1).score > seat(2).score: seat(1) wins
    seat(2) wins
"""
GAMES = {
    "No choice": "pick(seat(1), 1)",
    "A choice in one game of 2,000": "roll die from 1 to 2000\n    if die is 1: pick(seat(1), 2)",
    "No end": "repeat while yes: pick(seat(1), 2)",
    "9,000 choices": "repeat 4500 times:\n        for each p in players: pick(p, 20)",
    "400 choices of 5,000 offers": "repeat 200 times:\n        for each p in players: pick(p, 5000)",
    "300,000 steps between choices": (
        "repeat 2000 times:\n        pick(seat(1), 2)\n"
        "        repeat 300000 times: set seat(2).score = (seat(2).score + 1) mod 7"
    ),
}


def measure(name: str) -> str:
    bot = train([ruleset_of(interpreter.loads(RULES.format(GAMES[name])))], Recipe(), Watcher())
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"| {name} | {time.process_time():.0f} | {megabytes:,} | {'Yes' if bot.networks else 'No'} |"


if __name__ == "__main__":
    print("| Game | CPU seconds | Peak MB | Learns |\n|---|--:|--:|---|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        for line in processes.map(measure, GAMES):
            print(line, flush=True)
