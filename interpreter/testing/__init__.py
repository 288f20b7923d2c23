"""Hypothesis strategies for any rule file. docs/fuzzing.md describes them."""

from interpreter.testing.strategies import finished_games, games, settings, states

__all__ = ["finished_games", "games", "settings", "states"]
