"""From a bot's name to the bot as the machine takes it."""

import re
from collections.abc import Iterator

from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.engine.compiler.image import EntryNote
from interpreter.engine.machine.bots.workspace import GREEDY, SEARCH
from interpreter.engine.machine.layout import NOTHING
from interpreter.game.game import Game
from interpreter.game.jobs import Seated
from interpreter.language.model.declarations import Strategy

BUILT_IN = ("random", "greedy", "search")

_PLAYOUTS = 1_000
_MOST_PLAYOUTS = 1_000_000


def parse(name: str) -> tuple[str, int | None]:
    """The name without its number of playouts, and that number."""
    match = re.fullmatch(r"(\w+)(?::([0-9]{1,9}))?", name) if isinstance(name, str) else None
    if match is None or (match[2] and (match[1] in ("random", "greedy") or not 1 <= int(match[2]) <= _MOST_PLAYOUTS)):
        raise UsageError(
            f'"{name}" is not a bot; write random, greedy, search, or search:N with N up to {_MOST_PLAYOUTS:,}'
        )
    return match[1], int(match[2]) if match[2] else None


def seated(game: Game, name: str) -> Seated:
    """Raises UsageError if this game has no such bot."""
    if name not in game._seated:
        game._seated[name] = _seated(game, *parse(name))
    return game._seated[name]


def _seated(game: Game, word: str, playouts: int | None) -> Seated:
    game._table(0)  # so that its menus are compiled
    strategies = {strategy.name: strategy for strategy in game._model.every(Strategy)}
    strategy = strategies.get(word)
    if strategy is None and word not in BUILT_IN:
        known = [*BUILT_IN, *strategies]
        raise UsageError(
            f'there is no bot called "{word}"; {did_you_mean(word, known) or "the bots are " + ", ".join(known)}'
        )
    if strategy is None and word == "random":
        return Seated()
    standing = (strategy and strategy.standing) or game._model.special("standing")
    searches = playouts is not None or (strategy is None and word == "search")
    likings = game._program.constants(_likings(game, strategy)) if strategy else 0
    return Seated(
        SEARCH if searches else GREEDY, playouts or _PLAYOUTS, game._entrance(standing) if standing else 0, likings
    )


def _likings(game: Game, strategy: Strategy) -> list[int]:
    """The first line that fits an offer counts, so those that name a value go before those that name only an entry."""
    ranks = dict.fromkeys(strategy.avoid, -1) | {
        label: len(strategy.prefer) - i for i, label in enumerate(strategy.prefer)
    }
    entries = {at: note for at, note in game._program.image.meanings.items() if isinstance(note, EntryNote)}
    fits = [
        (at, value, rank)
        for label, rank in ranks.items()
        for at, note in entries.items()
        for value in _values(game, note, label)
    ]
    return [word for fit in sorted(fits, key=lambda fit: fit[1] == NOTHING) for word in fit]


def _values(game: Game, entry: EntryNote, label: str) -> Iterator[int]:
    """The value of this entry that a label stands for: NOTHING for any."""
    model, rest = game._model, label.removeprefix(f"{entry.label} ")
    if label == entry.label:
        yield NOTHING
    elif entry.type and entry.type.form == "piece" and rest in model.rows:
        yield model.rows[rest].index
    elif entry.type and entry.type.form == "value" and rest in model.values[entry.type.name].members:
        yield model.values[entry.type.name].members.index(rest)
    elif entry.type and entry.type.form == "flag" and rest in ("no", "yes"):
        yield int(rest == "yes")
    elif entry.type and (number := re.fullmatch(f"{'Player ' * (entry.type.form == 'player')}(-?[0-9]{{1,9}})", rest)):
        yield from [int(number[1])] * (entry.type.form in ("player", "number"))
