import numpy as np
import pytest

import interpreter
from interpreter.bots.training.learner import Learner, Lesson, flat, in_runs, new_scratch
from interpreter.bots.training.self_play import Nudge, SelfPlay
from interpreter.engine.learning import ppo, runs
from interpreter.engine.learning.logarithms import exp, log
from interpreter.engine.learning.rows import Parameters
from interpreter.engine.native.runtime import RUNTIME
from interpreter.engine.network.layout import CERTAIN, WIDTH, Rows, Sample
from interpreter.game.game import ruleset_of
from interpreter.game.thinking.network_arrays import plan_of
from interpreter.game.thinking.networks import WEIGHT_UNIT

pytestmark = pytest.mark.bounds

LESSON = Lesson(0.01, 0.1, 0.02, 0.5, 0.0, 0.0, 250, 0.9, 2, 16, 0.1, 1.0, 0.0)


@pytest.fixture(scope="module")
def taught():
    """A learner some way into Leduc poker, with fresh samples and where they start."""
    ruleset, learner = ruleset_of(interpreter.load("leduc")), Learner([1])
    table = SelfPlay(ruleset, plan_of(ruleset, ()))
    for seeds in (range(50), range(50, 100)):
        learner.learn([table.play([learner.for_machine()] * 2, seeds, 100)], LESSON)
    played = table.play([learner.for_machine()] * 2, range(100, 102), 100, Nudge(2, 1, 2))
    starts = np.empty(played.choices, np.int32)
    runs.find_samples(played.samples, starts, len(starts), np.empty(0, np.int32), 0)
    played.samples[starts + Sample.CHANGES] = runs.WHOLE
    return learner, played.samples, starts


def parameters(weights):
    wide, narrow = [np.zeros_like(weights) for _ in range(3)], [np.zeros(len(weights), weights.dtype) for _ in range(3)]
    return Parameters(weights, *wide, *narrow)


def scratch():
    return ppo.Scratch(np.zeros((ppo.WORK_ROWS + 4) * WIDTH), [0] * (WIDTH + 1), np.empty(4), np.empty(4), [0] * 4)


def test_the_gradient_is_the_slope_of_the_loss(taught):
    learner, samples, starts = taught
    random = np.random.default_rng(0)
    advantages, targets = random.normal(size=(2, len(starts)))
    # Moved a little, so that some ratios are clipped.
    weights = learner._net.weights + random.normal(0, 0.02, learner._net.weights.shape)
    net = parameters(weights)

    def loss(at):
        return ppo.add_gradient(samples, starts, len(starts), advantages, targets, 0.1, 0.02, 1.5, flat(at), scratch())

    loss(net)
    used = np.flatnonzero(net.uses)
    for rows in ([Rows.FIRST_BIAS], [Rows.SECOND_BIAS], [Rows.VALUE], np.r_[Rows.SECOND_LAYER : Rows.INPUTS], used):
        step = np.zeros_like(weights)
        step[rows] = random.normal(0, 1e-7, (len(rows), WIDTH))
        change = (loss(parameters(weights + step)) - loss(parameters(weights - step))) / 2
        assert abs(change) > 1e-9
        assert (net.gradient * step).sum() == pytest.approx(change, rel=2e-3)

    compiled = parameters(weights.astype(np.float32))
    RUNTIME.add_gradient(
        samples, starts, len(starts), advantages, targets, 0.1, 0.02, 1.5, flat(compiled), new_scratch(4)
    )
    assert np.allclose(compiled.gradient, net.gradient, atol=1e-3)


