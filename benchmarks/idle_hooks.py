"""What cards cost whose hooks have nothing to do. Run as: python benchmarks/idle_hooks.py

Tollbridge gets a pile of extra cards that nobody can draw, and then ten times as many. The times are CPU time.
"""

import re
import statistics
import time
from pathlib import Path

import interpreter

TOLLBRIDGE = (Path(__file__).resolve().parents[1] / "rulesets/tollbridge.rules").read_text("utf-8")
FEW, GAMES, ROUNDS = 50, 200, 7

RELICS = """
kind Relic:
    active in shrine
deck relics of Relic:
    | name  | copies   |
    | Relic | {copies} |
card "Relic":
    {hook}
zone vault: public Relic
zone shrine: public Relic
track prayers = 0
rule pray: add 1 to prayers
"""
# Why they are idle: where they lie, and their hook
CASES = {
    "They adjust `price`, but lie where they are not active": ("vault", "adjust price(c) by -1"),
    "They are active, and hook a rule that never runs": ("shrine", "after pray: add 1 to prayers"),
    "They are active, and hook `buy` with an `if` that never holds": ("shrine", "after buy(p, c) if prayers > 0: pray"),
}


def game_with(copies: int, zone: str, hook: str) -> interpreter.Game:
    text = re.sub(r"(?m)^(zone [^:]*: \w+)", r"\1 Card", TOLLBRIDGE)
    text = text.replace("\nplay:\n", f"\nplay:\n    create relics in {zone}\n")
    return interpreter.loads(text + RELICS.format(copies=copies, hook=hook))


def microseconds(game: interpreter.Game, seed: int) -> float:
    began = time.process_time()
    choices = interpreter.simulate(game, GAMES, bots="random", seed=seed, workers=1)["mean_choices"] * GAMES
    return (time.process_time() - began) / choices * 1e6


def main() -> None:
    print(f"| The extra cards | µs a choice with {FEW} | With {10 * FEW} | Ratio |\n|---|--:|--:|--:|")
    for case, (zone, hook) in CASES.items():
        games = [game_with(copies, zone, hook) for copies in (FEW, 10 * FEW)]
        rounds = [[microseconds(game, seed) for game in games] for seed in range(ROUNDS + 1)][1:]
        few, many = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {case} | {few:.2f} | {many:.2f} | {statistics.median(b / a for a, b in rounds):.2f} |", flush=True)


if __name__ == "__main__":
    main()
