"""A view of the table, as lines of text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from interpreter.language.model.declarations import format_value

Data = dict[str, Any]


def table_lines(view: Data) -> Iterator[str]:
    """What all share, and then each player's own. Empty zones are left out."""
    parts = [*view["tracks"], *(zone for zone in view["zones"] if zone["size"])]
    for seat, own in groupby(sorted(parts, key=lambda part: part["seat"] or 0), lambda part: part["seat"]):
        if seat:
            yield f"Player {seat}" + " (out)" * (seat in view["out"]) + " (sitting out)" * (seat in view["sitting_out"])
        for part in own:
            shown = _pieces(part) if "pieces" in part else format_value(part["value"])
            label = part["label"].removeprefix(f"Player {seat}'s ")
            yield f"{'  ' * bool(seat)}{label}: {shown}"


def _pieces(zone: Data) -> str:
    runs = [(name, len(list(run))) for name, run in groupby(map(_piece, zone["pieces"]))]
    return ", ".join(
        f"{count} unseen" if name == "?" else name if count == 1 else f"{count} × {name}" for name, count in runs
    )


def _piece(piece: Data) -> str:
    notes = ["face down"] * piece.get("face_down", False)
    notes += [f"{name} {format_value(value)}" for name, value in piece.get("fields", {}).items()]
    notes += [name if value is True else f"{name} {value}" for name, value in piece.get("tracks", {}).items() if value]
    notes += [f"{zone['label']}: {_pieces(zone)}" for zone in piece.get("zones", ())]
    return (piece["name"] or "?") + (f" ({'; '.join(notes)})" if notes else "")
