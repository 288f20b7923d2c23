"""Whether `review` finds a planted fault, and mends it. Run as: python benchmarks/planted_faults.py [GAME[:FAULT] ...]

The games in fair/ are fair by construction. Each gets one fault at a time, and "none" leaves it as it is. A fault is
found if it is the first change. It is removed if a second review, with the suggested settings and bots of its own,
no longer lists it.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import interpreter  # noqa: E402
from interpreter.analysis.balance.runs.commands import Commands  # noqa: E402
from interpreter.analysis.reports.changes import Change, changes  # noqa: E402
from interpreter.analysis.review.reviewing import Review, stages  # noqa: E402
from interpreter.analysis.worker_pool import WorkerPool  # noqa: E402
from interpreter.bots.training.settings import SETTINGS  # noqa: E402

FAULTS = "strong", "pair", "blank", "seat", "action", "none"
# For each fault but the last, in that order: the settings that plant it
PLANTS = {
    "stalls": ("Fan.points=11", "Fan.points=11 Kite.points=11", "Scarf.points=0", "head_start=5", "nap=0"),
    "draft": ("Elm.might=11", "Elm.might=11 Birch.might=11", "Cedar.might=0", "handicap=0,4", "pension=0"),
    "workshop": ("Awl.yield=13", "Awl.yield=12 File.yield=12", "Saw.yield=0", "grant=4", "wage=0"),
    "armies": ("Goats.force=11", "Goats.force=11 Herons.force=11", "Waders.force=0", "walls=5", "ambush=0"),
    "auction": ("Rug.value=14", "Rug.value=14 Vase.value=14", "Lamp.value=0", "legacy=3", "fee=-4"),
    "foragers": ("Honey.weight=12", "Honey.weight=12 Nuts.weight=12", "Roots.weight=0", "lunch=4", "steady=-3"),
}
KINDS = {"strong": "weaken", "pair": "weaken", "blank": "strengthen", "seat": "seat", "action": "action"}


def reviewed(name: str, settings: list[str], seed: int, workers: int | None) -> tuple[bool, list[Change]]:
    game = interpreter.load(ROOT / f"benchmarks/fair/{name}.rules", options=dict(x.split("=") for x in settings))
    pool = WorkerPool(workers)
    pool.tell = lambda line: None
    *_, review = stages(Review(game, ("learned",) * game.players, seed, Commands()), None, pool)
    return review.is_trusted, changes(review, [])


def outcome(name: str, fault: str, seed: int, asked: argparse.Namespace) -> list[str]:
    planted = [] if fault == "none" else PLANTS[name][FAULTS.index(fault)].split()
    cards, began = {each.partition(".")[0] for each in planted if "." in each} or {None}, time.process_time()

    def is_it(change: Change) -> bool:
        return change.kind == KINDS.get(fault) and change.card in cards

    is_trusted, found = reviewed(name, planted, seed, asked.workers)
    tags = ["fair" if fault == "none" else "planted", *["no verdict"] * (not is_trusted)]
    if fault == "none":
        tags += ["change urged"] * bool(found)
    elif found[len(cards) - 1 :] and all(map(is_it, found[: len(cards)])):
        tags += ["first", *["remedy given"] * bool(found[0].set)]
        if found[0].set and asked.recheck:
            is_trusted, again = reviewed(name, [*planted, *found[0].set], seed + 1, asked.workers)
            tags += ["removed"] * (is_trusted and not any(map(is_it, again)))
    told = "; ".join(f"{each.headline} {each.flags}".strip() for each in found)
    print(
        f"{name}:{fault}, seed {seed}: {', '.join(tags)} ({time.process_time() - began:.0f} CPU s). {told}", flush=True
    )
    return tags


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", default=list(PLANTS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[901])
    parser.add_argument("--work", type=float, help="the most training for each bot, in place of the usual 95")
    parser.add_argument("--no-recheck", dest="recheck", action="store_false", help="leave out the second review")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    SETTINGS.most_work = given.work or SETTINGS.most_work
    runs = [
        (name, each) for name, _, one in (x.partition(":") for x in given.runs) for each in ([one] if one else FAULTS)
    ]
    with tempfile.TemporaryDirectory() as cache:
        os.environ["RUN_RULESET_CACHE"] = cache
        print(dict(Counter(tag for seed in given.seeds for run in runs for tag in outcome(*run, seed, given))))
