"""The figures that are taken of a game: what each is called, and how it is counted."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

import attrs
import numpy as np

from interpreter.analysis.balance.intervals import Numbers
from interpreter.analysis.balance.played_games import Played
from interpreter.analysis.balance.seatings import Lineup
from interpreter.diagnostics import RulesError, UsageError
from interpreter.engine.machine.batch import (
    G_CHOICES,
    G_FIRST_PLAYER,
    G_OFFERED,
    G_PAYOFFS,
    G_STOPPED_AT,
    G_TURNS,
    G_WINNERS,
)
from interpreter.engine.machine.card_stats import W_HALVINGS, W_LEAD_CHANGES, W_TRACE, W_TURNS
from interpreter.engine.machine.codes import Outcome
from interpreter.engine.machine.layout import NOTHING
from interpreter.game.endings import endings

Topic = Literal["seat", "first", "deck", "bot", "outcome", "ending", "length", "payoff", "lead", "race", "measure"]
Columns = tuple[Numbers, ...]


@attrs.frozen
class Metric:
    """`count` gives each game's amount, and how often it counts. For wins, the same for all other seats follows."""

    name: str
    topic: Topic
    label: str
    count: Callable[[Played], Columns]
    is_share: bool = True
    subject: str = ""  # the seat, deck, bot or ending that it is about


def metrics(lineups: Sequence[Lineup], measures: Sequence[str], watches: bool) -> dict[str, Metric]:
    found = [*_wins(lineups), *_outcomes(), *_endings(lineups), *_lengths(), *_payoffs(lineups[0].game.players)]
    if watches and lineups[0].game.players > 1 and lineups[0].game._model.special("standing"):
        found += _leads()
    named = {metric.name: metric for metric in found}
    for index, text in enumerate(measures):
        for metric in _measure(lineups, index, text, f"({text})" if text in named else text):
            named[metric.name] = metric
    return named


def among(counted: Numbers, amounts: Numbers) -> Columns:
    return amounts * counted, counted


def _wins_of(seats: Numbers, played: Played) -> Columns:
    own, rest = seats & played.sound, ~seats & played.sound & seats.any(axis=0)
    return tuple(each.sum(axis=0, dtype=np.int8) for each in (own & played.won, own, rest & played.won, rest))


def _first_player_wins(played: Played) -> Columns:
    return _wins_of(np.arange(1, played.seats + 1)[:, None, None] == played.fields[G_FIRST_PLAYER], played)


def _wins(lineups: Sequence[Lineup]) -> Iterator[Metric]:
    def wins(topic: Topic, key: str, subject: str, seats: Numbers) -> Metric:
        count = partial(_wins_of, seats.T[:, :, None])
        return Metric(f"{topic}_{key}_wins", topic, f"{subject} wins", count, subject=subject)

    numbers = np.arange(1, lineups[0].game.players + 1)[None, :]
    yield from (wins("seat", str(seat), f"Player {seat}", numbers == seat) for seat in numbers[0])
    if numbers.size > 1:
        subject = "Whoever chooses first"
        yield Metric("first_player_wins", "first", f"{subject} wins", _first_player_wins, subject=subject)
    sides: dict[Topic, list[tuple[str, ...]]] = {
        "deck": [lineup.decks for lineup in lineups],
        "bot": [lineup.bots for lineup in lineups],
    }
    for topic, seating in sides.items():
        names = dict.fromkeys(seating[0])
        for name in names if len(names) > 1 else ():
            yield wins(topic, name, f"{topic.capitalize()} {name}", np.array(seating) == name)


def _outcomes() -> Iterator[Metric]:
    def ended(outcome: Outcome, played: Played) -> Columns:
        return played.ended(outcome), played.sound

    yield Metric("ties", "outcome", "Ties", partial(ended, Outcome.TIE))
    yield Metric("losses", "outcome", "Lost by all", partial(ended, Outcome.LOSS))
    yield Metric("unfinished", "outcome", "Unfinished", partial(ended, Outcome.UNFINISHED))
    yield Metric("failures", "outcome", "Rule failures", lambda played: (~played.sound, np.ones_like(played.sound)))


