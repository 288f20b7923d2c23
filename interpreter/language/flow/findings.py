"""What one reading of the whole game finds out about its secrets."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

import attrs

from interpreter.diagnostics import Span
from interpreter.language.flow.values import NONE, Cause, Key, Secrets, are_known
from interpreter.language.model.declarations import Zone
from interpreter.language.model.nodes import Choose, Local, Menu, Stmt


class Ask(NamedTuple):
    """A line at which a player chooses."""

    span: Span
    chooser: Key
    line: Choose | Menu | None = None  # None where hooks are put in order
    rule: str = ""
    doubt: Hashable = None  # the block that it is in, if the chooser may not know whether that is running
    secrets: Secrets = NONE  # which decide that

    @property
    def look(self) -> Hashable:
        """Equal for two lines that may put the very same question."""
        if self.line is None:
            return None
        asking = self.line.chooser.asking
        question = tuple(part for part in asking.parts if isinstance(part, str)) if asking else ()
        if isinstance(self.line, Menu):
            return question, frozenset(entry.label for entry in self.line.entries)
        return question, tuple(part.source.type for part in self.line.parts)


def by_look(asks: Iterable[Ask]) -> Iterable[list[Ask]]:
    groups: dict[Hashable, list[Ask]] = defaultdict(list)
    for ask in asks:
        groups[ask.look].append(ask)
    return groups.values()


@attrs.define
class Findings:
    # A secret here is a value, as against the names of hidden pieces, which a bot can simply deal afresh.
    is_stored: bool = False  # some track, owner, lasting effect or new piece may hold a secret
    live_at: set[Span] = attrs.Factory(set)  # the choices at which a secret of another's is yet to be used
    held_at: set[Span] = attrs.Factory(set)  # those at which the chooser has one
    comes_of_pieces: bool = False  # some such secret does, and not just of picks
    picks_see_pieces: bool = False  # what a secret choice offers depends on hidden pieces
    shuffles: bool = False
    stacked: set[Zone] = attrs.Factory(set)  # hidden zones whose order all know something of, at some choice
    taken_by_place: set[Zone] = attrs.Factory(set)
    singled_out_in: set[Zone] = attrs.Factory(set)  # where a local may hold a piece that players have lost track of

    untold: set[Local] = attrs.Factory(set)  # the parameters of phases that may be secrets
    lookalikes: dict[Hashable, dict[Choose | Menu, str]] = attrs.Factory(dict)  # with their rules; a secret picks one
    guards: dict[Stmt, Secrets] = attrs.Factory(dict)  # of each `if` and loop: what decides whether it runs
    covert: set[Stmt] = attrs.Factory(set)  # the moves that a secret leads to
    retested: set[Stmt] = attrs.Factory(set)  # loops over the players who pass a secret test, in which someone chooses

    def store(self, secrets: Secrets) -> None:
        if not are_known(secrets, None):
            self.is_stored = True
            self._note_cause(secrets)

    def wait(self, asked_at: Span, is_by_knower: bool, secrets: Secrets) -> None:
        """The secret is used after that choice."""
        if not are_known(secrets, None):
            (self.held_at if is_by_knower else self.live_at).add(asked_at)
            self._note_cause(NONE if is_by_knower else secrets)

    def disguise(self, asks: Collection[Ask]) -> None:
        for ask in asks:
            if ask.line:
                self.lookalikes.setdefault(ask.look, {})[ask.line] = ask.rule

    def _note_cause(self, secrets: Secrets) -> None:
        self.comes_of_pieces |= any(each.cause is Cause.FACE for each in secrets)
