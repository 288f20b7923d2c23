"""Barely trained networks. Their weights are still random, so their odds change with any input that they have met."""

from concurrent.futures import ThreadPoolExecutor

from interpreter.bots.training.arena import Arena
from interpreter.bots.training.training import Training
from interpreter.game.game import ruleset_of
from interpreter.game.state import position_of
from interpreter.game.thinking import jobs
from interpreter.game.thinking.bot_specs import learned_bot
from interpreter.game.thinking.networks import for_machine


def sensitive_bot(game, games=20):
    training = Training(Arena([ruleset_of(game)], ()), [1], games=games)
    with ThreadPoolExecutor(1) as workers:
        while training.progress < 1:
            training.play_round(workers)
    return learned_bot(for_machine(training.network()))


def odds(bot, state):
    return jobs.odds(position_of(state), bot)
