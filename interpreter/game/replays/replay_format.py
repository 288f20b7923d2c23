"""A replay's file. Every version that was ever written must still be read: docs/replays.md lists them."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from interpreter import limits
from interpreter.diagnostics import UsageError, did_you_mean
from interpreter.language.model.declarations import EDITION, DeckList
from interpreter.language.project.paths import resolved
from interpreter.limits import Limits
from interpreter.support import folders
from interpreter.support.files import as_on_disk, as_written, read_up_to, write_atomically

VERSION = EDITION

_FORMAT = "run-ruleset replay"
_SHIPPED = "shipped:"
_LIMITS = attrs.fields_dict(Limits)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_path(value: str) -> bool:
    return all(each.isprintable() or "\udc80" <= each <= "\udcff" for each in value)  # or a byte that is no letter


def _is_limits(value: Any) -> bool:
    return isinstance(value, dict) and all(
        name in _LIMITS and type(limit) is int and 1 <= limit <= limits.LARGEST_NUMBER for name, limit in value.items()
    )


_FIELDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "rules": ("a path, or null", lambda value: value is None or (isinstance(value, str) and _is_path(value))),
    "fingerprint": ("text", lambda value: isinstance(value, str)),
    "players": (
        f"a whole number from 1 to {limits.SEATS}",
        lambda value: type(value) is int and 1 <= value <= limits.SEATS,
    ),
    "variants": ("a list of texts", _is_texts),
    "options": ("an object", lambda value: isinstance(value, dict)),
    "limits": (f"an object that gives {', '.join(_LIMITS)} from 1 to {limits.LARGEST_NUMBER:,}", _is_limits),
    "seed": ("a whole number", lambda value: type(value) is int),
    "manual": ("true or false", lambda value: type(value) is bool),
    "bots": ("a list of texts", _is_texts),
    "labels": ("a list of texts", _is_texts),
}
_NEEDED = ("rules", "fingerprint", "players", "seed", "labels")


def write(path: Path, fields: Mapping[str, Any]) -> None:
    # Half a character, as in a badly encoded file name, is written as JSON's own escape.
    write_atomically(path, as_text(resolved(path).parent, fields).encode(errors="backslashreplace"))


def as_text(folder: Path, fields: Mapping[str, Any]) -> str:
    data = {"format": _FORMAT, "version": fields["version"], **{name: fields[name] for name in _FIELDS}}
    data["rules"] = fields["rules"] and as_written(_seen_from(folder, fields["rules"]))
    lines = (f'  "{name}": {as_json(value)}' for name, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=attrs.asdict)


def read(path: Path, content: bytes | None = None) -> dict[str, Any]:
    """The fields of a `Replay`. `content` stands in for the file."""
    data = _json_in(path, content)
    if not isinstance(data, dict) or data.pop("format", None) != _FORMAT:
        raise UsageError(f'{path}: this is not a replay: it does not say "format": "{_FORMAT}"')
    version = data.pop("version", None)
    if type(version) is not int or version < 1:
        raise UsageError(f'{path}: "version" must be a whole number from 1')
    if version > VERSION:
        raise UsageError(f"{path}: this replay has version {version}, and needs a later release of run-ruleset")
    for name, value in data.items():
        if name not in _FIELDS:
            raise UsageError(f'{path}: a replay has no "{name}"; {did_you_mean(name, _FIELDS) or "take it out"}')
        if not _FIELDS[name][1](value):
            raise UsageError(f'{path}: "{name}" must be {_FIELDS[name][0]}')
    for name in _NEEDED:
        if name not in data:
            raise UsageError(f'{path}: "{name}" is missing')
    if len(data.get("bots", ())) not in (0, data["players"]):
        raise UsageError(f'{path}: "bots" must have one name for each of the {data["players"]} players')
    return {name: tuple(value) if isinstance(value, list) else value for name, value in data.items()} | {
        "version": version,
        "rules": _found_from(resolved(path).parent, data["rules"]) if data["rules"] else None,
        "limits": Limits(**data.get("limits", {})),
        "options": {
            name: _option(value, f'{path}: option "{name}"') for name, value in data.get("options", {}).items()
        },
    }


def _json_in(path: Path, data: bytes | None) -> Any:
    if data is None and not os.path.isfile(path):
        raise UsageError(f'there is no replay file called "{path}"')
    try:
        data = read_up_to(path, limits.REPLAY_BYTES) if data is None else data
        if len(data) > limits.REPLAY_BYTES:
            raise UsageError(f"{path}: a replay may have at most {limits.REPLAY_BYTES:,} bytes")
        return json.loads(data)
    except OSError as error:
        raise UsageError(f'"{path}" cannot be read: {error.strerror}') from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}:{error.colno}: this is not a replay's JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{path}: this is not a replay: it cannot be read as JSON") from None


def _option(value: Any, place: str) -> Any:
    return [_single(each, place) for each in value] if isinstance(value, list) else _single(value, place)


def _single(value: Any, place: str) -> Any:
    match value:
        case str() | int():
            return value
        case {"name": str(name), "rows": [[_, *_] as header, *rows]} if all(
            _is_texts(row) and len(row) == len(header) for row in (header, *rows)
        ):
            if len(rows) > limits.SHEET_ROWS or len(header) > limits.SHEET_COLUMNS:
                raise UsageError(f"{place} has a deck list that is larger than a sheet may be")
            return DeckList(name, tuple(map(tuple, (header, *rows))))
    raise UsageError(f'{place} must be a whole number, true, false, text, or a deck list with "name" and "rows"')


def _seen_from(folder: Path, rules: Path) -> str:
    shipped = resolved(folders.shipped("rulesets"))
    if rules.is_relative_to(shipped):
        return _SHIPPED + rules.relative_to(shipped).as_posix()
    try:
        return Path(os.path.relpath(rules, folder)).as_posix()
    except ValueError:  # on another drive
        return rules.as_posix()


def _found_from(folder: Path, written: str) -> Path:
    base = resolved(folders.shipped("rulesets")) if written.startswith(_SHIPPED) else folder
    return Path(os.path.normpath(base / as_on_disk(written).removeprefix(_SHIPPED)))
