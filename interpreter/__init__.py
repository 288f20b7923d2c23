"""Plays card games from their rule files. docs/python.md describes these names."""

from interpreter.api import compare, simulate
from interpreter.bots import Bot, bot
from interpreter.diagnostics import Diagnostic, RulesError, UsageError
from interpreter.game import CHANCE
from interpreter.game.game import Game, load, loads
from interpreter.game.results import Choice, IllegalChoice, Result
from interpreter.game.state import RuleFailure, State
from interpreter.limits import Limits

__all__ = [
    "CHANCE",
    "Bot",
    "Choice",
    "Diagnostic",
    "Game",
    "IllegalChoice",
    "Limits",
    "Result",
    "RuleFailure",
    "RulesError",
    "State",
    "UsageError",
    "bot",
    "compare",
    "load",
    "loads",
    "simulate",
]
