"""Plays a game in every way that a user can, on either machine, and writes down all that it shows."""

import json
import random
from contextlib import contextmanager
from unittest import mock

from interpreter import RuleFailure
from interpreter.bots import bot
from interpreter.display.example_failures import failure_lines
from interpreter.display.table import table_lines
from interpreter.engine.jobs import entry_points
from interpreter.engine.native.runtime import RUNTIME
from interpreter.game.examples import run_examples
from interpreter.game.state import position_of
from interpreter.limits import Limits

SMALL = Limits(steps=3_000, depth=12, choices=12)


class Strict:
    """An array that refuses the negative indices which Python would count from the end."""

    def __init__(self, cells, read):
        self.cells, self.note = cells, read.add

    def __getitem__(self, index):
        if index < 0:
            raise IndexError(index)
        self.note(index)
        return self.cells[index]

    def __len__(self):
        return len(self.cells)

    def __setitem__(self, index, value):
        if index < 0:
            raise IndexError(index)
        self.cells[index] = value


@contextmanager
def plain_machine():
    """Gives the addresses in the program that have been read."""
    read = set()

    def run(code, cells, log, pick):
        return entry_points.run(Strict(code, read), Strict(cells, set()), Strict(log, set()), pick)

    def work(job, records, start, code, *others):
        arrays = job, records, start, code, *others
        return entry_points.work(*(Strict(each, read if each is code else set()) for each in arrays))

    def redact(code, log, event, seat, signs):
        return entry_points.redact_if_seen(Strict(code, read), Strict(log, set()), event, seat, Strict(signs, set()))

    with mock.patch.multiple(RUNTIME, run=run, work=work, redact_if_seen=redact):
        yield read


def transcript(game, seed, questions=(), chance="seeded", choices=40, resamples=True):
    picks, told, state = random.Random(seed), [], None
    try:
        state = game.start(seed, chance)
        for _ in range(choices):
            if state.over:
                break
            told += [state.choices[:], json.dumps(state.view(picks.randint(1, game.players)))]
            if resamples and state.player and picks.random() < 0.15:
                told.append(played_out(state.resample(picks.randint(1, game.players), seed), picks))
            thinks = state.player and picks.random() < 0.15
            thinker = bot(picks.choice(["greedy", "search:4"]), seed)
            state.choose(thinker.choose(state) if thinks else picks.randrange(len(state.choices)))
    except RuleFailure as failure:
        told.append(str(failure))
        state = failure.state
    told += [
        state.result,
        *table_lines(position_of(state).view(None)),
        *(line.text for line in position_of(state).lines(None)),
    ]
    told += [state.observations(1), json.dumps(state.view(1))]
    for question in questions:
        try:
            told.append(state.evaluate(question))
        except RuleFailure as failure:
            told.append(str(failure))
    return told


def played_out(state, picks):
    try:
        for _ in range(10):
            if not state.over:
                json.dumps(state.view(1))
                state.choose(picks.randrange(len(state.choices)))
    except RuleFailure as failure:
        return failure.id
    return state.observations(1)


def trials(game):
    return [line for trial in run_examples(game) for line in failure_lines(trial)]
