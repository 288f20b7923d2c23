"""Writes a game as an `example`, to be pasted at the end of its rule file."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import attrs

from interpreter.diagnostics import RulesError
from interpreter.engine.machine.state.layout import CHANCE
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.replays.replays import Replay, choices_made
from interpreter.game.state import State, position_of
from interpreter.language.model.declarations import EDITION, DeckList, Option, format_value
from interpreter.limits import LARGEST_NUMBER

_WIDTH = 100
_PLAYS_OTHERWISE = "# This may not play as the replay did: it was saved by a release that read these rules otherwise."


def as_example(played: Replay | State, title: str) -> str:
    """The example plays the same game, so it fails if that did. The deck lists that it needs come before it."""
    state = played.follow(played.load()).state if isinstance(played, Replay) else played
    game, decks = state.game, dict[str, str]()
    settings = [f"seed = {state.seed if abs(state.seed) <= LARGEST_NUMBER else _quoted(str(state.seed))}"]
    if len(model_of(game).seat_range) > 1:
        settings.append(f"players = {game.players}")
    settings += game.variants
    given, own = ruleset_of(game).portable_options(), repr((state.seed, position_of(state).picks))
    for option in model_of(game).every(Option):
        if option.name in given:
            values = given[option.name] if option.per_player else [given[option.name]]
            written = [_written(game, option, value, decks, own) for value in values]
            settings.append(f"{option.name} = " + (f"[{', '.join(written)}]" if len(set(written)) > 1 else written[0]))
    for cell, change in model_of(game).changed_cells.items():
        piece, _, field = cell.rpartition(".")
        value = _quoted(change.value) if isinstance(change.value, str) else format_value(change.value)
        settings.append(f"{_quoted(piece)}.{field} = {value}")
    lines = [f"example {_quoted(' '.join(title.split()))} with {', '.join(settings)}:"]
    for by_chance, made in groupby(choices_made(state), key=lambda each: each[0] == CHANCE):
        lines += _answers("answer chance" if by_chance else "answer", (label for _, label in made))
    return "\n".join([*decks.values(), *[_PLAYS_OTHERWISE] * _plays_otherwise_now(state), *lines, "    play\n"])


def _plays_otherwise_now(state: State) -> bool:
    """An example cannot ask for an earlier edition of the language."""
    then = position_of(state)
    if model_of(state.game).edition == EDITION:
        return False
    try:
        now = attrs.evolve(Replay.of(state), version=EDITION).follow(state.game).state
    except RulesError:
        return True
    return [line.text for line in position_of(now).lines(None)] != [line.text for line in then.lines(None)]


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _written(game: Game, option: Option, value: Any, decks: dict[str, str], own: str) -> str:
    """A deck's name is made from what is the example's `own`, so that two examples can be pasted into one file."""
    if not isinstance(value, DeckList):
        return _quoted(value) if option.type.form == "text" else format_value(value)
    name = f"{option.name}_{hashlib.sha256(repr((value.rows, own)).encode()).hexdigest()[:6]}"
    if name not in model_of(game).names:
        rows = [[cell.replace("|", "\\|").replace("\n", "; ") for cell in row] for row in value.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = "".join(f"    | {' | '.join(map(str.ljust, row, widths))} |\n" for row in rows)
        decks[name] = f"deck {name} of {option.type.name}:\n{table}"
    return name


def _answers(verb: str, labels: Iterable[str]) -> Iterator[str]:
    line = ""
    for label in map(_quoted, labels):
        if line and len(line) + len(label) > _WIDTH:
            yield line
            line = ""
        line += f", {label}" if line else f"    {verb} {label}"
    yield line
