"""Plays card games from their rule files. docs/python.md describes these names."""

from interpreter.balance import compare, simulate
from interpreter.bots import Bot, bot
from interpreter.diagnostics import Diagnostic, RulesError, UsageError
from interpreter.game.game import Game, load, loads
from interpreter.game.records import Choice, IllegalChoice, Result, RuleFailure
from interpreter.game.state import State
from interpreter.limits import Limits
from interpreter.machine.layout import CHANCE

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
