"""Loads edited rules under as many of a game's settings as they still allow."""

from collections.abc import Iterator
from contextlib import suppress

import attrs

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.failures import cause_of
from interpreter.game.game import Game, ruleset_of
from interpreter.language.model.declarations import Settings
from interpreter.language.project.loader import Source
from interpreter.limits import Limits

ANOTHER_GAME = "This is not the game that was saved, but its choices under other settings."


def fit(source: Source, settings: Settings, limits: Limits) -> tuple[Game, list[str]]:
    """The game, and a sentence on each setting that is left out. Raises RulesError if the rules are at fault."""
    # An error in a deck list's file can be mended there. One in a list that a saved game carries cannot.
    misfits = (UsageError,) if settings.reads_files else (UsageError, RulesError)
    with suppress(*misfits):
        return Game(source, settings, limits), []
    with suppress(*misfits):  # two changes to a deck may be legal only together
        game, left_out = _one_by_one(source, settings, limits, misfits, needs_to_be_legal=False)
        return Game(source, ruleset_of(game).settings, limits), left_out
    return _one_by_one(source, settings, limits, misfits, needs_to_be_legal=True)


def _one_by_one(
    source: Source, settings: Settings, limits: Limits, misfits: tuple[type[Exception], ...], needs_to_be_legal: bool
) -> tuple[Game, list[str]]:
    def load(tried: Settings) -> Game:
        tried = attrs.evolve(tried, reads_files=settings.reads_files)
        return Game(source, tried, limits, needs_to_be_legal=needs_to_be_legal)

    game, left_out = load(Settings(edition=settings.edition)), []
    for name, part in _parts(settings):
        try:
            game = load(ruleset_of(game).settings.with_more(part))
        except misfits as error:
            left_out.append(left_out_since(name, error))
    return game, left_out


def _parts(settings: Settings) -> Iterator[tuple[str, Settings]]:
    yield "The number of players", Settings(settings.players)
    for name in settings.variants:
        yield f'The variant "{name}"', Settings(variants=(name,))
    for name, value in settings.options.items():
        yield f'The setting of "{name}"', Settings(options={name: value})


def left_out_since(name: str, error: Exception) -> str:
    cause = cause_of(error)
    return f"{name} is left out: {cause}{'.' * (not cause.endswith(('.', '?')))}"
