"""A game as bytes for another process: its parsed rules and sheets, and its settings. It needs no file there."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import attrs

from interpreter.diagnostics import UsageError
from interpreter.game.ruleset import Ruleset, deep_recursion
from interpreter.language.model.declarations import Settings
from interpreter.language.project.loader import Source
from interpreter.limits import Limits
from interpreter.support.version import version


def packed(ruleset: Ruleset) -> bytes:
    """Paths go as text, since a path of one system cannot be unpickled on another."""
    fields: dict[str, Any] = attrs.asdict(ruleset.source, recurse=False)
    fields |= {"path": fields["path"].as_posix(), "paths": [path.as_posix() for path in fields["paths"]]}
    options = {**ruleset.settings.options, **ruleset.portable_options()}
    settings = attrs.evolve(ruleset.settings, options=options, reads_files=False)
    with deep_recursion():
        return version().encode() + pickle.dumps((fields, settings, ruleset.limits))


def unpacked(parcel: bytes) -> tuple[Source, Settings, Limits]:
    if not parcel.startswith(version().encode()):
        raise UsageError("this game was pickled by another version of this program; load it from its rule file")
    fields, settings, limits = pickle.loads(parcel[len(version()) :])
    return (
        Source(**fields | {"path": Path(fields["path"]), "paths": tuple(map(Path, fields["paths"]))}),
        settings,
        limits,
    )


def all_packed(rulesets: Sequence[Ruleset]) -> bytes:
    """Those that are seatings of one game will share its program there too."""
    origins = {each.seating[0] if each.seating else each: None for each in rulesets}
    seatings = [each.seating or (each, None, ()) for each in rulesets]
    return pickle.dumps(([*map(packed, origins)], [([*origins].index(origin), *rest) for origin, *rest in seatings]))


def all_unpacked(parcel: bytes) -> list[Ruleset]:
    parcels, seatings = pickle.loads(parcel)
    origins = [Ruleset(*unpacked(each), covered=False) for each in parcels]
    for each in origins:
        each.compile_play()
    return [origins[at].seated(option, places) if option else origins[at] for at, option, places in seatings]