def test_runs_of_changes_give_the_gradient_of_whole_samples():
    ruleset, learner = ruleset_of(interpreter.load("hearts")), Learner([1])
    table = SelfPlay(ruleset, plan_of(ruleset, ()))
    for seeds in (range(2), range(2, 4)):
        learner.learn([table.play([learner.for_machine()] * 4, seeds, 60)], LESSON)
    played = table.play([learner.for_machine()] * 4, range(4, 5), 59)
    starts, found = np.empty(played.choices, np.int32), []
    runs.find_samples(played.samples, starts, len(starts), [], 0)
    whole, changed = played.samples.copy(), played.samples.copy()
    whole[starts + Sample.CHANGES] = runs.WHOLE
    order = in_runs(changed, starts, len(learner._net.weights)).ravel()[: len(starts)]
    assert sorted(order) == list(range(len(starts))) and len(starts) % runs.RUN
    assert 0.5 < np.mean(changed[starts + Sample.CHANGES] != runs.WHOLE) < 1
    advantages, targets = np.random.default_rng(0).normal(size=(2, len(starts)))
    for samples in (whole, changed):
        found.append(net := parameters(learner._net.weights.copy()))
        RUNTIME.add_gradient(
            samples, starts[order], len(starts), advantages, targets, 0.1, 0.02, 1.5, flat(net), new_scratch(99)
        )
    assert np.allclose(found[0].gradient, found[1].gradient, atol=1e-4) and found[0].gradient.any()
    assert np.allclose(found[0].totals, found[1].totals) and (found[0].uses == found[1].uses).all()


def test_the_machine_runs_the_network_that_is_trained(taught):
    learner, samples, starts = taught
    found = scratch()
    for at in starts:
        value = ppo.forward(samples, at, learner._net.weights.astype(float).ravel(), found)
        assert value == pytest.approx(samples[at + Sample.VALUE] / 2**16, abs=0.02)
        assert found.odds[samples[at + Sample.PICK]] == pytest.approx(samples[at + Sample.ODDS] / CERTAIN, abs=0.02)


def test_advantages_follow_each_seats_own_choices():
    out = np.empty(3)
    runs.estimate_advantages(np.array([0, 1, 0]), 3, np.array([0.1, 0.2, 0.5]), np.array([1.0, 0, -1.0, 0]), 0.5, out)
    assert out == pytest.approx([0.4 + 0.5 * 0.5, -1.2, 0.5])


def test_a_bias_is_not_held_to_the_range_of_a_weight():
    ruleset, learner = ruleset_of(interpreter.load("kuhn")), Learner([1])
    learner._net.weights[Rows.FIRST_BIAS, 0] = -40
    learner.learn([SelfPlay(ruleset, plan_of(ruleset, ())).play([learner.for_machine()] * 2, range(5), 100)], LESSON)
    learner.average(1, 0)
    assert learner.network().weights[Rows.FIRST_BIAS, 0] / WEIGHT_UNIT == pytest.approx(-40, abs=1)


def test_the_slopes_of_a_choices_logits_add_up_to_nothing_however_small(taught, monkeypatch):
    learner, samples, starts = taught
    sums, idle = [], np.zeros(len(starts))
    backward = lambda samples, at, net, found, *_: sums.append(found.logits[: samples[at + Sample.OFFERS]].copy())  # noqa: E731
    monkeypatch.setattr(ppo, "_backward", backward)
    for curiosity in np.geomspace(1e-4, 1e-2, 20):
        net = flat(parameters(learner._net.weights.astype(float)))
        ppo.add_gradient(samples, starts, len(starts), idle, idle, 0.0, curiosity, 0.5, net, scratch())
    assert any(0 in slopes for slopes in sums) and any(slopes.any() for slopes in sums)
    assert max(abs(slopes.sum()) for slopes in sums) < 1e-12


def test_exp_and_log_agree_with_the_c_librarys():
    powers, numbers = -np.geomspace(1e-9, 40, 200), np.geomspace(1, 1e9, 200)
    assert [exp(x) for x in [0.0, *powers]] == pytest.approx([1, *np.exp(powers)], rel=1e-12, abs=0)
    assert [log(x) for x in numbers] == pytest.approx(np.log(numbers), rel=1e-12)
    assert exp(-1e30) == 0
