"""Whether `cards` finds the cards that were planted. Run as: python benchmarks/planted.py [PART ...]

The parts are the keys of PLANTS, "hag", "twins" and "forty".
Every run trains its bots afresh, with its own seed.
"""

import argparse
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

import interpreter
from interpreter.analysis.balance.cards.card_study import study
from interpreter.analysis.balance.cards.trial_runs import Budget, every_seat
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.training.trainer import Recipe, train
from interpreter.game.game import model_of, ruleset_of

ROOT = Path(__file__).resolve().parent.parent
REALM = ROOT / "benchmarks/trials/realm.rules"
FIRST_SEED = 801  # the method was chosen on others

SIEGE = "adjust damage_dealt(site) by 4 if this in site.attackers"

# The file; the cells that make one card far too strong, and another do nothing; and a card with the one that it copies.
PLANTS = {
    "realm": (REALM, {"Scribe.cards": 7}, {"Carter.coins": 0, "Carter.more_buys": 0}, ("Fair", "Study")),
    "harbour": (
        "harbour.rules", {"Skiff.guns": 9},
        {"Barge.coins": 0, "Barge.effect": "", "Barge.ally": "", "Barge.faction": "nothing"},
        ("Grain Ship", "Spice Runner"),
    ),
    "titans": (
        "titans.rules", {"Quick Jab.type": "character", "Quick Jab.power": 9, "Quick Jab.special": SIEGE},
        {"Haymaker.power": 0}, ("Swarmling", "Hexwasp"),
    ),
    # Here the strong card is in one deck, and the other loses its best card, so that it hardly ever wins.
    "lopsided": ("titans.rules", {"Sparrow.power": 9}, {"Haymaker.power": 0}, ("Borer", "Drone")),
    "carrion": (
        "carrion.rules", {"Rout.effect": "repeat 3 times: attack(you, vulture)"}, {"Decoy.effect": ""},
        ("Raid", "Ambush"),
    ),
    "bridges": ("three-bridges.rules", {"Knight.might": 30}, {"Piker.might": 0}, ("Giant", "Runner")),
    "orchard": (
        "orchard.rules", {"Ripe Fig.size": 9}, {"Green Fig.size": 0, "Green Fig.sort": "tool", "Rosette.copies": 12},
        ("Rosette", "Ribbon"),
    ),
}  # fmt: skip
# Without a twin, a player's wins fall by just the margin: the case in which verdicts are likeliest to differ.
TWINS = """players 2
kind Card
deck pair of Card:
    | name |
    | One  |
    | Two  |
zone hand per player: private
play:
    for each p in players: create pair in p.hand
    seat(1) chooses n from 1 to 2
    chance chooses roll from 1 to 1000
    chance chooses twist from 0 to 999
    let lead = count(seat(1).hand) - count(seat(2).hand)
    if (roll + twist * lead) mod 1000 < 500 + 50 * lead: seat(1) wins
    seat(2) wins
"""


def judged(game, seed):
    began, pool = time.monotonic(), WorkerPool()
    panel = Panel.at(seatings(game, ["learned"]), train([ruleset_of(game)], Recipe(seed), pool))
    found = study(every_seat(seatings(game, ["learned"])[0]), panel, Budget(), seed, pool)
    verdicts = dict(Counter(card.verdict for card in found.cards))
    print(f"  seed {seed}: {time.monotonic() - began:.0f} s, {found.games:,} games, {verdicts}", flush=True)
    return {card.row.name: card for card in found.cards}


def told(card):
    figures = "/".join(f"{100 * each.value:+.0f}" for each in (card.without, card.forced) if each)
    return f"{card.row.name} {card.verdict}{f', {card.doubt}' * bool(card.doubt)} ({figures})"


def planted(name, seeds):
    file, strong, idle, (twin, model) = PLANTS[name]
    row = model_of(interpreter.load(file)).rows[model]
    copied = {f"{twin}.{field}": row.texts.get(field, "") for field in row.kind.fields}
    game, hits = interpreter.load(file, options=strong | idle | copied), Counter()
    for seed in seeds:
        cards = judged(game, seed)
        best, worst = (cards[next(iter(cells)).partition(".")[0]] for cells in (strong, idle))
        hits["strong found"] += best.verdict in ("needed", "underrated")
        hits["idle found"] += worst.verdict in ("harmful", "no difference")
        hits["idle shown not to be needed"] += worst.is_spare
        hits["twins differ"] += len({cards[twin].verdict, cards[model].verdict} - {"unsure"}) > 1
        print("   ", "; ".join(map(told, (best, worst, cards[twin], cards[model]))), flush=True)
    print(f"{name}, of {len(seeds)} runs: {dict(hits)}", flush=True)


def hag(seeds):
    for seed in seeds:
        cards = judged(interpreter.load(REALM), seed)
        print("realm as written:", "; ".join(told(cards[name]) for name in ("Hag", "Scribe")), flush=True)


def twins(_):
    subjects, verdicts = every_seat(seatings(interpreter.loads(TWINS), ["random"])[0]), Counter()
    for seed in range(FIRST_SEED, FIRST_SEED + 400):
        cards = study(subjects, Panel(), Budget(20_000), seed, WorkerPool()).cards
        verdicts[len({card.verdict for card in cards} - {"unsure"}) > 1] += 1
    print(f"twins at the margin: different firm verdicts in {verdicts[True]} of {verdicts.total()} runs", flush=True)


def forty(seeds):
    """Harbour, with its first five cards a second time under other names."""
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(shutil.copytree(ROOT / "rulesets/harbour", Path(folder, "harbour")), "cards.csv")
        lines = sheet.read_text("utf-8").splitlines(keepends=True)
        sheet.write_text("".join(lines + [f"Old {line}" for line in lines[1:6]]), "utf-8")
        game = interpreter.load(shutil.copy(ROOT / "rulesets/harbour.rules", folder))
        for seed in seeds:
            print(f"forty: {len(judged(game, seed))} cards", flush=True)


def main():
    others = {"hag": hag, "twins": twins, "forty": forty}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*PLANTS, *others])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.runs)
    for part in given.parts:
        others[part](seeds) if part in others else planted(part, seeds)


if __name__ == "__main__":
    main()
