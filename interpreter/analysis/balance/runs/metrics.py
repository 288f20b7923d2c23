"""The figures that are taken of a game: what each is called, and how it is counted."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

import attrs
import numpy as np

from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.batches.records import Numbers, Records
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.story.endings import endings
from interpreter.language.model.declarations import Row

Topic = Literal[
    "seat", "first", "deck", "bot", "outcome", "ending", "length", "payoff", "lead", "race", "measure", "card"
]
Columns = tuple[Numbers, ...]


@attrs.frozen
class Metric:
    """`count` gives each game's amount, and how often it counts. For a side, the same for all other seats follows."""

    name: str
    topic: Topic
    label: str
    count: Callable[[Records], Columns] = attrs.field(eq=False)
    is_share: bool = True
    subject: str = ""  # the seat, deck, bot or ending that it is about


def metrics(seatings: Sequence[Seating], measures: Sequence[str], keeps_stats: bool) -> dict[str, Metric]:
    found = [*_wins(seatings), *_outcomes(), *_endings(seatings), *_lengths(), *_payoffs(seatings[0].game)]
    if keeps_stats and seatings[0].game.players > 1 and ruleset_of(seatings[0].game).lead:
        found += _leads()
    named = {metric.name: metric for metric in found}
    for index, text in enumerate(measures):
        for metric in _measure(seatings, index, text, f"({text})" if text in named else text):
            named[metric.name] = metric
    return named


def card_metrics(game: Game, names: Sequence[str]) -> Iterator[Metric]:
    """A card that this version lacks is never taken or played."""

    def count(row: Row | None, part: str, played: Records) -> Columns:
        amounts = getattr(played.cards(), part)[row.index] if row else np.zeros_like(played.choices)
        return among(played.completed, amounts != 0 if part == "had" else amounts)

    for name in names:
        for part, label in (
            ("taken", "times taken in a game"),
            ("played", "times played by choice in a game"),
            ("had", "games in which a player had it"),
        ):
            counts = partial(count, model_of(game).rows.get(name), part)
            yield Metric(f"{name}: {part}", "card", f"{name}: {label}", counts, part == "had", name)


def among(counted: Numbers, amounts: Numbers) -> Columns:
    return amounts * counted, counted


def _wins_of(seats: Numbers, played: Records) -> Columns:
    own, rest = seats & played.completed, ~seats & played.completed & seats.any(axis=0)
    return tuple(each.sum(axis=0, dtype=np.int8) for each in (own & played.won, own, rest & played.won, rest))


def _first_player_wins(played: Records) -> Columns:
    return _wins_of(np.arange(1, played.seats + 1)[:, None, None] == played.first_player, played)


def _wins(seatings: Sequence[Seating]) -> Iterator[Metric]:
    def wins(topic: Topic, key: str, subject: str, seats: Numbers) -> Metric:
        count = partial(_wins_of, seats.T[:, :, None])
        return Metric(f"{topic}_{key}_wins", topic, f"{subject} wins", count, subject=subject)

    numbers = np.arange(1, seatings[0].game.players + 1)[None, :]
    yield from (wins("seat", str(seat), f"Player {seat}", numbers == seat) for seat in numbers[0])
    if numbers.size > 1:
        subject = "Whoever chooses first"
        yield Metric("first_player_wins", "first", f"{subject} wins", _first_player_wins, subject=subject)
    sides: dict[Topic, list[tuple[str, ...]]] = {
        "deck": [seating.decks for seating in seatings],
        "bot": [seating.bots for seating in seatings],
    }
    for topic, seating in sides.items():
        names = dict.fromkeys(name for each in seating for name in each)
        for name in names if len(names) > 1 else ():
            yield wins(topic, name, f"{topic.capitalize()} {name}", np.array(seating) == name)


def _outcomes() -> Iterator[Metric]:
    def ended(outcome: Literal["tie", "loss", "unfinished"], played: Records) -> Columns:
        return played.ended(outcome), played.completed

    yield Metric("ties", "outcome", "Ties", partial(ended, "tie"))
    yield Metric("losses", "outcome", "Lost by all", partial(ended, "loss"))
    yield Metric("unfinished", "outcome", "Unfinished", partial(ended, "unfinished"))
    yield Metric(
        "failures", "outcome", "Rule failures", lambda played: (~played.completed, np.ones_like(played.completed))
    )


