"""CPU time on one core, against the release. Run as: python benchmarks/against_release.py [FILE:BOTS…]

Each version runs in a process of its own, on the rule files as they were released. They take turns in short rounds.
A ratio is the median over the rounds, and above 1 where this version is the faster. It needs the git history.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "7713cbc"

# It uses only the public interface, which both versions have. Each line in is a job; each line out its seconds.
WORKER = """
import functools, sys, time, interpreter
load = functools.cache(interpreter.load)
interpreter.simulate(load("kuhn"), 100, bots="random")
for line in sys.stdin:
    file, bots, games, seed = line.split()
    game, began = load(file), time.process_time()
    if bots == "python":
        for seed in range(int(seed) * int(games), (int(seed) + 1) * int(games)):
            state = game.start(seed)
            while not state.over:
                seed = seed * 48271 % 2147483647 + 1
                state.choose(seed % len(state.choices))
    elif bots == "load":
        for _ in range(int(games)):
            interpreter.load(file).start(0)
    else:
        interpreter.simulate(game, int(games), bots=bots, seed=int(seed), workers=1)
    print(time.process_time() - began, flush=True)
"""


class Version:
    def __init__(self, source: Path, folder: Path) -> None:
        environment = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([sys.executable, "-c", WORKER], cwd=folder, env=environment, **pipes)

    def seconds(self, file: str, bots: str, games: int, seed: int) -> float:
        print(file, bots, games, seed, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def race(old: Version, new: Version, file: str, bots: str, rounds: int, seconds: float) -> tuple[float, float, float]:
    games = 1
    while min(each.seconds(file, bots, games, 0) for each in (old, new, old, new)) < seconds / 2:
        games *= 2
    pairs = [[each.seconds(file, bots, games, seed) / games for each in (old, new)] for seed in range(1, rounds + 1)]
    before, after = map(statistics.median, zip(*pairs, strict=True))
    return before, after, statistics.median(a / b for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help='BOTS may be "python", to step from Python, or "load"')
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.3, help="for the quicker side in each round")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-xC", name], input=archive, check=True)
        rulesets = Path(name) / "rulesets"
        shipped = [f"{path.name}:random" for path in sorted(rulesets.glob("*.rules")) if "\nplay:" in path.read_text()]
        old, new = Version(Path(name), rulesets), Version(ROOT, rulesets)
        print("| Game | Bots | Release, µs a game | Now | Ratio |\n|---|---|--:|--:|--:|")
        for file, bots in (job.split(":", 1) for job in asked.jobs or shipped):
            path = file if (rulesets / file).exists() else os.path.abspath(file)
            before, after, ratio = race(old, new, path, bots, asked.rounds, asked.seconds)
            print(
                f"| {Path(file).stem} | {bots} | {before * 1e6:,.1f} | {after * 1e6:,.1f} | {ratio:.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
