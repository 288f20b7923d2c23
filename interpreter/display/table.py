"""A view of the table, as lines of text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from interpreter.game.state import State, position_of
from interpreter.language.model.declarations import format_value

Data = dict[str, Any]


def table_lines(view: Data) -> Iterator[str]:
    """What all share, and then each player's own. Empty zones are left out."""
    figures = view.get("shown", [])
    displayed = {(each["seat"], each["label"].casefold()) for each in figures}
    tracks = [each for each in view["tracks"] if (each["seat"], _title(each).casefold()) not in displayed]
    parts = [*figures, *tracks, *(zone for zone in view["zones"] if zone["size"])]
    for seat, own in groupby(sorted(parts, key=lambda part: part["seat"] or 0), lambda part: part["seat"]):
        if seat:
            yield f"Player {seat}" + " (out)" * (seat in view["out"]) + " (sitting out)" * (seat in view["sitting_out"])
        for part in own:
            shown = _pieces(part) if "pieces" in part else _value(part)
            yield f"{'  ' * bool(seat)}{_title(part)}{_aside(part)}: {shown}"


def whole_table_lines(state: State) -> list[str]:
    """For telling of a fault: with every secret, and no displays."""
    return list(table_lines(position_of(state).view(None, shown=False))) or ["empty"]


def _title(part: Data) -> str:
    label: str = part["label"].removeprefix(f"Player {part['seat']}'s ")
    return label.replace("_", " ") if "name" in part else label


def _value(part: Data) -> str:
    return format_value(part["value"]) + (f" of {part['out_of']}" if "out_of" in part else "")


def _aside(zone: Data) -> str:
    return f" ({'; '.join(_notes(zone))})" * ("shown" in zone)


def _notes(holder: Data) -> list[str]:
    return [f"{each['label']} {_value(each)}" for each in holder.get("shown", ())]


def _pieces(zone: Data) -> str:
    runs = [(name, len(list(run))) for name, run in groupby(map(_piece, zone["pieces"]))]
    return ", ".join(
        f"{count} unseen" if name == "?" else name if count == 1 else f"{count} × {name}" for name, count in runs
    )


def _piece(piece: Data) -> str:
    notes = ["face down"] * piece.get("face_down", False) + _notes(piece)
    notes += [f"{name} {format_value(value)}" for name, value in piece.get("fields", {}).items()]
    notes += [name if value is True else f"{name} {value}" for name, value in piece.get("tracks", {}).items() if value]
    notes += [f"{zone['label'].replace('_', ' ')}{_aside(zone)}: {_pieces(zone)}" for zone in piece.get("zones", ())]
    return (piece["name"] or "?") + (f" ({'; '.join(notes)})" if notes else "")
