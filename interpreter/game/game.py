"""A rule file, loaded under one set of settings."""

import functools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

import attrs

from interpreter.diagnostics import Diagnostic, RulesError, UsageError
from interpreter.engine.machine.state.layout import WAITING, Cell
from interpreter.game import legality, parcels
from interpreter.game.position import Position
from interpreter.game.ruleset import Ruleset, deep_recursion
from interpreter.game.seeds import fresh_seed
from interpreter.game.state import Origin, RuleFailure, State
from interpreter.language.checker.pipeline import check, in_order
from interpreter.language.model.declarations import DeckList, Model, Option, Settings, Variant, names_a_cell
from interpreter.language.model.nodes import Unseated
from interpreter.language.project.loader import Source, read_source
from interpreter.language.project.paths import find_rules
from interpreter.limits import Limits

PathName = str | os.PathLike[str]

_DEFAULT_LIMITS = Limits()


class Game:
    """Made by `load` or `loads`."""

    def __init__(
        self,
        source: Source,
        settings: Settings,
        limits: Limits = _DEFAULT_LIMITS,
        *,
        covered: bool = False,
        needs_to_be_legal: bool = True,
    ) -> None:
        """A covered game marks the sites that it reaches. It plays the same, but cannot be narrated."""
        self._ruleset = Ruleset(source, settings, limits, covered)
        self._model = self._ruleset.model
        if needs_to_be_legal and (errors := legality.errors(self._ruleset)):
            raise RulesError(in_order([*errors, *self._model.warnings], source))

    @property
    def title(self) -> str:
        return self._model.title

    @property
    def players(self) -> int:
        return self._model.seats

    @property
    def variants(self) -> tuple[str, ...]:
        """Those that are on."""
        return tuple(variant.name for variant in self._model.every(Variant) if variant.on)

    @property
    def options(self) -> dict[str, Any]:
        """The value of every option; a list, by seat, for one that is per player. Then each cell that was set."""
        return self._ruleset.options()

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(self._model.warnings)

    def start(self, seed: int | None = None, chance: Literal["seeded", "manual"] = "seeded") -> State:
        """A new game, run up to its first choice. With no seed, one is drawn, and is in `state.seed`."""
        if chance not in ("seeded", "manual"):
            raise UsageError(f'chance is "seeded" or "manual", not {chance!r}')
        ruleset, seed, manual = self._ruleset, fresh_seed() if seed is None else seed, chance == "manual"
        position = Position(ruleset, ruleset.empty_table(seed), ruleset.empty_log[:])
        position.cells[Cell.MANUAL] = manual
        state = State(self, seed, position, Origin(seed, manual))
        if not position.advance(WAITING):
            raise RuleFailure(*position.failure(), state)
        return state

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (parcels.packed(self._ruleset), bool(self._ruleset.sites))

    def __copy__(self) -> Self:
        """A game never changes, so it is its own copy."""
        return self

    def __deepcopy__(self, _: object) -> Self:
        return self


@functools.lru_cache(maxsize=4)  # a worker is sent the same game with every task
def _unpickled(parcel: bytes, covered: bool) -> Game:
    return Game(*parcels.unpacked(parcel), covered=covered)


def ruleset_of(game: Game) -> Ruleset:
    return game._ruleset  # noqa: SLF001  (the one way to a game's workings)


def model_of(game: Game) -> Model:
    return ruleset_of(game).model


def with_settings(game: Game, more: Settings) -> Game:
    """The same rules, with further settings on top of its own."""
    ruleset, merged = ruleset_of(game), settings_with(game, more)
    return game if merged == ruleset.settings else Game(ruleset.source, merged, ruleset.limits)


def in_edition(game: Game, edition: int) -> Game:
    """The same rules and settings, as that edition of the language reads them."""
    ruleset = ruleset_of(game)
    settings = attrs.evolve(ruleset.settings, edition=edition)
    return game if settings == ruleset.settings else Game(ruleset.source, settings, ruleset.limits)


def settings_with(game: Game, more: Settings) -> Settings:
    """A change of copies stays with the deck that it was made in, whichever decks come into play."""
    own, model = ruleset_of(game).settings, model_of(game)
    if any(option.type.form == "deck" and option.name in more.options for option in model.every(Option)):
        cells = {f"{x.deck}.{x.piece}.copies" if x.deck else name: x.value for name, x in model.changed_cells.items()}
        own = attrs.evolve(own, options={name: x for name, x in own.options.items() if not names_a_cell(name)} | cells)
    return own.with_more(attrs.evolve(more, options=_with_own_lists(game, more.options)))


def changed_cell(game: Game, name: str, text: str) -> tuple[str, Any, Any]:
    """The cell's name as the rules spell it, what this text would set it to, and what it holds now.

    Raises UsageError if it cannot hold that. The deck need not be legal with it.
    """
    ruleset = ruleset_of(game)
    others = {key: value for key, value in ruleset.settings.options.items() if key != name}
    with deep_recursion():
        model = check(ruleset.source, attrs.evolve(ruleset.settings, options=others | {name: text})).model
    name, change = next(reversed(model.changed_cells.items()))
    return name, change.value, game.options.get(name, change.usual)


def _with_own_lists(game: Game, options: Mapping[str, Any]) -> dict[str, Any]:
    """The name of a deck list that the game carries means that list, whatever a file of that name holds here."""

    def items(value: Any) -> list[Any]:
        return list(value) if isinstance(value, list | tuple) else [value]

    held = [item for value in ruleset_of(game).settings.options.values() for item in items(value)]
    lists, found = {item.name: item for item in held if isinstance(item, DeckList)}, dict(options)
    for option in model_of(game).every(Option) if lists else ():
        if option.type.form == "deck" and option.name in found:
            values = [lists.get(item, item) if isinstance(item, str) else item for item in items(found[option.name])]
            is_unseated = isinstance(found[option.name], Unseated)
            found[option.name] = Unseated(values) if is_unseated else values if values[1:] else values[0]
    return found


def load(
    path: PathName,
    *,
    players: int | None = None,
    variants: Iterable[str] = (),
    options: Mapping[str, Any] | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    allow: Iterable[PathName] = (),
) -> Game:
    """Loads a rule file, or a shipped ruleset by its bare name. It may read files in its own folder and in `allow`."""
    return _load(find_rules(path), None, players, variants, options, limits, allow)


def loads(
    text: str,
    *,
    players: int | None = None,
    variants: Iterable[str] = (),
    options: Mapping[str, Any] | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    allow: Iterable[PathName] = (),
) -> Game:
    """Loads rules from text, as if from a file in the current folder."""
    return _load(Path("<text>"), text, players, variants, options, limits, allow)


def _load(
    path: Path,
    text: str | None,
    players: int | None,
    variants: Iterable[str],
    options: Mapping[str, Any] | None,
    limits: Limits,
    allow: Iterable[PathName],
) -> Game:
    settings = Settings(players, (variants,) if isinstance(variants, str) else tuple(variants), dict(options or {}))
    folders = [Path(allow)] if isinstance(allow, str | os.PathLike) else [Path(folder) for folder in allow]
    return Game(read_source(path, text=text, allow=folders), settings, limits)
