"""How long whole commands take, and their memory. Run as: python benchmarks/startup.py

The commands take turns, and a figure is the median over the rounds. It needs Linux.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# An installed package has its bytecode, so this one must be let write its own.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
LINES = [
    "check carrion.rules",
    "check titans.rules",
    "carrion.rules --seed 1",
    "titans.rules --seed 1",
    "test titans.rules",
    "simulate carrion.rules --bots random --seed 1",
]


def measured(line: str, cache: str) -> tuple[float, float]:
    """CPU seconds, and MB."""
    command, quiet = [sys.executable, "-m", "interpreter", *line.split()], subprocess.DEVNULL
    environment = ENVIRONMENT | {"RUN_RULESET_CACHE": cache}
    _, status, used = os.wait4(subprocess.Popen(command, cwd=ROOT, env=environment, stdout=quiet, stderr=quiet).pid, 0)
    if status:
        sys.exit(f"{line}: it failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def first_and_second(line: str) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as cache:
        return measured(line, cache)[0], *measured(line, cache)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = [list(map(first_and_second, LINES)) for _ in range(parser.parse_args().rounds)]
    print("| Command | CPU seconds | With an empty cache | Memory, in MB |\n|---|--:|--:|--:|")
    for line, runs in zip(LINES, zip(*rounds, strict=True), strict=True):
        first, second, memory = map(statistics.median, zip(*runs, strict=True))
        print(f"| `run-ruleset {line}` | {second:.2f} | {first:.2f} | {memory:.0f} |")
