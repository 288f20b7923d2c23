"""A game written down, so that it can be played again."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from interpreter.diagnostics import UsageError
from interpreter.engine.machine.state.layout import Cell
from interpreter.game.game import Game, PathName, in_edition, ruleset_of
from interpreter.game.replays import replay_format
from interpreter.game.replays.fitting import fit
from interpreter.game.state import RuleFailure, State, position_of
from interpreter.language.model.declarations import Settings
from interpreter.language.project.loader import Source, read_source
from interpreter.language.project.paths import RULES_SUFFIX, find_rules, resolved
from interpreter.limits import Limits
from interpreter.support import folders

MARKS = "own-rules"  # in the data folder: a file for each rule file that the user has saved a replay of

_MOST_CACHED = 500


@attrs.frozen
class Mismatch:
    """The first choice of a replay that the rules do not offer."""

    number: int  # from 1
    label: str
    offered: tuple[str, ...]  # none if the game had ended

    def __str__(self) -> str:
        offered = ", ".join(f'"{label}"' for label in self.offered[:30]) + ", …" * (len(self.offered) > 30)
        cause = f"the choices there are {offered}" if offered else "the game ends before it"
        return f'choice {self.number}, "{self.label}", no longer fits: {cause}'


@attrs.frozen
class Playback:
    state: State  # as far as it got
    mismatch: Mismatch | None
    failure: RuleFailure | None


def follow(game: Game, seed: int, labels: Iterable[str], *, manual: bool = False) -> Playback:
    """Plays for as long as the labels fit and the rules hold."""
    wanted, made = tuple(labels), 0
    try:
        state = game.start(seed, "manual" if manual else "seeded")
        for pick in picks_for(wanted, state):
            state.choose(pick)
            made += 1
    except RuleFailure as failure:
        assert failure.state
        return Playback(failure.state, None, failure)
    if made == len(wanted):
        return Playback(state, None, None)
    return Playback(state, Mismatch(made + 1, wanted[made], tuple(choice.label for choice in state.choices)), None)


def picks_for(labels: Iterable[str], state: State) -> Iterator[int]:
    """For as long as the labels fit. The caller makes each pick on this state before it asks for the next."""
    for label in labels:
        offered = [choice.label for choice in state.choices]
        if label not in offered:
            return
        yield offered.index(label)


def choices_made(state: State) -> list[tuple[int, str]]:
    """Who chose, and the label, for each choice since `start`."""
    made: list[tuple[int, str]] = []
    with suppress(RuleFailure):
        again = state.game.start(state.seed, "manual" if position_of(state).cells[Cell.MANUAL] else "seeded")
        for pick in position_of(state).picks:
            if again.player is None or pick >= len(again.choices):
                break
            made.append((again.player, again.choices[pick].label))
            again.choose(pick)
    if len(made) < len(position_of(state).picks):
        raise UsageError("only a game that was played from its start can be written down")
    return made


@attrs.frozen(kw_only=True)
class Replay:
    rules: Path | None  # in full; None for rules that were loaded from text
    fingerprint: str
    players: int
    variants: tuple[str, ...] = ()
    options: Mapping[str, Any] = attrs.Factory(dict)  # those that the run set; a deck list is carried whole
    limits: Limits = attrs.Factory(Limits)
    seed: int
    manual: bool = False  # whether chance's choices are among the labels
    labels: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()  # who had each seat, in a game that is to be resumed
    version: int = replay_format.VERSION
    file: Path | None = attrs.field(default=None, eq=False)  # where it was read from

    @classmethod
    def of(cls, state: State, bots: Sequence[str] = ()) -> Replay:
        game = state.game
        return attrs.evolve(
            cls.before_start(game, Settings(game.players, game.variants, ruleset_of(game).portable_options())),
            seed=int(state.seed),
            manual=bool(position_of(state).cells[Cell.MANUAL]),
            labels=tuple(label for _, label in choices_made(state)),
            bots=tuple(bots),
        )

    @classmethod
    def before_start(cls, game: Game, settings: Settings) -> Replay:
        """Of the game's rules under these settings, which need not even load."""
        return cls(
            rules=resolved(ruleset_of(game).source.path) if os.path.isfile(ruleset_of(game).source.path) else None,
            fingerprint=ruleset_of(game).source.fingerprint_in(ruleset_of(game).settings.edition),
            players=settings.players or game.players,
            variants=settings.variants,
            options=settings.options,
            limits=ruleset_of(game).limits,
            seed=0,
            version=ruleset_of(game).settings.edition,
        )

    @classmethod
    def read(cls, path: PathName, content: bytes | None = None) -> Replay:
        return cls(**replay_format.read(Path(path), content), file=Path(path))

    @property
    def settings(self) -> Settings:
        return Settings(self.players, self.variants, self.options, reads_files=False, edition=self.version)

    @property
    def stem(self) -> str:
        """How the name of a file that it is kept in begins."""
        return self.rules.stem[:40] if self.rules else "game"

    def save(self, path: PathName) -> None:
        """Writes all of it, or nothing."""
        replay_format.write(Path(path), attrs.asdict(self, recurse=False))
        # Saving a stranger's replay again does not vouch for the rules that it names.
        if self.rules and not self.file and folders.data(MARKS):
            with suppress(OSError):
                _mark(self.rules).touch()

    def as_text(self, folder: Path) -> str:
        """As it would be saved in that folder."""
        return replay_format.as_text(resolved(folder), attrs.asdict(self, recurse=False))

    def save_in_cache(self) -> Path | None:
        """For a game between bots that nobody asked for; the oldest make way. None where no cache can be written."""
        folder = folders.cache("samples")
        if folder is None:
            return None
        digest = hashlib.sha256(repr(attrs.evolve(self, file=None)).encode()).hexdigest()[:8]
        path = folder / f"{self.stem}-{digest}.json"
        try:
            self.save(path)
        except UsageError:
            return None
        with suppress(OSError):
            for old in sorted(folder.glob("*.json"), key=os.path.getmtime)[:-_MOST_CACHED]:
                old.unlink()
        return path

    def load(self, rules: PathName | None = None, allow: Sequence[Path] = ()) -> Game:
        """Its game, under the rules as they are now, or under the rules given."""
        source = self._source(rules, allow)
        try:
            return Game(source, self.settings, self.limits)
        except UsageError as error:
            raise UsageError(f"the replay's settings do not fit {source.path}: {error}") from None

    def open(self, rules: PathName | None = None, allow: Sequence[Path] = ()) -> tuple[Game, list[str]]:
        """As `load`, but without the settings that the rules no longer allow. It gives a sentence on each of those."""
        return fit(self._source(rules, allow), self.settings, self.limits)

    def is_of(self, game: Game) -> bool:
        """False once the rules have been edited."""
        return self.fingerprint == ruleset_of(game).source.fingerprint_in(self.version)

    def follow(self, game: Game) -> Playback:
        return follow(in_edition(game, self.version), self.seed, self.labels, manual=self.manual)

    def _source(self, rules: PathName | None, allow: Sequence[Path]) -> Source:
        return read_source(self._own_rules(allow) if rules is None else find_rules(rules), allow=allow)

    def _own_rules(self, allow: Sequence[Path]) -> Path:
        hint = "name the rule file with --rules"
        if self.rules is None:
            raise UsageError(f"the replay does not say where its rules are; {hint}")
        rules = resolved(self.rules)
        if self.file and not _may_read(rules, [self.file.parent, folders.shipped("rulesets"), *allow]):
            beside = self.file.parent / self.rules.name  # as when both files were sent together
            rules = resolved(beside)
            if not (_may_read(rules, [self.file.parent]) and os.path.isfile(rules)):
                raise UsageError(f'the rules of this replay, "{self.rules}", are not a rule file in its folder; {hint}')
        if not os.path.isfile(rules):
            raise UsageError(f'the rules of this replay, "{self.rules}", are not there; {hint}')
        return rules.relative_to(Path.cwd()) if rules.is_relative_to(Path.cwd()) else rules


def is_replay(path: Path) -> bool:
    with suppress(UsageError):
        return bool(Replay.read(path))
    return False


def _may_read(rules: Path, roots: Iterable[Path]) -> bool:
    """A replay may be a stranger's. It reaches what a rule file could, and rules that this user saved a replay of."""
    if os.path.exists(_mark(rules)):
        return True
    return rules.suffix.lower() == RULES_SUFFIX and any(rules.is_relative_to(resolved(root)) for root in roots)


def _mark(rules: Path) -> Path:
    return folders.data_path(MARKS) / hashlib.sha256(os.fsencode(rules)).hexdigest()
