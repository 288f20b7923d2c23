"""How a page is to draw the pieces and zones, as far as the rule files say."""

import base64
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from interpreter import limits
from interpreter.diagnostics import UsageError
from interpreter.display.colours import colour_of
from interpreter.display.faces import face_of
from interpreter.game.game import Game, model_of
from interpreter.language.model.declarations import Kind, Model, Track, Zone
from interpreter.support.files import read_up_to
from interpreter.tabletop.printing.images import Picture, Pictures

_TYPES = {".png": "png", ".jpg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}


def faces(game: Game, allow: Sequence[Path], names: Sequence[str]) -> list[dict[str, Any]]:
    """A face's `picture` changes with its file, and names no path."""
    model, pictures, found = model_of(game), Pictures(game, allow), []
    for row in (model.rows[name] for name in names):
        face, stamp = attrs.asdict(face_of(model, row)), ""
        with suppress(OSError):
            if picture := _picture(game, pictures, row.name):
                stamp = hashlib.sha256(repr((picture.path, picture.path.stat().st_mtime_ns)).encode()).hexdigest()[:12]
        fields = {name: value for name, value in face["fields"].items() if name not in ("image", "back_image")}
        found.append(face | {"fields": fields, "colour": colour_of(model, row), "picture": stamp})
    return found


def picture_url(game: Game, allow: Sequence[Path], name: str) -> str:
    with suppress(OSError):
        if picture := _picture(game, Pictures(game, allow), name):
            data = base64.b64encode(read_up_to(picture.path, limits.IMAGE_BYTES)).decode()
            return f"data:image/{_TYPES[Path(picture.name).suffix]};base64,{data}"
    raise UsageError("That card has no picture.")


def _picture(game: Game, pictures: Pictures, name: str) -> Picture | None:
    row = model_of(game).rows.get(name)
    found = row and pictures.in_column(row, "image")
    return next((each for each in pictures.found.values() if each.name == found), None)


def layout(model: Model) -> dict[str, Any]:
    """By name. Zones and tracks with the same `keys` can be lined up."""
    parts: list[Zone | Track] = [*model.every(Zone), *model.every(Track)]
    tokens = {kind.name for kind in model.every(Kind) if _is_token(model, kind)}
    return {
        part.name: {
            "description": part.description,
            "token": part.type.name in tokens,
            "keys": [f"{x.key.name} {x.keys}" for x in part.written_keys if x.key.form in ("number", "value")],
        }
        for part in parts
    }


def _is_token(model: Model, kind: Kind) -> bool:
    """Drawn as a counter: pieces that are all alike, or ones beside the cards that are never hidden and say little."""
    if not kind.fields and sum(row.kind is kind for row in model.rows.values()) == 1:
        return True
    is_plain = all(field.form == "value" and field.type.form != "text" for field in kind.fields.values())
    is_open = all(zone.visibility == "public" for zone in model.every(Zone) if zone.type.name == kind.name)
    return len(model.every(Kind)) > 1 and len(kind.fields) <= 2 and is_plain and is_open
