"""`run-ruleset list`"""

import textwrap
from typing import Any

import click

from interpreter.cli import flags
from interpreter.display.console import say, say_json
from interpreter.game.game import Game, load, model_of
from interpreter.language.checker.options import describe_allowed, describe_seats
from interpreter.language.model.declarations import Option, Strategy, Variant, format_value
from interpreter.support import folders


@click.command("list")
@click.argument("file", required=False)
@flags.with_setup
@flags.as_json
def command(file: str | None, setup: flags.Setup, as_json: bool) -> None:
    """List the games that come with the program, or FILE's options and variants."""
    if file:
        _list_settings(setup.load(file), as_json)
        return
    models = {path.name: model_of(load(path)) for path in sorted(folders.shipped("rulesets").glob("*.rules"))}
    games = [(name, model) for name, model in models.items() if model.play]
    if as_json:
        say_json([{"file": name, "title": model.title, "players": list(model.seat_range)} for name, model in games])
    else:
        names, titles = max(len(name) for name, _ in games), max(len(model.title) for _, model in games)
        say(*(f"{name:<{names}}  {model.title:<{titles}}  {describe_seats(model)}" for name, model in games))


def _list_settings(game: Game, as_json: bool) -> None:
    model = model_of(game)
    listed: dict[str, list[dict[str, Any]]] = {
        "options": [
            {
                "name": each.name,
                "description": each.description,
                "value": game.options[each.name],
                "allowed": describe_allowed(model, each),
            }
            for each in model.every(Option)
        ],
        "variants": [{"name": each.name, "description": each.description} for each in model.every(Variant)],
        "strategies": [{"name": each.name, "description": each.description} for each in model.every(Strategy)],
    }
    if as_json:
        say_json({"title": game.title, "players": list(model.seat_range), **listed})
        return
    say(f"{game.title}, for {describe_seats(model)}")
    for sort, flag in (("options", "--set NAME=VALUE"), ("variants", "--variant NAME"), ("strategies", "--bots NAME")):
        if listed[sort]:
            say(f"\n{sort.capitalize()} ({flag})")
        for each in listed[sort]:
            value = f" = {format_value(each['value'])}   ({each['allowed']})" if sort == "options" else ""
            say(f"  {each['name']}{value}")
            say(*textwrap.wrap(each["description"], 100, initial_indent=" " * 6, subsequent_indent=" " * 6))
