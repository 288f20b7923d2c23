"""What a search aims for."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Literal

import attrs

from interpreter.analysis.balance.runs.metrics import Metric
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.analysis.balance.statistics.intervals import Estimate
from interpreter.diagnostics import UsageError, did_you_mean

Verdict = Literal["met", "missed", "unsure"]

_NEAR_SHARE = 0.025
_NEAR_FRACTION = 0.05


@attrs.frozen
class Target:
    metric: Metric
    value: float

    @classmethod
    def read(cls, text: str, metrics: Mapping[str, Metric]) -> Target:
        name, _, written = (part.strip() for part in text.rpartition("="))
        try:
            value = float(written[:-1]) / 100 if written.endswith("%") else float(written)
        except ValueError:
            value = math.nan
        if not name or not math.isfinite(value):
            raise UsageError(f'a target is FIGURE=NUMBER, as in seat_1_wins=0.5 or choices=80; "{text}" is not')
        if name not in metrics:
            hint = did_you_mean(name, metrics) or f"the figures are {', '.join(metrics)}, and any --measure"
            raise UsageError(f'there is no figure called "{name}"; {hint}')
        if metrics[name].is_share and not 0 <= value <= 1:
            raise UsageError(f'"{name}" is a share, so its target is from 0 to 1, or from 0% to 100%')
        return cls(metrics[name], value)

    @property
    def tolerance(self) -> float:
        """How near is near enough. Misses are counted in these, so that different targets can be weighed together."""
        return _NEAR_SHARE if self.metric.is_share else _NEAR_FRACTION * (abs(self.value) or 1)

    def figure_in(self, simulation: Simulation) -> Estimate | None:
        figure = simulation.figures.get(self.metric.name)
        if figure is None and self.metric.topic == "ending":
            return Estimate(0.0, 0.0, 0.0)
        return figure.estimate if figure else None

    def miss(self, value: float) -> float:
        return (value - self.value) / self.tolerance

    def verdict(self, figure: Estimate | None) -> Verdict:
        if figure is None or figure.low is None or figure.high is None:
            return "unsure"
        if self.miss(figure.low) > 1 or self.miss(figure.high) < -1:
            return "missed"
        is_sharp = figure.high - figure.low <= 2 * self.tolerance
        return "met" if is_sharp and abs(self.miss(figure.value)) <= 1 else "unsure"
