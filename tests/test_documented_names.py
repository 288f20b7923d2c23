"""The commands, flags and Python names in the prose of the user docs all exist. test_docs.py runs their code blocks."""

import inspect
import pkgutil
import re

import click
import pytest

import interpreter
from interpreter.cli import main
from tests.paths import ROOT

PAGES = [ROOT / "README.md", *(page for page in (ROOT / "docs").rglob("*.md") if page.name != "architecture.md")]
OTHER_PROGRAMS = {"python", "python3", "pip", "pytest", "git", "npm", "npx", "code", "ssh"}


@pytest.fixture(scope="module")
def flags():
    """Those of each command, and under "" those of any."""
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)} | {"": main}
    found = {
        name: {flag for each in command.get_params(context) for flag in (*each.opts, *each.secondary_opts)}
        for name, command in commands.items()
    }
    return found | {"": set().union(*found.values())}


@pytest.fixture(scope="module")
def objects():
    game = interpreter.loads("players 2\nplay: tie")
    return {"game": game, "state": game.start(0)}


def command_exists(span, flags):
    first = [*span.removeprefix("run-ruleset ").split(), ""][0]
    if span.startswith("run-ruleset ") and first not in flags and re.fullmatch("[a-z][a-z-]*", first):
        return (ROOT / "rulesets" / f"{first}.rules").exists()
    shown = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", span))
    return first in OTHER_PROGRAMS or shown <= flags.get(first, flags[""])


def python_name_exists(span, objects):
    """With the keywords that it is called with."""
    span = span.replace("state.game_state", "state")  # that state is OpenSpiel's
    if not (found := re.fullmatch(r"(interpreter|game|state)\.([\w.]+)(\(.*\))?", span)):
        return True
    holder, name, arguments = found.groups("")
    if f".{name}" in (".rules", ".json"):
        return True
    try:
        thing = getattr(objects[holder], name) if holder in objects else pkgutil.resolve_name(f"{holder}.{name}")
    except (AttributeError, ImportError):
        return False
    return all(keyword in inspect.signature(thing).parameters for keyword in re.findall(r"(\w+)=", arguments))


def spans_in(page):
    prose = re.sub(r"^ *(`{3,}).*?^ *\1$", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]


def test_every_name_in_the_docs_exists(flags, objects):
    spans = {span for page in PAGES for span in spans_in(page)} - {"run-ruleset bot"}  # that names a file format
    assert len(spans) > 500
    assert {span for span in spans if not (command_exists(span, flags) and python_name_exists(span, objects))} == set()


def test_every_class_and_call_on_the_python_page_exists(objects):
    """It names them without their package."""
    spans = {span for span in spans_in(ROOT / "docs/python.md") if re.fullmatch(r"[A-Z][a-z]\w+|\w+\(.*\)", span)}
    holders = ("interpreter", *objects)
    missing = {span for span in spans if not any(python_name_exists(f"{each}.{span}", objects) for each in holders)}
    assert "Game" in spans and missing <= {"None", "True", "False"}


@pytest.mark.parametrize(
    "span", ["run-ruleset simulat FILE", "--gmaes 3", "check --games 3", "interpreter.lode", "game.start(sead=1)"]
)
def test_a_wrong_name_is_caught(span, flags, objects):
    assert not (command_exists(span, flags) and python_name_exists(span, objects))
