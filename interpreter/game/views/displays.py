"""Works out what a rule file puts on display, as one seat may see it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from interpreter.engine.machine.state.layout import NOTHING
from interpreter.language.flow.knowledge import HOLDER
from interpreter.language.flow.values import Key
from interpreter.language.model.declarations import Display, Kind, Routine, Zone
from interpreter.language.model.nodes import Call, Const, Give, Local, Read, ReturnValue
from interpreter.language.model.types import UNKNOWN, Type

Data = dict[str, Any]


class Shown:
    def __init__(
        self, displays: list[Display], work_out: Callable[[Routine, int], int], named: Callable[[int, Type], Any],
        seat: int | None, is_over: bool, could_know: Callable[[Routine, Sequence[Key], int], bool],
    ) -> None:  # fmt: skip
        """`work_out` gives a formula's answer for one argument, or NOTHING if it fails.

        `could_know` says whether the seat could work it out too, given its keys and the holder of its piece.
        """
        self._displays = [each for each in displays if is_over or not each.at_end]
        self._work_out, self._named, self._seat, self._could_know = work_out, named, seat, could_know

    def general(self, seats: int) -> list[Data]:
        """Those of the game, and then those of each player."""
        return [
            each | {"seat": seat or None}
            for seat in range(seats + 1)
            for each in self._of(None, seat, seat, bool(seat))
        ]

    def of_zone(self, zone: Zone, key: int, holder: int) -> list[Data]:
        return list(self._of(zone.namesakes[0], key, holder, None, zone))

    def of_piece(self, kind: Kind, piece: int, holder: int) -> list[Data]:
        return list(self._of(kind, piece, holder, None))

    def _of(
        self, subject: Kind | Zone | None, key: int, holder: int, is_keyed: bool | None, zone: Zone | None = None
    ) -> Iterator[Data]:
        for display in self._displays:
            if display.subject is not subject or is_keyed not in (None, bool(display.value.parameters)):
                continue
            if display.private and self._seat not in (None, holder):
                continue
            formulas = [
                each and _for_zone(display, each, zone) for each in (display.condition, display.value, display.most)
            ]
            is_open = display.public or display.at_end
            if not is_open and not all(self._could_know(x, _keys(x, key), holder) for x in formulas if x):
                continue
            condition, value, most = (self._work_out(each, key) if each else None for each in formulas)
            if condition in (None, 1) and value not in (None, NOTHING) and value is not None and display.value.result:
                shown = {"label": display.label, "value": self._named(value, display.value.result)}
                yield shown | ({} if most in (None, NOTHING) else {"out_of": most})


def _keys(formula: Routine, key: int) -> list[Key]:
    return [HOLDER if each.type.form == "piece" else key for each in formula.parameters]


def _for_zone(display: Display, formula: Routine, zone: Zone | None) -> Routine:
    """The machine gives a formula one argument from outside, so a second key is written in."""
    if not (zone and zone.family and zone.per and formula.result):
        return formula
    if (formula, zone) not in display.by_second_key:
        span, key = formula.span, Local("key", zone.per.key)
        keys = Read(span, key.type, key), Const(span, zone.family.per.key, zone.second)
        call = Call(
            span, formula.result, Const(span, UNKNOWN, formula), keys[:: -1 if zone.family.is_written_first else 1]
        )
        wrapped = Routine("show", span, "formula", (key,), (Give(span, ReturnValue(call)),), formula.result)
        display.by_second_key[formula, zone] = wrapped
    return display.by_second_key[formula, zone]