def _endings(lineups: Sequence[Lineup]) -> Iterator[Metric]:
    places = [endings(lineup.game) for lineup in lineups]

    def count(reason: str, played: Played) -> Columns:
        stops = zip(played.fields[G_STOPPED_AT], places, strict=True)
        return among(played.sound, np.array([np.isin(at, each.get(reason, ())) for at, each in stops]))

    for reason in dict.fromkeys(reason for each in places for reason in each):
        yield Metric(f"ending: {reason}", "ending", f"Ends by “{reason}”", partial(count, reason), subject=reason)


def _field(field: int, played: Played) -> Columns:
    return among(played.sound, played.fields[field])


def _lengths() -> Iterator[Metric]:
    def per(field: int, other: int, played: Played) -> Columns:
        return played.fields[field] * played.sound, played.fields[other] * played.sound

    yield Metric("choices", "length", "Choices a game", partial(_field, G_CHOICES), False)
    yield Metric("turns", "length", "Turns a game", partial(_field, G_TURNS), False)
    yield Metric("choices_per_turn", "length", "Choices a turn", partial(per, G_CHOICES, G_TURNS), False)
    yield Metric("offers_per_choice", "length", "Ways to answer a choice", partial(per, G_OFFERED, G_CHOICES), False)


def _leads() -> Iterator[Metric]:
    def leader(wins: bool, tenths: int, played: Played) -> Columns:
        last = np.maximum(played.notes[W_TURNS] - 1, 0) >> played.notes[W_HALVINGS]
        leaders = np.take_along_axis(played.notes, (W_TRACE + (last * tenths + 5) // 10)[None], axis=0)[0]
        return among(played.ended(Outcome.WIN) & (leaders != 0), (leaders & played.fields[G_WINNERS] != 0) == wins)

    def changes(played: Played) -> Columns:
        return among(played.sound, played.notes[W_LEAD_CHANGES])

    yield Metric("lead_changes", "lead", "Lead changes a game", changes, False)
    yield Metric("comebacks", "lead", "Won from behind at half way", partial(leader, False, 5))
    for tenths in range(1, 10):
        label = f"The leader {tenths}0% of the way through wins"
        yield Metric(f"leader_at_{tenths}0_wins", "race", label, partial(leader, True, tenths))


def _payoffs(seats: int) -> Iterator[Metric]:
    for seat in range(1, seats + 1):
        count = partial(_field, G_PAYOFFS + seat - 1)
        yield Metric(f"seat_{seat}_payoff", "payoff", f"Player {seat}'s payoff", count, False)


def _measure(lineups: Sequence[Lineup], index: int, text: str, name: str) -> Iterator[Metric]:
    def count(wanted: int | None, played: Played) -> Columns:
        values = played.measured(index)
        return among(played.sound & (values != NOTHING), values if wanted is None else values == wanted)

    try:
        result = [lineup.game._question(text, "measure") for lineup in lineups][0].result  # noqa: RUF015
    except RulesError as error:
        raise UsageError(f'"{text}" cannot be measured in {lineups[0].game._source.path}\n{error}') from None
    assert result
    if result.form in ("number", "flag"):
        yield Metric(name, "measure", text, partial(count, None), result.form == "flag")
        return
    game = lineups[0].game
    if result.form == "player":
        members = {seat: f"seat({seat})" for seat in range(1, game.players + 1)}
    elif result.form == "value":
        members = dict(enumerate(game._model.values[result.name].members))
    else:
        hint = f"count({text})" if result.is_group else f"{text} is …"
        raise UsageError(
            f'a measure is a number, yes or no, a player or a named value; "{text}" is {result}: try {hint}'
        )
    for value, member in members.items():
        yield Metric(f"{name} is {member}", "measure", f"{text} is {member}", partial(count, value))
