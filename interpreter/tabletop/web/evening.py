"""The games that people have played at a table, and how their play differs from that of bots."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from interpreter.bots import bot
from interpreter.bots.background import is_ready
from interpreter.bots.batch import batch_of
from interpreter.bots.names import LEARNED
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.batches.actions import cards_named, labels_on_offer
from interpreter.game.game import Game, ruleset_of
from interpreter.game.replays.fitting import fit
from interpreter.game.replays.replays import picks_for
from interpreter.game.state import RuleFailure, State, position_of
from interpreter.tabletop.session import HUMAN, OPPONENT, roomier
from interpreter.tabletop.web.records import Record
from interpreter.tabletop.web.scenes import Data

_BOT_CHOICES, _MOST_BOT_GAMES = 6_000, 200
_LEAST_GAP, _ERRORS, _MOST_LISTED = 3, 2.5, 12


def listed(records: Sequence[Record], live: Record) -> list[Data]:
    """The latest first."""
    return [
        {
            "name": each.name,
            "line": each.line,
            "when": f"{each.name[:10]} {each.name[11:13]}:{each.name[13:15]}",
            "players": [
                each.called(at) if who == HUMAN else f"{who} bot" for at, who in enumerate(each.replay.bots, 1)
            ],
            "names": each.names,
            "result": each.result or ("Being played" if each is live else "Not finished"),
            "choices": len(each.replay.labels),
            "seconds": round(each.seconds),
            "notes": [x._asdict() | {"who": each.called(x.seat), "undone": each.was_undone(x)} for x in each.notes],
        }
        for each in sorted(records, key=lambda record: record.name, reverse=True)
        if each.is_worth_keeping
    ]


def beside_bots(game: Game, records: Sequence[Record]) -> Data:
    """Wherever a person chose, a bot is asked what it would have done. Games that no longer fit are left out."""
    name = LEARNED if is_ready(game) else OPPONENT
    people, bots, apart = Counter[str](), Counter[str](), Counter[str]()
    lengths, waits, finished = list[tuple[int, int, float]](), list[float](), list[Game]()
    for record in records:
        state, turns, mark = None, 0, None
        for step, state, pick in _choices(game, record):
            turns, mark = turns + (position_of(state).turn_mark != mark), position_of(state).turn_mark
            if step in record.waits and len(state.choices) > 1:
                own, theirs = (_uses(state, each) for each in (pick, bot(name, step).choose(state)))
                for counter, uses in ((people, own), (bots, theirs), (apart, own ^ theirs)):
                    counter.update(uses)
                waits.append(record.waits[step])
        if state and state.result:
            lengths.append((len(record.replay.labels), turns, record.seconds))
            finished.append(state.game)
    gaps = {use: people[use] - bots[use] for use in apart}
    far = [use for use, gap in gaps.items() if abs(gap) >= max(_LEAST_GAP, _ERRORS * math.sqrt(apart[use]))]
    found: Data = {
        "bot": name,
        "games": len(lengths),
        "asked": len(waits),
        "seconds_a_choice": median(waits) if waits else None,
        "uses": [[use, people[use], bots[use]] for use in sorted(far, key=lambda x: (-abs(gaps[x]), x))[:_MOST_LISTED]],
    }
    if not lengths:
        return found
    choices, turns_taken, seconds = (sum(each) / len(lengths) for each in zip(*lengths, strict=True))
    seeds = range(max(4, min(int(_BOT_CHOICES / max(1, choices)), _MOST_BOT_GAMES)))
    table = finished[-1]
    played = batch_of(table, [name if is_ready(table) else OPPONENT] * table.players).records(seeds)
    return found | {
        "people": {
            "choices": choices,
            "turns": turns_taken,
            "seconds": seconds,
            "seconds_a_turn": seconds / max(1, turns_taken),
        },
        "bots": {"choices": float(played.choices.mean()), "turns": float(played.turns.mean()), "games": len(seeds)},
    }


def game_of(record: Record, served: Game) -> tuple[Game, list[str]]:
    """Under the rules as they are now, with what those leave out."""
    ruleset, replay = ruleset_of(served), record.replay
    if (replay.players, replay.variants, replay.options) == (
        served.players,
        served.variants,
        ruleset.portable_options(),
    ):
        return served, []
    return fit(ruleset.source, replay.settings, roomier(replay.limits, ruleset.limits))


def _choices(served: Game, record: Record) -> Iterator[tuple[int, State, int]]:
    """The one state moves on after each."""
    try:
        state = game_of(record, served)[0].start(record.replay.seed)
        for step, pick in enumerate(picks_for(record.replay.labels, state)):
            yield step, state, pick
            state.choose(pick)
    except (RulesError, UsageError, RuleFailure):
        return


def _uses(state: State, pick: int) -> set[str]:
    """The action, and the action with each card that it names."""
    action, cards = labels_on_offer(position_of(state))[pick], cards_named(position_of(state), pick)
    return {action, *(f"{action} {card}".strip() for card in cards)} - {""}
