"""From a bot's name to the bot as the machine takes it."""

import re

from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.game.bot_specs import BotSpec, thinking_bot
from interpreter.game.game import Game, ruleset_of
from interpreter.game.ruleset import Ruleset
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


def spec_of(game: Game, name: str) -> BotSpec:
    """Raises UsageError if this game has no such bot."""
    known: dict[str, BotSpec] = ruleset_of(game).bots
    if name not in known:
        known[name] = _spec(ruleset_of(game), *parse(name))
    return known[name]


def _spec(ruleset: Ruleset, word: str, playouts: int | None) -> BotSpec:
    ruleset.compile_play()
    strategies = {strategy.name: strategy for strategy in ruleset.model.every(Strategy)}
    if word in strategies:
        return thinking_bot(ruleset, strategies[word], playouts)
    if word not in BUILT_IN:
        known = [*BUILT_IN, *strategies]
        hint = did_you_mean(word, known) or f"the bots are {', '.join(known)}"
        raise UsageError(f'there is no bot called "{word}"; {hint}')
    if word == "random":
        return BotSpec()
    return thinking_bot(ruleset, None, playouts or _PLAYOUTS if word == "search" else None)
