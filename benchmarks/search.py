"""The `search` bot against OpenSpiel's C++ ISMCTSBot, on one deal of Hearts. Run as: python benchmarks/search.py

Both play in the same games, two seats each, and every deal is played twice with the seats swapped. So they take turns
choice by choice, and each is timed, in CPU time, on the same kinds of position.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import pyspiel

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import interpreter  # noqa: E402

SUITS = ["clubs", "diamonds", "hearts", "spades"]
NO_PASSING = 0


def action_of(card: str) -> int:
    rank, suit = card.split()
    return (int(rank) - 2) * 4 + SUITS.index(suit)


def play(
    game: interpreter.Game, seed: int, our_seats: set[int], asked: argparse.Namespace, clock: list[list[float]]
) -> float:
    """Our seats' mean payoff less theirs. The time of each real choice is added to that side's list."""
    ours, theirs = game.start(seed), pyspiel.load_game("hearts(pass_cards=False)").new_initial_state()
    theirs.apply_action(NO_PASSING)
    for cards in zip(*(ours.evaluate(f"seat({seat}).hand") for seat in range(1, 5)), strict=True):
        for card in cards:
            theirs.apply_action(action_of(card))
    our_bot = interpreter.bot(f"search:{asked.playouts}", seed)
    rollouts, most_visited = pyspiel.RandomRolloutEvaluator(1, seed), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    their_bot = pyspiel.ISMCTSBot(seed, rollouts, asked.uct_c, asked.playouts, -1, most_visited)
    while not ours.over:
        actions, is_ours = [action_of(choice.label) for choice in ours.choices], ours.player in our_seats
        assert sorted(actions) == theirs.legal_actions()
        began = time.process_time()
        pick = our_bot.choose(ours) if is_ours else actions.index(their_bot.step(theirs))
        if len(actions) > 1:
            clock[is_ours].append(time.process_time() - began)
        ours.choose(pick)
        theirs.apply_action(actions[pick])
    return sum(payoff if seat in our_seats else -payoff for seat, payoff in enumerate(theirs.returns(), 1)) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--playouts", type=int, default=300)
    parser.add_argument("--uct-c", type=float, default=10, help="OpenSpiel's exploration constant; payoffs span 26")
    asked = parser.parse_args()
    game, clock = interpreter.load(ROOT / "tests/language/examples/hearts.rules"), [[], []]
    leads = [
        statistics.mean(play(game, seed, seats, asked, clock) for seats in ({1, 3}, {2, 4}))
        for seed in range(asked.deals)
    ]
    theirs, ours = (asked.playouts / statistics.mean(seconds) for seconds in clock)
    print(f"Playouts a second: {ours:,.0f} against {theirs:,.0f}, a ratio of {ours / theirs:.2f}")
    margin = 1.96 * statistics.stdev(leads) / len(leads) ** 0.5
    print(f"Our lead in points a seat a deal: {statistics.mean(leads):+.2f} ± {margin:.2f} (95%)")


if __name__ == "__main__":
    main()
