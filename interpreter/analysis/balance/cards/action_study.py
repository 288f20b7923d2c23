"""What a player loses by never using an action, and by being made to use it."""

from collections.abc import Sequence

import attrs

from interpreter.analysis.balance.cards.card_trials import Subject, Test
from interpreter.analysis.balance.cards.card_verdicts import Change, changes_in
from interpreter.analysis.balance.cards.trial_runs import Budget, TrialRun
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.worker_pool import WorkerPool

_DEALS = 4_000


@attrs.frozen
class ActionWorth:
    """Both changes are None if it never came up, or if the game cannot go on without it."""

    label: str
    without: Change | None = None
    forced: Change | None = None  # at the first chance, once


def study_actions(
    subjects: Sequence[Subject], labels: Sequence[str], panel: Panel, budget: Budget, seed: int, pool: WorkerPool
) -> list[ActionWorth]:
    if not labels:
        return []
    run, tests = TrialRun(subjects, panel, budget, seed, pool), [Test(action=label) for label in labels]
    run.play(tests, _DEALS, "Trying each action")
    return [ActionWorth(test.action, *changes_in(run.evidence(test), panel, run.scale, len(tests))) for test in tests]
