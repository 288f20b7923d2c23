"""One game of each odd kind from a run, played again so that it can be shown."""

from collections import Counter
from pathlib import Path

import attrs

from interpreter.analysis.balance.runs.played_games import play_one
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.game.replays.replays import Replay, is_replay
from interpreter.game.state import RuleFailure
from interpreter.support.files import free_name

_KINDS = ("failure", "unfinished", "tie")
_MOST_OF_A_KIND = 5


@attrs.frozen
class Sample:
    kind: str
    seed: int
    bots: tuple[str, ...]
    decks: tuple[str, ...]
    failure: RuleFailure | None
    replay: Path | None


def samples(simulation: Simulation, folder: Path | None = None, prefix: str = "") -> list[Sample]:
    """With no folder, the replays go in the user's cache."""
    found, counts = [], Counter[str]()
    for (kind, _), game_id in sorted(
        simulation.tally.firsts.items(), key=lambda each: (_KINDS.index(each[0][0]), each[1])
    ):
        counts[kind] += 1
        if counts[kind] > _MOST_OF_A_KIND:
            continue
        seating = simulation.panel.playing(simulation.experiment.seatings[game_id.seating], game_id.seed)
        state, failure = play_one(seating, game_id.seed)
        replay, path = Replay.of(state), None
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            path = folder / f"{prefix}{kind}-{game_id.seed}{f'-{game_id.seating + 1}' * (game_id.seating > 0)}.json"
            path = path if is_replay(path) else free_name(path)
            replay.save(path)
        found.append(Sample(kind, game_id.seed, seating.bots, seating.decks, failure, path or replay.save_in_cache()))
    return found
