"""Describes what a release offers, in the forms in which the files of this folder record it."""

import hashlib
import inspect
import json

import click
from click.testing import CliRunner

from interpreter.cli import main


def signature(function):
    """Without annotations, which name modules that may move."""
    found = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in found.parameters.values()]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def flags(command_name):
    context = click.Context(main)
    return {each.opts[0]: _flag(each) for each in main.get_command(context, command_name).params}


def _flag(parameter):
    takes = "nothing" if getattr(parameter, "is_flag", False) else parameter.type.name
    words = [f"takes {takes}", *["repeats"] * (parameter.multiple or parameter.nargs == -1)]
    words += ["needed"] * parameter.required
    return ", ".join([*words, *[f"default {parameter.default}"] * (type(parameter.default) in (int, str))])


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def printed_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def key_paths(data, above=""):
    if isinstance(data, list):
        return {path for each in data for path in key_paths(each, f"{above}[]")}
    if isinstance(data, dict):
        return {path for key, each in data.items() for path in (f"{above}/{key}", *key_paths(each, f"{above}/{key}"))}
    return set()


def seen_in(game, replay):
    """A digest of every label on offer, and of all that each seat observed."""
    state, offers = game.start(replay["seed"]), []
    for label in replay["labels"]:
        offers.append([choice.label for choice in state.choices])
        state.choose(label)
    observed = [state.observations(seat) for seat in range(1, game.players + 1)]
    parts = {"offers": offers, "observations": observed}
    return {name: hashlib.sha256(json.dumps(part).encode()).hexdigest()[:16] for name, part in parts.items()}
