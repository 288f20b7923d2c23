"""One game of each odd kind from a run, played again so that it can be shown."""

from collections import Counter
from pathlib import Path

import attrs

from interpreter.analysis.balance.played_games import play_one
from interpreter.analysis.balance.simulation import Simulation
from interpreter.game.replays import Replay
from interpreter.game.results import RuleFailure

_KINDS = ("failure", "unfinished", "tie")
_MOST_OF_A_KIND = 5


@attrs.frozen
class Sample:
    kind: str
    seed: int
    bots: tuple[str, ...]
    failure: RuleFailure | None
    replay: Path | None


def samples(simulation: Simulation, folder: Path | None = None, prefix: str = "") -> list[Sample]:
    """With no folder, the replays go in the user's cache."""
    found, counts = [], Counter[str]()
    for (kind, _), spot in sorted(
        simulation.tally.firsts.items(), key=lambda each: (_KINDS.index(each[0][0]), each[1])
    ):
        counts[kind] += 1
        if counts[kind] > _MOST_OF_A_KIND:
            continue
        lineup = simulation.experiment.lineups[spot.lineup]
        state, failure = play_one(lineup, spot.seed)
        replay, path = Replay.of(state), None
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            path = folder / f"{prefix}{kind}-{spot.seed}{f'-{spot.lineup + 1}' * (spot.lineup > 0)}.json"
            replay.save(path)
        found.append(Sample(kind, spot.seed, lineup.bots, failure, path or replay.save_in_cache()))
    return found
