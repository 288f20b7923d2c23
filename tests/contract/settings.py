"""Draws the settings that a game can be played under."""

from hypothesis import strategies as st

from interpreter.game.game import model_of
from interpreter.language.model.declarations import Deck, Option, Variant


def settings_of(game):
    """Keywords for `load`. They shrink towards the file as written."""
    model = model_of(game)
    variants = [variant.name for variant in model.every(Variant)]
    options = {option.name: _values(model, option) for option in model.every(Option)}
    return st.fixed_dictionaries(
        {
            "players": st.sampled_from(model.seat_range),
            "variants": st.lists(st.sampled_from(variants), unique=True) if variants else st.just([]),
            "options": st.fixed_dictionaries({}, optional=options),
        }
    )


def _values(model, option):
    form, allowed = option.type.form, option.allowed
    if allowed is None and form in ("flag", "value"):
        allowed = range(2 if form == "flag" else len(model.values[option.type.name].members))
    elif allowed is None and form == "deck":
        allowed = [deck for deck in model.every(Deck) if deck in option.default]
    # An option that states no bounds promises nothing beyond its default.
    return st.sampled_from(allowed or option.default).map(lambda value: model.plain(value, option.type))
