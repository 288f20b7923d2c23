"""How long the commands take to answer, against `python -c "import numba"`. Run as: python benchmarks/startup.py

The commands take turns, and a ratio is the median over the rounds. With --cold, they start from an empty cache instead,
and the first compile is timed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# An installed package has its bytecode, so this one must be let write its own.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
COMPILING = "simulate carrion.rules --games 100 --bots random"
WARM = ["carrion.rules --seed 1", "check carrion.rules", "titans.rules --seed 1", "check titans.rules"]
COLD = ["carrion.rules --seed 1", "test carrion.rules", "titans.rules --seed 1", "test titans.rules"]


def timed(arguments: list[str], **environment: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, env=ENVIRONMENT | environment, check=True, capture_output=True
    )
    return time.perf_counter() - began, done.stdout


def command(line: str) -> list[str]:
    return ["-m", "interpreter", *line.split()]


def warm(rounds: int) -> None:
    timed(command(COMPILING))
    lines = [["-c", "import numba"], *map(command, WARM)]
    seconds = [[timed(line)[0] for line in lines] for _ in range(rounds + 1)][1:]
    print("| Command | Seconds | Ratio |\n|---|--:|--:|")
    for index, name in enumerate(['python -c "import numba"', *(f"run-ruleset {line}" for line in WARM)]):
        ratio = statistics.median(each[index] / each[0] for each in seconds)
        print(f"| `{name}` | {statistics.median(each[index] for each in seconds):.2f} | {ratio:.2f} |")


def cold() -> None:
    print("| On an empty cache | Seconds |\n|---|--:|")
    with tempfile.TemporaryDirectory() as cache:
        plain = {line: timed(command(line), RUN_RULESET_CACHE=cache) for line in [*COLD, COMPILING]}
        for line, (seconds, _) in plain.items():
            print(f"| `run-ruleset {line}` | {seconds:.1f} |")
        for line in COLD:
            if timed(command(line), RUN_RULESET_CACHE=cache)[1] != plain[line][1]:
                sys.exit(f"{line}: the compiled machine gave another result")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--cold", action="store_true")
    asked = parser.parse_args()
    cold() if asked.cold else warm(asked.rounds)