def _endings(seatings: Sequence[Seating]) -> Iterator[Metric]:
    places = [endings(ruleset_of(seating.game)) for seating in seatings]

    def count(reason: str, played: Records) -> Columns:
        stops = zip(played.stopped_at, places, strict=True)
        return among(played.completed, np.array([np.isin(at, each.get(reason, ())) for at, each in stops]))

    for reason in dict.fromkeys(reason for each in places for reason in each):
        yield Metric(f"ending: {reason}", "ending", f"Ends by “{reason}”", partial(count, reason), subject=reason)


def _lengths() -> Iterator[Metric]:
    def length(name: str, label: str, count: Callable[[Records], Columns]) -> Metric:
        return Metric(name, "length", label, lambda games: tuple(n * games.completed for n in count(games)), False)

    yield length("choices", "Choices a game", lambda played: (played.choices, played.completed))
    yield length("turns", "Turns a game", lambda played: (played.turns, played.completed))
    yield length("choices_per_turn", "Choices a turn", lambda played: (played.choices, played.turns))
    yield length("offers_per_choice", "Ways to answer a choice", lambda played: (played.offered, played.choices))


def _leads() -> Iterator[Metric]:
    def leader(wins: bool, tenths: int, played: Records) -> Columns:
        leaders = played.leaders_at(tenths)
        counted = played.completed & ~played.ended("unfinished") & (leaders != 0)
        return among(counted, (played.winners != 0) & ((leaders & played.winners != 0) == wins))

    def changes(played: Records) -> Columns:
        return among(played.completed, played.lead_changes())

    yield Metric("lead_changes", "lead", "Lead changes a game", changes, False)
    yield Metric("comebacks", "lead", "Won from behind at half way", partial(leader, False, 5))
    for tenths in range(1, 10):
        label = f"The leader {tenths}0% of the way through wins"
        yield Metric(f"leader_at_{tenths}0_wins", "race", label, partial(leader, True, tenths))


def _payoffs(game: Game) -> Iterator[Metric]:
    seats, with_rest = game.players, game.players > 1 and model_of(game).special("payoff") is not None

    def count(seat: int, played: Records) -> Columns:
        own, rest = played.payoffs[seat - 1], played.payoffs.sum(axis=0, dtype=np.int64) - played.payoffs[seat - 1]
        others = (rest * played.completed, (seats - 1) * played.completed) if with_rest else ()
        return *among(played.completed, own), *others

    for seat in range(1, seats + 1):
        who = f"Player {seat}"
        yield Metric(f"seat_{seat}_payoff", "payoff", f"{who}'s payoff", partial(count, seat), False, who)


def _measure(seatings: Sequence[Seating], index: int, text: str, name: str) -> Iterator[Metric]:
    def count(wanted: int | None, played: Records) -> Columns:
        values = played.measures[index]
        return among(played.has_measure(index), values if wanted is None else values == wanted)

    try:
        result = [ruleset_of(seating.game).question(text, "measure") for seating in seatings][0].result  # noqa: RUF015
    except RulesError as error:
        raise UsageError(
            f'"{text}" cannot be measured in {ruleset_of(seatings[0].game).source.path}\n{error}'
        ) from None
    assert result
    if result.form in ("number", "flag"):
        yield Metric(name, "measure", text, partial(count, None), result.form == "flag")
        return
    game = seatings[0].game
    if result.form == "player":
        members = {seat: f"seat({seat})" for seat in range(1, game.players + 1)}
    elif result.form == "value":
        members = dict(enumerate(model_of(game).values[result.name].members))
    else:
        hint = f"count({text})" if result.is_group else f"{text} is …"
        raise UsageError(
            f'a measure is a number, yes or no, a player or a named value; "{text}" is {result}: try {hint}'
        )
    for value, member in members.items():
        yield Metric(f"{name} is {member}", "measure", f"{text} is {member}", partial(count, value))
