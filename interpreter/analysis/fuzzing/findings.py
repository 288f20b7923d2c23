"""What the fuzzer found."""

from collections.abc import Mapping
from pathlib import Path

import attrs

from interpreter.analysis.fuzzing import saved_faults
from interpreter.analysis.fuzzing.faults import Case, fault_in_loading
from interpreter.analysis.fuzzing.settings_space import SettingsSpace
from interpreter.diagnostics import RulesError, Span
from interpreter.game import Site, Sort
from interpreter.game.replays.replays import Replay, follow
from interpreter.game.state import RuleFailure, fault_of


@attrs.frozen
class Fault:
    failure: RuleFailure  # it has no state if the rules do not even load under these settings
    replay: Replay
    saved_as: Path | None


@attrs.frozen
class Findings:
    faults: tuple[Fault, ...]  # the smallest first
    games: int
    settings: int  # how many different ones were played
    refused: int  # and how many did not load
    reached: Mapping[Site, bool]
    stalls: tuple[Span, ...]  # choices at which the players together can go on for ever

    def sites(self, sort: Sort) -> list[Site]:
        sites = [site for site in self.reached if site.sort == sort]
        return sorted(sites, key=lambda site: (site.span.file, site.span.line, site.span.column))

    def missed(self, sort: Sort) -> list[Site]:
        return [site for site in self.sites(sort) if not self.reached[site]]


def explained(space: SettingsSpace, case: Case) -> Fault:
    """Plays the case on the game as users have it, and saves it."""
    try:
        state = follow(space.load(case.changes), case.seed, case.labels).state
        failure, replay = fault_of(state), Replay.of(state)
    except RulesError as error:
        failure, replay = fault_in_loading(error), Replay.before_start(space.game, space.settings(case.changes))
    assert failure
    return Fault(failure, replay, saved_faults.remember(space.game, failure, replay))
