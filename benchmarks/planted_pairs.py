"""Whether `tournament --discover` finds a pair that was planted. Run as: python benchmarks/planted_pairs.py [PAIR ...]

The pairs are the keys of PAIRS. A run's seed also sets where their rows lie in the sheet, and so how the bots train.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from random import Random

import interpreter
from interpreter.analysis.balance.decks import discovery
from interpreter.analysis.balance.decks.contenders import Contender, usual_decks
from interpreter.analysis.balance.decks.deck_field import Field
from interpreter.analysis.worker_pool import WorkerPool

ROOT = Path(__file__).resolve().parent.parent
FIRST_SEED = 801  # the method was chosen on others, and on the first two pairs

FEEBLE = "character,unaffiliated,1,1,,,,"
HAS = "\nformula has(cards: group of Card, wanted: text) = any(cards where it.name is wanted)\n"

# Two rows for the sheet of Teen Titans, each of no use alone, and what they do together.
PAIRS = {
    "fire": (
        {"Tinder": FEEBLE, "Spark": FEEBLE},
        """
after Move:
    for each p in around(attacker):
        if has(forces(p), "Tinder") and has(forces(p), "Spark"): p wins because "fire"
""",
    ),
    "blast": (
        {"Fuse": FEEBLE, "Keg": FEEBLE},
        """
formula is_lit(p: player) = has(forces(p), "Fuse") and has(forces(p), "Keg")
adjust damage_dealt(site) by 9 if is_lit(attacker)
adjust power(c) by 9 if is_lit(c.owner)
after play_cards(site) if is_lit(attacker): strike(site)
""",
    ),
    "surge": (
        {"Conduit": FEEBLE, "Surge": "skillz,,,0,1,,,"},
        """
after play_card(c, site) if c.name is "Surge" and has(side(c.owner, site), "Conduit"): c.owner wins because "surge"
""",
    ),
    "shrine": (
        {"Keeper": FEEBLE, "Shrine": "field,,,,,3,,"},
        """
after Battle:
    if any(defender.fields where it.name is "Shrine" and has(it.defenders, "Keeper")): defender wins because "rite"
""",
    ),
}


def told(card):
    figures = "/".join(f"{100 * each.value:+.0f}" for each in (card.without, card.forced) if each)
    return f"{card.row.name} {card.verdict}{f', {card.doubt}' * bool(card.doubt)} ({figures})"


def whole_rows(lines):
    """The places between rows, since a quoted cell may have several lines."""
    return [at for at in range(1, len(lines) + 1) if "".join(lines[:at]).count('"') % 2 == 0]


def with_pair(pair, seed, folder):
    shutil.copytree(ROOT / "rulesets/titans", folder / "titans")
    (rows, hooks), sheet, rules = PAIRS[pair], folder / "titans/cards.csv", folder / "titans.rules"
    lines = sheet.read_text("utf-8").splitlines(keepends=True)
    for name, cells in rows.items():
        lines.insert(Random(f"{seed} {name}").choice(whole_rows(lines)), f"{name},{cells}\n")
    sheet.write_text("".join(lines), "utf-8")
    rules.write_text((ROOT / "rulesets/titans.rules").read_text("utf-8") + HAS + hooks, "utf-8")
    return interpreter.load(rules)


def is_found(pair, seed):
    with tempfile.TemporaryDirectory() as folder:  # a new file, so the cache has no bots for it
        began, game = time.monotonic(), with_pair(pair, seed, Path(folder))
        field = Field(game, [Contender(name, "learned", name) for name in usual_decks(game)])
        found = discovery.discover(field, None, seed, WorkerPool())
    needed = {card.row.name: told(card) for card in found.cards if card.verdict == "needed"}
    figures = f"{time.monotonic() - began:.0f} s, {found.search.lists} lists, wins {found.matches.overall[0].value:.1%}"
    print(f"  seed {seed}: {figures}; leans on {', '.join(needed.values())}", flush=True)
    return PAIRS[pair][0].keys() <= needed.keys()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="*", default=list(PAIRS))
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    given = parser.parse_args()
    for pair in given.pairs:
        found = sum(is_found(pair, given.first_seed + run) for run in range(given.runs))
        print(f"{pair}: found in {found} of {given.runs} runs", flush=True)


if __name__ == "__main__":
    main()
