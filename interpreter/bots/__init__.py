"""Players that work on every game, and see only what their seat does."""

from interpreter.bots.players import Bot, bot

__all__ = ["Bot", "bot"]
