"""From a bot's name to the bot as the machine takes it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.thinking.bot_specs import BotSpec, thinking_bot
from interpreter.language.model.declarations import Strategy
from interpreter.support.watchers import Watcher

if TYPE_CHECKING:
    from interpreter.bots.training.trained import Trained

LEARNED = "learned"
BUILT_IN = ("random", "greedy", "search", LEARNED)

_PLAYOUTS = 1_000
_MOST_PLAYOUTS = 1_000_000


def parse(name: str) -> tuple[str, int | None]:
    """The name without its number of playouts, and that number."""
    match = re.fullmatch(r"(\w+|[^\0]*\.(?i:bot))(?::([0-9]{1,9}))?", name) if isinstance(name, str) else None
    if match is None or (match[2] and (match[1] in ("random", "greedy") or not 1 <= int(match[2]) <= _MOST_PLAYOUTS)):
        raise UsageError(
            f'"{name}" is not a bot; write random, greedy, search, learned, a file such as mine.bot, '
            f"or search:N or learned:N with N up to {_MOST_PLAYOUTS:,}"
        )
    return match[1], int(match[2]) if match[2] else None


def is_file(name: str) -> bool:
    return "." in parse(name)[0]


def needs_training(game: Game, name: str) -> bool:
    """A strategy of that name wins over the built-in bot."""
    return parse(name)[0] == LEARNED and LEARNED not in model_of(game).bot_names


def searches_in_full(name: str) -> bool:
    """With at least the usual number of playouts."""
    word, playouts = parse(name)
    return (playouts or _PLAYOUTS * (word == "search")) >= _PLAYOUTS


def check_name(game: Game, name: str) -> None:
    """Raises UsageError if this game has no such bot. It trains nothing."""
    ruleset_of(game).compile_play()
    if not needs_training(game, name):
        spec_of(game, name)


def trained_bot(game: Game, name: str) -> Trained:
    """The one in a `.bot` file; or `learned`, which is trained now if it has to be."""
    from interpreter.bots.training import cache, trained

    ruleset, word = ruleset_of(game), parse(name)[0]
    if word not in ruleset.trained:
        bot = trained.read(Path(word)) if is_file(name) else cache.Shelf([ruleset]).bot(Watcher())
        if misfit := bot.misfit(ruleset.model):
            raise UsageError(f'the bot "{word}" {misfit}')
        ruleset.trained[word] = bot
    found: Trained = ruleset.trained[word]
    return found


def spec_of(game: Game, name: str) -> BotSpec:
    """Raises UsageError if this game has no such bot."""
    known: dict[str, BotSpec] = ruleset_of(game).bots
    if name not in known:
        known[name] = _spec(game, name, *parse(name))
    return known[name]


def _spec(game: Game, name: str, word: str, playouts: int | None) -> BotSpec:
    ruleset = ruleset_of(game)
    ruleset.compile_play()
    strategies = {strategy.name: strategy for strategy in ruleset.model.every(Strategy)}
    if word in strategies:
        return thinking_bot(ruleset, strategies[word], playouts)
    if word == LEARNED or is_file(name):
        return trained_bot(game, name).spec(playouts)
    if word not in BUILT_IN:
        known = [*BUILT_IN, *strategies]
        hint = did_you_mean(word, known) or f"the bots are {', '.join(known)}"
        raise UsageError(f'there is no bot called "{word}"; {hint}')
    if word == "random":
        return BotSpec()
    return thinking_bot(ruleset, None, playouts or _PLAYOUTS if word == "search" else None)
