"""A piece has the same colour on the screen as on paper."""

from interpreter.language.model.declarations import Kind, Model, Row

_BLACK, _RED = "#22252a", "#b8232f"
_PALETTE = ("#1f5f99", "#b4451f", "#2b7a4b", "#6d4399", "#96700a", "#12777f", "#a8336f", "#55606b")
SUITS = {"clubs": ("♣", _BLACK), "diamonds": ("♦", _RED), "hearts": ("♥", _RED), "spades": ("♠", _BLACK)}
# A value called "red" must not be printed in blue.
COLOURS = {
    word: colour
    for names, colour in {
        "red crimson scarlet ruby": _RED,
        "orange": "#cc5a0a",
        "yellow amber gold": "#b58500",
        "green jade emerald": "#2b7a4b",
        "teal cyan": "#12777f",
        "blue azure sapphire": "#1f5f99",
        "purple violet": "#6d4399",
        "pink magenta": "#c2458a",
        "brown": "#75492a",
        "black": _BLACK,
        "grey gray silver": "#6c737b",
        "white": "#999999",
    }.items()
    for word in names.split()
} | {suit: colour for suit, (_, colour) in SUITS.items()}


def colour_of(model: Model, row: Row) -> str:
    """That of a value which names a colour; or else one for each value of the first named field, or for each kind."""
    named: list[tuple[str, list[str]]] = []
    for field in row.kind.fields.values():
        of = field.type.member if field.type.is_group else field.type
        is_named = field.form == "value" and of.form == "value"
        if is_named and (value := model.plain(field.column.values[row.index], field.type)):
            named.append((value[0] if field.type.is_group else value, model.values[of.name].members))
    for value, _ in named:
        if value.casefold() in COLOURS:
            return COLOURS[value.casefold()]
    index = named[0][1].index(named[0][0]) if named else model.every(Kind).index(row.kind)
    return _PALETTE[index % len(_PALETTE)]
