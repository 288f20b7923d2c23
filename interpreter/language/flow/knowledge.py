"""Who may know what. Lints, displays, phase headings and bots all ask here, so they cannot disagree.

Where the rules leave it in doubt, the answer is that there is a secret.
"""

from collections.abc import Sequence
from functools import cached_property

from interpreter.diagnostics import Span
from interpreter.language.flow.findings import Findings
from interpreter.language.flow.reading import Reading, TooBig
from interpreter.language.flow.traffic import Traffic
from interpreter.language.flow.values import APART, LOST, Key, Secret, Secrets, Value, held_by
from interpreter.language.model.declarations import Model, Routine, Zone
from interpreter.language.model.nodes import Choose, Local, Menu, Stmt

HOLDER = object()  # the key of whoever holds the piece that a question is about


class Knowledge:
    """The game is read when it is first asked about."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._answers: dict[tuple[Routine, tuple[Key, ...]], Secrets] = {}

    @cached_property
    def _read(self) -> tuple[Traffic, Findings | None]:
        """There are no findings for a game that is too big to follow."""
        reading = Reading(self._model, Traffic(self._model.seats), is_question=False)
        try:
            if self._model.play:
                reading.settle(self._model.play)
        except (TooBig, RecursionError):
            zones = set(self._model.every(Zone))
            return Traffic(self._model.seats, zones, zones, zones, zones, zones), None
        return reading.traffic, reading.findings

    @property
    def traffic(self) -> Traffic:
        return self._read[0]

    @cached_property
    def findings(self) -> Findings:
        return self._read[1] or Findings(is_stored=True, comes_of_pieces=True)

    @property
    def has_secrets(self) -> bool:
        """Other than which hidden piece is which."""
        return self.findings.is_stored or bool(self.findings.live_at)

    @property
    def is_stacked(self) -> bool:
        """Whether all know something of the order of a hidden zone, and that order matters."""
        return not self.findings.stacked.isdisjoint(self.findings.taken_by_place)

    def has_secrets_at(self, choice: Span) -> bool:
        """Whether the state may then hold a value that the chooser does not know."""
        return self.findings.is_stored or choice in self.findings.live_at

    def may_announce(self, parameter: Local) -> bool:
        """In the heading of its phase."""
        return self._read[1] is not None and parameter not in self.findings.untold

    def may_be_covert(self, move: Stmt) -> bool:
        return self._read[1] is None or move in self.findings.covert

    def guise(self, line: Choose | Menu) -> tuple[str, bool] | None:
        """If a secret decides which of several lines asks the same: the first one's rule, and if their names agree."""
        for lines in self.findings.lookalikes.values():
            if line in lines:
                names = {each.local.name for each in lines if isinstance(each, Choose)}
                return lines[min(lines, key=lambda each: each.span[:3])], len(names) < 2
        return None

    def secrets_in(self, question: Routine, keys: Sequence[Key]) -> Secrets:
        """All that a formula's answer may depend on. For a piece that is known, the key is HOLDER."""
        case = question, tuple(keys)
        if case not in self._answers:
            reading = Reading(self._model, self.traffic, is_question=True)
            given = [
                Value(places=held_by(key, reading.zones_of(local.type))) if key is HOLDER else Value(key=key)
                for local, key in zip(question.parameters, keys, strict=True)
            ]
            try:
                self._answers[case] = reading.settle(question, given).result.secrets - {APART}
            except (TooBig, RecursionError):
                self._answers[case] = LOST
        return self._answers[case]

    def always_knows(self, seat: int, secret: Secret) -> bool:
        is_own = secret.is_known_to(seat) or (self._model.seats == 1 and secret._replace(key=1).is_known_to(1))
        return is_own or self.traffic.can_count(seat, secret)
